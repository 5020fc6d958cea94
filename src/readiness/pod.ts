import type { ContainerStatus, Event, Pod } from '../kubernetes/api.ts';
import { conditionOf } from '../kubernetes/conditions.ts';
import { count, items, text, time } from '../kubernetes/fields.ts';
import { reportedContainers, type PodContainer } from '../kubernetes/pod.ts';
import { ifFound } from '../kubernetes/read.ts';
import { blocked, failed, outdated, progressing, ready, type Context, type Rule, type Verdict } from './verdict.ts';

const settleMs = 5_000;
const outliveLastRunByMs = 10_000;
const longestProbationMs = 60_000;

/** How long after starting a container whose last run failed is trusted again; 0 if that run did not fail. */
function probationMs({ lastState }: ContainerStatus): number {
  const last = lastState?.terminated;
  if (!last || count(last.exitCode) === 0) return 0;
  // A container that could not be started at all has the epoch as its start.
  const ran = time(last.startedAt) ? time(last.finishedAt) - time(last.startedAt) : 0;
  return Math.min(Math.max(ran, 0) + outliveLastRunByMs, longestProbationMs);
}

/** When a running container will have run for `ms`, if that is still to come. */
function hasRunAt({ state }: ContainerStatus, ms: number, now: number): number | undefined {
  const started = time(state?.running?.startedAt);
  // A start far in the future means that the node's clock is wrong, and waiting for it would hang a healthy Pod.
  return ms > 0 && started + ms > now && started < now + longestProbationMs ? started + ms : undefined;
}

/** When a container that runs again after a failure will have outlived that failure, if it has not yet. */
export const recoversAt = (status: ContainerStatus, now: number) => hasRunAt(status, probationMs(status), now);

function unsettled({ name, spec, status }: PodContainer, { now, settle }: Context): Verdict | undefined {
  const recovery = recoversAt(status, now);
  if (recovery) return { ...blocked('restarted after a crash'), recheckAt: recovery };
  const recheckAt = settle && !spec.readinessProbe && !spec.startupProbe && hasRunAt(status, settleMs, now);
  if (!recheckAt) return undefined;
  return { ...progressing('just started', { type: 'Settling', container: name, ms: settleMs }), recheckAt };
}

const versionOf = (image: unknown) =>
  text(image)
    .split('/')
    .at(-1)!
    .replace(/:latest$/, '');

/** After its image is changed, a container stays Ready for as long as it takes to stop. */
function outgoing(pod: Pod, { name, spec, status }: PodContainer, { lookup }: Context): Verdict | undefined {
  if (count(pod.metadata.generation) < 2 || versionOf(spec.image) === versionOf(status.image)) return undefined;
  // One image may go by several names, so only the kubelet can tell that it is another.
  const isReplaced = (event: Event) =>
    text(event.message).startsWith(`Container ${name} definition changed`) &&
    time(event.lastTimestamp) >= time(status.state?.running?.startedAt);
  if (!status.state?.running || !ifFound(lookup.events(pod))?.some(isReplaced)) return undefined;
  return progressing('on its old image', {
    type: 'ImageChanged',
    container: name,
    running: text(status.image),
    wanted: text(spec.image),
  });
}

function summarize(pod: Pod): string {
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

export const pod: Rule<Pod> = (object, context) => {
  const { status } = object;
  if (status?.phase === 'Succeeded') return ready('Succeeded');
  if (status?.phase === 'Failed') return failed(text(status.reason) || 'Failed');
  const condition = conditionOf(object, 'Ready');
  if (condition?.status !== 'True') return progressing(summarize(object));
  const holds = reportedContainers(object).flatMap(
    (container) => outgoing(object, container, context) ?? unsettled(container, context) ?? [],
  );
  return (
    outdated(object, condition.observedGeneration) ??
    holds.find(({ state }) => state === 'blocked') ??
    holds[0] ??
    ready('Ready')
  );
};
