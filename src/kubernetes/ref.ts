import { text } from './fields.ts';
import { wellKnownType } from './kinds.ts';
import { groupOf, type Kinded, type KubeObject, type OwnerReference } from './object.ts';
import type { Api } from './api.ts';

/** The identity of an object. The core group is the empty string, and an object that does not exist has no uid. */
export interface ObjectRef {
  group: string;
  kind: string;
  namespace?: string;
  name: string;
  uid?: string;
}

export function refTo({ apiVersion, kind, metadata: { namespace, name, uid } }: KubeObject): ObjectRef {
  return { group: groupOf(apiVersion), kind, namespace, name, uid };
}

/** An object of a built-in kind, by its name. */
export function refByName(kind: keyof Api, namespace: string | undefined, name: string): ObjectRef {
  const { apiVersion, namespaced } = wellKnownType(kind);
  return { group: groupOf(apiVersion), kind, namespace: namespaced ? namespace : undefined, name };
}

/** An owner stands in its dependent's namespace, unless its kind has none. */
export function refToOwner({ apiVersion, kind, name, uid }: OwnerReference, dependent: KubeObject): ObjectRef {
  return { group: groupOf(text(apiVersion)), kind, namespace: dependent.metadata.namespace, name, uid };
}

/** Equal for references to the same name, whatever its uid. A key for maps, never to be parsed. */
export const refKey = ({ group, kind, namespace = '', name }: ObjectRef) => `${kind}.${group}/${namespace}/${name}`;

/** Whether something is of a built-in kind. Other groups have kinds of the same names. */
export function isKind<K extends keyof Api>(object: KubeObject, ...kinds: K[]): object is Api[K];
export function isKind(thing: Partial<Kinded> | ObjectRef | undefined, ...kinds: (keyof Api)[]): boolean;
export function isKind(thing: Partial<Kinded> | ObjectRef | undefined, ...kinds: (keyof Api)[]): boolean {
  const kind = kinds.find((each) => each === thing?.kind);
  if (!thing || !kind) return false;
  const group = 'group' in thing && !('metadata' in thing) ? thing.group : groupOf(text((thing as Kinded).apiVersion));
  return group === groupOf(wellKnownType(kind).apiVersion);
}
