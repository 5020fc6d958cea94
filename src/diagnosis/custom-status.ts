// What a custom resource says of itself beyond the one sign that its verdict rests on.
import { conditionsOf, type Condition } from '../kubernetes/conditions.ts';
import { isRecord, record, text } from '../kubernetes/fields.ts';
import type { KubeObject } from '../kubernetes/object.ts';
import { refTo } from '../kubernetes/ref.ts';
import { toneOf } from '../readiness/custom/words.ts';
import { outdated, quoted } from '../readiness/verdict.ts';
import { quoteOf, remark, type Cause, type Evidence } from './cause.ts';
import { currentEvents, eventCause, eventMessage, readsAsFailure, warningsOf } from './events.ts';

const deepest = 5;
const mostParts = 5;

function isFailing({ type, status, reason, message }: Condition): boolean {
  const tone = toneOf(type.slice(type.lastIndexOf('/') + 1));
  // Argo CD's conditions have no status: they are there while they hold.
  if (tone === 'fault') return status !== 'False' && (status === 'True' || (Boolean(message) && !reason));
  if (status === 'True' || tone === 'paused') return false;
  return toneOf(reason) === 'fault' || (status === 'False' && tone === 'good' && Boolean(message));
}

function failingConditions(object: KubeObject): Cause[] {
  const isCurrent = ({ observedGeneration }: Condition) => !outdated(object, observedGeneration);
  return conditionsOf(object)
    .filter((condition) => isCurrent(condition) && isFailing(condition))
    .map((condition) => remark(refTo(object), quoted(condition), { since: condition.since || undefined }));
}

const isPast = /^conditions$|history|^last|previous/i;

/** The parts of a status that are in a bad state and say why, such as the requirements that OLM finds unmet. */
function failingParts(subject: Cause['subject'], value: unknown, field: string, depth: number): Cause[] {
  if (depth > deepest) return [];
  if (Array.isArray(value)) return value.flatMap((item) => failingParts(subject, item, field, depth + 1));
  if (!isRecord(value)) return [];
  const inner = Object.entries(value)
    .filter(([key]) => key !== 'health' && !isPast.test(key))
    .flatMap(([key, child]) => failingParts(subject, child, key, depth + 1));
  if (inner.length > 0 || depth === 0) return inner;
  const health = record(value.health);
  const isBad = (word: string) => toneOf(word) === 'fault' || /Not[A-Z]|^Un(satisfied|met)/.test(word);
  const state = [health.status, value.status, value.state, value.phase].map(text).find(isBad);
  const quote = text(health.message ?? value.message ?? value.error ?? value.reason);
  const name = [value.kind, value.name ?? value.displayName].map(text).filter(Boolean).join(' ');
  return state && quote ? [remark(subject, { type: 'StatusPart', field, name, value: state, quote })] : [];
}

/** The warnings that are no older than the last thing the status said. */
function recentWarnings(object: KubeObject, { lookup }: Evidence): Cause[] {
  // A controller records the Event just before it writes the status, and times are in whole seconds.
  const since = Math.max(0, ...conditionsOf(object).map((condition) => condition.since)) - 2000;
  return currentEvents(warningsOf(object, lookup), since)
    .filter((event) => !conditionsOf(object).some(({ message }) => message.includes(eventMessage(event))))
    .map((event) => eventCause(object, event, readsAsFailure(event)));
}

/** What the status and the warnings of an object of any kind add to the causes that are `known`. */
export function diagnoseByStatus(object: KubeObject, known: Cause[], evidence: Evidence): Cause[] {
  const told = [...known];
  const isNews = (cause: Cause) => {
    const { fact } = cause;
    const isTold = told.some(
      (other) =>
        (quoteOf(cause) && quoteOf(other).includes(quoteOf(cause))) ||
        (fact.type === 'Condition' && other.fact.type === 'Condition' && fact.condition === other.fact.condition),
    );
    if (!isTold) told.push(cause);
    return !isTold;
  };
  return [
    ...failingConditions(object).filter(isNews),
    ...failingParts(refTo(object), object.status, 'status', 0).slice(0, 100).filter(isNews).slice(0, mostParts),
    ...recentWarnings(object, evidence),
  ];
}
