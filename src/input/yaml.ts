import { constructFromEvents, EVENT_ID, parseEvents, YAMLException, type Event } from 'js-yaml';
import { FileError, InputError } from './error.ts';
import { limits } from './limits.ts';
import { locator, type Span } from './location.ts';
import { originalOffsets, repaired, repairsFor } from './repairs.ts';
import { schemaOf, type Dialect } from './scalars.ts';

export { yamlBoolean } from './scalars.ts';

export interface YamlOptions {
  dialect?: Dialect;
  uniqueKeys?: boolean;
  /** The part of the text to read. The offsets of events count from its start. */
  span?: Span;
  /** What is left of the limit on aliases, where a file is read in parts. */
  allowance?: { aliasedValues: number };
}

export interface Parsed {
  documents: unknown[];
  /** They hold the documents' positions. */
  events: Event[];
}

/** How many values there are once aliases are written out. Refuses more than `most`, and what is nested too deeply. */
export function countValues(root: unknown, file: string, most = Infinity): number {
  let count = 0;
  const visit = (value: unknown, depth: number) => {
    if (++count > most)
      throw new InputError(`${file}: its YAML aliases expand past the limit of ${limits.aliasedValues} values.`);
    if (typeof value !== 'object' || value === null) return;
    if (depth > limits.nesting)
      throw new InputError(`${file}: nested more deeply than the limit of ${limits.nesting}.`);
    for (const child of Object.values(value)) visit(child, depth + 1);
  };
  visit(root, 0);
  return count;
}

/** Mistakes that the parser reports as something else, and often on another line. */
const commonMistakes: [RegExp, string][] = [
  [/^([^#"']*[:-]\s+|\s*)\{[{%]/, 'this is an unrendered template. Render it first, or quote the value'],
  [/^```/, 'not valid YAML: remove this Markdown fence'],
  [/^ *\t\s*[\w-]/, 'not valid YAML: this line is indented with a tab; use spaces'],
  [/^[^#"']*[:-]\u00a0|^ *\u00a0/, 'not valid YAML: this line holds a no-break space; use a plain one'],
];

function explain({ reason, mark }: YAMLException, source: string, file: string, span: Span): FileError {
  const firstLine = locator(source, '', file)(span).line;
  const lines = source.slice(span.start, span.end).split(/\r\n?|\n/);
  const onLine = (index: number, problem: string) => {
    const content = lines[index]?.trimEnd() ?? '';
    const column = content.search(/\S|$/) + 1;
    return new FileError(file, { line: firstLine + index, column, endColumn: content.length + 1 }, problem);
  };
  const at = mark?.line ?? 0;
  // To YAML, `{{ x }}` is a map whose key is a map. That fault comes with no line.
  const [from, to] = reason.includes('complex keys') ? [0, Infinity] : [Math.max(0, at - 1), at + 2];
  for (const [index, line] of lines.slice(from, to).entries()) {
    const mistake = commonMistakes.find(([pattern]) => pattern.test(line.slice(0, 500)));
    if (mistake) return onLine(from + index, mistake[1]);
  }
  const comment = file.endsWith('.json') ? lines.findIndex((line) => /^\s*\/\//.test(line)) : -1;
  if (comment >= 0) return onLine(comment, 'not valid JSON: remove this comment');
  // The parser quotes the text that it stumbled on, which may be a token or a password.
  const problem = /maxDepth/.test(reason)
    ? `nested more deeply than the limit of ${limits.nesting}`
    : reason.replace(/\s*(["'][^"'\s]{2}|!<).*$/s, '');
  return onLine(at, `not valid YAML: ${problem}`);
}

/** Of the mappings in `<<: [*a, *b]` the first wins. In kubectl's dialect a later key always does, so they are turned round. */
function withMergesReversed(events: Event[], text: string): Event[] {
  const copy = [...events];
  events.forEach((event, index) => {
    const isMerge = event.type === EVENT_ID.SCALAR && text.slice(event.valueStart, event.valueEnd) === '<<';
    if (!isMerge || events[index + 1]?.type !== EVENT_ID.SEQUENCE) return;
    let end = index + 2;
    while (events[end]?.type === EVENT_ID.ALIAS) end++;
    for (let at = index + 2; at < end; at++) copy[at] = events[index + 1 + end - at]!;
  });
  return copy;
}

function construct(events: Event[], text: string, { dialect = 'standard', uniqueKeys = false }: YamlOptions) {
  return constructFromEvents(dialect === 'kubectl' && text.includes('<<') ? withMergesReversed(events, text) : events, {
    source: text,
    schema: schemaOf(dialect),
    json: !uniqueKeys,
    maxTotalMergeKeys: limits.aliasedValues,
  });
}

const eventsOf = (text: string) => parseEvents(text, { maxDepth: limits.nesting + 1 });
const offsetKeys = ['start', 'valueStart', 'valueEnd', 'anchorStart', 'anchorEnd'] as const;

function parseRepaired(text: string, error: YAMLException, options: YamlOptions): Parsed {
  const repairs = repairsFor(text);
  if ('unclosedAt' in repairs && /deficient|unexpected end/.test(error.reason))
    YAMLException.throwAt(text, repairs.unclosedAt, 'a quote or bracket on this line is never closed');
  if ('unclosedAt' in repairs || repairs.length === 0) throw error;
  const standard = repaired(text, repairs);
  const events = eventsOf(standard);
  const documents = construct(events, standard, options);
  const original = originalOffsets(repairs);
  for (const event of events as Partial<Record<(typeof offsetKeys)[number], number>>[])
    for (const key of offsetKeys) if (event[key] !== undefined) event[key] = original(event[key]);
  return { documents, events };
}

function parseLeniently(text: string, options: YamlOptions): Parsed {
  let events: Event[];
  try {
    events = eventsOf(text);
  } catch (error) {
    if (!(error instanceof YAMLException) || /maxDepth/.test(error.reason)) throw error;
    return parseRepaired(text, error, options);
  }
  return { documents: construct(events, text, options), events };
}

/** The documents of a YAML or JSON text. */
export function parseYaml(source: string, file: string, options: YamlOptions = {}): Parsed {
  const { span = { start: 0, end: source.length }, allowance = { aliasedValues: limits.aliasedValues } } = options;
  try {
    const { documents, events } = parseLeniently(source.slice(span.start, span.end), options);
    if (events.some(({ type }) => type === EVENT_ID.ALIAS)) {
      const values = countValues(documents, file, events.length + allowance.aliasedValues);
      allowance.aliasedValues -= Math.max(0, values - events.length);
    }
    return { documents, events };
  } catch (error) {
    throw error instanceof YAMLException ? explain(error, source, file, span) : error;
  }
}
