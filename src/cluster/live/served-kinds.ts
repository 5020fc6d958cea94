// What can be told from the list of kinds that a cluster serves.
import { findType, wellKnownType, type KindName, type ResourceType } from '../../kubernetes/kinds.ts';
import { groupKind, groupOf, type KubeObject } from '../../kubernetes/object.ts';
import { nearMatch } from '../../text/near-match.ts';
import type { Served } from '../discovery.ts';
import type { UnknownKind } from '../store.ts';

/** Each kind once, at its preferred version. */
const preferred = (types: ResourceType[]) =>
  types.filter((type, index) => types.findIndex((other) => groupKind(other) === groupKind(type)) === index);

export function unknownKind({ kind, apiVersion }: KindName, { types, unavailableGroups }: Served): UnknownKind {
  const [name = '', ...qualifier] = kind.toLowerCase().split('.');
  const group = apiVersion === undefined ? qualifier.join('.') : groupOf(apiVersion);
  const spellings = types.flatMap((type) => [type.kind.toLowerCase(), type.plural]);
  const spelt = nearMatch(name, spellings);
  const elsewhere = findType(types, { kind: name });
  const misspelt = spelt ? { kind: spelt } : undefined;
  const meant = elsewhere ? { kind: elsewhere.kind, apiVersion: elsewhere.apiVersion } : misspelt;
  const isAnyGroup = apiVersion === undefined && !group;
  const down = unavailableGroups.filter((each) => (isAnyGroup ? !meant : group === each || group.endsWith(`.${each}`)));
  if (down.length === 0) return { is: 'unknown', meant };
  return { is: 'unknown', meant, doubt: { because: 'unavailable', groups: [...new Set(down)] } };
}

/** The kinds of a category, such as `managed` or `cert-manager`. */
export function categoryTypes(types: ResourceType[], { kind, apiVersion }: KindName): ResourceType[] {
  if (apiVersion !== undefined) return [];
  return preferred(
    types.filter(({ categories, isListable }) => isListable && categories?.includes(kind.toLowerCase())),
  );
}

const usuallyOwned = ['Deployment', 'StatefulSet', 'DaemonSet', 'Job', 'Service', 'Ingress', 'PersistentVolumeClaim'];
/** An owner with no namespace would have these listed in all of them. */
const numerous = ['ReplicaSet', 'Pod'];
/** A cloud provider's project may have a thousand kinds. */
const mostOfProject = 24;

/** `cert-manager.io` for `acme.cert-manager.io`. Projects that share Kubernetes' domains are one label longer. */
function projectOf(apiVersion: string): string {
  const group = groupOf(apiVersion);
  return group
    .split('.')
    .slice(/\bk8s\.io$/.test(group) ? -3 : -2)
    .join('.');
}

/** The usual built-in kinds, and those of the owner's own project, its group first. */
export function ownableTypes(types: ResourceType[], { apiVersion, metadata }: KubeObject): ResourceType[] {
  const project = projectOf(apiVersion);
  const isOwnable = (type: ResourceType) =>
    type.isListable && projectOf(type.apiVersion) === project && (type.namespaced || !metadata.namespace);
  const isOwnGroup = (type: ResourceType) => Number(groupOf(type.apiVersion) === groupOf(apiVersion));
  const ofProject = project.includes('.') ? preferred(types.filter(isOwnable)) : [];
  return [
    ...[...usuallyOwned, ...(metadata.namespace ? numerous : [])].map(wellKnownType),
    ...ofProject.sort((a, b) => isOwnGroup(b) - isOwnGroup(a)).slice(0, mostOfProject),
  ];
}
