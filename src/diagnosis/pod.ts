import type { Event, Pod } from '../kubernetes/api.ts';
import { conditionOf, isTrue } from '../kubernetes/conditions.ts';
import { items, text, time } from '../kubernetes/fields.ts';
import { claimNames, reportedContainers } from '../kubernetes/pod.ts';
import { quoted } from '../readiness/verdict.ts';
import { authorOf, specField } from './author.ts';
import { fault, hasType, isBlocking, quoteOf, remark, type Cause, type Diagnoser, type Evidence } from './cause.ts';
import { diagnoseMountedClaim } from './claim.ts';
import { diagnoseContainer } from './container.ts';
import { currentEvents, eventCause, eventMessage, eventsOf, lastSeen, warningsOf } from './events.ts';
import { complainingHelpers } from './helpers.ts';
import { kubeletWords } from './output.ts';
import { brokenReferences, mendedReference } from './references.ts';
import { diagnoseScheduling, nodeTrouble } from './scheduling.ts';
import { absentSubPaths, fatalMistakes } from './spec-mistakes.ts';
import { slowCreation } from './stuck.ts';

// The Pod's status and its containers' causes already say what these say, and say whether it still holds.
const toldByStatus =
  /^(FailedScheduling|FailedScaleUp|Unhealthy|BackOff|Failed|InspectFailed|ErrImageNeverPull|FailedPostStartHook|Evicted|NodeNotReady)$/;
const harmless =
  /^(DNSConfigForming|MissingClusterDNS|FailedToRetrieveImagePullSecret|ProbeWarning|InvalidEnvironmentVariableNames)$/;

function isMended(event: Event, pod: Pod, { lookup }: Evidence): boolean {
  if (mendedReference(eventMessage(event), pod, lookup)) return true;
  // The kubelet updates no status while it pulls, so only an Event shows that it got past volumes and sandbox.
  return eventsOf(pod, lookup).some(
    (other) => /^Pull(ing|ed)$/.test(text(other.reason)) && lastSeen(other) > lastSeen(event),
  );
}

function currentWarnings(pod: Pod, evidence: Evidence): Cause[] {
  const containers = reportedContainers(pod).map(({ status }) => status);
  const starts = containers.flatMap(({ state }) => [state?.running?.startedAt, state?.terminated?.startedAt]).map(time);
  const isStarting = !containers.some(({ state }) => state?.running ?? state?.terminated);
  const isPastSetup =
    isTrue(pod, 'PodReadyToStartContainers') ||
    !isStarting ||
    containers.some(({ state }) => !/^(ContainerCreating|PodInitializing|)$/.test(text(state?.waiting?.reason)));
  const events = currentEvents(warningsOf(pod, evidence.lookup), Math.max(0, ...starts)).filter((event) => {
    const reason = text(event.reason);
    if (toldByStatus.test(reason) && (isPastSetup || reason !== 'Failed')) return false;
    if (/Mount|Volume|SandBox|Network/.test(reason) && isPastSetup) return false;
    return isPastSetup || !isMended(event, pod, evidence);
  });
  const specific = events.filter((event) => !eventMessage(event).startsWith('Unable to attach or mount volumes'));
  return (specific.length > 0 ? specific : events).flatMap((event) => {
    const quote = kubeletWords(eventMessage(event), pod, evidence);
    if (!quote) return [];
    const name = /for volume "([^"]*)"/.exec(quote)?.[1];
    const isOwnVolume = name && items(pod.spec?.volumes).some((volume) => volume.name === name);
    const cause = eventCause(pod, event, isStarting && !harmless.test(text(event.reason)), quote);
    return isOwnVolume ? { ...cause, fields: [specField(pod, ['volumes', { name }])] } : cause;
  });
}

