import type { Api } from '../kubernetes/api.ts';
import { scaleTargetOf } from '../kubernetes/autoscaler.ts';
import { record } from '../kubernetes/fields.ts';
import { isBuiltIn } from '../kubernetes/kinds.ts';
import { groupKind, isTerminating, type KubeObject } from '../kubernetes/object.ts';
import { podTemplateOf } from '../kubernetes/pod.ts';
import { ifFound } from '../kubernetes/read.ts';
import { isKind, refKey, refTo } from '../kubernetes/ref.ts';
import { awaitsConsumer, consumersOf } from '../readiness/storage.ts';
import { outdated, type Verdict } from '../readiness/verdict.ts';
import { created } from '../readiness/workload-pods.ts';
import { fieldOf } from './author.ts';
import { asRemark, hasType, isBlocking, remark, through, type Cause, type Diagnoser, type Evidence } from './cause.ts';
import { childrenOf } from './children.ts';
import { diagnoseClaim } from './claim.ts';
import { templateFaults } from './creation.ts';
import { diagnoseDeletion } from './deletion.ts';
import { probableDependencies } from './dependencies.ts';
import { merge } from './identity.ts';
import { diagnoseIngress } from './ingress.ts';
import { diagnoseJob, diagnoseTask } from './job.ts';
import { pitfalls } from './pitfalls.ts';
import { diagnosePod } from './pod.ts';
import { notFound } from './references.ts';
import { restrictions } from './restrictions.ts';
import { diagnoseScheduling } from './scheduling.ts';
import { diagnoseService } from './service.ts';
import { diagnoseByWarnings } from './warnings.ts';
import { changedConfig, sinceLastGood } from './what-changed.ts';
import { diagnoseWorkload, podCauses } from './workload.ts';

const diagnoseClaimAndConsumers: Diagnoser<Api['PersistentVolumeClaim']> = (claim, evidence) => {
  const causes = diagnoseClaim(claim, evidence);
  if (causes.length > 0 || claim.status?.phase === 'Bound' || !awaitsConsumer(claim, evidence.lookup)) return causes;
  return (consumersOf(claim, evidence.lookup) ?? []).flatMap((pod) => through(pod, diagnoseScheduling(pod, evidence)));
};

const diagnoseAutoscaler: Diagnoser<Api['HorizontalPodAutoscaler']> = (autoscaler, evidence) => {
  const ref = scaleTargetOf(autoscaler);
  const kind = (['Deployment', 'StatefulSet', 'ReplicaSet'] as const).find((each) => isKind(ref, each));
  if (!kind) return [];
  const target = ifFound(evidence.lookup.get(kind, ref.namespace, ref.name));
  if (target) return through(target, diagnoseWorkload(target, evidence));
  const fields = [fieldOf(autoscaler, ['spec', 'scaleTargetRef', 'name'], ref.name)];
  return notFound(kind, ref.namespace, ref.name, fields, evidence.lookup);
};

const diagnoseBudget: Diagnoser<Api['PodDisruptionBudget']> = ({ metadata, spec }, evidence) => {
  const pods = spec?.selector && ifFound(evidence.lookup.list('Pod', metadata.namespace, record(spec.selector)));
  return podCauses(pods?.filter((pod) => !isTerminating(pod)) ?? [], evidence);
};

const table: Record<string, Diagnoser<never>> = {
  Pod: (pod: Api['Pod'], evidence) =>
    ((pod.spec?.restartPolicy ?? 'Always') === 'Always' ? diagnosePod : diagnoseTask)(pod, evidence),
  'Deployment.apps': diagnoseWorkload,
  'ReplicaSet.apps': diagnoseWorkload,
  'StatefulSet.apps': diagnoseWorkload,
  'DaemonSet.apps': diagnoseWorkload,
  ReplicationController: diagnoseWorkload,
  'Job.batch': diagnoseJob,
  'CronJob.batch': templateFaults,
  Service: diagnoseService,
  'Ingress.networking.k8s.io': diagnoseIngress,
  PersistentVolumeClaim: diagnoseClaimAndConsumers,
  'HorizontalPodAutoscaler.autoscaling': diagnoseAutoscaler,
  'PodDisruptionBudget.policy': diagnoseBudget,
  // A Node's conditions say it all, and its Events are about the past.
  Node: () => [],
};
const diagnosers = new Map(Object.entries(table as Record<string, Diagnoser<KubeObject>>));

