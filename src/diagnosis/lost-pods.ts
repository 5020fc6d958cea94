// What became of the Pods that a controller has given up on. Their replacements may be about to go the same way.
import type { Event, Pod } from '../kubernetes/api.ts';
import { conditionsOf } from '../kubernetes/conditions.ts';
import { latest, text } from '../kubernetes/fields.ts';
import type { KubeObject } from '../kubernetes/object.ts';
import { refByName, refTo } from '../kubernetes/ref.ts';
import { reportedContainers } from '../kubernetes/pod.ts';
import { ifFound } from '../kubernetes/read.ts';
import { created, desiredReplicas, type WorkloadPods } from '../readiness/workload-pods.ts';
import { remark, type Cause, type Evidence } from './cause.ts';
import { currentEvents, eventMessage, lastSeen, withoutWrapping } from './events.ts';
import { kubeletWords } from './output.ts';

/** The reasons with which a kubelet turns a Pod away. */
const rejection =
  /^OutOf|Forbidden$|Admission|Affinity|Alignment|AppArmor|NotSupported|Mismatch|^Node(Name|Ports)$|^Taint/;
const rejectionHoldsMs = 60_000;
const evictionHoldsMs = 600_000;

interface Loss {
  pod: string;
  reason: string;
  message: string;
  at: number;
}

const hasFailed = ({ status }: Pod) => status?.phase === 'Failed';

const lossOfPod = (pod: Pod): Loss => ({
  pod: pod.metadata.name,
  reason: text(pod.status?.reason),
  message: text(pod.status?.message).replace(/^Pod was rejected: /, ''),
  at: Math.max(created(pod), ...conditionsOf(pod).map(({ since }) => since)),
});

const lossOfEvent = (event: Event): Loss => ({
  pod: text(event.involvedObject?.name),
  reason: text(event.reason),
  message: withoutWrapping(eventMessage(event)),
  at: lastSeen(event),
});

function lossCause(owner: KubeObject, { pod, reason, message }: Loss, how: 'rejected' | 'evicted' | 'deleted'): Cause {
  const paths = [[refByName('Pod', owner.metadata.namespace, pod)]];
  return remark(
    refTo(owner),
    { type: 'PodLost', how, reason, quote: message },
    { paths, blocking: how === 'rejected' },
  );
}

/** Warnings about a controller's Pods that no longer exist. Only their names tell whose they were. */
function warningsAboutDeleted(owner: KubeObject, pods: WorkloadPods, { lookup }: Evidence): Event[] {
  const present = new Set([...pods.current, ...pods.superseded, ...pods.terminating].map((pod) => pod.metadata.uid));
  return (ifFound(lookup.warningsByPodName(owner)) ?? []).filter(
    (event) => !present.has(event.involvedObject?.uid) && lastSeen(event) >= created(owner),
  );
}

/** The latest Pod that a kubelet turned away, and the latest that it evicted, if that was lately. */
export function lostPods(workload: KubeObject, pods: WorkloadPods, evidence: Evidence): Cause[] {
  const failed = [...pods.current, ...pods.terminating].filter(hasFailed);
  // These two delete a failed Pod before they make the next.
  const deletes = workload.kind === 'StatefulSet' || workload.kind === 'DaemonSet';
  const deleted = deletes ? warningsAboutDeleted(workload, pods, evidence) : [];
  const losses = [...failed.map(lossOfPod), ...deleted.map(lossOfEvent)];
  const lately = (pattern: RegExp, ms: number) =>
    latest(
      losses.filter(({ reason, at }) => pattern.test(reason) && evidence.now - at < ms),
      ({ at }) => at,
    );
  const admitted = pods.current.filter((pod) => !hasFailed(pod) && reportedContainers(pod).length > 0);
  // A DaemonSet waits up to a quarter of an hour before it tries again.
  const holdsMs = workload.kind === 'DaemonSet' && failed.length > 0 ? Infinity : rejectionHoldsMs;
  const rejected = admitted.length < desiredReplicas(workload) && lately(rejection, holdsMs);
  const isMended = rejected && admitted.some((pod) => pod.metadata.name === rejected.pod || created(pod) > rejected.at);
  const evicted = lately(/^Evicted$/, evictionHoldsMs);
  return [
    ...(rejected && !isMended ? [lossCause(workload, rejected, 'rejected')] : []),
    ...(evicted ? [lossCause(workload, evicted, 'evicted')] : []),
  ];
}

/** What was last said of the Pods that a failed Job has taken with it. */
export function lastWarnings(job: KubeObject, pods: WorkloadPods, evidence: Evidence): Cause[] {
  // A probe's warning quotes the container, and says little of why a Job has failed.
  const all = warningsAboutDeleted(job, pods, evidence).filter(({ reason }) => reason !== 'Unhealthy');
  const specific = all.filter((event) => !/^(Error: \w+$|Back-off )/.test(eventMessage(event)));
  return currentEvents(specific.length > 0 ? specific : all, 0)
    .map(lossOfEvent)
    .map((loss) => ({ ...loss, message: kubeletWords(loss.message, job, evidence) }))
    .filter(({ message }) => message)
    .map((loss) => lossCause(job, loss, 'deleted'));
}
