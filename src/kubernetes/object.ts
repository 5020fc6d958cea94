import { items } from './fields.ts';

export interface OwnerReference {
  apiVersion: string;
  kind: string;
  name: string;
  uid: string;
  controller?: boolean;
}

export interface Metadata {
  name: string;
  namespace?: string;
  uid?: string;
  resourceVersion?: string;
  generation?: number;
  creationTimestamp?: string;
  deletionTimestamp?: string;
  deletionGracePeriodSeconds?: number;
  labels?: Record<string, string>;
  annotations?: Record<string, string>;
  finalizers?: string[];
  ownerReferences?: OwnerReference[];
  managedFields?: unknown;
}

/** Any Kubernetes object, as the API server sends it. */
export interface KubeObject {
  apiVersion: string;
  kind: string;
  metadata: Metadata;
  spec?: unknown;
  status?: unknown;
  [field: string]: unknown;
}

export interface Kinded {
  apiVersion: string;
  kind: string;
}

/** The API group of an `apiVersion`; the core group is the empty string. */
export const groupOf = (apiVersion: string) => apiVersion.slice(0, Math.max(0, apiVersion.indexOf('/')));

/** `Deployment.apps`, or `Pod` in the core group: a kind whatever its version. */
export function groupKind({ apiVersion, kind }: Kinded): string {
  const group = groupOf(apiVersion);
  return group ? `${kind}.${group}` : kind;
}

/** Tells an object from the others of its kind. */
export const idOf = ({ namespace, name }: { namespace?: string; name: string }) => `${namespace ?? ''}/${name}`;

/** `pod/web-1`, as kubectl would take it. */
export function refOf(kind: string, name: string): string {
  return `${kind === 'PersistentVolumeClaim' ? 'pvc' : kind.toLowerCase()}/${name}`;
}

export const ref = ({ kind, metadata }: KubeObject) => refOf(kind, metadata.name);

export const ownersOf = ({ metadata }: KubeObject) => items(metadata.ownerReferences);

export function controllerOf(object: KubeObject): OwnerReference | undefined {
  const owners = ownersOf(object);
  return owners.find((owner) => owner.controller) ?? owners[0];
}

export const isTerminating = ({ metadata }: KubeObject) => Boolean(metadata.deletionTimestamp);
