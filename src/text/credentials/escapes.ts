// Programs escape a value in many ways, so the text is unescaped to look for it.
import type { Span } from './shapes.ts';

/** A text as it was before it was escaped. */
export interface Unescaped {
  text: string;
  /** Where a span of `text` stands in the text that was given. */
  original(span: Span): Span;
}

interface Escaping {
  regex: RegExp;
  decode: (escape: string) => string;
}

const bytes = (escape: string) => Buffer.from(escape.replace(/%|\\x/g, ''), 'hex').toString();
const character = (code: number) => (code <= 0x10ffff ? String.fromCodePoint(code) : '');
const entities: Record<string, string> = { '&amp;': '&', '&lt;': '<', '&gt;': '>', '&quot;': '"', '&apos;': "'" };

const escapings: Escaping[] = [
  { regex: /%[c-f][\da-f](?:%[89ab][\da-f]){1,3}|%[\da-f]{2}/gi, decode: bytes },
  {
    regex:
      /\\(?:u001b|x1b|033|e)\[[\d;]{0,20}m|\\x[c-f][\da-f](?:\\x[89ab][\da-f]){1,3}|\\x[\da-f]{2}|\\u[\da-f]{4}|\\[\Wnrt]/gi,
    decode(escape) {
      if (escape.length === 2) return /[nrt]/.test(escape) ? ' ' : escape[1]!;
      if (escape.endsWith('m')) return '';
      return escape[1] === 'x' ? bytes(escape) : character(parseInt(escape.slice(2), 16));
    },
  },
  {
    regex: /&(?:amp|lt|gt|quot|apos|#\d{1,7}|#x[\da-fA-F]{1,6});/g,
    decode: (escape) => entities[escape] ?? character(Number(escape.slice(2, -1).replace('x', '0x'))),
  },
];

function unescape(source: Unescaped, { regex, decode }: Escaping): Unescaped | undefined {
  if (source.text.search(regex) < 0) return undefined;
  const starts = new Uint32Array(source.text.length + 1);
  let [read, written] = [0, 0];
  const copyUpTo = (end: number) => {
    while (read < end) starts[written++] = read++;
  };
  const text = source.text.replace(regex, (escape, index: number) => {
    copyUpTo(index);
    const plain = decode(escape);
    starts.fill(index, written, (written += plain.length));
    read += escape.length;
    return plain;
  });
  copyUpTo(source.text.length + 1);
  return { text, original: ([start, end]) => source.original([starts[start]!, starts[end]!]) };
}

/** The text with one layer of escapes undone, and with two, in each way that applies. */
export function* unescapedForms(text: string): Generator<Unescaped> {
  for (const outer of escapings) {
    const once = unescape({ text, original: (span) => span }, outer);
    if (!once) continue;
    yield once;
    for (const inner of escapings) {
      const twice = unescape(once, inner);
      if (twice) yield twice;
    }
  }
}
