import type { Api, Pod } from '../kubernetes/api.ts';
import { conditionOf, isTrue } from '../kubernetes/conditions.ts';
import { count, items, latest, record, text } from '../kubernetes/fields.ts';
import { isTerminating, type KubeObject } from '../kubernetes/object.ts';
import { isFinishedPod, podTemplateOf } from '../kubernetes/pod.ts';
import { jobFailure } from '../readiness/job.ts';
import { created, desiredReplicas, isOldRevision, podsOf, type WorkloadPods } from '../readiness/workload-pods.ts';
import { remark, fault, through, type Cause, type Diagnoser, type Evidence } from './cause.ts';
import { diagnoseMountedClaim, missingStorageClass } from './claim.ts';
import { diagnoseDeletion } from './deletion.ts';
import { currentEvents, eventCause, eventMessage, readsAsFailure } from './events.ts';
import { diagnosePod } from './pod.ts';
import { brokenReferences, notFound } from './references.ts';

export const podCauses = (pods: Pod[], evidence: Evidence) =>
  pods.flatMap((pod) => through(pod, (isTerminating(pod) ? diagnoseDeletion : diagnosePod)(pod, evidence)));

/** What the template refers to and cannot have, found before any Pod runs into it. */
function templateFaults(workload: KubeObject, evidence: Evidence): Cause[] {
  const { lookup } = evidence;
  const { namespace } = workload.metadata;
  const spec = podTemplateOf(workload)?.spec;
  const account = text(spec?.serviceAccountName);
  const claimTemplates = items((workload as Api['StatefulSet']).spec?.volumeClaimTemplates);
  const claims = items(spec?.volumes)
    .filter(({ name }) => !claimTemplates.some(({ metadata }) => metadata?.name === name))
    .map(({ persistentVolumeClaim }) => text(persistentVolumeClaim?.claimName));
  return [
    ...(account && account !== 'default'
      ? notFound('ServiceAccount', namespace, account, 'serviceAccountName', lookup)
      : []),
    ...brokenReferences(spec, namespace, lookup),
    ...claims.filter(Boolean).flatMap((name) => diagnoseMountedClaim(name, namespace, evidence)),
    ...claimTemplates.flatMap(({ spec }) => missingStorageClass(text(spec?.storageClassName), lookup)),
  ];
}

const cannotCreate = (message: string) =>
  fault(
    'FailedCreate',
    `cannot create Pods: ${message.replace(/^.*?pods "[^"]*" is forbidden: |^Error creating: /s, '')}`,
  );

/** Why a workload has fewer Pods than it wants. */
function creationFaults(workload: KubeObject, { current, replicaSet }: WorkloadPods, evidence: Evidence): Cause[] {
  const creator = replicaSet ?? workload;
  const condition = [creator, workload]
    .map((each) => conditionOf(each, 'ReplicaFailure'))
    .find((each) => each?.status === 'True');
  const newest = latest(current, created);
  const events = [...new Set([creator, workload])]
    .flatMap((each) => currentEvents(evidence.lookup.warnings(each), newest ? created(newest) : 0))
    .filter((event) => !(newest && eventMessage(event).includes(`"${newest.metadata.name}"`)))
    .filter(({ reason }) => !(condition && reason === 'FailedCreate'));
  const template = templateFaults(workload, evidence);
  const reported = [
    ...(condition ? [cannotCreate(condition.message)] : []),
    ...events.map((event) =>
      event.reason === 'FailedCreate' ? cannotCreate(eventMessage(event)) : eventCause(event, readsAsFailure(event)),
    ),
  ];
  const isAccountMissing = template.some(({ reason }) => reason === 'ServiceAccountNotFound');
  return [
    ...template,
    ...reported.filter(({ message }) => !(isAccountMissing && /serviceaccount ".*" not found/.test(message))),
  ];
}

/** A StatefulSet never replaces a broken Pod out of turn, so a corrected template does not reach it. */
function stuckOnOldRevision(set: Api['StatefulSet'], pod: Pod, causes: Cause[]): Cause[] {
  if (!isOldRevision(set, pod) || !causes.some(({ blocking }) => blocking)) return causes;
  const { namespace, name } = pod.metadata;
  const hint = `This Pod is on a superseded revision and must be deleted; applying again will not help: kubectl delete pod ${name} -n ${text(namespace)}`;
  return causes.map((cause, index) => ({ ...cause, culprit: undefined, hint: index === 0 ? hint : undefined }));
}

export const diagnoseWorkload: Diagnoser<KubeObject> = (workload, evidence) => {
  const pods = podsOf(workload, evidence.lookup);
  // A controller leaves an evicted Pod where it is, and makes another.
  const live = pods.current.filter((pod) => !isFinishedPod(pod));
  const causes =
    workload.kind === 'StatefulSet'
      ? [...pods.current, ...pods.superseded].flatMap((pod) =>
          stuckOnOldRevision(workload as Api['StatefulSet'], pod, podCauses([pod], evidence)),
        )
      : podCauses(live, evidence);
  const isShort =
    live.length + (workload.kind === 'StatefulSet' ? pods.superseded.length : 0) < desiredReplicas(workload);
  if (isShort) {
    const isKnown = ({ culprit }: Cause) => causes.some((other) => culprit && other.culprit?.value === culprit.value);
    causes.push(...creationFaults(workload, pods, evidence).filter((cause) => !isKnown(cause)));
  }
  if (causes.length > 0) return causes;
  const lastFailure = isShort && latest(pods.current.filter(isFinishedPod), created);
  const lingering = pods.superseded.filter((pod) => workload.kind === 'DaemonSet' && !isTrue(pod, 'Ready'));
  const holdingBack = podCauses([...pods.terminating, ...lingering], evidence);
  return [
    ...holdingBack,
    ...podCauses(lastFailure ? [lastFailure] : [], evidence).map((cause) => ({ ...cause, blocking: false })),
  ];
};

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
    return [
      ...failures,
      ...stopped.flatMap((pod) => through(pod, diagnosePod(pod, evidence))).filter(({ blocking }) => blocking),
    ];
  }
  if (job.spec?.suspend || isTrue(job, 'Complete')) return [];
  const left = count(job.spec?.completions ?? Infinity) - count(job.status?.succeeded);
  const isShort = active.length < Math.min(count(record(job.spec).parallelism ?? 1), left);
  const causes = [...podCauses(active, evidence), ...(isShort ? creationFaults(job, pods, evidence) : []), ...failures];
  return causes.length > 0 ? causes : active.flatMap((pod) => through(pod, [remark('Running', 'still running')]));
};
