import { isRecord, items, record, text, texts } from '../../kubernetes/fields.ts';
import type { KubeObject } from '../../kubernetes/object.ts';
import { blocked, failed, progressing, ready, type Verdict } from '../verdict.ts';
import { hasEnded, isRun, isUnderWay } from './runs.ts';
import { gravest, pausedBy, type Signal } from './signals.ts';
import { toneOf, wordsOf } from './words.ts';

type Fields = Record<string, unknown>;

const firstText = (fields: Fields, names: string[]) => names.map((name) => text(fields[name])).find(Boolean);

/** A field in the controller's own words, with the explanation that stands beside it. */
export function fieldSays(verdict: typeof blocked, field: string, value: string, siblings: Fields): Verdict {
  const quote = firstText(siblings, ['message', `${field}Message`, `${field}Reason`, 'description']) ?? '';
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

const stateField = /^(?:phase|state|status|health)$/;

function wordSignal(object: KubeObject, field: string, value: string, siblings: Fields): Signal {
  switch (toneOf(value)) {
    case 'fault':
      return fieldSays(hasEnded(object) ? failed : blocked, field, value, siblings);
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

/** A field such as `databaseStatus` may be about a side matter, so it is a last resort. */
export const qualifiedStateWords = (object: KubeObject) =>
  wordsIn(object, /^(?!last|prev|desired|target).+(?:Phase|State|Status|Health)$/);

/** Lists of what happened before, where a failure stays after it is mended. */
const log = /conditions|history|transition|phases|last|previous|recent|events|revisions|attempts|runs|jobs|backups/i;

const unfinished = /^(?:pending|progressing|provisioning|initializing|creating)$/i;

/** Members or components, with a state each. They can hold the whole back, but never vouch for it. */
export function parts(object: KubeObject): Signal {
  // A run may succeed in spite of a failed step.
  if (isRun(object)) return undefined;
  const read = (path: string, part: Fields) =>
    Object.keys(part).map((field) => {
      const value = stateField.test(field) ? text(part[field]) : '';
      // Not any word in -ing: a healthy member may be streaming or replicating.
      const verdict = toneOf(value) === 'fault' ? blocked : unfinished.test(value) && progressing;
      return verdict ? fieldSays(verdict, `${path}.${field}`, value, part) : undefined;
    });
  const readAll = (name: string, value: unknown) =>
    isRecord(value)
      ? read(name, value)
      : items(value).map((part, index) => gravest(...read(`${name}[${text(part.name) || index}]`, part)));
  return gravest(
    ...Object.entries(record(object.status)).flatMap(([name, value]) =>
      log.test(name) || stateField.test(name) ? [] : readAll(name, value),
    ),
  );
}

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
  return gravest(...['error', 'errors', 'errorMessage', 'failureMessage', 'failureReason'].map(read));
}
