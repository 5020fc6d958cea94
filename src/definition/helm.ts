import { gunzipSync } from 'node:zlib';
import { InputError } from '../input/error.ts';
import { limits } from '../input/limits.ts';
import { checkSize } from '../input/text.ts';
import { count, latest, record, text } from '../kubernetes/fields.ts';
import type { KubeObject } from '../kubernetes/object.ts';
import { resourcesIn, type Resources } from './manifest-files.ts';

/** Selects the records that may be a release's newest. Their label `name` tells the release. */
export const releaseRecords = 'owner=helm,status!=superseded';

/** The resources of the newest revision among a release's records, which Helm keeps in Secrets or ConfigMaps. */
export function readRelease(name: string, records: KubeObject[]): Resources {
  const newest = latest(records, ({ metadata }) => count(metadata.labels?.version))!;
  const what = `Helm release "${name}"`;
  const stored = text(record(newest.data).release);
  const packed = Buffer.from(newest.kind === 'Secret' ? Buffer.from(stored, 'base64').toString() : stored, 'base64');
  let manifest: string;
  try {
    manifest = text(record(JSON.parse(gunzipSync(packed, { maxOutputLength: limits.inputBytes }).toString())).manifest);
  } catch (error) {
    if (error instanceof RangeError) checkSize(Infinity, what);
    throw new InputError(`${what} cannot be read: ${newest.kind} "${newest.metadata.name}" is not in Helm's format.`);
  }
  const found = resourcesIn(manifest, what);
  const status = text(newest.metadata.labels?.status);
  return status === 'deployed' ? found : { ...found, notes: [...found.notes, `${what} is ${status}.`] };
}