function unmetGates(pod: Pod): Cause[] {
  return items(pod.spec?.readinessGates).flatMap(({ conditionType }) => {
    const gate = text(conditionType);
    const { status, reason = '', message = '' } = conditionOf(pod, gate) ?? {};
    if (status === 'True') return [];
    const fields = [specField(pod, ['readinessGates', { conditionType: gate }, 'conditionType'], gate)];
    return remark(authorOf(pod), { type: 'ReadinessGate', gate, status, reason, quote: message }, { fields });
  });
}

/** Whether the kubelet's words only repeat a fault that we can name better. */
function repeats(cause: Cause, named: Cause[]): boolean {
  const { fact } = cause;
  const quote = quoteOf(cause);
  if (fact.type === 'ProbeNotPassed') {
    return named.some(({ fact: other }) => other.type === 'ProbePortNotFound' && other.container === fact.container);
  }
  if (fact.type !== 'Event' && fact.type !== 'CannotStart') return false;
  if (/no space left on device|memory limit too low/.test(quote)) {
    return named.some((other) => hasType(other, 'MemoryInMillibytes'));
  }
  const words = quote.split(/[\s"/(),:]/);
  return (
    /^(CreateContainerConfigError|FailedMount|Failed|FailedToRetrieveImagePullSecret)$/.test(fact.reason) &&
    named.some(({ fact: other }) =>
      other.type === 'KeyNotFound'
        ? words.includes(other.key)
        : other.type === 'ReferenceNotFound' && words.includes(other.name),
    )
  );
}

function failedPod(pod: Pod, containers: Cause[]): Cause[] {
  const reason = text(pod.status?.reason);
  if (reason) return [fault(authorOf(pod), { type: 'PodFailed', reason, quote: text(pod.status?.message) })];
  const disruption = conditionOf(pod, 'DisruptionTarget');
  return disruption?.status === 'True' ? [fault(authorOf(pod), quoted(disruption))] : containers;
}

/** With a claim at fault, the scheduler only says that it waits for it. */
const awaitsClaim = (cause: Cause) => hasType(cause, 'NotScheduled') || /persistentvolumeclaim/i.test(quoteOf(cause));

export const diagnosePod: Diagnoser<Pod> = (pod, evidence) => {
  const { spec, status } = pod;
  const { lookup } = evidence;
  if (status?.phase === 'Succeeded') return [];
  const reported = reportedContainers(pod);
  const containers = reported.flatMap((container) => diagnoseContainer(pod, container, evidence));
  if (status?.phase === 'Failed') return failedPod(pod, containers);
  if (isTrue(pod, 'Ready')) return [...containers, ...complainingHelpers(pod, containers, evidence)];
  const node = nodeTrouble(pod, lookup);
  // What a lost node last said of its containers no longer holds.
  if (node.some(isBlocking)) return node;

  const isWaiting = reported.some(({ status }) => status.state?.waiting);
  const isStarting = reported.length === 0 || isWaiting;
  const references = isStarting ? brokenReferences(pod, ['env', 'volume'], lookup) : [];
  const claims = isStarting ? claimNames(pod).flatMap((name) => diagnoseMountedClaim(name, pod, evidence)) : [];
  const isPlaced = Boolean(spec?.nodeName) || reported.length > 0 || isTrue(pod, 'PodScheduled');
  const scheduling = (isPlaced ? [] : diagnoseScheduling(pod, evidence)).filter(
    (cause) => claims.length === 0 || !awaitsClaim(cause),
  );
  const mistakes = fatalMistakes(pod);
  const named = [...mistakes, ...references, ...containers];
  const told = [...containers, ...currentWarnings(pod, evidence)].filter((cause) => !repeats(cause, named));
  const subPaths = containers.some(({ container }) => container) ? absentSubPaths(pod, lookup) : [];
  const helpers = complainingHelpers(pod, containers, evidence);
  const causes = [node, scheduling, claims, references, mistakes, told, helpers, subPaths, unmetGates(pod)].flat();
  if (causes.length > 0) return causes;
  if (isWaiting) return slowCreation(pod, evidence);
  const condition = conditionOf(pod, 'Ready');
  return [remark(authorOf(pod), condition ? quoted(condition) : { type: 'NotReported' })];
};
