import type { Pod } from '../kubernetes/api.ts';
import { conditionOf, isTrue } from '../kubernetes/conditions.ts';
import type { Lookup } from '../kubernetes/lookup.ts';
import { controllerOf, groupKind, isTerminating, type KubeObject } from '../kubernetes/object.ts';
import { isFinishedPod } from '../kubernetes/pod.ts';
import { isKind } from '../kubernetes/ref.ts';
import { jobFailure } from './job.ts';
import { created, desiredReplicas, podsOf } from './workload-pods.ts';

const podOwners = ['ReplicaSet', 'StatefulSet', 'DaemonSet', 'ReplicationController', 'Job'] as const;

const isEvicted = (pod: Pod) =>
  pod.status?.phase === 'Failed' &&
  (Boolean(pod.status.reason) || conditionOf(pod, 'DisruptionTarget')?.status === 'True') &&
  pod.status.reason !== 'DeadlineExceeded';

/** Whether this is a Pod on its way out, whose end says nothing about the set that it is in. */
export function isOutgoingPod(object: KubeObject): object is Pod {
  if (groupKind(object) !== 'Pod') return false;
  const pod = object as Pod;
  const willBeRetried = pod.status?.phase === 'Failed' && isKind(controllerOf(pod), ...podOwners);
  return isTerminating(pod) || willBeRetried || isEvicted(pod);
}

/**
 * What an outgoing Pod's owner has made of it. `final`: it was the last try of a Job that has failed.
 * `isInSet` keeps a replacement from counting before the set itself has seen it.
 */
export function fateOf(
  pod: Pod,
  lookup: Lookup,
  isInSet: (pod: Pod) => boolean,
): 'replaced' | 'awaited' | 'final' | 'unknown' {
  const reference = controllerOf(pod);
  const kind = podOwners.find((each) => isKind(reference, each));
  if (!reference || !kind) return 'unknown';
  const read = lookup.get(kind, pod.metadata.namespace, reference.name);
  if (read.is !== 'found') return read.is === 'absent' ? 'replaced' : 'unknown';
  const owner = read.value;
  if (owner.metadata.uid !== reference.uid || isTerminating(owner)) return 'replaced';

  const { current, superseded } = podsOf(owner, lookup);
  const siblings = [...current, ...superseded].filter(
    (other) => other.metadata.uid !== pod.metadata.uid && (isInSet(other) || isTrue(other, 'Ready')),
  );
  if (kind !== 'Job') {
    return siblings.filter((other) => !isFinishedPod(other)).length >= desiredReplicas(owner) ? 'replaced' : 'awaited';
  }
  const isLater = (other: Pod) =>
    created(other) > created(pod) || (created(other) === created(pod) && !isFinishedPod(other));
  if (isTrue(owner, 'Complete') || pod.status?.phase === 'Succeeded') return 'replaced';
  if (jobFailure(owner))
    return siblings.some((other) => isLater(other) && other.status?.phase === 'Failed') ? 'replaced' : 'final';
  // Another of a parallel Job's Pods may have succeeded while this one's retry is still to come.
  return siblings.some((other) => isLater(other) && other.status?.phase !== 'Succeeded') ? 'replaced' : 'awaited';
}
