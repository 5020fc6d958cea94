import type { Access } from '../cluster/access/access.ts';
import { ClusterError } from '../cluster/errors.ts';
import { newestRecord, readRelease, recordsOf, summariseRelease, type ReleaseSummary } from '../definition/helm.ts';
import { InputError } from '../input/error.ts';
import { text } from '../kubernetes/fields.ts';
import { assumedType } from '../kubernetes/kinds.ts';
import type { Lookup } from '../kubernetes/lookup.ts';
import { groupOf, idOf, type KubeObject } from '../kubernetes/object.ts';
import { absent, found, ifFound, unreadable, type Read } from '../kubernetes/read.ts';
import type { ObjectRef } from '../kubernetes/ref.ts';
import { consult, type ConsultOptions } from './consult.ts';

export type { ReleaseSummary };

/** The record of a release's newest revision. Helm keeps it in a Secret, or else in a ConfigMap. */
export function newestRecordOf(lookup: Lookup, name: string, namespace: string): Read<KubeObject> {
  const secrets = lookup.list('Secret', namespace, recordsOf(name));
  if (secrets.is === 'pending') return secrets;
  const records: Read<KubeObject[]> = ifFound(secrets)?.length
    ? secrets
    : lookup.list('ConfigMap', namespace, recordsOf(name));
  if (records.is === 'pending') return records;
  if (records.is === 'found' && records.value.length > 0) return found(newestRecord(records.value));
  return secrets.is === 'unreadable' ? secrets : absent;
}

/** A record is large, and its resources are asked for at each change to any of them. */
const resourcesByRecord = new WeakMap<KubeObject, Read<ObjectRef[]>>();

function resourcesOf(name: string, record: KubeObject): Read<ObjectRef[]> {
  try {
    const { resources, namespace: usual } = readRelease(name, record);
    return found(
      resources.map(({ apiVersion, kind, name, namespace = usual }) => {
        const { namespaced } = assumedType({ apiVersion, kind });
        return { group: groupOf(apiVersion), kind, name, namespace: namespaced ? namespace : undefined };
      }),
    );
  } catch (error) {
    if (error instanceof InputError) return unreadable(`Cannot read the resources of Helm release "${name}"`);
    throw error;
  }
}

/** What a release's newest revision declares. */
export function releaseResources(lookup: Lookup, name: string, namespace: string): Read<ObjectRef[]> {
  const record = newestRecordOf(lookup, name, namespace);
  if (record.is !== 'found') return record;
  if (!resourcesByRecord.has(record.value)) resourcesByRecord.set(record.value, resourcesOf(name, record.value));
  return resourcesByRecord.get(record.value)!;
}

/** The installed Helm releases. With no namespace, those of all. */
export async function listReleases(
  access: Access,
  namespace: string | undefined,
  options: ConsultOptions = {},
): Promise<ReleaseSummary[]> {
  const [secrets, configMaps] = await consult(access, options, (lookup) =>
    (['Secret', 'ConfigMap'] as const).map((kind): Read<KubeObject[]> => lookup.list(kind, namespace, recordsOf())),
  );
  const records = [secrets!, configMaps!].flatMap((read) => ifFound(read) ?? []);
  if (records.length === 0 && secrets!.is === 'unreadable') throw new ClusterError(secrets!.why);
  const newest = new Map<string, KubeObject>();
  for (const record of records) {
    const id = idOf({ ...record.metadata, name: text(record.metadata.labels?.name) });
    newest.set(id, newestRecord([newest.get(id) ?? record, record]));
  }
  return [...newest.values()].map(summariseRelease).sort((a, b) => a.name.localeCompare(b.name));
}
