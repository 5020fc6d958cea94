import type { State } from '../readiness/state.ts';
import { duration } from '../text/words.ts';
import type { Resource, Snapshot } from '../wait/snapshot.ts';
import { causeLine } from './causes/line.ts';
import { headline, nameOf } from './wording.ts';

/** A time in one state. `from` and `to` are shares of the whole wait. */
export interface Span {
  state: State;
  from: number;
  to: number;
  label: string;
}

export interface Bar {
  name: string;
  state: State;
  /** `ready after 12s`, or the state that it is in. */
  result: string;
  cause?: string;
  spans: Span[];
}

export interface Timeline {
  headline: string;
  /** What took so long. */
  answer: string;
  ticks: { at: number; label: string }[];
  /** The slowest first. */
  bars: Bar[];
  /** How many quicker resources have no bar. */
  omitted: number;
}

const mostBars = 200;
const mostTicks = 6;
const tickSteps = [0.01, 0.05, 0.1, 0.25, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600].map((s) => s * 1000);

/** When it last became ready. One that was ready when first seen kept nobody waiting. */
function readyAt({ state, history }: Resource): number {
  if (state !== 'ready') return Number.MAX_SAFE_INTEGER;
  return history.length > 1 ? history.at(-1)!.atMs : 0;
}

function resultOf(resource: Resource): string {
  if (resource.state !== 'ready') return resource.state;
  return readyAt(resource) > 0 ? `ready after ${duration(readyAt(resource))}` : 'ready when first seen';
}

function spansOf({ history }: Resource, endMs: number): Span[] {
  return history.map(({ state, atMs }, index) => {
    const toMs = history[index + 1]?.atMs ?? endMs;
    return { state, from: atMs / endMs, to: toMs / endMs, label: `${state} for ${duration(toMs - atMs)}` };
  });
}

function answerFor(slowest: Resource | undefined, snapshot: Snapshot): string {
  if (!slowest) return '';
  const name = nameOf(slowest, snapshot);
  if (slowest.state === 'ready')
    return readyAt(slowest) > 0 ? `${name} took longest: ${resultOf(slowest)}.` : 'Nothing had to be waited for.';
  return `${name} has been ${slowest.state} for ${duration(snapshot.elapsedMs - (slowest.history.at(-1)?.atMs ?? 0))}.`;
}

function ticksUpTo(endMs: number): Timeline['ticks'] {
  const least = endMs / mostTicks;
  const hour = tickSteps.at(-1)!;
  const step = tickSteps.find((each) => each >= least) ?? Math.ceil(least / hour) * hour;
  return Array.from({ length: Math.ceil(endMs / step) }, (_, index) => ({
    at: (index * step) / endMs,
    label: duration(index * step),
  }));
}

/** A wait as a bar for each resource, divided by its states over time. */
export function timeline(snapshot: Snapshot): Timeline {
  const endMs = Math.max(1, snapshot.elapsedMs);
  const lastChange = ({ history }: Resource) => history.at(-1)?.atMs ?? 0;
  const slowest = snapshot.resources.toSorted((a, b) => readyAt(b) - readyAt(a) || lastChange(a) - lastChange(b));
  return {
    headline: headline(snapshot),
    answer: answerFor(slowest[0], snapshot),
    ticks: ticksUpTo(endMs),
    bars: slowest.slice(0, mostBars).map((resource) => ({
      name: nameOf(resource, snapshot),
      state: resource.state,
      result: resultOf(resource),
      cause: resource.causes[0] && causeLine(resource.causes[0]),
      spans: spansOf(resource, endMs),
    })),
    omitted: Math.max(0, slowest.length - mostBars),
  };
}
