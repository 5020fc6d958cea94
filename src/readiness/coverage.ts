import type { Api } from '../kubernetes/api.ts';
import { controllerOf, groupKind, type KubeObject, type OwnerReference } from '../kubernetes/object.ts';
import { isKind } from '../kubernetes/ref.ts';

/** For each `Kind.group`, the owners whose rules take it into account. A custom resource's status may say anything. */
const coveringKinds = new Map<string, (keyof Api)[]>([
  ['Pod', ['Deployment', 'ReplicaSet', 'StatefulSet', 'DaemonSet', 'ReplicationController', 'Job']],
  ['ReplicaSet.apps', ['Deployment']],
  ['ControllerRevision.apps', ['StatefulSet', 'DaemonSet']],
  ['Job.batch', ['CronJob']],
  ['EndpointSlice.discovery.k8s.io', ['Service']],
]);

/** The owner whose verdict stands for an object, so that a wait for both can leave the object out. */
export function coveringOwnerOf(object: KubeObject): OwnerReference | undefined {
  const owner = controllerOf(object);
  return owner && isKind(owner, ...(coveringKinds.get(groupKind(object)) ?? [])) ? owner : undefined;
}
