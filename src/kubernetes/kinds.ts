import { groupOf } from './object.ts';

/** A kind as the API server serves it. */
export interface ResourceType {
  apiVersion: string;
  kind: string;
  plural: string;
  shortNames: string[];
  namespaced: boolean;
  /** Whether it has a status subresource. */
  hasStatus: boolean;
  /** These two are known only from discovery. */
  categories?: string[];
  isListable?: boolean;
}

/** A kind as a user wrote it. With `apiVersion` it is looked for in that group alone. */
export interface KindName {
  kind: string;
  apiVersion?: string;
}

const served = (apiVersion: string, namespaced: boolean, kinds: string[]): ResourceType[] =>
  kinds.map((row) => {
    const [kind = '', plural = '', ...shortNames] = row.split(' ');
    return { apiVersion, kind, plural, shortNames, namespaced, hasStatus: true };
  });

/** Kinds that every supported server has at these versions, so that they need no discovery. */
export const wellKnownTypes: readonly ResourceType[] = [
  ...served('v1', true, [
    'Pod pods po',
    'Service services svc',
    'ConfigMap configmaps cm',
    'Secret secrets',
    'ServiceAccount serviceaccounts sa',
    'PersistentVolumeClaim persistentvolumeclaims pvc',
    'ReplicationController replicationcontrollers rc',
    'Event events ev',
  ]),
  ...served('v1', false, ['Node nodes no', 'Namespace namespaces ns', 'PersistentVolume persistentvolumes pv']),
  ...served('apps/v1', true, [
    'Deployment deployments deploy',
    'StatefulSet statefulsets sts',
    'DaemonSet daemonsets ds',
    'ReplicaSet replicasets rs',
    'ControllerRevision controllerrevisions',
  ]),
  ...served('batch/v1', true, ['Job jobs', 'CronJob cronjobs cj']),
  ...served('autoscaling/v2', true, ['HorizontalPodAutoscaler horizontalpodautoscalers hpa']),
  ...served('policy/v1', true, ['PodDisruptionBudget poddisruptionbudgets pdb']),
  ...served('networking.k8s.io/v1', true, ['Ingress ingresses ing']),
  ...served('networking.k8s.io/v1', false, ['IngressClass ingressclasses']),
  ...served('discovery.k8s.io/v1', true, ['EndpointSlice endpointslices']),
  ...served('storage.k8s.io/v1', false, ['StorageClass storageclasses sc']),
  ...served('admissionregistration.k8s.io/v1', false, ['MutatingWebhookConfiguration mutatingwebhookconfigurations']),
  ...served('apiextensions.k8s.io/v1', false, ['CustomResourceDefinition customresourcedefinitions crd crds']),
];

const wellKnownByKind = new Map(wellKnownTypes.map((type) => [type.kind, type]));

export const wellKnownType = (kind: string) => wellKnownByKind.get(kind)!;

const builtInGroups =
  /^([a-z]*|(admissionregistration|apiextensions|apiregistration|certificates|coordination|discovery|events|(flowcontrol|internal)\.apiserver|networking|node|rbac\.authorization|resource|scheduling|storage|storagemigration)\.k8s\.io)$/;

export const isBuiltIn = (apiVersion: string) => builtInGroups.test(groupOf(apiVersion));

/** Finds a kind as kubectl does: by kind, plural or short name, then `.group` or `.version.group`, in any case. */
export function findType(types: readonly ResourceType[], { kind, apiVersion }: KindName): ResourceType | undefined {
  const [name = '', ...rest] = kind.toLowerCase().split('.');
  const named = types.filter((type) => type.kind.toLowerCase() === name || type.plural === name);
  const candidates = [...named, ...types.filter((type) => type.shortNames.includes(name))];
  if (apiVersion !== undefined) {
    const inGroup = candidates.filter((type) => groupOf(type.apiVersion) === groupOf(apiVersion));
    return inGroup.find((type) => type.apiVersion === apiVersion) ?? inGroup[0];
  }
  const qualifier = rest.join('.');
  if (!qualifier) return candidates[0];
  const [version, ...group] = rest;
  const exact = group.join('') ? `${group.join('.')}/${version}` : version;
  return (
    candidates.find((type) => groupOf(type.apiVersion) === qualifier || type.apiVersion === exact) ??
    candidates.find((type) => groupOf(type.apiVersion).startsWith(`${qualifier}.`))
  );
}

/** A type for a kind that no server has been asked about. */
export function assumedType({ kind, apiVersion = '' }: KindName, namespaced = true): ResourceType {
  const known = findType(wellKnownTypes, { kind, apiVersion });
  const plural =
    kind
      .toLowerCase()
      .replace(/(s|x|ch|sh)$/, '$1e')
      .replace(/([^aeiou])y$/, '$1ie') + 's';
  return known ?? { apiVersion, kind, plural, shortNames: [], namespaced, hasStatus: true };
}

/** Why a kind that a cluster does not list may exist all the same. */
export type KindDoubt = { because: 'starting' } | { because: 'unavailable'; groups: string[] };
