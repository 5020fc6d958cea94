// Nobody writes a workload's Pods, so what is wrong with one is to be mended in the workload's template.
import type { Field, FieldPath } from '../kubernetes/field-path.ts';
import { text } from '../kubernetes/fields.ts';
import { controllerOf, type KubeObject } from '../kubernetes/object.ts';
import { isKind, refByName, refTo, refToOwner, type ObjectRef } from '../kubernetes/ref.ts';
import { podSpecPath } from '../readiness/references.ts';

/** The object that a person writes to get this one: a Pod's workload, and otherwise the object itself. */
export function authorOf(object: KubeObject): ObjectRef {
  const owner = isKind(object, 'Pod', 'ReplicaSet') ? controllerOf(object) : undefined;
  if (!isKind(owner, 'Deployment', 'ReplicaSet', 'ReplicationController', 'StatefulSet', 'DaemonSet', 'Job')) {
    return refTo(object);
  }
  const { name } = owner!;
  const suffix = `-${text(object.metadata.labels?.['pod-template-hash'])}`;
  return isKind(owner, 'ReplicaSet') && text(name).endsWith(suffix)
    ? refByName('Deployment', object.metadata.namespace, name.slice(0, -suffix.length))
    : refToOwner(owner!, object);
}

/** A field of the Pod spec of a Pod or a workload, where it is written. */
export function specField(holder: KubeObject, path: FieldPath, value?: string): Field {
  const object = authorOf(holder);
  const start = object.kind === holder.kind ? podSpecPath(holder) : ['spec', 'template', 'spec'];
  return { object, path: [...start, ...path], value };
}

export const containerPath = ({ name, init }: { name: string; init: boolean }): FieldPath => [
  init ? 'initContainers' : 'containers',
  { name },
];

export const fieldOf = (object: KubeObject, path: FieldPath, value?: string): Field => ({
  object: refTo(object),
  path,
  value,
});
