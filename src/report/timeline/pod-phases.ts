// Where a Pod's start went, read from the times in its status. They are whole seconds.
import type { ContainerStatus, Pod } from '../../kubernetes/api.ts';
import { conditionOf } from '../../kubernetes/conditions.ts';
import { count, text, time } from '../../kubernetes/fields.ts';
import { isFinishedPod, reportedContainers, type PodContainer } from '../../kubernetes/pod.ts';
import { printable } from '../../text/printable.ts';
import { plural } from '../../text/words.ts';
import type { Phase, Stretch } from './stretches.ts';

/** A status keeps only the latest start and the latest change of Ready. Any later than this came after a good run. */
export const longestStartMs = 30 * 60_000;

const pulling = 'image pull, with setting up volumes and the network';

const startOf = ({ state }: ContainerStatus) => time(state?.running?.startedAt ?? state?.terminated?.startedAt);

function trueSince(pod: Pod, type: string): number {
  const condition = conditionOf(pod, type);
  return condition?.status === 'True' ? condition.since : 0;
}

/** A phase, and when it ended: 0 if it has not. It begins where the one before it ends. */
interface Step {
  kind: Phase;
  label: string;
  detail?: string;
  endedAt: number;
}

/** The time until containers ran. Once one has restarted, the cluster has forgotten when it first did. */
function stepToStart(containers: PodContainer[]): Step {
  const starts = containers.map(({ status }) => startOf(status));
  const endedAt = starts.length > 0 && !starts.includes(0) ? Math.max(...starts) : 0;
  const restarts = containers.reduce((sum, { status }) => sum + count(status.restartCount), 0);
  const hasEnded = containers.some(({ status }) => status.lastState?.terminated);
  if (restarts === 0 && !hasEnded) return { kind: 'pull', label: 'image pull', detail: pulling, endedAt };
  const label = plural(Math.max(restarts, 1), 'restart');
  return { kind: 'restarts', label, detail: `image pull and ${label}`, endedAt };
}

function initSteps(container: PodContainer): Step[] {
  const { name, spec, status } = container;
  // A sidecar runs on, so what follows its start is already the next container's.
  if (spec.restartPolicy === 'Always') return [stepToStart([container])];
  const label = printable(`init: ${name}`);
  return [stepToStart([container]), { kind: 'init', label, endedAt: time(status.state?.terminated?.finishedAt) }];
}

function stepsOf(pod: Pod): Step[] {
  const containers = reportedContainers(pod);
  const main = containers.filter(({ init }) => !init);
  const finishedAt = Math.max(0, ...main.map(({ status }) => time(status.state?.terminated?.finishedAt)));
  const created = time(pod.metadata.creationTimestamp);
  const isForJob = pod.metadata.labels?.['job-name'] !== undefined;
  return [
    {
      kind: 'scheduling',
      label: 'scheduling',
      endedAt: trueSince(pod, 'PodScheduled') || (text(pod.spec?.nodeName) ? created : 0),
    },
    ...containers.filter(({ init }) => init).flatMap(initSteps),
    stepToStart(main),
    isFinishedPod(pod) || isForJob
      ? { kind: 'run', label: 'running', endedAt: isFinishedPod(pod) ? finishedAt : 0 }
      : { kind: 'start', label: 'start until ready', endedAt: trueSince(pod, 'Ready') },
  ];
}

/** The phases of a Pod's start, in order. The one that it is in lasts until `now`. */
export function podPhases(pod: Pod, now: number): Stretch[] {
  const phases: Stretch[] = [];
  const readyAt = trueSince(pod, 'Ready');
  const isOver = isFinishedPod(pod);
  let from = time(pod.metadata.creationTimestamp) || now;
  for (const { endedAt, ...step } of stepsOf(pod)) {
    // What never ended in a Pod that has got further was not reported.
    if (!endedAt && (isOver || (readyAt && step.kind !== 'run'))) continue;
    const to = Math.min(now, Math.max(from, endedAt || now));
    const hasRunWell = (step.kind === 'restarts' || step.kind === 'start') && to - from > longestStartMs;
    if (!hasRunWell) phases.push({ ...step, from, to });
    else if (!endedAt) phases.push({ ...step, from: Math.max(from, conditionOf(pod, 'Ready')?.since ?? 0), to });
    if (!endedAt) break;
    from = to;
  }
  return phases.filter(({ from, to }) => to > from);
}
