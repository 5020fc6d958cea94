import { latest, text } from '../kubernetes/fields.ts';
import type { ResourceType } from '../kubernetes/kinds.ts';
import type { Lookup } from '../kubernetes/lookup.ts';
import { groupOf } from '../kubernetes/object.ts';
import { ifFound } from '../kubernetes/read.ts';
import { isKind, type ObjectRef } from '../kubernetes/ref.ts';
import { parseLabelSelector } from '../kubernetes/selector.ts';
import { nearMatch } from '../text/near-match.ts';
import { remark, type Cause } from './cause.ts';
import { eventMessage, lastSeen } from './events.ts';
import { unmatchedLabel } from './labels.ts';
import { notFound } from './references.ts';

export interface Sought {
  type: ResourceType;
  /** What to call it, where the type's kind does not say it all. */
  noun?: string;
  namespace?: string;
  name?: string;
  selector?: string;
  fieldSelector?: string;
}

function nearLabel({ type, namespace, selector }: Sought, lookup: Lookup) {
  if (!selector) return undefined;
  const wanted = parseLabelSelector(selector).filter(
    ({ operator, values }) => operator === 'In' && values.length === 1,
  );
  const labels = ifFound(lookup.names(type, namespace))?.map((object) => object.labels);
  return labels && unmatchedLabel(Object.fromEntries(wanted.map(({ key, values }) => [key, values[0]])), labels);
}

/** A Job that has ended may have been removed by its TTL, and then only its Events are left. */
function removedJob(job: ObjectRef, lookup: Lookup): Cause[] {
  const isEnd = /^(Completed|BackoffLimitExceeded|DeadlineExceeded|PodFailurePolicy|(Max)?FailedIndexes\w*)$/;
  const events = ifFound(lookup.eventsByName(job)) ?? [];
  const end = latest(
    events.filter(({ reason }) => isEnd.test(text(reason))),
    lastSeen,
  );
  if (!end || events.some((event) => lastSeen(event) > lastSeen(end) + 1000 && event.reason === 'SuccessfulCreate'))
    return [];
  return [
    remark(job, {
      type: 'JobRemoved',
      hadCompleted: end.reason === 'Completed',
      quote: end.reason === 'Completed' ? '' : eventMessage(end),
    }),
  ];
}

/** Why nothing was found for a target. */
export function diagnoseAbsence(sought: Sought, lookup: Lookup): Cause[] {
  const { type, noun = type.kind, namespace, name, selector, fieldSelector } = sought;
  const noNamespace = namespace ? notFound('Namespace', undefined, namespace, [], lookup) : [];
  if (noNamespace.length > 0) return noNamespace;
  const selectors = [selector, fieldSelector].flatMap((each) => each || []);
  const subject = { group: groupOf(type.apiVersion), kind: type.kind, namespace, name: name ?? '' };
  if (name === undefined) {
    return [remark(subject, { type: 'NoMatch', noun, selectors, namespace, label: nearLabel(sought, lookup) })];
  }
  const removed = isKind(subject, 'Job') ? removedJob(subject, lookup) : [];
  const names = ifFound(lookup.names(type, namespace))?.map((object) => object.name) ?? [];
  const suggestion = removed.length > 0 ? undefined : nearMatch(name, names);
  return [
    remark(subject, { type: 'NotFound', kind: type.kind, name, selectors, namespace }, { suggestion }),
    ...removed,
  ];
}
