import type { ContainerStatus, Event, Pod, Termination } from '../kubernetes/api.ts';
import { conditionOf } from '../kubernetes/conditions.ts';
import { count, items, numeric, text, time, timeRoundingMs } from '../kubernetes/fields.ts';
import { reportedContainers, type PodContainer } from '../kubernetes/pod.ts';
import { ifFound } from '../kubernetes/read.ts';
import { sentence } from '../text/words.ts';
import { failingLiveness, firstLivenessResultAt } from './liveness.ts';
import {
  blocked,
  failed,
  outdated,
  progressing,
  ready,
  soonestRecheck,
  type Context,
  type Rule,
  type Verdict,
} from './verdict.ts';

export const settleMs = 5_000;
/** A start this long before Ready is not a kubelet's late report. */
const latestReportMs = 60_000;
const outliveLastRunByMs = 10_000;
const longestProbationMs = 60_000;

/** When its node restarts, the runtime finds a container gone and cannot tell how it ended. */
export const endedByNodeRestart = ({ exitCode, reason }: Termination) =>
  (exitCode === 255 && reason === 'Unknown') || reason === 'ContainerStatusUnknown';

/** How long after starting a container whose last run failed is trusted again; 0 if that run did not fail. */
function probationMs({ lastState }: ContainerStatus): number {
  const last = lastState?.terminated;
  if (!last || count(last.exitCode) === 0 || endedByNodeRestart(last)) return 0;
  // A container that could not be started at all has the epoch as its start.
  const ran = time(last.startedAt) ? time(last.finishedAt) - time(last.startedAt) : 0;
  return Math.min(Math.max(ran, 0) + outliveLastRunByMs, longestProbationMs);
}

/** `at`, if it is still to come for a container that runs. */
function ifAhead({ state }: ContainerStatus, at: number | undefined, now: number): number | undefined {
  const started = time(state?.running?.startedAt);
  // A start far in the future means that the node's clock is wrong, and waiting for it would hang a healthy Pod.
  return started && at && at > now && started < now + longestProbationMs ? at : undefined;
}

/** When a container that runs again after a failure will have outlived that failure, if it has not yet. */
export function recoversAt(status: ContainerStatus, now: number): number | undefined {
  const probation = probationMs(status);
  return probation > 0 ? ifAhead(status, time(status.state?.running?.startedAt) + probation, now) : undefined;
}

/** Without a probe, all that shows a container to be running is the kubelet's report, which may have come late. */
function settlesAt({ spec, status }: PodContainer, readyAt: number): number {
  const started = time(status.state?.running?.startedAt);
  const countsFromReport = !spec.readinessProbe && !spec.startupProbe && readyAt - started < latestReportMs;
  return Math.max(started, countsFromReport ? readyAt : 0) + settleMs + timeRoundingMs;
}

function unsettled(container: PodContainer, readyAt: number, { now, settle }: Context): Verdict | undefined {
  const { name, status } = container;
  const recovery = recoversAt(status, now);
  if (recovery) return { ...blocked('restarted after a crash'), recheckAt: recovery };
  if (!settle) return undefined;
  const settled = ifAhead(status, settlesAt(container, readyAt), now);
  if (settled)
    return { ...progressing('just started', { type: 'Settling', container: name, ms: settleMs }), recheckAt: settled };
  const probed = ifAhead(status, firstLivenessResultAt(container, readyAt), now);
  if (!probed) return undefined;
  return { ...progressing('just started', { type: 'AwaitingLiveness', container: name }), recheckAt: probed };
}

const versionOf = (image: unknown) =>
  text(image)
    .split('/')
    .at(-1)!
    .replace(/:latest$/, '');

/** After its image is changed, a container stays Ready for as long as it takes to stop. */
function outgoing(pod: Pod, { name, spec, status }: PodContainer, { lookup }: Context): Verdict | undefined {
  // Before Kubernetes 1.33 a Pod has no generation, so any may have been changed.
  if (
    numeric(pod.metadata.generation) === 1 ||
    !status.state?.running ||
    !status.image ||
    versionOf(spec.image) === versionOf(status.image)
  )
    return undefined;
  // One image may go by several names, so only the kubelet can tell that it is another.
  const isReplaced = (event: Event) =>
    text(event.message).startsWith(`Container ${name} definition changed`) &&
    time(event.lastTimestamp) >= time(status.state?.running?.startedAt);
  if (!ifFound(lookup.events(pod))?.some(isReplaced)) return undefined;
  return progressing('on its old image', {
    type: 'ImageChanged',
    container: name,
    running: text(status.image),
    wanted: text(spec.image),
  });
}

export function summarize(pod: Pod): string {
  const containers = reportedContainers(pod);
  const stuck = containers.find(
    ({ status }) => status.state?.waiting && status.state.waiting.reason !== 'PodInitializing',
  );
  const reason = text(stuck?.status.state?.waiting?.reason);
  if (reason) return stuck?.init ? `Init:${reason}` : reason;
  if (pod.status?.phase !== 'Running') return text(pod.status?.phase) || 'Pending';
  const readyCount = containers.filter(({ init, status }) => !init && status.ready).length;
  return `${readyCount}/${items(pod.spec?.containers).length} containers ready`;
}

function resizeNotes(pod: Pod): string[] {
  const condition = conditionOf(pod, 'PodResizePending');
  // Before Kubernetes 1.33 a field says it.
  const { reason = text(pod.status?.resize), message = '' } = condition?.status === 'True' ? condition : {};
  if (!/^(?:Infeasible|Deferred)$/.test(reason)) return [];
  return [
    sentence(`Its resize ${reason === 'Deferred' ? 'is deferred' : 'cannot be done'}${message && `: ${message}`}`),
  ];
}

export const pod: Rule<Pod> = (object, context) => {
  const { status } = object;
  if (status?.phase === 'Succeeded') return ready('Succeeded');
  if (status?.phase === 'Failed') return failed(text(status.reason) || 'Failed');
  const condition = conditionOf(object, 'Ready');
  if (condition?.status !== 'True') return progressing(summarize(object));
  const holds = reportedContainers(object)
    .flatMap((container) => [
      outgoing(object, container, context),
      failingLiveness(object, container, context),
      unsettled(container, condition.since, context),
    ])
    .filter((hold) => hold !== undefined);
  const hold = holds.find(({ state }) => state === 'blocked') ?? holds[0];
  return (
    outdated(object, condition.observedGeneration) ??
    (hold ? { ...hold, recheckAt: soonestRecheck(holds) } : ready('Ready', ...resizeNotes(object)))
  );
};
