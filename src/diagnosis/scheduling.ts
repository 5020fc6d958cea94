import type { Pod } from '../kubernetes/api.ts';
import { conditionOf } from '../kubernetes/conditions.ts';
import { items, latest, record, text } from '../kubernetes/fields.ts';
import type { Lookup } from '../kubernetes/lookup.ts';
import { quote } from '../readiness/verdict.ts';
import { fault, remark, through, type Cause, type Diagnoser } from './cause.ts';
import { eventMessage, lastSeen } from './events.ts';
import { unmatchedLabel } from './labels.ts';

/** The node of a Pod, when that is what is wrong. */
export function nodeTrouble({ spec, status }: Pod, lookup: Lookup): Cause[] {
  const name = text(spec?.nodeName);
  const node = name ? lookup.get('Node', undefined, name) : undefined;
  if (node === null && items(status?.containerStatuses).length === 0 && items(status?.conditions).length === 0) {
    return [remark('NodeNotFound', `its node "${name}" does not exist`, { culprit: { key: 'nodeName', value: name } })];
  }
  const condition = node && conditionOf(node, 'Ready');
  if (!node || !condition || condition.status === 'True') return [];
  const { message, since } = quote(condition);
  return through(node, [fault('NodeNotReady', `the node is not ready: ${message}`, { since })]);
}

function unschedulable(pod: Pod, reported: string, lookup: Lookup): Cause {
  const message = `cannot be scheduled: ${reported.replace(/,? (no new claims to deallocate|preemption:).*$/s, '')}`;
  const selector = record(pod.spec?.nodeSelector);
  if (Object.keys(selector).length === 0 || !reported.includes('node affinity/selector'))
    return fault('Unschedulable', message);
  const unmatched = unmatchedLabel(
    selector,
    lookup.survey('Node', undefined).map(({ labels }) => labels),
  );
  if (!unmatched) return fault('Unschedulable', message);
  const { key, value } = unmatched.culprit;
  return fault('Unschedulable', message, {
    ...unmatched,
    hint: `No node has the label ${key}=${value}. ${unmatched.hint ?? ''}`.trim(),
  });
}

/** Why a Pod has no node. */
export const diagnoseScheduling: Diagnoser<Pod> = (pod, { lookup }) => {
  const gates = items(pod.spec?.schedulingGates).map(({ name }) => text(name));
  if (gates.length > 0) return [fault('SchedulingGated', `held by scheduling gate ${gates.join(', ')}`)];
  const condition = conditionOf(pod, 'PodScheduled');
  if (condition?.status === 'False') return [unschedulable(pod, condition.message || condition.reason, lookup)];
  const event = latest(
    lookup.warnings(pod).filter(({ reason }) => reason === 'FailedScheduling'),
    lastSeen,
  );
  if (event) return [unschedulable(pod, eventMessage(event), lookup)];
  return [remark('NotScheduled', `waiting for scheduler "${text(pod.spec?.schedulerName) || 'default-scheduler'}"`)];
};
