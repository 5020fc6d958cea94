// The side bar cuts a long row at its end, which is where names differ. These cut the middle instead.

/** `checkout-…worker-7d9f` */
export function middleCut(text: string, most: number): string {
  if (text.length <= most) return text;
  const head = Math.floor((most - 1) / 3);
  return `${text.slice(0, head)}…${text.slice(head + 1 - most)}`;
}

function sharedStart(texts: readonly string[]): number {
  const [first = ''] = texts;
  let length = 0;
  while (length < first.length && texts.every((text) => text[length] === first[length])) length++;
  return length;
}

/** The name from the start of the word in which it first differs from its look-alikes. */
function tellingPart(name: string, shared: number, most: number): string {
  const wordStart = name.slice(0, shared).search(/[^-.]*$/);
  const start = Math.max(wordStart, shared - Math.floor(most / 2));
  const rest = `${start > 0 ? '…' : ''}${name.slice(start)}`;
  return rest.length > most ? `${rest.slice(0, most - 1)}…` : rest;
}

/** Shortens a name to `most` characters, and keeps what tells it from the others. */
export function shortName(name: string, most: number, others: readonly string[] = []): string {
  const short = middleCut(name, most);
  if (short === name) return name;
  const alike = others.filter((other) => other !== name && middleCut(other, most) === short);
  if (alike.length === 0) return short;
  return tellingPart(name, Math.max(...alike.map((other) => sharedStart([name, other]))), most);
}

const shortestWord = 10;

/** A phrase that ends in a name, with the name cut so that its end stays in view: `Image not found: …web:1.2`. */
export function shortPhrase(phrase: string, most: number): string {
  const start = phrase.lastIndexOf(' ') + 1;
  const room = Math.max(most - start, shortestWord);
  const isCuttable = start + shortestWord <= most + 2 && phrase.length - start > room;
  return isCuttable ? `${phrase.slice(0, start)}…${phrase.slice(1 - room)}` : phrase;
}
