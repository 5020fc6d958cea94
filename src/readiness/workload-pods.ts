import type { Api, Pod } from '../kubernetes/api.ts';
import { count, latest, record, text, time } from '../kubernetes/fields.ts';
import type { Lookup } from '../kubernetes/lookup.ts';
import { controllerOf, isTerminating, type KubeObject } from '../kubernetes/object.ts';
import { ifFound } from '../kubernetes/read.ts';
import type { LabelSelector } from '../kubernetes/selector.ts';

export interface WorkloadPods {
  /** On the newest revision, or meant to stay on an older one. */
  current: Pod[];
  /** On a revision that is being replaced. */
  superseded: Pod[];
  terminating: Pod[];
  /** Those of `terminating` that no rollout is replacing. */
  lost: Pod[];
  /** A Deployment's newest ReplicaSet. */
  replicaSet?: Api['ReplicaSet'];
}

export const created = ({ metadata }: KubeObject) => time(metadata.creationTimestamp);

const ownerUid = (object: KubeObject) => controllerOf(object)?.uid;

export function selectorOf({ kind, spec }: KubeObject): LabelSelector {
  const { selector } = record(spec);
  return record(kind === 'ReplicationController' ? { matchLabels: selector } : selector);
}

function split(pods: Pod[], isCurrent: (pod: Pod) => boolean): WorkloadPods {
  const groups: WorkloadPods = { current: [], superseded: [], terminating: [], lost: [] };
  for (const pod of pods)
    groups[isTerminating(pod) ? 'terminating' : isCurrent(pod) ? 'current' : 'superseded'].push(pod);
  groups.lost = groups.terminating.filter(isCurrent);
  return groups;
}

function deploymentPods(deployment: KubeObject, selected: Pod[], lookup: Lookup): WorkloadPods {
  const { name, namespace, uid } = deployment.metadata;
  const sets =
    ifFound(lookup.list('ReplicaSet', namespace, selectorOf(deployment)))?.filter((set) => ownerUid(set) === uid) ?? [];
  const owners = new Set([uid, ...sets.map((set) => set.metadata.uid)]);
  const pods = selected.filter((pod) => {
    const owner = controllerOf(pod);
    if (!owner) return sets.length === 0;
    // The name tells where the ReplicaSet is gone or cannot be read.
    return owners.has(owner.uid) || owner.name === `${name}-${text(pod.metadata.labels?.['pod-template-hash'])}`;
  });
  const revision = (set: KubeObject) => count(set.metadata.annotations?.['deployment.kubernetes.io/revision']);
  const replicaSet = latest(sets, (set) => revision(set) * 1e13 + created(set));
  const newestPod =
    latest(
      pods.filter((pod) => !isTerminating(pod)),
      created,
    ) ?? latest(pods, created);
  const newest = replicaSet ? replicaSet.metadata.uid : newestPod && ownerUid(newestPod);
  return { ...split(pods, (pod) => ownerUid(pod) === newest || ownerUid(pod) === uid), replicaSet };
}

/** Whether a StatefulSet's Pod was made from an earlier template. */
export function isOldRevision({ status }: Api['StatefulSet'], { metadata }: Pod): boolean {
  const revision = metadata.labels?.['controller-revision-hash'];
  return Boolean(revision && status?.updateRevision && revision !== status.updateRevision);
}

/** The ordinal below which a StatefulSet keeps its Pods as they are. */
export const partitionOf = ({ spec }: Api['StatefulSet']) =>
  spec?.updateStrategy?.type === 'OnDelete' ? Infinity : count(spec?.updateStrategy?.rollingUpdate?.partition);

function isWanted(workload: KubeObject, pod: Pod): boolean {
  if (workload.kind === 'StatefulSet') {
    const set = workload as Api['StatefulSet'];
    const ordinal = Number(pod.metadata.name.split('-').at(-1)) - count(set.spec?.ordinals?.start);
    return !isOldRevision(set, pod) || ordinal < partitionOf(set);
  }
  if (workload.kind !== 'DaemonSet' || (workload as Api['DaemonSet']).spec?.updateStrategy?.type === 'OnDelete')
    return true;
  const wanted = workload.metadata.annotations?.['deprecated.daemonset.template.generation'];
  const own = pod.metadata.labels?.['pod-template-generation'];
  return !wanted || !own || own === wanted;
}

/** The Pods that match a workload's selector, be they its own or not. */
export const readSelectedPods = (workload: KubeObject, lookup: Lookup) =>
  lookup.list('Pod', workload.metadata.namespace, selectorOf(workload));

export const selectedPods = (workload: KubeObject, lookup: Lookup) => ifFound(readSelectedPods(workload, lookup)) ?? [];

/** The Pods of a Deployment, ReplicaSet, ReplicationController, StatefulSet, DaemonSet or Job; none if unreadable. */
export function podsOf(workload: KubeObject, lookup: Lookup): WorkloadPods {
  const { uid } = workload.metadata;
  const selected = selectedPods(workload, lookup);
  if (workload.kind === 'Deployment') return deploymentPods(workload, selected, lookup);
  // A controller adopts the Pods that match its selector and have no owner.
  const own = selected.filter((pod) => (ownerUid(pod) ?? uid) === uid);
  return split(own, (pod) => isWanted(workload, pod));
}

/** A StatefulSet's Pods that its rollout has yet to replace, terminating ones too. */
export const outdatedPods = (set: Api['StatefulSet'], lookup: Lookup) =>
  selectedPods(set, lookup).filter((pod) => ownerUid(pod) === set.metadata.uid && !isWanted(set, pod));

/** How many Pods a workload wants. */
export function desiredReplicas({ kind, spec, status }: KubeObject): number {
  return count(kind === 'DaemonSet' ? record(status).desiredNumberScheduled : (record(spec).replicas ?? 1));
}
