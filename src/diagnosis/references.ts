import type { Api, PodSpec } from '../kubernetes/api.ts';
import { items, record, text } from '../kubernetes/fields.ts';
import type { Lookup } from '../kubernetes/lookup.ts';
import type { KubeObject } from '../kubernetes/object.ts';
import { containersOf } from '../kubernetes/pod.ts';
import { suggestion } from '../text/near-match.ts';
import { firstFew } from '../text/words.ts';
import { fault, type Cause } from './cause.ts';

export interface Reference {
  kind: 'ConfigMap' | 'Secret';
  name: string;
  /** The manifest field that holds the name, as `parent.key`. */
  field: string;
  keys: string[];
  optional: boolean;
}

/** The ConfigMaps and Secrets that a Pod's containers and volumes draw on. */
export function referencesOf(spec: PodSpec | undefined): Reference[] {
  const references: Reference[] = [];
  const add = (kind: Reference['kind'], holder: unknown, parent: string, nameKey = 'name') => {
    const { [nameKey]: name, key, items: projected, optional } = record(record(holder)[parent]);
    const field = `${parent}.${nameKey}`;
    const keys = [key, ...items(projected).map((item) => item.key)].map(text).filter(Boolean);
    if (text(name)) references.push({ kind, name: text(name), field, keys, optional: optional === true });
  };
  for (const { env, envFrom } of containersOf(spec)) {
    for (const { valueFrom } of items(env)) {
      add('ConfigMap', valueFrom, 'configMapKeyRef');
      add('Secret', valueFrom, 'secretKeyRef');
    }
    for (const source of items(envFrom)) {
      add('ConfigMap', source, 'configMapRef');
      add('Secret', source, 'secretRef');
    }
  }
  // The API server adds a volume of this name to every Pod. It is not the user's to mend.
  for (const volume of items(spec?.volumes).filter(({ name }) => !text(name).startsWith('kube-api-access-'))) {
    add('ConfigMap', volume, 'configMap');
    add('Secret', volume, 'secret', 'secretName');
    for (const source of items(volume.projected?.sources)) {
      add('ConfigMap', source, 'configMap');
      add('Secret', source, 'secret');
    }
  }
  return references;
}

/** The cause for a reference to something that does not exist; none if it exists, or cannot be read. */
export function notFound(
  kind: keyof Api,
  namespace: string | undefined,
  name: string,
  field: string,
  lookup: Lookup,
): Cause[] {
  if (lookup.old.get(kind, namespace, name) !== null) return [];
  const hint = suggestion(
    name,
    lookup.old.survey(kind, namespace).map((other) => other.name),
  );
  const [key = '', parent] = field.split('.').reverse();
  return [fault(`${kind}NotFound`, `${kind} "${name}" not found`, { hint, culprit: { key, parent, value: name } })];
}

/** Of a ConfigMap or a Secret. */
export const keysOf = ({ data, binaryData, stringData }: KubeObject) =>
  [data, binaryData, stringData].flatMap((map) => Object.keys(record(map)));

function broken({ kind, name, field, keys }: Reference, namespace: string | undefined, lookup: Lookup): Cause[] {
  const object = lookup.old.get(kind, namespace, name);
  if (!object) return notFound(kind, namespace, name, field, lookup);
  const present = keysOf(object);
  return keys
    .filter((key) => !present.includes(key))
    .map((key) =>
      fault(`${kind}KeyNotFound`, `${kind} "${name}" has no key "${key}"`, {
        hint: suggestion(key, present) ?? (present.length > 0 ? `It has ${firstFew(present, 5)}.` : 'It is empty.'),
        culprit: { key: 'key', value: key },
      }),
    );
}

/** Every broken reference at once, where the kubelet reports only the first. */
export function brokenReferences(spec: PodSpec | undefined, namespace: string | undefined, lookup: Lookup): Cause[] {
  const required = referencesOf(spec).filter(({ optional }) => !optional);
  return required.flatMap((reference) => broken(reference, namespace, lookup));
}

/** The ConfigMap, Secret or key that the kubelet says it lacks, if that has come to be since. */
export function mendedReference(message: string, { metadata }: KubeObject, lookup: Lookup): string | undefined {
  const { kind, name, key } =
    (
      /(?<kind>secret|configmap) "(?<name>[^"]+)" not found/.exec(message) ??
      /find key (?<key>\S+) in (?<kind>Secret|ConfigMap) [^/]+\/(?<name>\S+)/.exec(message)
    )?.groups ?? {};
  const spelt = kind?.toLowerCase() === 'secret' ? 'Secret' : 'ConfigMap';
  const object = name && lookup.old.get(spelt, metadata.namespace, name);
  if (!object || (key && !keysOf(object).includes(key))) return undefined;
  return `${key ? `key "${key}" of ` : ''}${spelt} "${name}"`;
}
