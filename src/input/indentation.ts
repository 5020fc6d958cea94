// YAML wants the later lines of a quoted text, a [list] or a {mapping} to be indented more than its key. kubectl does
// not, and files rely on that. Their indentation means nothing, so such lines can be padded until the parser agrees.

/** Spaces that were put in before the character at an offset of the original text. */
export interface Padding {
  at: number;
  spaces: number;
}

const doubleQuoted = String.raw`"[^"\\]*(?:\\[^][^"\\]*)*"`;
const singleQuoted = String.raw`'[^']*(?:''[^']*)*'`;
const tagsAndAnchors = String.raw`(?:[!&]\S*[ \t]+)*`;
const key = String.raw`(?:"[^"\r\n]*"|'[^'\r\n]*'|[^\s"'[{#|>](?:[^\r\n#]|(?<!\s)#)*?)[ \t]*:(?:[ \t]+|$)`;
/** A line up to its value: its indentation and dashes, then its key. */
const lineHead = new RegExp(String.raw`( *)((?:[-?:](?:[ \t]+|$))*)(${tagsAndAnchors}${key})?${tagsAndAnchors}`, 'my');
const plain = String.raw`[^\s"'[\]{},:](?:[^\s[\]{},:]+|:(?![\s[\]{},])|[ \t]+(?![\s#]))*`;
const flowToken = new RegExp(String.raw`${doubleQuoted}|${singleQuoted}|#.*|[!&]\w*|[[\]{},:]|\s+|${plain}`, 'y');
const lineEnd = /\r\n?|\n|$/g;

function nextLine(text: string, from: number): number {
  lineEnd.lastIndex = from;
  lineEnd.test(text);
  return lineEnd.lastIndex;
}

/** Just past the quoted text, list or mapping that opens at `start`. Nothing if it is never closed. */
function endOfFlow(text: string, start: number): number | undefined {
  let depth = 0;
  for (flowToken.lastIndex = start; ;) {
    const [token] = flowToken.exec(text) ?? [];
    if (token === undefined) return undefined;
    if (token === '[' || token === '{') depth++;
    if (token === ']' || token === '}') depth--;
    if (depth === 0) return flowToken.lastIndex;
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

/** The padding that a text needs, or the offset of a quote or bracket that is never closed. */
export function paddingFor(text: string): Padding[] | { unclosedAt: number } {
  const paddings: Padding[] = [];
  /** The column of the key or dash whose value is being read. */
  let parent = -1;
  for (let at = 0; at < text.length;) {
    lineHead.lastIndex = at;
    const [head, indent, dashes, ownKey] = lineHead.exec(text)!;
    if (ownKey) parent = indent!.length + dashes!.length;
    else if (dashes) parent = indent!.length + dashes.trimEnd().length - 1;
    const start = at + head.length;
    const value = text.slice(start, nextLine(text, start));
    at = start + value.length;
    if (/^["'[{]/.test(value)) {
      const end = endOfFlow(text, start);
      if (end === undefined) return { unclosedAt: start };
      for (; at < end; at = nextLine(text, at)) {
        const spaces = parent + 1 - text.slice(at, at + parent + 1).search(/[^ ]|$/);
        if (spaces > 0) paddings.push({ at, spaces });
      }
    } else if (!/^\s*(#|$|[!&]\S*\s*$|---)/.test(value)) at = endOfBlock(text, at, parent);
  }
  return paddings;
}

export function padded(text: string, paddings: Padding[]): string {
  const parts = paddings.map(({ at, spaces }, index) => ' '.repeat(spaces) + text.slice(at, paddings[index + 1]?.at));
  return text.slice(0, paddings[0]?.at) + parts.join('');
}

/** Turns an offset in the padded text into one in the original. */
export function unpadding(paddings: Padding[]): (offset: number) => number {
  let total = 0;
  const shifts = paddings.map(({ at, spaces }) => ({ at, from: at + total, by: (total += spaces) }));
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
