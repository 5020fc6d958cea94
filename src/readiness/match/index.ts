import { fieldName, type FieldPath } from '../../kubernetes/field-path.ts';
import { isRecord, record, text } from '../../kubernetes/fields.ts';
import type { KubeObject } from '../../kubernetes/object.ts';
import { isKind, refTo } from '../../kubernetes/ref.ts';
import { namesCredential } from '../../text/credentials/shapes.ts';
import { firstFew } from '../../text/words.ts';
import type { Difference } from '../finding.ts';
import { progressing, ready, type Context, type Verdict } from '../verdict.ts';
import type { Mismatch } from './compare.ts';
import { mismatchesOf } from './declared.ts';
import { leftoversOf } from './leftovers.ts';
import { provenanceIn } from './provenance.ts';
import { nameAt } from './values.ts';

/** The name that a value goes by: its key, or that of the variable which it is the value of. */
const valueName = (path: FieldPath) => (nameAt(path) === 'value' ? text(record(path.at(-2)).name) : nameAt(path));

function differenceOf({ path, declared, live }: Mismatch, object: KubeObject): Difference {
  // A whole item is named by its path, and may hold anything.
  if (live === undefined && (isRecord(declared) || (Array.isArray(declared) && declared.some(isRecord))))
    return { path };
  const isOfSecret = isKind(object, 'Secret') && path[0] !== 'type' && path[1] !== 'labels';
  if (isOfSecret || (typeof declared === 'string' && namesCredential(valueName(path)))) return { path, isSecret: true };
  const shown = (value: unknown) => (typeof value === 'string' || value === undefined ? value : JSON.stringify(value));
  return { path, declared: shown(declared), live: shown(live) };
}

/** An object is judged again whenever one of its Pods changes. */
const compared = new WeakMap<KubeObject, { declared: KubeObject; mismatches: Mismatch[] }>();

function mismatchesOnce(declared: KubeObject, live: KubeObject): Mismatch[] {
  if (compared.get(live)?.declared !== declared)
    compared.set(live, { declared, mismatches: mismatchesOf(declared, live) });
  return compared.get(live)!.mismatches;
}

/** Whether an object holds what its file sets. `undefined` if it does, and there is nothing to say. */
export function byDeclaration(object: KubeObject, { declared, memory, now, lookup }: Context): Verdict | undefined {
  if (!declared) return undefined;
  const mismatches = mismatchesOnce(declared, object);
  const provenances =
    mismatches.length > 0 ? mismatches.map(provenanceIn(declared, object, memory.firstSeenAt ?? now, lookup)) : [];
  const unapplied = mismatches.filter((_, index) => provenances[index] === 'notApplied');
  if (unapplied.length > 0) {
    return progressing('not applied', {
      type: 'NotApplied',
      differences: unapplied.map((mismatch) => differenceOf(mismatch, object)),
      fields: unapplied.map(({ path }) => ({ object: refTo(object), path })),
    });
  }
  const doubtful = mismatches.filter((_, index) => provenances[index] === 'perhapsByWebhook');
  const noteOn = (paths: FieldPath[], say: (names: string) => string) =>
    paths.length > 0 ? [say(firstFew(paths.map(fieldName)))] : [];
  const notes = [
    ...noteOn(
      doubtful.map(({ path }) => path),
      (names) => `It differs from the file in ${names}, which is taken for the work of an admission webhook.`,
    ),
    ...noteOn(
      leftoversOf(declared, object),
      (names) => `The file may not be applied: the last apply set ${names}, and the file does not.`,
    ),
  ];
  return notes.length > 0 ? ready('applied', ...notes) : undefined;
}
