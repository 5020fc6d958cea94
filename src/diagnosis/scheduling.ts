import type { Event, Pod } from '../kubernetes/api.ts';
import { conditionOf } from '../kubernetes/conditions.ts';
import { items, latest, text } from '../kubernetes/fields.ts';
import type { Lookup } from '../kubernetes/lookup.ts';
import { refTo } from '../kubernetes/ref.ts';
import { authorOf, specField } from './author.ts';
import { fault, remark, through, type Cause, type Diagnoser, type Evidence } from './cause.ts';
import { unmetDemands } from './demands.ts';
import { eventMessage, eventsOf, lastSeen, warningsOf } from './events.ts';
import { missingResourceClaims } from './references.ts';

/** The node of a Pod, when that is what is wrong. */
export function nodeTrouble(pod: Pod, lookup: Lookup): Cause[] {
  const name = text(pod.spec?.nodeName);
  if (!name) return [];
  const node = lookup.get('Node', undefined, name);
  const isUnseen = items(pod.status?.containerStatuses).length === 0 && items(pod.status?.conditions).length === 0;
  if (node.is === 'absent' && isUnseen) {
    return [
      remark(authorOf(pod), { type: 'NodeNotFound', node: name }, { fields: [specField(pod, ['nodeName'], name)] }),
    ];
  }
  if (node.is !== 'found') return [];
  const { status = 'True', reason = '', message = '', since } = conditionOf(node.value, 'Ready') ?? {};
  if (status === 'True') return [];
  const fact = { type: 'NodeNotReady' as const, status, reason, quote: message };
  return through(node.value, [fault(refTo(node.value), fact, { since: since || undefined })]);
}

/** The cluster autoscaler gives up on a node after this long. */
const nodeArrivesWithinMs = 15 * 60_000;

/** By the cluster autoscaler, and by Karpenter. */
const promisesNode = ({ reason }: Event) => reason === 'TriggeredScaleUp' || reason === 'Nominated';
const refusesNode = ({ reason, source, reportingComponent }: Event) =>
  reason === 'NotTriggerScaleUp' ||
  reason === 'FailedScaleUp' ||
  (reason === 'FailedScheduling' && [source?.component, reportingComponent].includes('karpenter'));

function unschedulable(pod: Pod, reported: string, { lookup, now }: Evidence): Cause[] {
  const subject = authorOf(pod);
  const quote = reported.replace(/,? (no new claims to deallocate|preemption:).*$/s, '');
  const unmet = unmetDemands(pod, quote, lookup);
  const fact = { type: 'Unschedulable' as const, quote, demands: unmet.map(({ demand }) => demand) };
  const node = text(pod.status?.nominatedNodeName);
  if (node) return [remark(subject, { type: 'Preempting', node })];

  const scaling = latest(
    eventsOf(pod, lookup).filter((event) => promisesNode(event) || refusesNode(event)),
    lastSeen,
  );
  const recheckAt = scaling && promisesNode(scaling) ? lastSeen(scaling) + nodeArrivesWithinMs : 0;
  if (scaling && now < recheckAt) {
    return [
      remark(subject, { type: 'NodeOnItsWay', quote: eventMessage(scaling) }, { recheckAt }),
      remark(subject, fact),
    ];
  }
  // A suggestion is for all of a cause's fields, so it comes only with its own.
  const { fields, suggestion } = unmet.find((each) => each.suggestion) ?? {
    fields: unmet.flatMap((each) => each.fields ?? []),
  };
  const refusal =
    scaling && refusesNode(scaling) ? [remark(subject, { type: 'NoScaleUp', quote: eventMessage(scaling) })] : [];
  return [fault(subject, fact, { fields, suggestion }), ...refusal];
}

/** Why a Pod has no node. */
export const diagnoseScheduling: Diagnoser<Pod> = (pod, evidence) => {
  const { lookup } = evidence;
  const gates = items(pod.spec?.schedulingGates).map(({ name }) => text(name));
  if (gates.length > 0) return [fault(authorOf(pod), { type: 'SchedulingGated', gates })];
  const devices = missingResourceClaims(pod, lookup);
  if (devices.length > 0) return devices;
  const condition = conditionOf(pod, 'PodScheduled');
  if (condition?.status === 'False') return unschedulable(pod, condition.message || condition.reason, evidence);
  const event = latest(
    warningsOf(pod, lookup).filter(({ reason }) => reason === 'FailedScheduling'),
    lastSeen,
  );
  if (event) return unschedulable(pod, eventMessage(event), evidence);
  const scheduler = text(pod.spec?.schedulerName) || 'default-scheduler';
  const fields = scheduler === 'default-scheduler' ? undefined : [specField(pod, ['schedulerName'], scheduler)];
  return [remark(authorOf(pod), { type: 'NotScheduled', scheduler }, { fields })];
};
