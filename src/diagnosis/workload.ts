import type { Api, Pod } from '../kubernetes/api.ts';
import { isTrue } from '../kubernetes/conditions.ts';
import { count, latest, record } from '../kubernetes/fields.ts';
import { isTerminating, type KubeObject } from '../kubernetes/object.ts';
import { isFinishedPod } from '../kubernetes/pod.ts';
import { isKind, refTo } from '../kubernetes/ref.ts';
import { created, desiredReplicas, isOldRevision, podsOf, type WorkloadPods } from '../readiness/workload-pods.ts';
import {
  asRemark,
  hasType,
  isBlocking,
  quoteOf,
  remark,
  through,
  type Cause,
  type Diagnoser,
  type Evidence,
} from './cause.ts';
import { heldClaims, missingTemplateClasses } from './claim.ts';
import { creationFaults } from './creation.ts';
import { diagnoseDeletion } from './deletion.ts';
import { causeId } from './identity.ts';
import { lostPods } from './lost-pods.ts';
import { diagnosePod } from './pod.ts';

export const podCauses = (pods: Pod[], evidence: Evidence) =>
  pods.flatMap((pod) => through(pod, (isTerminating(pod) ? diagnoseDeletion : diagnosePod)(pod, evidence)));

/** A StatefulSet never replaces a broken Pod out of turn, so a corrected template does not reach it. */
function stuckOnOldRevision(set: Api['StatefulSet'], pod: Pod, causes: Cause[]): Cause[] {
  if (!isOldRevision(set, pod) || !causes.some(isBlocking)) return causes;
  const remedy = { type: 'DeleteOldPod' as const, pod: refTo(pod) };
  return causes.map((cause, index) => ({
    ...cause,
    fields: undefined,
    suggestion: undefined,
    remedy: index === 0 ? remedy : undefined,
  }));
}

function statefulSetCauses(set: Api['StatefulSet'], pods: WorkloadPods, evidence: Evidence): Cause[] {
  const causes = [...pods.current, ...pods.superseded].flatMap((pod) =>
    stuckOnOldRevision(set, pod, podCauses([pod], evidence)),
  );
  // The class of a claim is written in the template that the claim was made from.
  const lacksClass = causes.some(({ subject }) => isKind(subject, 'StorageClass'));
  const written = lacksClass ? missingTemplateClasses(set, evidence.lookup) : [];
  return causes.map(
    (cause) =>
      written.filter((each) => causeId(each) === causeId(cause)).map(({ fields }) => ({ ...cause, fields }))[0] ??
      cause,
  );
}

/** A Deployment keeps an old Pod until a new one is ready, and the new one may need the old one's place. */
function awaitingOldPod({ superseded }: WorkloadPods, cause: Cause): Cause {
  if (!hasType(cause, 'Unschedulable') || !/free ports|anti-affinity/.test(quoteOf(cause))) return cause;
  const old = superseded.find((pod) => pod.spec?.nodeName && !isFinishedPod(pod));
  return old ? { ...cause, remedy: { type: 'MakeRoom', pod: refTo(old) } } : cause;
}

/** All that the cluster says of a Pod that waits for a claim which another holds. */
const awaitsVolume = (cause: Cause) =>
  hasType(cause, 'ContainerCreating', 'PostStartRunning') ||
  /Multi-Attach|ReadWriteOncePod|Unable to attach or mount/.test(quoteOf(cause));

function replicaCauses(workload: KubeObject, pod: Pod, pods: WorkloadPods, evidence: Evidence): Cause[] {
  const causes = podCauses([pod], evidence).map((cause) =>
    isKind(workload, 'Deployment') ? awaitingOldPod(pods, cause) : cause,
  );
  // Some drivers let several nodes have such a claim, so it counts only while the Pod shows no sign of having it.
  const isWaiting = causes.some(awaitsVolume) && !isTrue(pod, 'PodReadyToStartContainers');
  const held = isWaiting ? heldClaims(workload, pod, pods, evidence.lookup) : [];
  if (held.length === 0) return causes;
  const recheckAt = causes.find((cause) => cause.recheckAt)?.recheckAt;
  return recheckAt ? causes : [...held, ...causes.filter((cause) => !awaitsVolume(cause))];
}

function presentCauses(workload: KubeObject, pods: WorkloadPods, evidence: Evidence): Cause[] {
  // A controller leaves an evicted Pod where it is, and makes another.
  const live = pods.current.filter((pod) => !isFinishedPod(pod));
  const causes = isKind(workload, 'StatefulSet')
    ? statefulSetCauses(workload, pods, evidence)
    : live.flatMap((pod) => replicaCauses(workload, pod, pods, evidence));
  const isShort =
    live.length + (workload.kind === 'StatefulSet' ? pods.superseded.length : 0) < desiredReplicas(workload);
  if (isShort) causes.push(...creationFaults(workload, pods, evidence));
  if (causes.length > 0) return causes;
  const seconds = count(record(workload.spec).minReadySeconds);
  if (seconds > 0 && live.length > 0) causes.push(remark(refTo(workload), { type: 'MinReadySeconds', seconds }));
  const lastFailure = isShort && latest(pods.current.filter(isFinishedPod), created);
  const lingering = pods.superseded.filter((pod) => workload.kind === 'DaemonSet' && !isTrue(pod, 'Ready'));
  return [
    ...causes,
    ...podCauses([...pods.terminating, ...lingering], evidence),
    ...podCauses(lastFailure ? [lastFailure] : [], evidence).map(asRemark),
  ];
}

const reasonOf = ({ fact }: Cause) => ('reason' in fact ? fact.reason : undefined);

/** All that a controller and its next Pod have to say while they go round after a rejection. */
const isAftermath = (cause: Cause) =>
  !cause.blocking || /^(FailedDelete|FailedDaemonPod|RecreatingFailedPod)$/.test(reasonOf(cause) ?? '');

export const diagnoseWorkload: Diagnoser<KubeObject> = (workload, evidence) => {
  const pods = podsOf(workload, evidence.lookup);
  const lost = lostPods(workload, pods, evidence);
  const isRejected = lost.some(isBlocking);
  const isTold = (cause: Cause) =>
    lost.some((loss) => reasonOf(loss) === reasonOf(cause)) || (isRejected && isAftermath(cause));
  return [...presentCauses(workload, pods, evidence).filter((cause) => !isTold(cause)), ...lost];
};
