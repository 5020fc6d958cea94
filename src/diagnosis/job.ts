import type { Api, Pod } from '../kubernetes/api.ts';
import { isTrue } from '../kubernetes/conditions.ts';
import { count } from '../kubernetes/fields.ts';
import { isFinishedPod } from '../kubernetes/pod.ts';
import { jobFailure } from '../readiness/job.ts';
import { created, podsOf } from '../readiness/workload-pods.ts';
import { asRemark, hasType, isBlocking, through, type Cause, type Diagnoser, type Evidence } from './cause.ts';
import { creationFaults } from './creation.ts';
import { causeId, logKey } from './identity.ts';
import { lastWarnings } from './lost-pods.ts';
import { diagnosePod } from './pod.ts';
import { unfinishedWork } from './stuck.ts';

/** Past this many failed Pods, a Job's newest try changes too often to have its own log read each time. */
const mostTriesReadApart = 10;

export const isSameFailure = (a: Cause, b: Cause) =>
  causeId(a) === causeId(b) && (!a.logs || !b.logs || logKey(a) === logKey(b));

/** The last try, and the first if it failed in another way: later tries often trip over what the first left behind. */
function failedTries(pods: Pod[], evidence: Evidence): Cause[] {
  const tries = pods.filter(({ status }) => status?.phase === 'Failed').sort((a, b) => created(a) - created(b));
  // A failed try does not block: the Job makes another.
  const causesOf = (pod: Pod, how: Partial<Evidence>) =>
    through(pod, diagnosePod(pod, { ...evidence, ...how })).map(asRemark);
  const [firstPod, lastPod] = [tries.shift(), tries.pop()];
  if (!firstPod) return [];
  const first = causesOf(firstPod, { ownLogs: true });
  if (!lastPod) return first;
  const last = causesOf(lastPod, { ownLogs: tries.length < mostTriesReadApart });
  const differs = (cause: Cause) => !last.some((other) => isSameFailure(cause, other));
  const isTold = (cause: Cause) => first.some((other) => differs(other) && causeId(other) === causeId(cause));
  return [
    ...last,
    ...first.map((cause): Cause => (differs(cause) ? { ...cause, past: 'firstTry' } : cause)),
    ...tries.flatMap((pod) => causesOf(pod, { logs: false })).filter((cause) => !isTold(cause)),
  ];
}

/** For a Pod that is to run to its end, for which being ready is not enough. */
export function diagnoseTask(pod: Pod, evidence: Evidence): Cause[] {
  const causes = diagnosePod(pod, evidence);
  const working = unfinishedWork(pod, evidence);
  if (working.length === 0) return causes;
  // With one container done, the Pod's own condition says only that this container is not ready.
  const specific = causes.filter((cause) => !hasType(cause, 'Condition'));
  return specific.length > 0 ? [...specific, ...working.filter((cause) => hasType(cause, 'HoldsPodOpen'))] : working;
}

export const diagnoseJob: Diagnoser<Api['Job']> = (job, evidence) => {
  const pods = podsOf(job, evidence.lookup);
  const failures = failedTries([...pods.current, ...pods.terminating], evidence);
  const active = pods.current.filter((pod) => !isFinishedPod(pod));
  if (jobFailure(job)) {
    const stopped = [...active, ...pods.terminating.filter((pod) => !isFinishedPod(pod))];
    const unfinished = stopped.flatMap((pod) => through(pod, diagnoseTask(pod, evidence)));
    const causes = [...failures, ...unfinished.filter((cause) => isBlocking(cause) || cause.logs)];
    return causes.length > 0 ? causes : lastWarnings(job, pods, evidence);
  }
  if (job.spec?.suspend || isTrue(job, 'Complete')) return [];
  const left = count(job.spec?.completions ?? Infinity) - count(job.status?.succeeded);
  const isShort = active.length < Math.min(count(job.spec?.parallelism ?? 1), left);
  const running = active.flatMap((pod) => through(pod, diagnoseTask(pod, evidence)));
  const isQuiet = (cause: Cause) => hasType(cause, 'StillRunning') && !cause.logs;
  return [
    ...running.filter((cause) => !isQuiet(cause)),
    ...(isShort ? creationFaults(job, pods, evidence) : []),
    ...failures,
    ...running.filter(isQuiet),
  ];
};
