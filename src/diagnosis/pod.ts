import type { Event, Pod } from '../kubernetes/api.ts';
import { conditionOf, isTrue } from '../kubernetes/conditions.ts';
import { items, text, time } from '../kubernetes/fields.ts';
import { claimNames, reportedContainers } from '../kubernetes/pod.ts';
import { quote } from '../readiness/verdict.ts';
import { fault, remark, type Cause, type Diagnoser, type Evidence } from './cause.ts';
import { diagnoseMountedClaim } from './claim.ts';
import { diagnoseContainer } from './container.ts';
import { currentEvents, eventCause, eventMessage, lastSeen } from './events.ts';
import { brokenReferences, mendedReference } from './references.ts';
import { diagnoseScheduling, nodeTrouble } from './scheduling.ts';
import { screenFor } from './screen.ts';
import { absentSubPaths, fatalSlips } from './slips.ts';

// The Pod's status and its containers' causes already say what these say, and say whether it still holds.
const toldByStatus =
  /^(FailedScheduling|Unhealthy|BackOff|Failed|InspectFailed|ErrImageNeverPull|FailedPostStartHook|Evicted|NodeNotReady)$/;
const harmless =
  /^(DNSConfigForming|MissingClusterDNS|FailedToRetrieveImagePullSecret|ProbeWarning|InvalidEnvironmentVariableNames)$/;

function isMended(event: Event, pod: Pod, { lookup }: Evidence): boolean {
  if (mendedReference(eventMessage(event), pod, lookup)) return true;
  // The kubelet updates no status while it pulls, so only an Event shows that it got past volumes and sandbox.
  return lookup.old
    .events(pod)
    .some((other) => /^Pull(ing|ed)$/.test(text(other.reason)) && lastSeen(other) > lastSeen(event));
}

function currentWarnings(pod: Pod, evidence: Evidence): Cause[] {
  const containers = reportedContainers(pod).map(({ status }) => status);
  const starts = containers.flatMap(({ state }) => [state?.running?.startedAt, state?.terminated?.startedAt]).map(time);
  const isStarting = !containers.some(({ state }) => state?.running ?? state?.terminated);
  const isPastSetup =
    isTrue(pod, 'PodReadyToStartContainers') ||
    !isStarting ||
    containers.some(({ state }) => !/^(ContainerCreating|PodInitializing|)$/.test(text(state?.waiting?.reason)));
  const events = currentEvents(evidence.lookup.old.warnings(pod), Math.max(0, ...starts)).filter((event) => {
    const reason = text(event.reason);
    if (toldByStatus.test(reason) && (isPastSetup || reason !== 'Failed')) return false;
    if (/Mount|Volume|SandBox|Network/.test(reason) && isPastSetup) return false;
    return isPastSetup || !isMended(event, pod, evidence);
  });
  const specific = events.filter((event) => !eventMessage(event).startsWith('Unable to attach or mount volumes'));
  if (events.length === 0) return [];
  const screen = screenFor(pod, evidence);
  return (specific.length > 0 ? specific : events)
    .map((event) => eventCause(event, isStarting && !harmless.test(text(event.reason))))
    .map((cause) => ({ ...cause, message: screen.masked(cause.message) }))
    .filter(({ message }) => message);
}

function unmetGates(pod: Pod): Cause[] {
  return items(pod.spec?.readinessGates).flatMap(({ conditionType }) => {
    const type = text(conditionType);
    const condition = conditionOf(pod, type);
    if (condition?.status === 'True') return [];
    const message = condition
      ? `readiness gate ${quote(condition).message}`
      : `nothing has set readiness gate "${type}"`;
    return [remark('ReadinessGatesNotReady', message, { culprit: { key: 'conditionType', value: type } })];
  });
}

/** Whether the kubelet's words only repeat a fault that we can name better. */
function repeats({ reason, message }: Cause, named: Cause[]): boolean {
  const has = (pattern: RegExp) => named.some((other) => pattern.test(other.reason));
  if (/strconv\.Atoi|has not passed its/.test(message)) return has(/^ProbePortNotFound$/);
  if (/no space left on device|memory limit too low/.test(message)) return has(/^MemoryLimitTooLow$/);
  return (
    /^(CreateContainerConfigError|FailedMount|Failed|FailedToRetrieveImagePullSecret)$/.test(reason) &&
    named.some(
      ({ reason, culprit }) =>
        culprit && /NotFound$/.test(reason) && message.split(/[\s"/(),]/).includes(culprit.value),
    )
  );
}

function failedPod(pod: Pod, containers: Cause[]): Cause[] {
  const [reason, message] = [text(pod.status?.reason), text(pod.status?.message)];
  if (reason) return [fault(reason, message ? `${reason}: ${message}` : reason)];
  const disruption = conditionOf(pod, 'DisruptionTarget');
  return disruption?.status === 'True' ? [fault(disruption.reason, quote(disruption).message)] : containers;
}

export const diagnosePod: Diagnoser<Pod> = (pod, evidence) => {
  const { metadata, spec, status } = pod;
  if (status?.phase === 'Succeeded') return [];
  const reported = reportedContainers(pod);
  const containers = reported.flatMap((container) => diagnoseContainer(pod, container, evidence));
  if (status?.phase === 'Failed') return failedPod(pod, containers);
  if (isTrue(pod, 'Ready')) return containers;
  const node = nodeTrouble(pod, evidence.lookup);
  // What a lost node last said of its containers no longer holds.
  if (node.some(({ blocking }) => blocking)) return node;

  const isStarting = reported.length === 0 || reported.some(({ status }) => status.state?.waiting);
  const references = isStarting ? brokenReferences(spec, metadata.namespace, evidence.lookup) : [];
  const claims = isStarting
    ? claimNames(pod).flatMap((name) => diagnoseMountedClaim(name, metadata.namespace, evidence))
    : [];
  const isPlaced = Boolean(spec?.nodeName) || reported.length > 0 || isTrue(pod, 'PodScheduled');
  const scheduling = (isPlaced ? [] : diagnoseScheduling(pod, evidence)).filter(
    ({ reason, message }) =>
      claims.length === 0 || !(reason === 'NotScheduled' || /persistentvolumeclaim/i.test(message)),
  );
  const slips = fatalSlips(pod);
  const named = [...slips, ...references, ...containers];
  const told = [...containers, ...currentWarnings(pod, evidence)].filter((cause) => !repeats(cause, named));
  const subPaths = containers.some(({ container }) => container) ? absentSubPaths(pod, evidence.lookup) : [];
  const causes = [...node, ...scheduling, ...claims, ...references, ...slips, ...told, ...subPaths, ...unmetGates(pod)];
  if (causes.length > 0) return causes;
  const condition = conditionOf(pod, 'Ready');
  if (reported.some(({ status }) => status.state?.waiting)) return [remark('ContainerCreating', 'creating containers')];
  if (condition) return [remark(condition.reason || 'NotReady', quote(condition).message)];
  return [remark('Pending', 'the kubelet has not reported on it yet')];
};
