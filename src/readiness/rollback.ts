import { conditionOf } from '../kubernetes/conditions.ts';
import { without } from '../kubernetes/field-path.ts';
import { count, isSameJson, numeric, record } from '../kubernetes/fields.ts';
import type { Lookup } from '../kubernetes/lookup.ts';
import { controllerOf, isTerminating, type KubeObject } from '../kubernetes/object.ts';
import { imagesOf, podTemplateOf } from '../kubernetes/pod.ts';
import { ifFound } from '../kubernetes/read.ts';
import { statusChangedAt } from './replicas.ts';
import { failed, outdated, type Context, type Verdict } from './verdict.ts';
import { created, selectedPods, selectorOf } from './workload-pods.ts';

const revisionKey = 'deployment.kubernetes.io/revision';
const generationKey = 'deprecated.daemonset.template.generation';

const annotation = ({ metadata }: KubeObject, key: string) => metadata.annotations?.[key];

/** A Deployment's ReplicaSets, or the ControllerRevisions of a StatefulSet or a DaemonSet. */
function revisionsOf(workload: KubeObject, lookup: Lookup): KubeObject[] {
  const kind = workload.kind === 'Deployment' ? 'ReplicaSet' : 'ControllerRevision';
  const selected: KubeObject[] = ifFound(lookup.list(kind, workload.metadata.namespace, selectorOf(workload))) ?? [];
  return selected.filter((revision) => controllerOf(revision)?.uid === workload.metadata.uid);
}

/** The template of a workload or a revision, without what controllers add to it. */
function templateOf(object: KubeObject): unknown {
  const template = podTemplateOf(object.kind === 'ControllerRevision' ? (record(object.data) as KubeObject) : object);
  const added = [['$patch'], ['metadata', 'labels', 'pod-template-hash'], ['metadata', 'creationTimestamp']];
  return added.reduce<unknown>(without, template);
}

const haveSameTemplate = (one: KubeObject, other: KubeObject) => isSameJson(templateOf(one), templateOf(other));

/** Whether a revision was there while the workload was as in `abandoned`. */
function wasThere(revision: KubeObject, abandoned: KubeObject): boolean {
  if (abandoned.kind === 'StatefulSet') return revision.metadata.name === record(abandoned.status).currentRevision;
  if (annotation(revision, `${revisionKey}-history`)) return true;
  const key = abandoned.kind === 'Deployment' ? revisionKey : generationKey;
  return (numeric(annotation(revision, key)) ?? Infinity) <= count(annotation(abandoned, key));
}

/** For a Deployment whose ReplicaSets cannot be read: its finished rollout is on Pods that are older than the change. */
function endedOnOlderPods(workload: KubeObject, abandoned: KubeObject, lookup: Lookup): boolean {
  const { reason, message = '' } = conditionOf(workload, 'Progressing') ?? {};
  const { observedGeneration, replicas, updatedReplicas } = record(workload.status);
  const hasEnded =
    reason === 'NewReplicaSetAvailable' && replicas === updatedReplicas && !outdated(workload, observedGeneration);
  const isOlder = (pod: KubeObject) =>
    message.includes(`"${controllerOf(pod)?.name}"`) &&
    !isTerminating(pod) &&
    created(pod) < statusChangedAt(abandoned);
  return hasEnded && selectedPods(workload, lookup).some(isOlder);
}

/** Going back gives a ReplicaSet a new number, and moves the one that it had to its history. */
function numberBefore(revision: KubeObject): number | undefined {
  const history = annotation(revision, `${revisionKey}-history`);
  return numeric(history?.split(',').at(-1) ?? annotation(revision, revisionKey));
}

/**
 * Fails a workload that went back to an earlier template during the wait. Leaving a state that the wait did not ask
 * for is no rollback: the earlier template may be the very change that it is waiting for.
 */
export function byRollback(
  object: KubeObject,
  { memory, lookup }: Context,
  wasAskedFor: (state: KubeObject) => boolean,
): Verdict | undefined {
  const { rollouts = [] } = memory;
  const abandoned = rollouts.at(-2);
  if (!abandoned || !wasAskedFor(abandoned)) return undefined;
  const revisions = revisionsOf(object, lookup);
  const [target, left] = [object, abandoned].map((state) => revisions.find((each) => haveSameTemplate(each, state)));
  // Times are in whole seconds. A revision that is newer than the one left is a second try, and no way back.
  const age = target && left ? created(left) - created(target) : 0;
  const isEarlier = target
    ? age > 0 || (age === 0 && wasThere(target, abandoned))
    : rollouts.slice(0, -2).some((state) => haveSameTemplate(state, object)) ||
      (revisions.length === 0 && endedOnOlderPods(object, abandoned, lookup));
  if (!isEarlier) return undefined;
  const images = new Set(imagesOf(object).values());
  return failed('rolled back', {
    type: 'RolledBack',
    from: left && numeric(left.revision ?? annotation(left, revisionKey)),
    to: target && numberBefore(target),
    abandonedImages: [...imagesOf(abandoned).values()].filter((image) => !images.has(image)),
  });
}
