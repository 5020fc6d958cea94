import { isRecord, record, text } from '../../kubernetes/fields.ts';
import type { KubeObject } from '../../kubernetes/object.ts';
import { blocked, progressing, type Verdict } from '../verdict.ts';
import { fieldSays, stateField } from './field-signals.ts';
import { isRun } from './runs.ts';
import { gravest, type Signal } from './signals.ts';
import { toneOf } from './words.ts';

/** Lists of what happened before, where a failure stays after it is mended. The last operation is still to be made good. */
const log =
  /conditions|history|transition|phases|last(?!(?:async)?operation$)|previous|recent|events|revisions|attempts|runs|jobs|backups/i;

/** Not any word in -ing: a healthy member may be streaming or replicating. */
const unfinished = /^(?:pending|progressing|provisioning|initializing|creating)$/i;

const deepest = 12;
const mostQuoted = 20;

/** A part's path is too long for a summary. */
const partSays: typeof fieldSays = (verdict, path, word, part) => ({
  ...fieldSays(verdict, path, word, part),
  summary: `a part is ${word}`,
});

/** Members or components at any depth, with a state each. They can hold the whole back, but never vouch for it. */
export function parts(object: KubeObject): Signal {
  // A run may succeed in spite of a failed step.
  if (isRun(object)) return undefined;
  const found = { faults: [] as Verdict[], waits: [] as Verdict[] };
  function visit(value: unknown, path: string, depth: number): void {
    if (depth > deepest || found.faults.length >= mostQuoted) return;
    if (Array.isArray(value)) {
      for (const [index, item] of value.entries()) visit(item, `${path}[${text(record(item).name) || index}]`, depth);
    }
    if (!isRecord(value)) return;
    for (const [field, child] of Object.entries(value)) {
      const word = stateField.test(field) ? text(child) : '';
      if (toneOf(word) === 'fault') found.faults.push(partSays(blocked, `${path}.${field}`, word, value));
      // Deeper down, what is pending is as often a request for later as a part of the whole.
      else if (unfinished.test(word) && depth === 1)
        found.waits.push(partSays(progressing, `${path}.${field}`, word, value));
      else if (!log.test(field)) visit(child, `${path}.${field}`, depth + 1);
    }
  }
  for (const [name, value] of Object.entries(record(object.status))) {
    if (!log.test(name) && !stateField.test(name)) visit(value, name, 1);
  }
  return gravest(...found.faults, ...found.waits.slice(0, mostQuoted));
}
