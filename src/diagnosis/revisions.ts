import type { Api, PodTemplate } from '../kubernetes/api.ts';
import { isTrue } from '../kubernetes/conditions.ts';
import { count, latest, record, text } from '../kubernetes/fields.ts';
import type { Lookup } from '../kubernetes/lookup.ts';
import { controllerOf, type KubeObject } from '../kubernetes/object.ts';
import { podTemplateOf } from '../kubernetes/pod.ts';
import { absent, found, mapRead, type Read } from '../kubernetes/read.ts';
import { isKind } from '../kubernetes/ref.ts';
import { created, podsOf } from '../readiness/workload-pods.ts';

interface Revision {
  revision: number;
  template: PodTemplate;
  /** Whether Pods of it are ready. */
  isServing: boolean;
  createdAt: number;
}

export interface LastGood extends Omit<Revision, 'createdAt'> {
  currentRevision: number;
  /** When the current revision was first made, by the cluster's clock. */
  changedAt: number;
}

/** As a person wrote it: without the label that a Deployment adds, or the marker of a stored patch. */
function asWritten({ metadata, spec }: PodTemplate = {}): PodTemplate {
  const labels = Object.entries(record(metadata?.labels)).filter(([key]) => key !== 'pod-template-hash');
  return { metadata: { ...metadata, labels: Object.fromEntries(labels) as Record<string, string> }, spec };
}

const fromReplicaSet = (set: Api['ReplicaSet']): Revision => ({
  revision: count(set.metadata.annotations?.['deployment.kubernetes.io/revision']),
  template: asWritten(podTemplateOf(set)),
  isServing: count(set.status?.availableReplicas) > 0,
  createdAt: created(set),
});

function revisionsOf(workload: KubeObject, lookup: Lookup): Read<Revision[]> {
  const { namespace, uid } = workload.metadata;
  const selector = record(record(workload.spec).selector);
  const isOwn = (object: KubeObject) => controllerOf(object)?.uid === uid;
  if (isKind(workload, 'Deployment')) {
    return mapRead(lookup.list('ReplicaSet', namespace, selector), (sets) => sets.filter(isOwn).map(fromReplicaSet));
  }
  if (!isKind(workload, 'StatefulSet', 'DaemonSet')) return absent;
  const { current, superseded } = podsOf(workload, lookup);
  const ready = [...current, ...superseded].filter((pod) => isTrue(pod, 'Ready'));
  // A StatefulSet's Pods carry the name of their revision, and a DaemonSet's only the end of it.
  const hashes = [...new Set(ready.map(({ metadata }) => text(metadata.labels?.['controller-revision-hash'])))];
  const settled = text(record(workload.status).currentRevision);
  return mapRead(lookup.list('ControllerRevision', namespace, selector), (all) =>
    all.filter(isOwn).map((stored) => ({
      revision: count(stored.revision),
      template: asWritten(record(record(record(stored.data).spec).template)),
      isServing: stored.metadata.name === settled || hashes.some((hash) => hash && stored.metadata.name.endsWith(hash)),
      createdAt: created(stored),
    })),
  );
}

/** The newest earlier revision of a workload that still serves, or else the one before the current one. */
export function lastGoodTemplate(workload: KubeObject, lookup: Lookup): Read<LastGood> {
  const read = revisionsOf(workload, lookup);
  if (read.is !== 'found') return read;
  const newestOf = (revisions: Revision[]) => latest(revisions, ({ revision }) => revision);
  const current = newestOf(read.value);
  const earlier = read.value.filter((each) => each !== current && each.template.spec);
  const good = newestOf(earlier.filter(({ isServing }) => isServing)) ?? newestOf(earlier);
  if (!current || !good) return absent;
  const { revision, template, isServing } = good;
  return found({ revision, template, isServing, currentRevision: current.revision, changedAt: current.createdAt });
}
