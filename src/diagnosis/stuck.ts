// Containers that neither fail nor get anywhere. Each may only be slow, so none of these causes blocks.
import type { Pod } from '../kubernetes/api.ts';
import { conditionOf } from '../kubernetes/conditions.ts';
import { count, text, time } from '../kubernetes/fields.ts';
import { reportedContainers, type PodContainer } from '../kubernetes/pod.ts';
import { created } from '../readiness/workload-pods.ts';
import { authorOf, containerPath, specField } from './author.ts';
import { remark, type Cause, type Details, type Evidence } from './cause.ts';
import { eventMessage, eventsOf, lastSeen, newestAbout } from './events.ts';
import { whichContainer } from './image-pull.ts';
import { quotedLog } from './output.ts';
import { actionOf, isRefusal, probeResult, probeWarning } from './probes.ts';

/** A healthy container is left in peace for this long: no log and no further Event is read. */
export const patienceMs = 8_000;

const startOf = ({ status }: PodContainer) => time(status.state?.running?.startedAt);

/** The log of a running container, once it has had its patience and `allowedMs` more. */
function logOnceStuck(pod: Pod, container: PodContainer, evidence: Evidence, allowedMs = 0): Details {
  const recheckAt = startOf(container) + allowedMs + patienceMs;
  return evidence.now < recheckAt ? { recheckAt } : quotedLog(pod, container, undefined, evidence);
}

const stillRunning = (pod: Pod, container: PodContainer, evidence: Evidence) =>
  remark(authorOf(pod), { type: 'StillRunning', ...whichContainer(container) }, logOnceStuck(pod, container, evidence));

/** For a container that runs and is not ready. */
export function notYetReady(pod: Pod, container: PodContainer, evidence: Evidence): Cause {
  const { spec, status } = container;
  const which = whichContainer(container);
  if (which.role === 'init') return stillRunning(pod, container, evidence);
  const probe = spec.startupProbe && !status.started ? 'startup' : 'readiness';
  const settings = spec[`${probe}Probe`];
  const warning = probeWarning(pod, container, probe, startOf(container), evidence);
  const delayMs = count(settings?.initialDelaySeconds) * 1000;
  // Every server refuses its first probes, until it listens.
  const isStarting =
    warning && isRefusal(eventMessage(warning)) && evidence.now < startOf(container) + delayMs + patienceMs;
  const event = isStarting ? undefined : warning;
  if (!settings && !warning) {
    return remark(authorOf(pod), { type: 'ContainerNotReady', ...which }, logOnceStuck(pod, container, evidence));
  }
  // Nothing is known against a container until its probe has had a turn.
  const firstTurn = warning ? 0 : count(settings?.periodSeconds ?? 10) * 1000 - patienceMs / 2;
  const allowedMs = delayMs + Math.max(0, firstTurn);
  const log = logOnceStuck(pod, container, evidence, allowedMs);
  const { result, details } = probeResult(pod, container, probe, event, evidence);
  const isSuspect = Boolean(event) || !log.recheckAt;
  return remark(
    authorOf(pod),
    {
      type: 'ProbeNotPassed',
      ...which,
      ...result,
      hasFailed: Boolean(event),
      declaredPorts: isSuspect ? result.declaredPorts : undefined,
    },
    { ...(isSuspect && details), ...log },
  );
}

/** Why a Pod that is to run to its end has not: its work goes on, or is done and another container keeps it open. */
export function unfinishedWork(pod: Pod, evidence: Evidence): Cause[] {
  const containers = reportedContainers(pod).filter(({ init }) => !init);
  const running = containers.filter(({ status }) => status.state?.running);
  const ended = containers.filter(({ status }) => status.state?.terminated);
  const endedAt = Math.max(0, ...ended.map(({ status }) => time(status.state?.terminated?.finishedAt)));
  const heldOpenAt = ended.length > 0 ? endedAt + patienceMs / 2 : Infinity;
  return running.map((container) => {
    const cause = stillRunning(pod, container, evidence);
    if (heldOpenAt === Infinity) return cause;
    if (evidence.now < heldOpenAt) return { ...cause, recheckAt: Math.min(heldOpenAt, cause.recheckAt ?? Infinity) };
    const fact = {
      type: 'HoldsPodOpen' as const,
      ...whichContainer(container),
      finished: ended.map(({ name }) => name),
    };
    return { ...cause, fact, fields: [specField(pod, [...containerPath(container), 'name'], container.name)] };
  });
}

/** For a Pod that is being deleted: the containers that have been told to stop, and still run. */
export function slowToStop(pod: Pod, since: number, evidence: Evidence): Cause[] {
  const graceSeconds = count(pod.metadata.deletionGracePeriodSeconds);
  // Past its grace period it is the node that is late, and not the container.
  if (evidence.now < since + patienceMs || evidence.now > since + graceSeconds * 1000 + patienceMs) return [];
  const running = reportedContainers(pod).filter(({ status }) => status.state?.running);
  // Sidecars are stopped only after the others.
  const awaited = running.some(({ init }) => !init) ? running.filter(({ init }) => !init) : running;
  return awaited.map((container) => {
    const hook = container.spec.lifecycle?.preStop;
    const fact = {
      ...whichContainer(container),
      graceSeconds,
      hasHook: Boolean(hook),
      preStop: actionOf(hook, pod, evidence),
    };
    return remark(authorOf(pod), { type: 'SlowToStop', ...fact }, { since });
  });
}

function slowStep(pod: Pod, container: PodContainer, evidence: Evidence): Cause[] {
  const events = eventsOf(pod, evidence.lookup);
  const seen = (reason: string) => {
    const event = newestAbout(
      container.name,
      events.filter((each) => each.reason === reason),
      /^/,
    );
    return event ? lastSeen(event) : 0;
  };
  const which = whichContainer(container);
  if (seen('Pulling') > Math.max(seen('Pulled'), seen('Created'))) {
    const fact = { type: 'Pulling' as const, ...which, image: text(container.spec.image) };
    return [remark(authorOf(pod), fact, { since: seen('Pulling') })];
  }
  const hook = container.spec.lifecycle?.postStart;
  // The kubelet reports nothing on a Pod until the hook returns.
  if (!hook || (events.length > 0 && !seen('Started') && !seen('Created'))) return [];
  const fact = { ...which, action: actionOf(hook, pod, evidence), isInferred: events.length === 0 };
  const fields = [specField(pod, [...containerPath(container), 'lifecycle', 'postStart'])];
  return [remark(authorOf(pod), { type: 'PostStartRunning', ...fact }, { fields })];
}

/** For a Pod whose containers are being created, and of which nothing has gone wrong. */
export function slowCreation(pod: Pod, evidence: Evidence): Cause[] {
  const recheckAt = Math.max(created(pod), conditionOf(pod, 'PodScheduled')?.since ?? 0) + patienceMs;
  if (evidence.now < recheckAt) return [remark(authorOf(pod), { type: 'ContainerCreating' }, { recheckAt })];
  const waiting = reportedContainers(pod).filter(({ status }) => status.state?.waiting);
  const causes = waiting.flatMap((container) => slowStep(pod, container, evidence));
  return causes.length > 0 ? causes : [remark(authorOf(pod), { type: 'ContainerCreating' })];
}
