import { refOf } from '../kubernetes/object.ts';
import { compareStates } from '../readiness/state.ts';
import { printable } from '../text/printable.ts';
import { duration, plural } from '../text/words.ts';
import type { Resource, Snapshot } from '../wait/snapshot.ts';
import { causeLine } from './causes/line.ts';
import { mainCause } from './roots.ts';
import { resourceCourse, type Course, type ResourceCourse } from './timeline/course.ts';
import { latestRun, type Stretch } from './timeline/stretches.ts';
import { headline, metWord, nameOf } from './wording.ts';

/** A part of a bar. `from` and `to` are shares of its chart's width. */
export interface Span {
  kind: Stretch['kind'];
  from: number;
  to: number;
  /** `image pull (12s)` */
  label: string;
  tooltip: string;
}

export interface Bar {
  name: string;
  /** Whether it is a Pod of the bar above it. */
  isPart: boolean;
  isUnready: boolean;
  /** `ready after 12s`, or the state that it is in. */
  result: string;
  /** The time by what it went into, the most first, since a narrow span has no room for its label. */
  totals: string;
  cause?: string;
  spans: Span[];
}

export interface Chart {
  title: string;
  ticks: { at: number; label: string }[];
  /** The slowest first. */
  bars: Bar[];
}

export interface Timeline {
  headline: string;
  /** What took so long. */
  answer: string;
  charts: Chart[];
  /** How many resources have no bar. */
  omitted: number;
}

const mostBars = 200;
const mostPods = 5;
/** Beyond this many resources, Pods get no bars of their own. */
const mostDetailed = 20;
/** The cluster's times are whole seconds. */
const shortestTotalMs = 1000;
const mostTicks = 6;
const tickSteps = [0.25, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600].map((s) => s * 1000);

const lengthOf = ({ from, to }: { from: number; to: number }) => to - from;
const isUnready = ({ resource }: ResourceCourse) => resource.state !== 'ready';

/** Those that get a bar. Reading a course takes the whole object, so among thousands the wait's own history picks. */
function worthABar(resources: Resource[]): Resource[] {
  const readyAt = ({ state, history }: Resource) =>
    state === 'ready' ? (history.at(-1)?.atMs ?? 0) : Number.MAX_SAFE_INTEGER;
  return resources.toSorted((a, b) => readyAt(b) - readyAt(a) || compareStates(a.state, b.state)).slice(0, mostBars);
}

/** Each label with its time, the most first. */
function totalsOf({ stretches }: Course): [string, number][] {
  const totals = new Map<string, number>();
  for (const stretch of stretches) totals.set(stretch.label, (totals.get(stretch.label) ?? 0) + lengthOf(stretch));
  return [...totals].sort((a, b) => b[1] - a[1]);
}

function resultOf(course: ResourceCourse, snapshot: Snapshot): string {
  if (isUnready(course)) return course.resource.state;
  const met = metWord(snapshot);
  return lengthOf(course) > 0 ? `${met} after ${duration(lengthOf(course))}` : met;
}

function ticksUpTo(endMs: number): Chart['ticks'] {
  const least = endMs / mostTicks;
  const hour = tickSteps.at(-1)!;
  const step = tickSteps.find((each) => each >= least) ?? Math.ceil(least / hour) * hour;
  return Array.from({ length: Math.ceil(endMs / step) }, (_, index) => ({
    at: (index * step) / endMs,
    label: duration(index * step),
  }));
}

