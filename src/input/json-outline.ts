// JSON.parse tells no positions, and the YAML parser takes forty times the memory of a JSON text to tell them.
import type { Span } from './location.ts';
import type { OutlineNode } from './outline.ts';

const quoted = String.raw`"[^]*?(?:(?<!\\)(?:\\\\)*"|$)`;
const nextToken = new RegExp(String.raw`${quoted}|[^\s,:[\]{}]+|[[\]{}]`, 'g');
const nextBracket = new RegExp(String.raw`${quoted}|[[\]{}]`, 'g');

/** The value that begins at or after an offset. Nothing at the end of a list, a mapping or the text. */
function valueFrom(text: string, from: number): Span | undefined {
  nextToken.lastIndex = from;
  const first = nextToken.exec(text);
  if (!first || first[0] === ']' || first[0] === '}') return undefined;
  let end = nextToken.lastIndex;
  nextBracket.lastIndex = end;
  for (let depth = Number(first[0] === '[' || first[0] === '{'); depth > 0;) {
    end = nextBracket.test(text) ? nextBracket.lastIndex : text.length;
    const last = text[end - 1]!;
    if (end === text.length) break;
    depth += Number('[{'.includes(last)) - Number(']}'.includes(last));
  }
  return { start: first.index, end };
}

/** The values that follow each other from an offset on. */
export function valuesFrom(text: string, from: number): Span[] {
  const spans: Span[] = [];
  for (let span = valueFrom(text, from); span; span = valueFrom(text, span.end)) spans.push(span);
  return spans;
}

/** Where the parts of a valid JSON value stand. `start` is the offset of its first character. */
export function jsonOutline(source: string, { start, end }: Span): OutlineNode {
  const first = source[start];
  if (first === '"') return { start: start + 1, end: end - 1 };
  if (first !== '[' && first !== '{') return { start, end };

  function read(): Map<string, OutlineNode> {
    const spans = valuesFrom(source, start + 1);
    if (first === '[') return new Map(spans.map((span, index) => [String(index), jsonOutline(source, span)]));
    const pairs = new Map<string, OutlineNode>();
    for (let pair = 0; pair < spans.length; pair += 2) {
      const [key, value] = [spans[pair]!, spans[pair + 1]!];
      const name = JSON.parse(source.slice(key.start, key.end)) as string;
      pairs.set(name, { ...jsonOutline(source, value), key: jsonOutline(source, key) });
    }
    return pairs;
  }
  let children: Map<string, OutlineNode> | undefined;
  return { start, end: start, children: () => (children ??= read()) };
}
