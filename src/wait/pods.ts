import type { Pod } from '../kubernetes/api.ts';
import { isTrue } from '../kubernetes/conditions.ts';
import { controllerOf, isTerminating, type KubeObject } from '../kubernetes/object.ts';
import { isKind, type ObjectRef } from '../kubernetes/ref.ts';
import { summarize } from '../readiness/pod.ts';
import type { State } from '../readiness/state.ts';

/** An object that another owns. Nothing in `object` is hidden. */
export interface Dependent {
  object: KubeObject;
  state: State;
  summary: string;
}

export const hasPods = (thing: KubeObject | ObjectRef) =>
  isKind(thing, 'Deployment', 'StatefulSet', 'DaemonSet', 'ReplicaSet', 'ReplicationController', 'Job');

/** Whether a Pod that a workload's selector matches is its own: selectors may overlap. */
export function isPodOf(workload: ObjectRef, pod: KubeObject): boolean {
  const owner = controllerOf(pod);
  if (!owner || isKind(workload, 'Pod')) return true;
  if (!isKind(workload, 'Deployment')) return owner.kind === workload.kind && owner.name === workload.name;
  return owner.name === `${workload.name}-${pod.metadata.labels?.['pod-template-hash']}`;
}

/** A Pod by its own status alone, as `kubectl get pods` would put it. */
export function podAsDependent(object: Pod): Dependent {
  const { phase } = object.status ?? {};
  if (isTerminating(object)) return { object, state: 'terminating', summary: 'Terminating' };
  if (phase === 'Succeeded') return { object, state: 'ready', summary: phase };
  if (phase === 'Failed') return { object, state: 'failed', summary: object.status?.reason ?? phase };
  if (isTrue(object, 'Ready')) return { object, state: 'ready', summary: 'Ready' };
  return { object, state: 'progressing', summary: summarize(object) };
}
