// A kubelet that reports Ready seconds late will report a crash as late, so its silence shows less.
import type { Pod } from '../kubernetes/api.ts';
import { conditionOf, isTrue } from '../kubernetes/conditions.ts';
import { count, latest, record, time } from '../kubernetes/fields.ts';
import type { KubeObject } from '../kubernetes/object.ts';
import { reportedContainers } from '../kubernetes/pod.ts';
import { isKind } from '../kubernetes/ref.ts';
import { recoversAt, settleMs } from './pod.ts';
import { progressing, type Context, type Verdict } from './verdict.ts';
import { selectedPods } from './workload-pods.ts';

/** Whole seconds in timestamps, a controller and polling account for this much. */
const usualLagMs = 2_500;
/** Counted from the late report. It is longer than the time that a container must run, since the lag varies. */
const holdMs = 8_000;
/** A container that had run this long when its report came has shown that it lasts. */
const youngMs = 20_000;

/** How many Pods a Pod or a workload says are Ready. `undefined` for other kinds. */
export function readyPodCount(object: KubeObject): number | undefined {
  const { readyReplicas, numberReady } = record(object.status);
  if (isKind(object, 'Pod')) return Number(isTrue(object, 'Ready'));
  const isWorkload = isKind(object, 'Deployment', 'StatefulSet', 'DaemonSet', 'ReplicaSet', 'ReplicationController');
  return isWorkload ? count(readyReplicas ?? numberReady) : undefined;
}

const readyAt = (pod: Pod) => (isTrue(pod, 'Ready') ? conditionOf(pod, 'Ready')!.since : 0);

/** Holds a Pod or a workload that is otherwise ready, if the news of its last Pod reached the wait late. */
export function byLateReport(
  object: KubeObject,
  { memory: { readyPods }, settle, now, lookup }: Context,
): Verdict | undefined {
  const heardAt = readyPods?.roseAt;
  if (!settle || heardAt === undefined) return undefined;
  const pod = latest(isKind(object, 'Pod') ? [object] : selectedPods(object, lookup), readyAt);
  const young =
    pod && reportedContainers(pod).find(({ status }) => heardAt - time(status.state?.running?.startedAt) < youngMs);
  if (!young) return undefined;
  const lag = heardAt - readyAt(pod);
  const recoveries = reportedContainers(pod).map(({ status }) => recoversAt(status, heardAt) ?? 0);
  const recheckAt = Math.max(heardAt + holdMs, Math.max(...recoveries) + lag);
  if (lag <= usualLagMs || lag > youngMs || recheckAt <= now) return undefined;
  return {
    ...progressing('just started', { type: 'Settling', container: young.name, ms: settleMs }),
    recheckAt,
  };
}
