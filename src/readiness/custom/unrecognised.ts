import { conditionsOf } from '../../kubernetes/conditions.ts';
import { isRecord, record, text } from '../../kubernetes/fields.ts';
import type { KubeObject } from '../../kubernetes/object.ts';
import { label, unknown, type Verdict } from '../verdict.ts';
import { noStatus } from './signals.ts';
import { toneOf } from './words.ts';

const mostShown = 6;
const longestValue = 40;

const isEmpty = (value: unknown) =>
  Array.isArray(value) || isRecord(value) ? Object.keys(value).length === 0 : text(value) === '';

const shorten = (value: string) => (value.length > longestValue ? `${value.slice(0, longestValue)}…` : value);

/** Fields such as `phase` or `syncState` are the likeliest to be what the user would wait on. */
const isTelling = (field: string) => /(?:phase|state|status)$/i.test(field);

/** The verdict when no signal was understood: shows what the status holds, and a goal that could be used instead. */
export function unrecognised(object: KubeObject): Verdict {
  const conditions = conditionsOf(object);
  const fields = Object.entries(record(object.status))
    .filter(([field, value]) => field !== 'conditions' && field !== 'observedGeneration' && !isEmpty(value))
    .map(([field, value]) => ({ field, value: text(value) }))
    .sort((a, b) => Number(isTelling(b.field)) - Number(isTelling(a.field)) || Number(!a.value) - Number(!b.value));
  const held = [
    ...conditions.map(label),
    ...fields.map(({ field, value }) => (value ? `${field}=${shorten(value)}` : field)),
  ];
  if (held.length === 0) return noStatus();

  const condition = conditions.find(({ type }) => toneOf(type) !== 'fault');
  const [first] = fields;
  const goal = condition
    ? `condition=${condition.type}`
    : first && `'jsonpath={.status.${first.field}}${isTelling(first.field) && first.value ? '=VALUE' : ''}'`;
  const more = held.length > mostShown ? ` and ${held.length - mostShown} more` : '';
  return unknown('no known sign of readiness', {
    type: 'UnrecognisedStatus',
    quote: `${held.slice(0, mostShown).join(', ')}${more}`,
    suggestedGoal: goal ?? `condition=${conditions[0]?.type}=False`,
  });
}
