import type { PodSpec } from '../kubernetes/api.ts';
import type { FieldPath } from '../kubernetes/field-path.ts';
import { items, record, text } from '../kubernetes/fields.ts';
import type { Lookup } from '../kubernetes/lookup.ts';
import type { KubeObject } from '../kubernetes/object.ts';
import { isKind } from '../kubernetes/ref.ts';

/** A key of a ConfigMap or a Secret, and the field that names it. */
export interface KeyReference {
  key: string;
  path: FieldPath;
}

/** Something that a Pod's spec names. Paths start at that spec: see `podSpecPath`. */
export interface Reference {
  kind: 'ConfigMap' | 'Secret' | 'PersistentVolumeClaim' | 'ServiceAccount';
  name: string;
  /** The field that holds the name. */
  path: FieldPath;
  keys: KeyReference[];
  /** The Pod can start without it. */
  optional: boolean;
  use: 'env' | 'volume' | 'pull' | 'account';
}

/** Where the Pod spec is, in a Pod, a CronJob or a workload. */
export function podSpecPath(object: KubeObject): FieldPath {
  if (isKind(object, 'Pod')) return ['spec'];
  return 'jobTemplate' in record(object.spec)
    ? ['spec', 'jobTemplate', 'spec', 'template', 'spec']
    : ['spec', 'template', 'spec'];
}

/** The reference that `holder`, at `path`, makes by its field `nameField`. */
function reference(
  kind: Reference['kind'],
  use: Reference['use'],
  holder: unknown,
  path: FieldPath,
  nameField = 'name',
): Reference[] {
  const { [nameField]: name, key, items: projected, optional } = record(holder);
  if (!text(name)) return [];
  const keys = [
    { key: text(key), path: [...path, 'key'] },
    ...items(projected).map((item, index) => ({ key: text(item.key), path: [...path, 'items', index, 'key'] })),
  ].filter((each) => each.key);
  // The kubelet tries the pull without a Secret that is missing.
  return [
    { kind, name: text(name), path: [...path, nameField], keys, optional: optional === true || use === 'pull', use },
  ];
}

function environmentReferences(spec: PodSpec | undefined, list: 'initContainers' | 'containers'): Reference[] {
  return items(spec?.[list]).flatMap(({ name, env, envFrom }) => {
    const container = [list, { name: text(name) }];
    return [
      ...items(env).flatMap(({ name, valueFrom }) => {
        const path = [...container, 'env', { name: text(name) }, 'valueFrom'];
        return [
          ...reference('ConfigMap', 'env', valueFrom?.configMapKeyRef, [...path, 'configMapKeyRef']),
          ...reference('Secret', 'env', valueFrom?.secretKeyRef, [...path, 'secretKeyRef']),
        ];
      }),
      ...items(envFrom).flatMap(({ configMapRef, secretRef }, index) => [
        ...reference('ConfigMap', 'env', configMapRef, [...container, 'envFrom', index, 'configMapRef']),
        ...reference('Secret', 'env', secretRef, [...container, 'envFrom', index, 'secretRef']),
      ]),
    ];
  });
}

function volumeReferences(spec: PodSpec | undefined): Reference[] {
  // The API server adds a volume of this name to every Pod. It is not the user's to mend.
  const volumes = items(spec?.volumes).filter(({ name }) => !text(name).startsWith('kube-api-access-'));
  return volumes.flatMap(({ name, configMap, secret, persistentVolumeClaim, projected }) => {
    const volume = ['volumes', { name: text(name) }];
    return [
      ...reference('ConfigMap', 'volume', configMap, [...volume, 'configMap']),
      ...reference('Secret', 'volume', secret, [...volume, 'secret'], 'secretName'),
      ...reference(
        'PersistentVolumeClaim',
        'volume',
        persistentVolumeClaim,
        [...volume, 'persistentVolumeClaim'],
        'claimName',
      ),
      ...items(projected?.sources).flatMap((source, index) => [
        ...reference('ConfigMap', 'volume', source.configMap, [...volume, 'projected', 'sources', index, 'configMap']),
        ...reference('Secret', 'volume', source.secret, [...volume, 'projected', 'sources', index, 'secret']),
      ]),
    ];
  });
}

/** All that a Pod's spec names, once for each field that names it. */
export function referencesOf(spec: PodSpec | undefined): Reference[] {
  // Every namespace gets its default account.
  const account = spec?.serviceAccountName === 'default' ? undefined : spec?.serviceAccountName;
  return [
    ...environmentReferences(spec, 'initContainers'),
    ...environmentReferences(spec, 'containers'),
    ...volumeReferences(spec),
    ...items(spec?.imagePullSecrets).flatMap((secret) =>
      reference('Secret', 'pull', secret, ['imagePullSecrets', { name: text(secret.name) }]),
    ),
    ...reference('ServiceAccount', 'account', { serviceAccountName: account }, [], 'serviceAccountName'),
  ];
}

/** Of a ConfigMap or a Secret. */
export const keysOf = ({ data, binaryData, stringData }: KubeObject) =>
  [data, binaryData, stringData].flatMap((map) => Object.keys(record(map)));

/** What a reference names is not there, or is there without a key. */
export interface BrokenReference {
  reference: Reference;
  missingKey?: KeyReference & { present: string[] };
}

/** Those of the references that keep a Pod from starting. One that cannot be read is not among them. */
export function brokenAmong(references: Reference[], namespace: string | undefined, lookup: Lookup): BrokenReference[] {
  return references
    .filter(({ optional }) => !optional)
    .flatMap((reference): BrokenReference[] => {
      const read = lookup.get(reference.kind, namespace, reference.name);
      if (read.is !== 'found') return read.is === 'absent' ? [{ reference }] : [];
      const present = keysOf(read.value);
      return reference.keys
        .filter(({ key }) => !present.includes(key))
        .map((key) => ({ reference, missingKey: { ...key, present } }));
    });
}
