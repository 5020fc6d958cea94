import { isRecord, record, text, texts } from '../../kubernetes/fields.ts';
import type { KubeObject } from '../../kubernetes/object.ts';
import { blocked, failed, progressing, ready, type Verdict } from '../verdict.ts';
import { isFinal, isUnderWay } from './runs.ts';
import { gravest, pausedBy, type Signal } from './signals.ts';
import { isBegun, toneOf, wordsOf } from './words.ts';

type Fields = Record<string, unknown>;

const firstText = (fields: Fields, names: string[]) => names.map((name) => text(fields[name])).find(Boolean);

const firstLine = (value: unknown) => text(value).split('\n', 1)[0]!;

/** A field in the controller's own words, with the explanation that stands beside it. */
export function fieldSays(verdict: typeof blocked, field: string, value: string, siblings: Fields): Verdict {
  const quote =
    firstText(siblings, [
      'message',
      `${field}Message`,
      `${field}Reason`,
      'description',
      'error',
      'errorMessage',
      'failureReason',
    ]) ?? firstLine(siblings.trace);
  return verdict(`${field} ${value}`, { type: 'StatusField', field, value, reason: text(siblings.reason), quote });
}

export function suspension({ metadata, spec, status }: KubeObject): Signal {
  const field = ['suspend', 'suspended', 'pause', 'paused'].find((name) => record(spec)[name] === true);
  if (field) return pausedBy('field', `spec.${field}`);
  if (record(status).paused === true) return pausedBy('controller');
  const annotation = Object.entries(record(metadata.annotations)).find(
    ([key, value]) => /\/paused?$/.test(key) && value === 'true',
  );
  return annotation && pausedBy('annotation', annotation[0]);
}

export const stateField = /^(?:phase|state|status|health)$/;

function wordSignal(object: KubeObject, field: string, value: string, siblings: Fields): Signal {
  switch (toneOf(value)) {
    case 'fault':
      return fieldSays(isFinal(object, value) ? failed : blocked, field, value, siblings);
    case 'paused':
      return fieldSays(blocked, field, value, siblings);
    case 'busy':
      return fieldSays(progressing, field, value, siblings);
    case 'good':
      return isUnderWay(object, value) ? fieldSays(progressing, field, value, siblings) : ready(`${field} ${value}`);
    default:
      return undefined;
  }
}

/** Reads `phase: Running`, or one level down as in `health: { status: Healthy }`. */
function wordsIn(object: KubeObject, names: RegExp): Signal {
  const read = (fields: Fields, pattern: RegExp, prefix: string): Signal[] =>
    Object.entries(fields).flatMap(([field, value]) => {
      if (!pattern.test(field)) return [];
      if (isRecord(value)) return prefix ? [] : read(value, stateField, `${field}.`);
      return wordSignal(object, prefix + field, text(value), fields);
    });
  return gravest(...read(record(object.status), names, ''));
}

export const stateWords = (object: KubeObject) => wordsIn(object, stateField);

/** `phase: Created` is a start, which counts only where nothing else tells how the object stands. */
export function firstStep({ kind, status }: KubeObject): Signal {
  const [field, value] =
    Object.entries(record(status)).find(([name, word]) => stateField.test(name) && isBegun(text(word))) ?? [];
  if (field === undefined) return undefined;
  // To be created is all that a snapshot has to do.
  const isDone = kind.endsWith('Snapshot') && wordsOf(text(value)) === 'created';
  return isDone ? ready(`${field} ${text(value)}`) : fieldSays(progressing, field, text(value), record(status));
}

/** A field such as `databaseStatus` may be about a side matter, so it is a last resort. */
export const qualifiedStateWords = (object: KubeObject) =>
  wordsIn(object, /^(?!last|prev|desired|target).+(?:Phase|State|Status|Health)$/);

/** `ready: true` */
export function flags(status: Fields): Signal {
  const read = (field: string) => {
    const value = text(status[field]).toLowerCase();
    if (value === 'true') return ready(wordsOf(field));
    return value === 'false' ? fieldSays(progressing, field, value, status) : undefined;
  };
  return gravest(...['ready', 'isReady', 'readyToUse', 'healthy', 'available', 'synced', 'valid'].map(read));
}

/** `error: { message }`, `errors: [...]` or `failureMessage`. */
export function errors(status: Fields): Signal {
  const read = (field: string) => {
    const value = status[field];
    const message = typeof value === 'string' ? value : text(record(value).message) || texts(value).join('; ');
    return message ? blocked('reports an error', { type: 'StatusError', field, quote: message }) : undefined;
  };
  return gravest(
    ...['error', 'errors', 'errorMessage', 'failureMessage', 'failureReason', 'validationErrors'].map(read),
  );
}