/** `originOf` gives the time that stands at the left edge of a resource's bar. */
function chartOf(
  title: string,
  courses: ResourceCourse[],
  originOf: (course: Course) => number,
  snapshot: Snapshot,
): Chart {
  const width = Math.max(1000, ...courses.map((course) => course.to - originOf(course)));
  const drawn = (course: Course, origin: number) => ({
    totals: totalsOf(course)
      .filter(([, ms]) => ms >= shortestTotalMs)
      .map(([label, ms]) => `${label} (${duration(ms)})`)
      .join(' · '),
    spans: course.stretches.map(({ kind, label, detail = label, from, to }) => ({
      kind,
      from: (from - origin) / width,
      to: (to - origin) / width,
      label: `${label} (${duration(to - from)})`,
      tooltip: `${duration(to - from)}: ${detail}`,
    })),
  });
  const bars = courses.flatMap((course): Bar[] => {
    const { resource, pods } = course;
    const cause = mainCause(resource);
    const own = {
      name: nameOf(resource, snapshot),
      isPart: false,
      isUnready: isUnready(course),
      result: resultOf(course, snapshot),
      cause: cause && causeLine(cause),
      ...drawn(course, originOf(course)),
    };
    const recent = pods.filter(({ from }) => from >= course.from);
    if (recent.length < 2 || courses.length > mostDetailed) return [own];
    const slowest = recent.toSorted((a, b) => lengthOf(b) - lengthOf(a)).slice(0, mostPods);
    const parts = recent
      .filter((pod) => slowest.includes(pod))
      .map((pod) => ({
        name: printable(refOf('Pod', pod.name)),
        isPart: true,
        isUnready: false,
        result: lengthOf(pod) > 0 ? duration(lengthOf(pod)) : '',
        ...drawn(pod, originOf(course)),
        totals: '',
      }));
    if (recent.length > mostPods) parts.at(-1)!.totals = `and ${plural(recent.length - mostPods, 'quicker Pod')}`;
    return [own, ...parts];
  });
  return { title, ticks: ticksUpTo(width), bars };
}

function answerFor(slowest: ResourceCourse | undefined, snapshot: Snapshot): string {
  if (!slowest) return '';
  const name = nameOf(slowest.resource, snapshot);
  const [label, ms] = totalsOf(slowest)[0] ?? [];
  const most = ms ? ` The largest part is ${duration(ms)}: ${label}.` : '';
  if (isUnready(slowest)) return `${name} is ${slowest.resource.state} after ${duration(lengthOf(slowest))}.${most}`;
  return ms ? `${name} took longest: ${resultOf(slowest, snapshot)}.${most}` : 'Nothing took as long as a second.';
}

/**
 * Where the time went, by the cluster's timestamps. The latest rollout has one clock for all of its resources. Those
 * that last changed long before it have a chart of their own, in which each bar begins at its own start.
 */
export function timeline(snapshot: Snapshot): Timeline {
  const all = worthABar(snapshot.resources).map((resource) => resourceCourse(resource, snapshot));
  const inLatest = new Set(latestRun(all.filter((course) => lengthOf(course) > 0 || isUnready(course))));
  const weight = (course: ResourceCourse) => Number(isUnready(course)) + Number(inLatest.has(course));
  const shown = all.sort((a, b) => weight(b) - weight(a) || lengthOf(b) - lengthOf(a));

  const origin = shown.reduce(
    (first, course) => (inLatest.has(course) ? Math.min(first, course.from) : first),
    Infinity,
  );
  // One that took no time has nothing to place on an axis.
  const isLatest = (course: ResourceCourse) => inLatest.has(course) || lengthOf(course) === 0;
  const [recent, earlier] = [shown.filter(isLatest), shown.filter((course) => !isLatest(course))];
  const title =
    inLatest.size > 0
      ? `Began ${duration(Math.max(1, Math.round((snapshot.clusterTime - origin) / 1000)) * 1000)} ${snapshot.outcome ? 'before the wait ended' : 'ago'}`
      : '';
  const charts = [
    chartOf(title, recent, (course) => (lengthOf(course) > 0 ? origin : course.from), snapshot),
    chartOf('Earlier rollouts, each from its own start', earlier, ({ from }) => from, snapshot),
  ];
  return {
    headline: headline(snapshot),
    answer: answerFor(shown[0], snapshot),
    charts: charts.filter(({ bars }) => bars.length > 0),
    omitted: snapshot.resources.length - shown.length,
  };
}
