import type { Api, Pod } from '../kubernetes/api.ts';
import { conditionsOf } from '../kubernetes/conditions.ts';
import { count, record, texts, time } from '../kubernetes/fields.ts';
import { groupKind, ref, type KubeObject } from '../kubernetes/object.ts';
import { consumersOf } from '../readiness/storage.ts';
import { firstFew, listed } from '../text/words.ts';
import { fault, remark, type Cause, type Diagnoser } from './cause.ts';
import { currentEvents, eventCause } from './events.ts';
import { nodeTrouble } from './scheduling.ts';

/** Why an object that is being deleted is still there. */
export const diagnoseDeletion: Diagnoser<KubeObject> = (object, { lookup, now }) => {
  const { metadata } = object;
  const kind = groupKind(object);
  const due = time(metadata.deletionTimestamp);
  const since = due - count(metadata.deletionGracePeriodSeconds) * 1000;
  const causes: Cause[] = kind === 'Pod' ? nodeTrouble(object as Pod, lookup) : [];

  const finalizers = [
    ...texts(metadata.finalizers),
    ...(kind === 'Namespace' ? texts(record(object.spec).finalizers) : []),
  ];
  if (finalizers.length > 0) {
    const users =
      kind === 'PersistentVolumeClaim' ? consumersOf(object as Api['PersistentVolumeClaim'], lookup) : undefined;
    const hint = users?.length ? `It is still used by ${firstFew(users.map(ref))}.` : undefined;
    const message = `deletion is held by finalizer${finalizers.length > 1 ? 's' : ''} ${listed(finalizers)}`;
    causes.push(remark('Finalizers', message, { since, hint, blocking: now > due + 30_000 }));
  }
  if (kind === 'Namespace') {
    const remaining = conditionsOf(object).filter(({ status }) => status === 'True');
    causes.push(...remaining.map(({ type, reason, message }) => fault(reason || type, message || type)));
  }
  const warnings = currentEvents(lookup.old.warnings(object), since).filter(({ reason }) => reason !== 'Unhealthy');
  causes.push(...warnings.map((event) => eventCause(event, false)));
  const shuttingDown = kind === 'Pod' ? 'shutting down' : 'it is being deleted';
  return causes.length > 0 ? causes : [remark('Terminating', shuttingDown, { since })];
};
