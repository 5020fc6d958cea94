import { documentsAt, documentSpans, type Document, type DocumentSpan, type Reading } from '../input/documents.ts';
import { FileError, InputError } from '../input/error.ts';
import { limits } from '../input/limits.ts';
import { locator, type Span } from '../input/location.ts';
import { descend, type OutlineNode } from '../input/outline.ts';
import { isRecord, record, text } from '../kubernetes/fields.ts';

/** A document, or an item of a List. */
export interface Entry extends Document {
  /** Those before its document. */
  comments: string;
}

/** A document larger than this is cut into parts of about this size, if it is a List. */
const partLength = 256 * 1024;

export function isList(value: unknown): boolean {
  const { kind, items, metadata } = record(value);
  const isNamed = record(metadata).name !== undefined;
  // A custom resource may be an AllowList, with a name and no items.
  if (text(kind).endsWith('List')) return kind === 'List' || items !== undefined || !isNamed;
  return kind !== undefined && Array.isArray(items) && !isNamed;
}

/** The items of a typed list, as the API server sends it, leave their kind out. */
export function asItemOf(list: unknown, item: unknown): unknown {
  const { apiVersion, kind } = record(list);
  if (!/.List$/.test(text(kind)) || !isRecord(item)) return item;
  return { apiVersion, kind: text(kind).slice(0, -'List'.length), ...item };
}

const reopenAt =
  (reopen: Document['reopen'], path: (string | number)[]): Document['reopen'] =>
  () =>
    descend(reopen(), ...path);

/** The second of two objects that stand in one mapping, where only the later value of each key would count. */
function secondObject(root: OutlineNode | undefined): Span | undefined {
  const fields = root?.children?.();
  const isRepeated = (key: string) => fields?.get(key)?.overrides !== undefined;
  if (!isRepeated('kind') || !(isRepeated('metadata') || isRepeated('items'))) return undefined;
  const seconds = [...fields!.values()].flatMap((field) => {
    let second = field;
    while (second.overrides?.overrides) second = second.overrides;
    return second.overrides ? [second.key!] : [];
  });
  return seconds.sort((a, b) => a.start - b.start)[0];
}

/** The items of a List, or else the document itself. An empty document holds nothing. */
function* unwrap(document: Document, check: (root?: OutlineNode) => void): Generator<Document> {
  const { value, root } = document;
  if (value === null || value === undefined) return;
  check(root);
  if (Array.isArray(value)) yield* itemsOf({}, value, document, [], check);
  else if (isList(value)) yield* itemsOf(value, record(value).items, document, ['items'], check);
  else yield document;
}

function* itemsOf(
  list: unknown,
  items: unknown,
  { root, reopen }: Document,
  path: string[],
  check: (root?: OutlineNode) => void,
): Generator<Document> {
  for (const [index, item] of (Array.isArray(items) ? items : []).entries()) {
    const at = [...path, index];
    const own = { value: asItemOf(list, item), root: root && descend(root, ...at), reopen: reopenAt(reopen, at) };
    yield* unwrap(own, check);
  }
}

/** The keys of a large List but for its items, and stretches of whole items. Nothing if it is not laid out so. */
function cutList(reading: Reading, span: Span): { list: unknown; parts: Span[] } | undefined {
  const whole = reading.source.slice(span.start, span.end);
  const opening = whole.length > partLength && /^items:[ \t]*\r?\n(?=( *)- )/m.exec(whole);
  if (!opening) return undefined;
  const first = opening.index + opening[0].length;
  const after = first + whole.slice(first).search(/^[^\s#-]|(?![^])/m);
  const rest = whole.slice(0, opening.index) + whole.slice(after);
  const [own] = documentsAt({ ...reading, source: rest }, { start: 0, end: rest.length });
  if (!isList(own?.value) || 'items' in record(own?.value) || secondObject(own?.root)) return undefined;
  const dash = new RegExp(`^${opening[1]}- `, 'gm');
  const parts: Span[] = [];
  for (let start = first, end; start < after; start = end) {
    dash.lastIndex = start + partLength;
    end = Math.min(dash.exec(whole)?.index ?? after, after);
    parts.push({ start: span.start + start, end: span.start + end });
  }
  return { list: own!.value, parts };
}

function* entriesAt(reading: Reading, span: DocumentSpan, check: (root?: OutlineNode) => void): Generator<Document> {
  let done = 0;
  try {
    const cut = cutList(reading, span);
    for (const part of cut?.parts ?? []) {
      const [batch] = documentsAt(reading, part);
      for (const item of itemsOf(cut!.list, batch!.value, batch!, [], check)) {
        done++;
        yield item;
      }
    }
    if (cut) return;
  } catch (error) {
    // An alias or a quoted text may reach across a cut. The whole tells whether there is a mistake.
    if (!(error instanceof FileError)) throw error;
  }
  for (const document of documentsAt(reading, span))
    for (const entry of unwrap(document, check)) if (done-- <= 0) yield entry;
}

export const tooManyIn = (file: string) =>
  new InputError(`${file} holds more than the limit of ${limits.objects} objects.`);

/** Everything in a text that may be an object. With `lastWins`, objects that run together are taken as Helm takes them. */
export function* entriesIn(reading: Reading, { lastWins = false } = {}): Generator<Entry> {
  const { source, file } = reading;
  function check(root?: OutlineNode): void {
    const second = lastWins ? undefined : secondObject(root);
    if (!second) return;
    const problem = 'a second resource begins here, which would hide the first. Put a line of --- before it';
    throw new FileError(file, locator(source, '', file)(second), problem);
  }
  let count = 0;
  for (const span of documentSpans(source)) {
    for (const entry of entriesAt(reading, span, check)) {
      if (++count > limits.objects) throw tooManyIn(file);
      yield { ...entry, comments: span.comments };
    }
  }
}
