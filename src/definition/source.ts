import type { Keys, Location, Span } from '../input/location.ts';
import { descend, spanOf, type OutlineNode } from '../input/outline.ts';
import { keyFor, valueAt, type FieldPath } from '../kubernetes/field-path.ts';

/** Where in the user's files a resource comes from, as they were when it was read. */
export interface Source {
  /** The line on which the resource begins, in the file of `name`. */
  line: number;
  /** Where the resource's name stands. */
  name: Location;
  /** Where the value of a field was set, if a file sets it. The text there may be a part of the value, such as a tag. */
  find(path: FieldPath): Location | undefined;
  /** The line at which a file declares or patches the resource, if it does. */
  lineIn(path: string): number | undefined;
}

/** A value that stands in a file. */
export interface Placed {
  value: unknown;
  /** The place of a part of it, or as near as the text goes. */
  at(...keys: Keys): Location;
}

export function placed(value: unknown, root: () => OutlineNode, locate: (span: Span) => Location): Placed {
  return { value, at: (...keys) => locate(keys.length > 0 ? spanOf(descend(root(), ...keys)) : root()) };
}

export const partOf = (whole: Placed, ...keys: Keys): Placed => ({
  value: valueAt(whole.value, keys),
  at: (...more) => whole.at(...keys, ...more),
});

/** The items of a list in a file. Anything else has none. */
export function itemsAt(whole: Placed, ...keys: Keys): Placed[] {
  const list = valueAt(whole.value, keys);
  return Array.isArray(list) ? list.map((_, index) => partOf(whole, ...keys, index)) : [];
}

/** The keys and indexes that a path means in a value. Nothing if the value lacks that field. */
export function keysIn(value: unknown, path: FieldPath): Keys | undefined {
  if (valueAt(value, path) === undefined) return undefined;
  return path.map((step, depth) => keyFor(valueAt(value, path.slice(0, depth)), step));
}
