import { refTo } from '../kubernetes/ref.ts';
import type { Api } from '../kubernetes/api.ts';
import { conditionsOf } from '../kubernetes/conditions.ts';
import { record, text } from '../kubernetes/fields.ts';
import { groupKind, type KubeObject } from '../kubernetes/object.ts';
import { awaitsConsumer, consumersOf } from '../readiness/storage.ts';
import { outdated, type Verdict } from '../readiness/verdict.ts';
import { causeOf, merge, through, type Cause, type Diagnoser, type Evidence } from './cause.ts';
import { diagnoseClaim } from './claim.ts';
import { diagnoseDeletion } from './deletion.ts';
import { currentEvents, eventCause, readsAsFailure } from './events.ts';
import { diagnoseJob } from './job.ts';
import { diagnoseIngress, diagnoseService } from './network.ts';
import { diagnosePod } from './pod.ts';
import { notFound } from './references.ts';
import { diagnoseScheduling } from './scheduling.ts';
import { diagnoseWorkload } from './workload.ts';

/** For any kind: the warnings that are no older than the last thing its status said. */
const diagnoseByWarnings: Diagnoser<KubeObject> = (object, { lookup }) => {
  const conditions = conditionsOf(object);
  // A controller records the Event just before it writes the status, and times are in whole seconds.
  const since = Math.max(0, ...conditions.map((condition) => condition.since)) - 2000;
  return currentEvents(lookup.old.warnings(object), since)
    .filter(({ message }) => !conditions.some((condition) => condition.message.includes(text(message))))
    .map((event) => eventCause(event, readsAsFailure(event)));
};

const diagnoseClaimAndConsumers: Diagnoser<Api['PersistentVolumeClaim']> = (claim, evidence) => {
  const causes = diagnoseClaim(claim, evidence);
  if (causes.length > 0 || claim.status?.phase === 'Bound' || !awaitsConsumer(claim, evidence.lookup)) return causes;
  return (consumersOf(claim, evidence.lookup) ?? []).flatMap((pod) => through(pod, diagnoseScheduling(pod, evidence)));
};

const diagnoseAutoscaler: Diagnoser<Api['HorizontalPodAutoscaler']> = ({ metadata, spec }, evidence) => {
  const { kind, name } = spec?.scaleTargetRef ?? {};
  if (kind !== 'Deployment' && kind !== 'StatefulSet') return [];
  const target = evidence.lookup.old.get(kind, metadata.namespace, text(name));
  return target
    ? through(target, diagnoseWorkload(target, evidence))
    : notFound(kind, metadata.namespace, text(name), 'scaleTargetRef.name', evidence.lookup);
};

const table: Record<string, Diagnoser<never>> = {
  Pod: diagnosePod,
  'Deployment.apps': diagnoseWorkload,
  'ReplicaSet.apps': diagnoseWorkload,
  'StatefulSet.apps': diagnoseWorkload,
  'DaemonSet.apps': diagnoseWorkload,
  ReplicationController: diagnoseWorkload,
  'Job.batch': diagnoseJob,
  Service: diagnoseService,
  'Ingress.networking.k8s.io': diagnoseIngress,
  PersistentVolumeClaim: diagnoseClaimAndConsumers,
  'HorizontalPodAutoscaler.autoscaling': diagnoseAutoscaler,
  // A Node's conditions say it all, and its Events are about the past.
  Node: () => [],
};
const diagnosers = new Map(Object.entries(table as Record<string, Diagnoser<KubeObject>>));

const applyingAgain = 'A failed Job does not run again when applied: delete it first.';

function underlying(object: KubeObject, verdict: Verdict, evidence: Evidence): Cause[] {
  if (verdict.state === 'terminating') return diagnoseDeletion(object, evidence);
  // Until the controller has seen a change, what is below it belongs to the revision that the change replaces.
  if (outdated(object, record(object.status).observedGeneration)) return [];
  return (diagnosers.get(groupKind(object)) ?? diagnoseByWarnings)(object, evidence);
}

/** Why an object is not ready: what it says of itself, and what lies below it. */
export function diagnose(object: KubeObject, verdict: Verdict, evidence: Evidence): Cause[] {
  const blocking = verdict.state === 'blocked' || verdict.state === 'failed';
  const own = verdict.findings.map((finding) => ({
    ...causeOf(refTo(object), finding, blocking),
    since: 'since' in finding ? finding.since : undefined,
  }));
  if (own[0] && verdict.state === 'failed' && object.kind === 'Job') own[0].hint ??= applyingAgain;
  return merge([...own, ...underlying(object, verdict, evidence)]);
}
