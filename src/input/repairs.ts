// kubectl's parser takes some things that the YAML standard, and so ours, does not. Above all, it lets the later lines
// of a quoted text, a [list] or a {mapping} stand at any indentation. These edits turn such a text into standard YAML
// of the same meaning, on the same lines.

/** At an offset of the original text, some characters give way to others. */
export interface Repair {
  at: number;
  remove?: number;
  insert: string;
}

const doubleQuoted = String.raw`"[^]*?(?<!\\)(?:\\\\)*"`;
const singleQuoted = String.raw`'[^']*(?:''[^']*)*'`;
const tagsAndAnchors = String.raw`(?:[!&]\S*[ \t]+){0,2}`;
/** YAML allows a key 1,024 characters. */
const key = String.raw`(?:"[^"\r\n]*"[ \t]*|'[^'\r\n]*'[ \t]*|[^\s"'[{#|>](?:[^\r\n#]|(?<!\s)#){0,1024}?):(?:[ \t]+|$)`;
/** A line up to its value: its indentation and dashes, then its key. */
const lineHead = new RegExp(String.raw`( *)((?:[-?:](?:[ \t]+|$))*)(${tagsAndAnchors}${key})?${tagsAndAnchors}`, 'my');
const plain = String.raw`[^\s"'[\]{},:].*?(?=[[\]{},]|:[\s[\]{},]|[ \t]#|(?!.))`;
const flowToken = new RegExp(String.raw`${doubleQuoted}|${singleQuoted}|#.*|[!&]\w*|[[\]{},:]|\s+|${plain}`, 'y');
const lineEnd = /\r\n?|\n|$/g;

function nextLine(text: string, from: number): number {
  lineEnd.lastIndex = from;
  lineEnd.test(text);
  return lineEnd.lastIndex;
}

function repairsOfToken(token: string, at: number, text: string): Repair[] {
  if (token === '-') return [{ at, remove: 1, insert: '"-"' }];
  if (/^["'[\]{},]/.test(token) && text[at + token.length] === '#')
    return [...repairsOfToken(token, at, ''), { at: at + token.length, insert: ' ' }];
  const escapes = token.startsWith('"') ? [...token.matchAll(/\\./g)] : [];
  return escapes.filter(([escape]) => escape === "\\'").map(({ index }) => ({ at: at + index, remove: 1, insert: '' }));
}

/** Just past the quoted text, list or mapping that opens at `start`. Nothing if it is never closed. */
function readFlow(text: string, start: number, repairs: Repair[]): number | undefined {
  let depth = 0;
  for (let at = start; ;) {
    flowToken.lastIndex = at;
    const [token] = flowToken.exec(text) ?? [];
    if (token === undefined) return undefined;
    for (const repair of repairsOfToken(token.trimEnd(), at, text)) repairs.push(repair);
    at += token.length;
    if (token === '[' || token === '{') depth++;
    if (token === ']' || token === '}') depth--;
    if (depth === 0) return at;
  }
}

/** The first line from `start` on that has something in a column up to `indent`. */
function endOfBlock(text: string, start: number, indent: number): number {
  let at = start;
  for (; at < text.length; at = nextLine(text, at)) {
    const column = text.slice(at, nextLine(text, at)).search(/\S/);
    if (column >= 0 && column <= indent) break;
  }
  return at;
}

/** The repairs that a text needs, in order, or the offset of a quote or bracket that is never closed. */
export function repairsFor(text: string): Repair[] | { unclosedAt: number } {
  const repairs: Repair[] = [];
  /** The column of the key or dash whose value is being read. */
  let parent = -1;
  function indentPastParent(at: number): void {
    const spaces = parent + 1 - text.slice(at, at + parent + 1).search(/[^ ]|$/);
    if (spaces > 0) repairs.push({ at, insert: ' '.repeat(spaces) });
  }
  for (let at = 0; at < text.length;) {
    lineHead.lastIndex = at;
    const [head, indent, dashes, ownKey] = lineHead.exec(text)!;
    if (ownKey) parent = indent!.length + dashes!.length;
    else if (dashes) parent = indent!.length + dashes.trimEnd().length - 1;
    const start = at + head.length;
    const value = text.slice(start, nextLine(text, start));
    const [aliasAsKey] = /^\*[\w-]+(?=:\s*$)/.exec(ownKey ?? '') ?? [];
    if (aliasAsKey) repairs.push({ at: at + parent + aliasAsKey.length, insert: ' ' });
    const [blockHeader] = /^[|>][-+\d]*/.exec(value) ?? [];
    if (blockHeader && head === indent && indent.length === parent) indentPastParent(at);
    if (blockHeader && value[blockHeader.length] === '#') repairs.push({ at: start + blockHeader.length, insert: ' ' });
    at = start + value.length;
    if (/^["'[{]/.test(value)) {
      const end = readFlow(text, start, repairs);
      if (end === undefined) return { unclosedAt: start };
      for (; at < end; at = nextLine(text, at)) indentPastParent(at);
    } else if (!/^\s*(#|$|---)|^[!&]\S*\s*$/.test(value)) at = endOfBlock(text, at, parent);
  }
  return repairs.sort((a, b) => a.at - b.at || (a.remove ?? 0) - (b.remove ?? 0));
}

export function repaired(text: string, repairs: Repair[]): string {
  const parts = repairs.map(
    ({ at, remove = 0, insert }, index) => insert + text.slice(at + remove, repairs[index + 1]?.at),
  );
  return text.slice(0, repairs[0]?.at) + parts.join('');
}

/** Turns an offset in the repaired text into one in the original. */
export function originalOffsets(repairs: Repair[]): (offset: number) => number {
  let total = 0;
  const shifts = repairs.map(({ at, remove = 0, insert }) => ({
    at,
    from: at + total,
    by: (total += insert.length - remove),
  }));
  return (offset) => {
    let [low, high] = [0, shifts.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (shifts[middle]!.from <= offset) low = middle + 1;
      else high = middle;
    }
    const shift = shifts[low - 1];
    return shift ? Math.max(offset - shift.by, shift.at) : offset;
  };
}
