// Controllers write sloppy status, so any field may hold any JSON value. These readers never throw.

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const record = (value: unknown): Record<string, unknown> => (isRecord(value) ? value : {});

/** The objects in a list. Anything else has none. */
export function items<T extends object>(list: readonly T[] | undefined): T[];
export function items(list: unknown): Record<string, unknown>[];
export function items(list: unknown): Record<string, unknown>[] {
  return Array.isArray(list) ? list.filter(isRecord) : [];
}

/** A scalar as text. Anything else is empty. */
export function text(value: unknown): string {
  if (typeof value === 'string') return value;
  return typeof value === 'number' || typeof value === 'boolean' ? String(value) : '';
}

/** The scalars in a list, as text. */
export const texts = (list: unknown) => (Array.isArray(list) ? list.map(text).filter(Boolean) : []);

/** A number, also when it is written in quotes. */
export function numeric(value: unknown): number | undefined {
  if (typeof value === 'number') return value;
  return typeof value === 'string' && /^-?\d+$/.test(value) ? Number(value) : undefined;
}

/** The API omits counters that are zero. */
export const count = (value: unknown) => numeric(value) ?? 0;

/** A timestamp in milliseconds, or 0. */
export const time = (value: unknown) => (typeof value === 'string' && Date.parse(value)) || 0;

/** Timestamps are cut down to whole seconds, so a thing may have happened this much later than its own says. */
export const timeRoundingMs = 1_000;

/** The entry with the greatest key; the last of them on a tie. */
export function latest<T>(entries: readonly T[], key: (entry: T) => number): T | undefined {
  let best: T | undefined;
  for (const entry of entries) if (best === undefined || key(entry) >= key(best)) best = entry;
  return best;
}

/** Whether `whole` has every field of `part`, with the same value. Lists must be of one length. */
export function isLiterallyIn(part: unknown, whole: unknown): boolean {
  if (typeof part !== 'object' || typeof whole !== 'object' || !part || !whole) return part === whole;
  if (Array.isArray(part) && part.length !== (whole as unknown[]).length) return false;
  for (const key in part) if (!isLiterallyIn(part[key as never], whole[key as never])) return false;
  return true;
}

/** Whatever the order of their keys. */
export const isSameJson = (one: unknown, other: unknown) => isLiterallyIn(one, other) && isLiterallyIn(other, one);
