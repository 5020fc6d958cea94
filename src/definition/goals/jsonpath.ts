// kubectl's dialect of JSONPath, which no package speaks: escaped dots, negative indexes and one comparison a filter.
import { InputError } from '../../input/error.ts';
import { isRecord } from '../../kubernetes/fields.ts';

type Step = (values: unknown[]) => unknown[];

const childrenOf = (value: unknown): unknown[] =>
  typeof value === 'object' && value !== null ? Object.values(value) : [];

const field =
  (name: string): Step =>
  (values) =>
    values.flatMap((value) => (isRecord(value) && Object.hasOwn(value, name) ? [value[name]] : []));

const onLists =
  (pick: (list: unknown[]) => unknown[]): Step =>
  (values) =>
    values.flatMap((value) => (Array.isArray(value) ? pick(value) : []));

/** Each list or map once, however often it is reached, so that no path multiplies the work. */
function distinct(values: unknown[]): unknown[] {
  const seen = new Set<unknown>();
  return values.filter((value) => typeof value !== 'object' || value === null || (!seen.has(value) && seen.add(value)));
}

const descendants: Step = (values) => {
  const found = new Set<unknown>();
  const visit = (value: unknown) => {
    if (typeof value !== 'object' || value === null || found.has(value)) return;
    found.add(value);
    childrenOf(value).forEach(visit);
  };
  values.forEach(visit);
  return [...found];
};

function slice(start: number | undefined, end: number | undefined, step: number): Step {
  return onLists((list) => {
    const isInside = [start, end].every((index) => Math.abs(index ?? 0) <= list.length);
    return isInside ? list.slice(start, end).filter((_, index) => index % step === 0) : [];
  });
}

function compare(left: unknown, operator: string, right: unknown): boolean {
  if (typeof left !== typeof right || typeof left === 'object') return false;
  const order = left === right ? '=' : (left as number) < (right as number) ? '<' : '>';
  return operator === '!=' ? order !== '=' : operator.includes(order);
}

export interface JsonPath {
  select: (object: unknown) => unknown[];
  /** The keys of the path, and those of each operand of its filters. */
  reads: string[][];
  literals: string[];
}

/** Compiles a path, without its braces. */
export function compileJsonPath(path: string): JsonPath {
  const reads: string[][] = [];
  const literals: string[] = [];
  let at = 0;
  const fail = (problem: string) => new InputError(`Bad JSONPath "${path}" at position ${at + 1}: ${problem}.`);
  function take(pattern: RegExp): string[] | null {
    const match = pattern.exec(path.slice(at));
    at += match?.[0].length ?? 0;
    return match;
  }
  const unescaped = (text: string) => text.replace(/\\(.)/g, '$1');

  function operand(item: string[]): Step {
    if (take(/^\s*@/)) return steps(true, [...item]);
    const quoted = take(/^\s*(?:"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)')/);
    if (quoted) {
      const literal = unescaped(quoted[1] ?? quoted[2]!);
      literals.push(literal);
      return () => [literal];
    }
    const bare = take(/^\s*(true|false|[-+]?\d+(\.\d+)?)/)?.[1];
    if (bare === undefined) throw fail('expected @.field, a quoted text, a number, true or false');
    return () => [bare === 'true' || (bare !== 'false' && Number(bare))];
  }

  function filter(itemKeys: string[]): Step {
    const left = operand(itemKeys);
    const operator = take(/^\s*(==|!=|<=|>=|<|>)/)?.[1];
    const right = operator === undefined ? undefined : operand(itemKeys);
    if (!take(/^\s*\)/)) throw fail('expected a comparison or ")"; a filter holds one comparison');
    const passes = (item: unknown) => {
      const [lefts, rights] = [left([item]), right?.([item])];
      return rights
        ? lefts.length === 1 && rights.length === 1 && compare(lefts[0], operator!, rights[0])
        : lefts.length > 0;
    };
    return onLists((list) => list.filter(passes));
  }

  function subscript(): Step {
    if (take(/^\s*\*/)) return onLists((list) => list);
    const key = take(/^\s*'([^']*)'/)?.[1];
    if (key !== undefined) return field(unescaped(key));
    const range = take(/^\s*(-?\d+)?:(-?\d+)?(?::(\d+)?)?/);
    if (range) {
      const [start, end, step = 1] = range.slice(1).map((bound) => (bound ? Number(bound) : undefined));
      if (step === 0) throw fail('the step cannot be 0');
      return slice(start, end, step);
    }
    const index = take(/^\s*(-?\d+)/)?.[1];
    if (index === undefined) throw fail("expected an index, a range, *, 'key' or ?(filter)");
    return onLists((list) => (list.at(Number(index)) === undefined ? [] : [list.at(Number(index))]));
  }

  function bracket(inFilter: boolean, keys: string[]): Step {
    const onlyKey = /^\s*'([^']*)'\s*\]/.exec(path.slice(at))?.[1];
    keys.push(onlyKey === undefined ? '*' : unescaped(onlyKey));
    const isFilter = !inFilter && take(/^\?\(/);
    const union = [isFilter ? filter(keys) : subscript()];
    while (!isFilter && take(/^\s*,/)) union.push(subscript());
    if (!take(/^\s*\]/)) throw fail('expected "]"');
    return (values) => distinct(union.flatMap((step) => step(values)));
  }

  function steps(inFilter: boolean, keys: string[]): Step {
    reads.push(keys);
    const list: Step[] = [];
    const name = inFilter ? /^(?:[^\s.,[\]$@{}\\()=!<>]|\\.)+/ : /^(?:[^\s.,[\]$@{}\\]|\\.)+/;
    const takeName = () => {
      const found = take(name)?.[0];
      if (found === undefined) return false;
      keys.push(unescaped(found));
      list.push(found === '*' ? (values) => values.flatMap(childrenOf) : field(unescaped(found)));
      return true;
    };
    if (!inFilter && !take(/^\$/)) takeName();
    for (;;) {
      if (take(/^\[/)) list.push(bracket(inFilter, keys));
      else if (!inFilter && take(/^\.\./)) {
        list.push(descendants);
        keys.push('**');
        if (!takeName() && path[at] !== '[') throw fail('expected a field name');
      } else if (!take(/^\./)) return (values) => list.reduce((found, step) => step(found), values);
      else if (!takeName() && path[at] !== '[') throw fail('expected a field name');
    }
  }

  take(/^\s+/);
  const select = steps(false, []);
  if (!path.trim()) throw fail('it is empty');
  if (!take(/^\s*$/)) throw fail(`unexpected "${path[at]}"`);
  return { select: (object) => select([object]), reads, literals };
}
