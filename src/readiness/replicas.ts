// A workload's counts say that it is ready before its Pods have shown that they last.
import type { Pod } from '../kubernetes/api.ts';
import { items, record, time, timeRoundingMs } from '../kubernetes/fields.ts';
import { managersOf } from '../kubernetes/managed-fields.ts';
import { isTerminating, type KubeObject } from '../kubernetes/object.ts';
import { isFinishedPod } from '../kubernetes/pod.ts';
import type { Read } from '../kubernetes/read.ts';
import { refTo } from '../kubernetes/ref.ts';
import { plural } from '../text/words.ts';
import type { Finding } from './finding.ts';
import { pod, settleMs } from './pod.ts';
import { blocked, progressing, soonestRecheck, type Context, type Verdict } from './verdict.ts';
import { desiredReplicas, podsOf } from './workload-pods.ts';

export function statusChangedAt(workload: KubeObject): number {
  const writes = managersOf(workload).filter(({ subresource }) => subresource === 'status');
  const conditions = items(record(workload.status).conditions);
  return Math.max(
    0,
    ...writes.map((write) => write.time),
    ...conditions.flatMap(({ lastUpdateTime, lastTransitionTime }) => [time(lastUpdateTime), time(lastTransitionTime)]),
  );
}

/** A container that crashes shows in the counts too, as a dip. */
function unsettledCounts(workload: KubeObject, summary: string, { now, settle }: Context): Verdict | undefined {
  const recheckAt = statusChangedAt(workload) + settleMs + timeRoundingMs;
  if (!settle || recheckAt <= now || desiredReplicas(workload) === 0) return undefined;
  return { ...progressing(summary, { type: 'CountsSettling', ms: settleMs }), recheckAt };
}

/** A Pod's finding, with its fields where a person writes them. */
const inTemplateOf = (workload: KubeObject, finding: Finding): Finding => ({
  ...finding,
  fields: finding.fields?.map((field) => ({
    ...field,
    object: refTo(workload),
    path: ['spec', 'template', ...field.path],
  })),
});

/** `verdict` says by the counts that a workload is ready. It stands if the Pods bear it out. */
export function confirmedByPods(
  workload: KubeObject,
  verdict: Verdict,
  selected: Read<Pod[]>,
  context: Context,
): Verdict {
  if (selected.is === 'unreadable') return unsettledCounts(workload, verdict.summary, context) ?? verdict;
  // While all are well it does not matter whose they are, which spares a Deployment reading its ReplicaSets.
  const isWell = (each: Pod) => !isTerminating(each) && pod(each, context).state === 'ready';
  if (selected.is !== 'found' || selected.value.every(isWell)) return verdict;

  const { current, terminating, lost } = podsOf(workload, context.lookup);
  const desired = desiredReplicas(workload);
  const pods = current.filter((each) => !isFinishedPod(each)).map((each) => pod(each, context));
  const settled = pods.filter(({ state }) => state === 'ready').length;
  if (settled < pods.length && settled < desired) {
    const explained = pods.filter(({ findings }) => findings.length > 0);
    const worst = explained.find(({ state }) => state === 'blocked') ?? explained[0];
    const findings = worst?.findings.map((finding) => inTemplateOf(workload, finding)) ?? [];
    const held = worst?.state === 'blocked' ? blocked : progressing;
    return { ...held(`${settled}/${desired} settled`, ...findings), recheckAt: soonestRecheck(pods) };
  }
  // The StatefulSet and DaemonSet controllers count a terminating Pod for as long as it is Ready.
  if (settled < desired && lost.length > 0)
    return progressing(`${settled}/${desired} available`, { type: 'ReplicaTerminating', count: lost.length });
  if (terminating.length === 0) return verdict;
  const leaving = `${plural(terminating.length, 'old Pod')} still terminating`;
  return context.drained ? progressing(leaving) : { ...verdict, notes: [...verdict.notes, `${leaving}.`] };
}
