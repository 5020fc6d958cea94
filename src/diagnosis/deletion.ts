import type { Pod } from '../kubernetes/api.ts';
import { conditionsOf } from '../kubernetes/conditions.ts';
import { count, record, texts, time } from '../kubernetes/fields.ts';
import { groupKind, type KubeObject } from '../kubernetes/object.ts';
import { isKind, refTo } from '../kubernetes/ref.ts';
import { consumersOf } from '../readiness/storage.ts';
import { fault, isBlocking, remark, type Cause, type Diagnoser } from './cause.ts';
import { currentEvents, eventCause, eventMessage, warningsOf } from './events.ts';
import { kubeletWords } from './output.ts';
import { nodeTrouble } from './scheduling.ts';
import { patienceMs, slowToStop } from './stuck.ts';

const finalizersFinishWithinMs = 30_000;

/** Why an object that is being deleted is still there. */
export const diagnoseDeletion: Diagnoser<KubeObject> = (object, evidence) => {
  const { lookup, now } = evidence;
  const { metadata } = object;
  const subject = refTo(object);
  const [isPod, isNamespace] = [groupKind(object) === 'Pod', groupKind(object) === 'Namespace'];
  const due = time(metadata.deletionTimestamp);
  const since = due - count(metadata.deletionGracePeriodSeconds) * 1000;
  const causes: Cause[] = isPod ? nodeTrouble(object as Pod, lookup) : [];

  const finalizers = [...texts(metadata.finalizers), ...(isNamespace ? texts(record(object.spec).finalizers) : [])];
  if (finalizers.length > 0) {
    const users = isKind(object, 'PersistentVolumeClaim') ? (consumersOf(object, lookup)?.map(refTo) ?? []) : [];
    const overdueAt = due + finalizersFinishWithinMs;
    const details = now < overdueAt ? { since, recheckAt: overdueAt } : { since, blocking: true };
    causes.push(remark(subject, { type: 'Finalizers', finalizers, users }, details));
  }
  for (const { type, status, reason, message } of isNamespace ? conditionsOf(object) : []) {
    if (status === 'True')
      causes.push(fault(subject, { type: 'ContentRemaining', reason: reason || type, quote: message }));
  }
  for (const event of currentEvents(warningsOf(object, lookup), since)) {
    if (event.reason === 'Unhealthy') continue;
    const quote = isPod ? kubeletWords(eventMessage(event), object, evidence) : eventMessage(event);
    if (quote) causes.push(eventCause(object, event, false, quote));
  }
  if (isPod && !causes.some(isBlocking)) causes.push(...slowToStop(object as Pod, since, evidence));
  const recheckAt = isPod && now < since + patienceMs ? since + patienceMs : undefined;
  return causes.length > 0 ? causes : [remark(subject, { type: 'Terminating', isPod }, { since, recheckAt })];
};
