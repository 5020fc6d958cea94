// What one resource went through: its states during the wait, explained by its Pods' phases and its causes.
import type { Pod } from '../../kubernetes/api.ts';
import { conditionOf } from '../../kubernetes/conditions.ts';
import { latest, time } from '../../kubernetes/fields.ts';
import { isTerminating } from '../../kubernetes/object.ts';
import { isKind } from '../../kubernetes/ref.ts';
import { printable } from '../../text/printable.ts';
import type { Resource, Snapshot } from '../../wait/snapshot.ts';
import { describeCause } from '../causes/describe.ts';
import { causeLine } from '../causes/line.ts';
import { mainCause } from '../roots.ts';
import { longestStartMs, podPhases } from './pod-phases.ts';
import { latestRun, layered, type Stretch } from './stretches.ts';

export interface Course {
  /** In order. It has none if it was ready at once. */
  stretches: Stretch[];
  from: number;
  to: number;
}

export interface ResourceCourse extends Course {
  resource: Resource;
  /** Of its latest rollout, in the order in which they became ready. */
  pods: (Course & { name: string })[];
}

/** The Pods that end last are the ones that kept it waiting. */
const mostLayers = 20;
/** A container that crashes is ready for less than this in between. */
const lastingMs = 10_000;
/** The cluster's times are whole seconds, and a cause takes a moment to be read. */
const slackMs = 2_000;

const revisionOf = ({ metadata: { labels } }: Pod) =>
  labels?.['pod-template-hash'] ?? labels?.['controller-revision-hash'];

function currentPods({ object, pods = [] }: Resource): readonly Pod[] {
  if (object && isKind(object, 'Pod')) return isTerminating(object) ? [] : [object];
  const staying = pods.filter((pod) => !isTerminating(pod));
  const newest = latest(staying, ({ metadata }) => time(metadata.creationTimestamp));
  return staying.filter((pod) => revisionOf(pod) === revisionOf(newest!));
}

function courseOf(stretches: Stretch[], orAt: number): Course {
  const run = latestRun(stretches);
  return { stretches: run, from: run[0]?.from ?? orAt, to: run.at(-1)?.to ?? orAt };
}

/** The times in which the wait saw it unready. A cause may tell that the first of them began before the wait. */
function statesOf({ history, causes }: Resource, { clusterTime, elapsedMs }: Snapshot): Stretch[] {
  const startedAt = clusterTime - elapsedMs;
  return history.flatMap(({ state, atMs, cause: first }, index) => {
    if (state === 'ready') return [];
    const next = history[index + 1];
    // What it says now is at least as exact as what it said first.
    const cause = next ? first : (mainCause({ causes }) ?? first);
    const from = Math.min(startedAt + atMs, (index === 0 && cause?.since) || Infinity);
    const to = next ? startedAt + next.atMs : clusterTime;
    const isStuck = cause && (state === 'blocked' || state === 'failed');
    const words = isStuck
      ? { label: printable(describeCause(cause).title), detail: `${state}: ${causeLine(cause)}` }
      : { label: state };
    return { kind: state, ...words, from, to };
  });
}

/** Without Pods, an object's own condition tells since when it is unready, or how long it took from being made. */
function ownStretch({ object, history }: Resource, now: number): Stretch[] {
  const condition = object && (conditionOf(object, 'Ready') ?? conditionOf(object, 'Available'));
  if (!condition?.since) return [];
  const progressing = (from: number, to: number): Stretch[] => [
    { kind: 'progressing', label: 'progressing', from, to },
  ];
  if (condition.status !== 'True') return history.at(-1)?.state === 'ready' ? [] : progressing(condition.since, now);
  const { creationTimestamp, generation = 1 } = object!.metadata;
  const isFirstTime = generation === 1 && condition.since - time(creationTimestamp) < longestStartMs;
  return isFirstTime ? progressing(time(creationTimestamp), condition.since) : [];
}

/** When the wait last saw it lose a readiness that had lasted. What ended before that is another rollout. */
function lastDrop({ history }: Resource, { clusterTime, elapsedMs }: Snapshot): number {
  const drop = history.findLast(({ atMs }, index) => {
    const before = history[index - 1];
    return before?.state === 'ready' && (index === 1 || atMs - before.atMs >= lastingMs);
  });
  return drop ? clusterTime - elapsedMs + drop.atMs : -Infinity;
}

/** A cause that holds as the wait begins has held up the step that it found, for as long as that step has lasted. */
function reachingBack(state: Stretch, phases: Stretch[], watchedFrom: number): Stretch {
  if (state.kind !== 'blocked' || state.from > watchedFrom + slackMs) return state;
  const held = phases.filter(
    (phase) => phase.from < state.from && phase.to > state.from && phase.to >= state.to - slackMs,
  );
  return { ...state, from: Math.min(state.from, ...held.map(({ from }) => from)) };
}

/** A Pod was held up by a cause if it stayed in one step for all the time that the cause lasted. */
function withBlocks(phases: Stretch[], states: Stretch[]): Stretch[] {
  const blocks = states
    .filter(({ kind }) => kind === 'blocked')
    .flatMap((block) =>
      phases
        .filter(({ from, to }) => from <= block.from + slackMs && to >= block.to - slackMs)
        .map(({ from, to }) => ({ ...block, from: Math.max(from, block.from), to: Math.min(to, block.to) })),
    );
  return layered([...phases, ...blocks]);
}

export function resourceCourse(resource: Resource, snapshot: Snapshot): ResourceCourse {
  const now = snapshot.clusterTime;
  const createdAt = (object: Resource['object']) => Math.min(now, time(object?.metadata.creationTimestamp) || now);
  const droppedAt = lastDrop(resource, snapshot);
  const isRecent = ({ to }: { to: number }) => to > droppedAt;
  const podCourse = (pod: Pod) => ({ name: pod.metadata.name, ...courseOf(podPhases(pod, now), createdAt(pod)) });
  const started = latestRun(currentPods(resource).map(podCourse).filter(isRecent));
  const phases = started.slice(-mostLayers).flatMap(({ stretches }) => stretches);
  const watchedFrom = now - snapshot.elapsedMs;
  const states = statesOf(resource, snapshot)
    .filter(isRecent)
    .map((state) => reachingBack(state, phases, watchedFrom));
  const pods = started.map((pod) => ({ ...pod, stretches: withBlocks(pod.stretches, states) }));
  const layers = [
    ...(pods.length > 0 ? [] : ownStretch(resource, now).filter(isRecent)),
    ...states,
    ...phases,
    ...states.filter(({ kind }) => kind !== 'progressing'),
  ];
  const first = pods.reduce((earliest, { from }) => Math.min(earliest, from), Infinity);
  const earlier: Stretch[] =
    pods.length > mostLayers ? [{ kind: 'progressing', label: 'earlier Pods', from: first, to: pods.at(-1)!.to }] : [];
  return {
    resource,
    pods,
    ...courseOf(layered([...earlier, ...layers]), pods.at(-1)?.to ?? createdAt(resource.object)),
  };
}
