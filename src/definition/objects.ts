import { isRecord, record, text } from '../kubernetes/fields.ts';

/** A value in a document, and the way to it. */
export interface Entry {
  value: unknown;
  path: (string | number)[];
}

/** What a document holds: the items of a List, or else itself. An empty document holds nothing. */
export function entriesOf(value: unknown, path: Entry['path'] = []): Entry[] {
  if (value === null || value === undefined) return [];
  const { apiVersion, kind, items, metadata } = record(value);
  if (!text(kind).endsWith('List') || record(metadata).name !== undefined) return [{ value, path }];
  // The items of a typed list, as the API server sends it, leave their kind out.
  const inherited = kind === 'List' ? {} : { apiVersion, kind: text(kind).slice(0, -'List'.length) };
  return (Array.isArray(items) ? items : []).flatMap((item: unknown, index) =>
    entriesOf(isRecord(item) ? { ...inherited, ...item } : item, [...path, 'items', index]),
  );
}
