import type { Api } from '../kubernetes/api.ts';
import { isTrue } from '../kubernetes/conditions.ts';
import { count } from '../kubernetes/fields.ts';
import { isFinishedPod } from '../kubernetes/pod.ts';
import { jobFailure } from '../readiness/job.ts';
import { created, podsOf } from '../readiness/workload-pods.ts';
import { remark, through, type Diagnoser } from './cause.ts';
import { creationFaults } from './creation.ts';
import { lastWarnings } from './lost-pods.ts';
import { diagnosePod } from './pod.ts';
import { podCauses } from './workload.ts';

export const diagnoseJob: Diagnoser<Api['Job']> = (job, evidence) => {
  const pods = podsOf(job, evidence.lookup);
  const tries = [...pods.current, ...pods.terminating]
    .filter(({ status }) => status?.phase === 'Failed')
    .sort((a, b) => created(b) - created(a));
  // A failed try does not block: the Job makes another.
  const failures = tries
    .flatMap((pod) => through(pod, diagnosePod(pod, evidence)))
    .map((cause) => ({ ...cause, blocking: false }));
  const active = pods.current.filter((pod) => !isFinishedPod(pod));
  if (jobFailure(job)) {
    const stopped = [...active, ...pods.terminating.filter((pod) => !isFinishedPod(pod))];
    const causes = [
      ...failures,
      ...stopped.flatMap((pod) => through(pod, diagnosePod(pod, evidence))).filter(({ blocking }) => blocking),
    ];
    return causes.length > 0 ? causes : lastWarnings(job, pods, evidence);
  }
  if (job.spec?.suspend || isTrue(job, 'Complete')) return [];
  const left = count(job.spec?.completions ?? Infinity) - count(job.status?.succeeded);
  const isShort = active.length < Math.min(count(job.spec?.parallelism ?? 1), left);
  const causes = [...podCauses(active, evidence), ...(isShort ? creationFaults(job, pods, evidence) : []), ...failures];
  return causes.length > 0 ? causes : active.flatMap((pod) => through(pod, [remark('Running', 'still running')]));
};
