import type { Api, Pod } from '../kubernetes/api.ts';
import { isTrue } from '../kubernetes/conditions.ts';
import { count, latest, record, text } from '../kubernetes/fields.ts';
import { isTerminating, ref, type KubeObject } from '../kubernetes/object.ts';
import { isFinishedPod } from '../kubernetes/pod.ts';
import { created, desiredReplicas, isOldRevision, podsOf, type WorkloadPods } from '../readiness/workload-pods.ts';
import { remark, through, type Cause, type Diagnoser, type Evidence } from './cause.ts';
import { creationFaults } from './creation.ts';
import { diagnoseDeletion } from './deletion.ts';
import { lostPods } from './lost-pods.ts';
import { diagnosePod } from './pod.ts';

export const podCauses = (pods: Pod[], evidence: Evidence) =>
  pods.flatMap((pod) => through(pod, (isTerminating(pod) ? diagnoseDeletion : diagnosePod)(pod, evidence)));

/** A StatefulSet never replaces a broken Pod out of turn, so a corrected template does not reach it. */
function stuckOnOldRevision(set: Api['StatefulSet'], pod: Pod, causes: Cause[]): Cause[] {
  if (!isOldRevision(set, pod) || !causes.some(({ blocking }) => blocking)) return causes;
  const { namespace, name } = pod.metadata;
  const hint = `This Pod is on a superseded revision and must be deleted; applying again will not help: kubectl delete pod ${name} -n ${text(namespace)}`;
  return causes.map((cause, index) => ({ ...cause, culprit: undefined, hint: index === 0 ? hint : undefined }));
}

/** A Deployment keeps an old Pod until a new one is ready, and the new one may need the old one's place. */
function awaitingOldPod({ superseded }: WorkloadPods, cause: Cause): Cause {
  const old = superseded.find((pod) => pod.spec?.nodeName && !isFinishedPod(pod));
  if (!old || cause.reason !== 'Unschedulable' || !/free ports|anti-affinity/.test(cause.message)) return cause;
  const hint = `Its own old ${ref(old)} holds such a place until a new Pod is ready. Raise maxUnavailable, or use the Recreate strategy.`;
  return { ...cause, hint };
}

function presentCauses(workload: KubeObject, pods: WorkloadPods, evidence: Evidence): Cause[] {
  // A controller leaves an evicted Pod where it is, and makes another.
  const live = pods.current.filter((pod) => !isFinishedPod(pod));
  const causes =
    workload.kind === 'StatefulSet'
      ? [...pods.current, ...pods.superseded].flatMap((pod) =>
          stuckOnOldRevision(workload as Api['StatefulSet'], pod, podCauses([pod], evidence)),
        )
      : podCauses(live, evidence).map((cause) =>
          workload.kind === 'Deployment' ? awaitingOldPod(pods, cause) : cause,
        );
  const isShort =
    live.length + (workload.kind === 'StatefulSet' ? pods.superseded.length : 0) < desiredReplicas(workload);
  if (isShort) {
    const isKnown = ({ culprit }: Cause) => causes.some((other) => culprit && other.culprit?.value === culprit.value);
    causes.push(...creationFaults(workload, pods, evidence).filter((cause) => !isKnown(cause)));
  }
  if (causes.length > 0) return causes;
  const minReady = count(record(workload.spec).minReadySeconds);
  if (minReady > 0 && live.length > 0)
    causes.push(remark('MinReadySeconds', `each Pod must stay ready for ${minReady}s (minReadySeconds)`));
  const lastFailure = isShort && latest(pods.current.filter(isFinishedPod), created);
  const lingering = pods.superseded.filter((pod) => workload.kind === 'DaemonSet' && !isTrue(pod, 'Ready'));
  const holdingBack = podCauses([...pods.terminating, ...lingering], evidence);
  return [
    ...causes,
    ...holdingBack,
    ...podCauses(lastFailure ? [lastFailure] : [], evidence).map((cause) => ({ ...cause, blocking: false })),
  ];
}

/** All that a controller and its next Pod have to say while they go round after a rejection. */
const isAftermath = ({ reason, blocking }: Cause) =>
  !blocking || /^(FailedDelete|FailedDaemonPod|RecreatingFailedPod)$/.test(reason);

export const diagnoseWorkload: Diagnoser<KubeObject> = (workload, evidence) => {
  const pods = podsOf(workload, evidence.lookup);
  const lost = lostPods(workload, pods, evidence);
  const isRejected = lost.some(({ blocking }) => blocking);
  const isTold = (cause: Cause) =>
    lost.some(({ reason }) => reason === cause.reason) || (isRejected && isAftermath(cause));
  return [...presentCauses(workload, pods, evidence).filter((cause) => !isTold(cause)), ...lost];
};
