// A file is read a document at a time, as kubectl reads it. The parser's events take twenty times the memory of their
// text, so they are dropped as soon as they have served, and made again for the few places that are asked for later.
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
  /** Absent for JSON, which has a faster parser that tells no positions. Not to be kept. */
  root?: OutlineNode;
  /** Parses the document again, once. */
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

/** The JSON objects that follow each other in a text, as jq writes them. */
function objectSpans(text: string, offset: number): Span[] {
  const spans: Span[] = [];
  const token = /"[^"\\]*(?:\\.[^"\\]*)*"?|[{}]/g;
  for (let match, depth = 0, start = 0; (match = token.exec(text));) {
    if (match[0] === '{') depth++;
    if (match[0] !== '}' || --depth !== 0) continue;
    spans.push({ start: offset + start, end: offset + token.lastIndex });
    start = token.lastIndex;
  }
  if (spans.length > 0) spans.at(-1)!.end = offset + text.length;
  return spans;
}

function jsonDocument(reading: Reading, span: Span): Document | undefined {
  let value: unknown;
  try {
    value = JSON.parse(reading.source.slice(span.start, span.end).trim());
  } catch {
    return undefined;
  }
  countValues([value], reading.file);
  return { value, reopen: reopener(reading, span, 0) };
}

function yamlDocuments(reading: Reading, span: Span): Document[] {
  const { source, file, dialect, allowance } = reading;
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
  const parts = /^\s*\{/.test(text) ? objectSpans(text, span.start) : [];
  if (parts.length < 2) return yamlDocuments(reading, span);
  return parts.flatMap((part) => jsonDocument(reading, part) ?? yamlDocuments(reading, part));
}

/** The values of a YAML or JSON text. */
export function parseDocuments(source: string, file: string): unknown[] {
  const reading = readingOf(source, file, 'standard');
  return [...documentSpans(source)].flatMap((span) => documentsAt(reading, span).map(({ value }) => value));
}
