// How a value that was written relates to the value that a tool made of it.

/** Whether a text is these parts with anything between them. */
export function hasInOrder(whole: string, parts: string[]): boolean {
  if (parts.length === 1) return whole === parts[0];
  const [first = '', last = ''] = [parts[0], parts.at(-1)];
  let at = first.length;
  for (const part of parts.slice(1, -1)) {
    const found = whole.indexOf(part, at);
    if (found < 0) return false;
    at = found + part.length;
  }
  return whole.startsWith(first) && whole.endsWith(last) && at <= whole.length - last.length;
}

/** Whether a text is all of another, or whole words of it, as a name is before it gets a prefix. */
export function isPartOf(part: string, whole: string): boolean {
  if (part === '') return whole === '';
  const isInWord = (index: number) => /[a-z\d]/i.test(whole[index] ?? '');
  for (let at = whole.indexOf(part); at >= 0; at = whole.indexOf(part, at + 1))
    if (!isInWord(at - 1) && !isInWord(at + part.length)) return true;
  return false;
}
