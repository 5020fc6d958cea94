import { valueAt, type FieldPath } from './field-path.ts';
import { isRecord, items, record, text, time } from './fields.ts';
import { ownersOf, type KubeObject } from './object.ts';

/** A client that has written to an object, from `metadata.managedFields`. */
export interface Manager {
  name: string;
  isServerSideApply: boolean;
  subresource: string;
  /** When it last changed something, in milliseconds. */
  time: number;
  fields: unknown;
}

export const managersOf = ({ metadata }: KubeObject): Manager[] =>
  items(metadata.managedFields).map((entry) => ({
    name: text(entry.manager),
    isServerSideApply: entry.operation === 'Apply',
    subresource: text(entry.subresource),
    time: time(entry.time),
    fields: entry.fieldsV1,
  }));

/** They take as much memory as the rest of an object, and those of Events and of what controllers make are not read. */
export function dropUnusedManagedFields(object: KubeObject, isCompared = false): void {
  if (!object.metadata.managedFields) return;
  const isGenerated = /^(?:Pod|ReplicaSet|EndpointSlice)$/.test(object.kind) && ownersOf(object).length > 0;
  if (isGenerated || object.kind === 'Event' || (object.kind === 'Pod' && !isCompared))
    object.metadata.managedFields = undefined;
}

/** The entry for an item of a list, which is written `k:{"name":"web"}`. */
function entryForItem(entries: Record<string, unknown>, item: unknown): unknown {
  // A key that the item lacks is one that the server fills in, such as a port's protocol.
  const isIt = (keys: unknown) =>
    Object.entries(record(keys)).every(([key, own]) => (record(item)[key] ?? own) === own);
  return Object.entries(entries).find(([name]) => name.startsWith('k:') && isIt(JSON.parse(name.slice(2))))?.[1];
}

/** How many steps of `path` in `object` a manager is noted for: all, or fewer if it wrote an ancestor as a whole, or 0. */
export function stepsWritten({ fields }: Manager, object: unknown, path: FieldPath): number {
  let [entry, value] = [fields, object];
  for (const [depth, step] of path.entries()) {
    if (!isRecord(entry)) return 0;
    if (Object.keys(entry).length === 0) return depth;
    value = valueAt(value, [step]);
    entry = typeof step === 'string' ? entry[`f:${step}`] : entryForItem(entry, value);
  }
  return entry === undefined ? 0 : path.length;
}
