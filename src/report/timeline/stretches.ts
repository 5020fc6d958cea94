import type { State } from '../../readiness/state.ts';

/** A step in the start of a Pod. */
export type Phase = 'scheduling' | 'pull' | 'init' | 'restarts' | 'start' | 'run';

/** A time that went into one thing. Its ends are milliseconds by the cluster's clock. */
export interface Stretch {
  kind: Phase | State;
  label: string;
  /** Said at more length. */
  detail?: string;
  from: number;
  to: number;
}

/** What is further apart than this belongs to different rollouts. */
const longestPauseMs = 120_000;

/** One row of stretches in order, in which each of those given covers the ones before it. */
export function layered(stretches: Stretch[]): Stretch[] {
  let row: Stretch[] = [];
  for (const top of stretches.filter(({ from, to }) => to > from)) {
    const before = row
      .filter(({ from }) => from < top.from)
      .map((each) => ({ ...each, to: Math.min(each.to, top.from) }));
    const after = row.filter(({ to }) => to > top.to).map((each) => ({ ...each, from: Math.max(each.from, top.to) }));
    row = [...before, top, ...after];
  }
  return row.reduce<Stretch[]>((joined, next) => {
    const last = joined.at(-1);
    if (last?.to === next.from && last.label === next.label) joined[joined.length - 1] = { ...last, to: next.to };
    else joined.push(next);
    return joined;
  }, []);
}

/** Those that lead up to the last one with no long pause. */
export function latestRun<T extends { from: number; to: number }>(spans: readonly T[]): T[] {
  let start = Infinity;
  const run: T[] = [];
  for (const span of spans.toSorted((a, b) => b.to - a.to)) {
    if (run.length > 0 && span.to < start - longestPauseMs) break;
    run.push(span);
    start = Math.min(start, span.from);
  }
  return run.reverse();
}
