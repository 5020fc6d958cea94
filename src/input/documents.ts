// A file is read a document at a time, as kubectl reads it. The parser's events take twenty times the memory of their
// text, so they are dropped as soon as they have served, and made again for the few places that are asked for later.
import { InputError } from './error.ts';
import { jsonOutline, valuesFrom } from './json-outline.ts';
import { limits } from './limits.ts';
import type { Span } from './location.ts';
import { outline, type OutlineNode } from './outline.ts';
import type { Dialect } from './scalars.ts';
import { countValues, parseYaml } from './yaml.ts';

/** A text to be read in parts. */
export interface Reading {
  source: string;
  file: string;
  dialect: Dialect;
  allowance: { aliasedValues: number };
}

export const readingOf = (source: string, file: string, dialect: Dialect): Reading => ({
  source,
  file,
  dialect,
  allowance: { aliasedValues: limits.aliasedValues },
});

export interface Document {
  value: unknown;
  /** Where the parts of a YAML document stand. It holds the parser's events, and is not to be kept. */
  root?: OutlineNode;
  /** The same for later, and for JSON. */
  reopen: () => OutlineNode;
}

/** A document's text, and the comments that stand before it. */
export interface DocumentSpan extends Span {
  comments: string;
}

/** Files that were joined keep their byte-order marks, and a directive belongs to the document after it. */
const preamble = /(?:[ \t\ufeff]*(?:#.*)?(?:\r\n?|\n)|%.*(?:\r\n?|\n)){0,1000}\ufeff?/y;

/** The stretches between lines of `---`. */
export function* documentSpans(source: string): Generator<DocumentSpan> {
  const separator = /(?<![^\r\n])\ufeff?---(?![^\s#])/g;
  for (let from = 0; from <= source.length;) {
    const found = separator.exec(source);
    const end = found?.index ?? source.length;
    preamble.lastIndex = 0;
    const comments = preamble.exec(source.slice(from, end))![0];
    if (from + comments.length < end) yield { start: from + comments.length, end, comments };
    from = found ? separator.lastIndex : Infinity;
  }
}

function reopener({ source, file, dialect }: Reading, span: Span, index: number): () => OutlineNode {
  let root: OutlineNode | undefined;
  const parse = () => parseYaml(source, file, { dialect, span }).events;
  return () => (root ??= outline(parse(), source.slice(span.start, span.end), span.start)[index]!);
}

function jsonDocument({ source, file }: Reading, span: Span): Document | undefined {
  const text = source.slice(span.start, span.end);
  let value: unknown;
  try {
    value = JSON.parse(text.trim());
  } catch {
    return undefined;
  }
  countValues([value], file);
  const root = jsonOutline(source, { ...span, start: span.start + text.search(/\S/) });
  return { value, reopen: () => root };
}

function yamlDocuments(reading: Reading, span: Span): Document[] {
  const { source, file, dialect, allowance } = reading;
  // Only what begins as JSON is let in at this size.
  if (span.end - span.start > limits.inputBytes)
    throw new InputError(`${file} is not valid JSON. It may have been cut short.`);
  const { documents, events } = parseYaml(source, file, { dialect, allowance, span });
  const roots = outline(events, source.slice(span.start, span.end), span.start);
  return documents.map((value, index) => ({ value, root: roots[index], reopen: reopener(reading, span, index) }));
}

/** What one stretch holds: mostly one document. */
export function documentsAt(reading: Reading, span: Span): Document[] {
  const text = reading.source.slice(span.start, span.end);
  if (!/^\s*[{[]\s*["{[]/.test(text)) return yamlDocuments(reading, span);
  const whole = jsonDocument(reading, span);
  if (whole) return [whole];
  // Objects may follow each other, as jq writes them.
  const parts = valuesFrom(text, 0).map(({ start, end }) => ({ start: span.start + start, end: span.start + end }));
  const first = parts.length > 1 && reading.source[parts[1]!.start] === '{' && jsonDocument(reading, parts[0]!);
  if (!first) return yamlDocuments(reading, span);
  parts.at(-1)!.end = span.end;
  return [first, ...parts.slice(1).flatMap((part) => jsonDocument(reading, part) ?? yamlDocuments(reading, part))];
}

/** The values of a YAML or JSON text. */
export function parseDocuments(source: string, file: string): unknown[] {
  const reading = readingOf(source, file, 'standard');
  return [...documentSpans(source)].flatMap((span) => documentsAt(reading, span).map(({ value }) => value));
}
