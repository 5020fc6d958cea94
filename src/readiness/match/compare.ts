import type { FieldPath, FieldStep } from '../../kubernetes/field-path.ts';
import { isLiterallyIn, isRecord, record, text } from '../../kubernetes/fields.ts';
import { hasPlaceholder } from './placeholders.ts';
import { isSameScalar, nameAt } from './values.ts';

/** A field that a file sets, and what stands in its place. */
export interface Mismatch {
  path: FieldPath;
  declared: unknown;
  live: unknown;
}

type Fields = Record<string, unknown>;

/** The fields that tell the items of a list apart, the most telling first. */
const itemKeys = ['mountPath', 'devicePath', 'containerPort', 'port', 'name'];

/** Lists of scalars to which the server and controllers add. */
const growing = /^(?:finalizers|clusterIPs|ipFamilies)$/;

/** An item that has no key is looked for this far from its place, which keeps the work linear. */
const farthestMove = 50;

const own = (fields: Fields, key: string) => (Object.hasOwn(fields, key) ? (fields[key] ?? undefined) : undefined);

/** Each field that `declared` sets and `live` does not hold. What only `live` has is no mismatch. */
export function compare(declared: unknown, live: unknown, path: FieldPath, isBuiltIn: boolean): Mismatch[] {
  if (declared === null || declared === undefined || isLiterallyIn(declared, live)) return [];
  if (Array.isArray(declared)) return compareLists(declared, live, path, isBuiltIn);
  if (!isRecord(declared)) return isSameScalar(declared, live, path, isBuiltIn) ? [] : [{ path, declared, live }];
  // The one empty map that says something: it chooses a volume's type.
  if (live === undefined && isBuiltIn && nameAt(path) === 'emptyDir') return [{ path, declared, live }];
  const mismatches: Mismatch[] = [];
  for (const key in declared) {
    const other = own(record(live), key);
    if (declared[key] === other || hasPlaceholder(key)) continue;
    for (const mismatch of compare(declared[key], other, [...path, key], isBuiltIn)) mismatches.push(mismatch);
  }
  return mismatches;
}

function compareLists(declared: unknown[], live: unknown, path: FieldPath, isBuiltIn: boolean): Mismatch[] {
  const others: unknown[] = Array.isArray(live) ? live : [];
  if (declared.every(isRecord)) return compareItems(declared, others, path, isBuiltIn);
  const isInPlace = (item: unknown, index: number) =>
    compare(item, others[index], [...path, index], isBuiltIn).length === 0;
  const isSame = growing.test(nameAt(path))
    ? declared.every((item) => hasPlaceholder(item) || others.includes(item))
    : declared.length === others.length && declared.every(isInPlace);
  // A variable may stand for any number of items.
  const isOpen =
    declared.length !== others.length && declared.some(hasPlaceholder) && !/^(?:args|command)$/.test(nameAt(path));
  return isSame || isOpen ? [] : [{ path, declared, live }];
}

function groupedBy(key: string, list: unknown[]): Map<string, unknown[]> {
  const groups = new Map<string, unknown[]>();
  for (const item of list) {
    const id = text(record(item)[key]);
    const group = groups.get(id);
    if (group) group.push(item);
    else groups.set(id, [item]);
  }
  return groups;
}

/** Items are found by key or by content, since webhooks and controllers put others among them. */
function compareItems(declared: Fields[], live: unknown[], path: FieldPath, isBuiltIn: boolean): Mismatch[] {
  const key = itemKeys.find((each) => declared.every((item) => text(item[each])));
  const liveByKey = key && groupedBy(key, live);
  const declaredByKey = key && groupedBy(key, declared);
  return declared.flatMap((item, index) => {
    const id = key ? text(item[key]) : '';
    const namesakes = declaredByKey ? declaredByKey.get(id)! : [];
    // Of a variable that is set twice the last counts, and a patch may keep only one.
    if (nameAt(path) === 'env' && namesakes.length > 1 && namesakes.at(-1) !== item) return [];
    const isKeyed = key && liveByKey && !hasPlaceholder(id);
    const step: FieldStep = isKeyed && namesakes.length === 1 ? { [key]: item[key] as string | number } : index;
    const candidates = isKeyed
      ? (liveByKey.get(id) ?? []).slice(0, farthestMove)
      : [...live.slice(index, index + farthestMove), ...live.slice(Math.max(0, index - farthestMove), index)];
    let nearest: Mismatch[] | undefined;
    for (const candidate of candidates) {
      const mismatches = compare(item, candidate, [...path, step], isBuiltIn);
      if (mismatches.length === 0) return [];
      if (!nearest || mismatches.length < nearest.length) nearest = mismatches;
    }
    return nearest && (isKeyed || index < live.length)
      ? nearest
      : [{ path: [...path, step], declared: item, live: undefined }];
  });
}
