// What a custom resource rests on: the objects that it owns or needs, and those that a GitOps tool lists.
import { items, record, text } from '../kubernetes/fields.ts';
import { groupKind, groupOf, type KubeObject } from '../kubernetes/object.ts';
import { ifFound } from '../kubernetes/read.ts';
import { isKind, refKey, refTo, type ObjectRef } from '../kubernetes/ref.ts';
import type { Evidence } from './cause.ts';

/** Of a list of hundreds, this many are read. */
const mostListed = 200;

/** An id is `namespace_name_group_kind`, with a colon in the name written as two underscores. */
function fluxInventory({ spec, status }: KubeObject): ObjectRef[] {
  if (record(spec).kubeConfig) return [];
  return items(record(record(status).inventory).entries).flatMap(({ id }) => {
    const [, namespace, name, group = '', kind] = /^([^_]*)_(.+)_([^_]*)_([^_]+)$/.exec(text(id)) ?? [];
    return name && kind ? { group, kind, namespace: namespace || undefined, name: name.replaceAll('__', ':') } : [];
  });
}

function argoResources({ spec, status }: KubeObject): ObjectRef[] {
  const { server, name } = record(record(spec).destination);
  // The same names in this cluster are other objects.
  if (server ? !text(server).includes('//kubernetes.default.svc') : name && name !== 'in-cluster') return [];
  const hooks = items(record(record(record(status).operationState).syncResult).resources).filter(
    ({ hookType, hookPhase }) => hookType && hookPhase !== 'Succeeded',
  );
  const unhealthy = items(record(status).resources).filter(({ health }) => record(health).status !== 'Healthy');
  return [...hooks, ...unhealthy].map(({ group, kind, namespace, name }) => ({
    group: text(group),
    kind: text(kind),
    namespace: text(namespace) || undefined,
    name: text(name),
  }));
}

function helmResources({ metadata, spec, status }: KubeObject, evidence: Evidence): ObjectRef[] {
  const { releaseName, targetNamespace, storageNamespace, kubeConfig } = record(spec);
  if (kubeConfig) return [];
  const byDefault = targetNamespace ? `${text(targetNamespace)}-${metadata.name}` : metadata.name;
  const name = text(items(record(status).history)[0]?.name ?? releaseName) || byDefault;
  const read = evidence.releaseResources?.(
    name,
    text(record(status).storageNamespace ?? storageNamespace ?? metadata.namespace),
  );
  return (read && ifFound(read)) ?? [];
}

function listedBy(object: KubeObject, evidence: Evidence): ObjectRef[] {
  const kind = groupKind(object);
  if (kind === 'Application.argoproj.io') return argoResources(object);
  const inventory = fluxInventory(object);
  if (kind !== 'HelmRelease.helm.toolkit.fluxcd.io' || inventory.length > 0) return inventory;
  return helmResources(object, evidence);
}

/** What a Flux object fetches its files from. */
function fluxSource({ apiVersion, metadata, spec }: KubeObject): ObjectRef[] {
  const { sourceRef, chartRef, chart } = record(spec);
  const { kind, name, namespace } = record(sourceRef ?? chartRef ?? record(record(chart).spec).sourceRef);
  if (!apiVersion.includes('.toolkit.fluxcd.io/') || !kind) return [];
  const group = 'source.toolkit.fluxcd.io';
  return [{ group, kind: text(kind), namespace: text(namespace) || metadata.namespace, name: text(name) }];
}

/** Fields by which operators name an object that theirs needs and does not own. */
const neededRefs = [
  'issuerRef',
  'secretStoreRef',
  'infrastructureRef',
  'controlPlaneRef',
  'resourceRef',
  'resourceRefs',
];

function neededBy(object: KubeObject): ObjectRef[] {
  const { apiVersion, kind: ownKind, metadata } = object;
  const [spec, status] = [record(object.spec), record(object.status)];
  const defaultKinds: Record<string, string> = { issuerRef: 'Issuer', secretStoreRef: 'SecretStore' };
  const ownGroup = groupOf(apiVersion);
  const refs = neededRefs.flatMap((key) =>
    items([spec[key] ?? record(spec.crossplane)[key]].flat()).map((ref) => ({ kind: defaultKinds[key], ...ref })),
  );
  const dependencies = ownGroup.endsWith('.toolkit.fluxcd.io')
    ? items(spec.dependsOn).map((ref) => ({ ...ref, kind: ownKind }))
    : [];
  const installed =
    groupKind(object) === 'Subscription.operators.coreos.com'
      ? [record(status.installPlanRef), { kind: 'ClusterServiceVersion', name: status.currentCSV }]
      : [];
  return [...refs, ...dependencies, ...installed]
    .map(record)
    .filter(({ kind, name }) => kind && name)
    .map((ref) => ({
      group: ref.apiVersion
        ? groupOf(text(ref.apiVersion))
        : text(ref.group ?? ref.apiGroup ?? ownGroup.replace(/^acme\./, '')),
      kind: text(ref.kind),
      namespace: text(ref.namespace) || metadata.namespace,
      name: text(ref.name),
    }));
}

/** These are ready once they exist, so reading them would tell nothing. */
const isInert = (ref: ObjectRef) =>
  isKind(ref, 'Secret', 'ConfigMap', 'ServiceAccount', 'Namespace', 'StorageClass', 'IngressClass') ||
  /^(rbac\.authorization|admissionregistration|apiextensions)\.k8s\.io$/.test(ref.group) ||
  ref.kind === 'NetworkPolicy';

/** These only pass on the faults of workloads. */
const isFollower = (ref: ObjectRef) =>
  isKind(ref, 'Service', 'Ingress', 'HorizontalPodAutoscaler', 'PodDisruptionBudget');

/** Workloads come before what follows them. */
export function childrenOf(object: KubeObject, evidence: Evidence): KubeObject[] {
  const { lookup } = evidence;
  const followersLast = (a: ObjectRef, b: ObjectRef) => Number(isFollower(a)) - Number(isFollower(b));
  const listed = [...fluxSource(object), ...neededBy(object), ...listedBy(object, evidence)]
    .filter((ref) => !isInert(ref))
    .sort(followersLast)
    .slice(0, mostListed)
    .flatMap((ref) => ifFound(lookup.object(ref)) ?? []);
  const owned = (ifFound(lookup.owned(object)) ?? []).filter((child) => !isInert(refTo(child)));
  const distinct = new Map([...owned, ...listed].map((child) => [refKey(refTo(child)), child]));
  return [...distinct.values()].sort((a, b) => followersLast(refTo(a), refTo(b)));
}
