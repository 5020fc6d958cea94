import type { Keys } from '../../input/location.ts';
import { valueAt } from '../../kubernetes/field-path.ts';
import { isRecord, record, text } from '../../kubernetes/fields.ts';
import { isPartOf } from '../likeness.ts';

/** One of a chart's values, at any depth. */
export interface Value {
  keys: Keys;
  value: unknown;
  /** The `name` of the list item that it stands in. */
  itemName?: unknown;
}

/** As Helm lays one set of values over another. */
export function merged(base: unknown, over: unknown): unknown {
  if (!isRecord(base) || !isRecord(over)) return over === undefined ? base : over;
  const keys = new Set([...Object.keys(base), ...Object.keys(over)]);
  return Object.fromEntries([...keys].map((key) => [key, merged(valueAt(base, [key]), valueAt(over, [key]))]));
}

export function valuesIn(value: unknown, keys: Keys = [], itemName?: unknown): Value[] {
  const own = keys.length > 0 && value !== null ? [{ keys, value, itemName }] : [];
  if (Array.isArray(value))
    return [...own, ...value.flatMap((item, index) => valuesIn(item, [...keys, index], record(item).name ?? itemName))];
  return [
    ...own,
    ...Object.entries(record(value)).flatMap(([key, child]) => valuesIn(child, [...keys, key], itemName)),
  ];
}

/** What is known of a rendered field whose value is looked for. */
export interface Rendered {
  keys: Keys;
  value: unknown;
  itemName?: unknown;
  /** The actions that wrote it, with the named templates that they include. Absent if the template is not at hand. */
  code?: string;
  /** The actions that say what a dot in the code means. */
  scopes: string;
  /** The keys below the line of the template, if an action wrote a whole block there. */
  rest: Keys;
  /** The keys under which a subchart's values stand in its parent's. */
  subchart: string[];
}

const referencesIn = (code: string) =>
  [...code.matchAll(/\.Values((?:\)?\.\w+)+)/g)].map(([, path]) => path!.replaceAll(')', '').slice(1).split('.'));

const startsWith = (keys: Keys, start: Keys) => start.every((key, index) => keys[index] === key);

function commonEnd(one: Keys, other: Keys): number {
  const [a, b] = [one, other].map((keys) => keys.filter((key) => typeof key === 'string').reverse());
  const index = a!.findIndex((key, position) => key !== b![position]);
  return index < 0 ? a!.length : index;
}

/** How much of the rendered value another accounts for: 2 for all of it, 1 for a part. */
function share(value: unknown, rendered: unknown): number {
  if ((typeof value === 'object') !== (typeof rendered === 'object')) return 0;
  if (typeof value === 'object') {
    const leaves = valuesIn(value).filter((each) => typeof each.value !== 'object');
    return leaves.length > 0 && leaves.every((leaf) => text(valueAt(rendered, leaf.keys)) === text(leaf.value)) ? 2 : 0;
  }
  const [own, whole] = [text(value), text(rendered)];
  if (own === '') return 0;
  if (own === whole || Buffer.from(own).toString('base64') === whole) return 2;
  return isPartOf(own, whole) ? 1 : 0;
}

/** The value that a field was rendered from. It must hold what was rendered, and be one that the code reads. */
export function valueBehind(rendered: Rendered, values: Value[]): Value | undefined {
  const { code, scopes, subchart, rest } = rendered;
  const [direct, scoped] = [code ?? '', scopes].map(referencesIn);
  const words = new Set(code?.match(/\w+/g));

  function score({ keys, value, itemName }: Value): number {
    const inScope = keys[0] === 'global' ? keys : startsWith(keys, subchart) ? keys.slice(subchart.length) : undefined;
    const held = inScope ? share(value, rendered.value) : 0;
    if (!inScope || held === 0) return 0;
    const depthIn = (references: string[][]) =>
      Math.max(0, ...references.filter((reference) => startsWith(inScope, reference)).map(({ length }) => length));
    const isNamed = words.has(String(keys.at(-1)));
    const likeness = commonEnd(keys, rendered.keys);
    const isRead = depthIn(direct!) === inScope.length;
    const isInBlock = depthIn(direct!) + depthIn(scoped!) > 0 && (isNamed || rest.length === 0 || likeness > 0);
    const isOfImage = rendered.keys.at(-1) === 'image' && keys.includes('image');
    const isLikely = code === undefined ? likeness > 0 || isOfImage || (held === 2 && text(value).length > 5) : isNamed;
    if (!isRead && !isInBlock && !isLikely) return 0;
    // Of the parts of an image, the tag is what changes from one release to the next.
    const isTag = held === 1 && /tag$|digest$|version$/i.test(String(keys.at(-1)));
    const isSameItem = itemName !== undefined && itemName === rendered.itemName;
    const reading = isRead ? 300 : isInBlock ? 200 : 100;
    return reading + held * 30 + Number(isTag) * 20 + Number(isSameItem) * 10 + likeness + text(value).length / 1000;
  }

  let best: { value?: Value; score: number } = { score: 0 };
  for (const value of values) {
    const own = score(value);
    if (own > best.score) best = { value, score: own };
  }
  return best.value;
}