/** What may lie behind the faults of a Pod or a workload. A healthy rollout is spared these reads. */
function background(object: KubeObject, causes: Cause[], evidence: Evidence): Cause[] {
  if (!isKind(object, 'Pod') && !podTemplateOf(object)) return [];
  const ofApp = causes.filter(
    (cause) => cause.container && !hasType(cause, 'CannotStart', 'OutOfMemory', 'HoldsPodOpen'),
  );
  const isStuck = causes.some((cause) => (cause.blocking || cause.container) && cause.remedy?.type !== 'DeleteOldPod');
  return [
    ...restrictions(object, ofApp),
    ...pitfalls(object, causes, evidence.lookup),
    ...(ofApp.length > 0 ? [...probableDependencies(object, ofApp, evidence), ...changedConfig(object, evidence)] : []),
    ...(isStuck ? sinceLastGood(object, evidence) : []),
  ];
}

/** A failed run that a later one has made good. */
const isOutlived = (child: KubeObject, siblings: KubeObject[], evidence: Evidence) =>
  siblings.some(
    (other) =>
      groupKind(other) === groupKind(child) &&
      created(other) > created(child) &&
      evidence.verdictOn(other).state === 'ready',
  );

function childCauses(owner: KubeObject, evidence: Evidence, visited: Set<string>): Cause[] {
  const children = childrenOf(owner, evidence).filter((child) => !visited.has(refKey(refTo(child))));
  for (const child of children) visited.add(refKey(refTo(child)));
  return children.flatMap((child) => {
    const verdict = evidence.verdictOn(child);
    // A kind whose status says nothing may still own something that fails.
    if (verdict.state === 'ready' || verdict.state === 'unknown') {
      const isSilent = verdict.state === 'unknown' || Object.keys(record(child.status)).length === 0;
      return isSilent && !isBuiltIn(child.apiVersion) ? through(child, childCauses(child, evidence, visited)) : [];
    }
    const causes = causesOf(child, verdict, evidence, visited);
    // A step on the way that only says it is waiting adds nothing to the fault below it.
    const hasFault = causes.some(isBlocking);
    const telling = causes.filter(
      (cause) => !hasFault || cause.blocking || !hasType(cause, 'Condition', 'StatusField', 'NoStatus'),
    );
    if (verdict.state !== 'failed') return through(child, telling);
    // Whether a failed run is tried again is for its owner to say.
    return isOutlived(child, children, evidence) ? [] : through(child, telling.map(asRemark));
  });
}

function underlying(object: KubeObject, evidence: Evidence, visited: Set<string>): Cause[] {
  // Until the controller has seen a change, what is below it belongs to the revision that the change replaces.
  const isUnseen = outdated(object, record(object.status).observedGeneration) !== undefined;
  const diagnoser = diagnosers.get(groupKind(object));
  if (diagnoser) {
    const causes = isUnseen ? [] : diagnoser(object, evidence);
    return [...causes, ...background(object, merge(causes), evidence)];
  }
  const below = isBuiltIn(object.apiVersion) ? [] : childCauses(object, evidence, visited);
  const causes = [...diagnoseByWarnings(object, evidence), ...below];
  // Many operators note a generation only once it has worked, so what is below them is told all the same.
  return isUnseen ? causes.map(asRemark) : causes;
}

function causesOf(object: KubeObject, verdict: Verdict, evidence: Evidence, visited: Set<string>): Cause[] {
  const blocking = verdict.state === 'blocked' || verdict.state === 'failed';
  const own = verdict.findings.map((finding) =>
    remark(refTo(object), finding, { blocking, since: finding.since, fields: finding.fields }),
  );
  if (verdict.state === 'terminating') return [...own, ...diagnoseDeletion(object, evidence)];
  // What is below another version than the one that was asked for says nothing of that one.
  if (own.some((cause) => hasType(cause, 'NotApplied', 'OtherImage', 'RolledBack'))) return own;
  return [...own, ...underlying(object, evidence, visited)];
}

/** Why an object is not ready: what it says of itself, and what lies below it. */
export function diagnose(object: KubeObject, verdict: Verdict, evidence: Evidence): Cause[] {
  const causes = causesOf(object, verdict, evidence, new Set([refKey(refTo(object))]));
  const isFailedJob = verdict.state === 'failed' && isKind(object, 'Job') && verdict.findings.length > 0;
  if (isFailedJob) causes[0] = { ...causes[0]!, remedy: { type: 'DeleteJob' } };
  return merge(causes);
}
