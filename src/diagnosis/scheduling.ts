import type { Pod } from '../kubernetes/api.ts';
import { conditionOf } from '../kubernetes/conditions.ts';
import { items, latest, record, text, texts } from '../kubernetes/fields.ts';
import type { Lookup } from '../kubernetes/lookup.ts';
import { quote } from '../readiness/verdict.ts';
import { fault, remark, through, type Cause, type Diagnoser } from './cause.ts';
import { eventMessage, lastSeen } from './events.ts';
import { unmatchedLabel } from './labels.ts';

/** The node of a Pod, when that is what is wrong. */
export function nodeTrouble({ spec, status }: Pod, lookup: Lookup): Cause[] {
  const name = text(spec?.nodeName);
  const node = name ? lookup.old.get('Node', undefined, name) : undefined;
  if (node === null && items(status?.containerStatuses).length === 0 && items(status?.conditions).length === 0) {
    return [remark('NodeNotFound', `its node "${name}" does not exist`, { culprit: { key: 'nodeName', value: name } })];
  }
  const condition = node && conditionOf(node, 'Ready');
  if (!node || !condition || condition.status === 'True') return [];
  const { message, since } = quote(condition);
  return through(node, [fault('NodeNotReady', `the node is not ready: ${message}`, { since })]);
}

/** The labels that a Pod's node must have, as far as they are single values. */
function requiredLabels({ spec }: Pod): Record<string, unknown> {
  const terms = items(spec?.affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms);
  const pairs = items(terms.length === 1 ? terms[0]!.matchExpressions : undefined)
    .filter(({ operator, values }) => operator === 'In' && texts(values).length === 1)
    .map(({ key, values }): [string, string] => [text(key), texts(values)[0]!]);
  return { ...Object.fromEntries(pairs), ...record(spec?.nodeSelector) };
}

/** What the Pod asks for, where the scheduler only says that it is not to be had. */
function demand(pod: Pod, reported: string, lookup: Lookup): Pick<Cause, 'hint' | 'culprit'> | undefined {
  const nodeLabels = () => lookup.old.survey('Node', undefined).map(({ labels }) => labels);
  const selector = reported.includes('node affinity/selector') ? requiredLabels(pod) : {};
  const unmatched = Object.keys(selector).length > 0 && unmatchedLabel(selector, nodeLabels());
  if (unmatched) {
    const { key, value } = unmatched.culprit;
    return { ...unmatched, hint: `No node has the label ${key}=${value}. ${unmatched.hint ?? ''}`.trim() };
  }
  const [, resource] = /Insufficient ([\w./-]*\w)/.exec(reported) ?? [];
  if (resource) {
    const amounts = texts(items(pod.spec?.containers).map(({ resources }) => resources?.requests?.[resource]));
    const culprit = amounts.length === 1 ? { key: resource, value: amounts[0]! } : undefined;
    if (amounts.length > 0) return { hint: `It requests ${resource}: ${amounts.join(' + ')}.`, culprit };
  }
  if (!reported.includes('missing required label')) return undefined;
  const keys = texts(items(pod.spec?.topologySpreadConstraints).map(({ topologyKey }) => topologyKey));
  return { hint: `Its nodes must have the label ${keys.join(' and ')}.` };
}

function unschedulable(pod: Pod, reported: string, lookup: Lookup): Cause {
  const words = reported.replace(/,? (no new claims to deallocate|preemption:).*$/s, '');
  return fault('Unschedulable', `cannot be scheduled: ${words}`, demand(pod, words, lookup));
}

/** Why a Pod has no node. */
export const diagnoseScheduling: Diagnoser<Pod> = (pod, { lookup }) => {
  const gates = items(pod.spec?.schedulingGates).map(({ name }) => text(name));
  if (gates.length > 0) return [fault('SchedulingGated', `held by scheduling gate ${gates.join(', ')}`)];
  const condition = conditionOf(pod, 'PodScheduled');
  if (condition?.status === 'False') return [unschedulable(pod, condition.message || condition.reason, lookup)];
  const event = latest(
    lookup.old.warnings(pod).filter(({ reason }) => reason === 'FailedScheduling'),
    lastSeen,
  );
  if (event) return [unschedulable(pod, eventMessage(event), lookup)];
  return [remark('NotScheduled', `waiting for scheduler "${text(pod.spec?.schedulerName) || 'default-scheduler'}"`)];
};
