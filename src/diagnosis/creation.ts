import type { Api } from '../kubernetes/api.ts';
import { conditionOf } from '../kubernetes/conditions.ts';
import { items, latest, text } from '../kubernetes/fields.ts';
import type { KubeObject } from '../kubernetes/object.ts';
import { podTemplateOf } from '../kubernetes/pod.ts';
import { created, type WorkloadPods } from '../readiness/workload-pods.ts';
import { fault, type Cause, type Evidence } from './cause.ts';
import { diagnoseMountedClaim, missingStorageClass } from './claim.ts';
import { currentEvents, eventCause, eventMessage, readsAsFailure } from './events.ts';
import { brokenReferences, notFound } from './references.ts';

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

const admittedFields = ['priorityClassName', 'runtimeClassName', 'serviceAccountName'] as const;

function cannotCreate(workload: KubeObject, reported: string): Cause {
  const message = reported.replace(/^.*?pods "[^"]*" is forbidden: |^Error creating: /s, '');
  const fields = admittedFields.map((key) => ({ key, value: text(podTemplateOf(workload)?.spec?.[key]) }));
  const culprit = fields.find(({ value }) => value && message.split(/[\s"]/).includes(value));
  return fault('FailedCreate', `cannot create Pods: ${message}`, { culprit });
}

/** Why a workload has fewer Pods than it wants. */
export function creationFaults(
  workload: KubeObject,
  { current, replicaSet }: WorkloadPods,
  evidence: Evidence,
): Cause[] {
  const creator = replicaSet ?? workload;
  const condition = [creator, workload]
    .map((each) => conditionOf(each, 'ReplicaFailure'))
    .find((each) => each?.status === 'True');
  const newest = latest(current, created);
  const events = [...new Set([creator, workload])]
    .flatMap((each) => currentEvents(evidence.lookup.old.warnings(each), newest ? created(newest) : 0))
    .filter((event) => !(newest && eventMessage(event).includes(`"${newest.metadata.name}"`)))
    .filter(({ reason }) => !(condition && reason === 'FailedCreate'));
  const template = templateFaults(workload, evidence);
  const reported = [
    ...(condition ? [cannotCreate(workload, condition.message)] : []),
    ...events.map((event) =>
      event.reason === 'FailedCreate'
        ? cannotCreate(workload, eventMessage(event))
        : eventCause(event, readsAsFailure(event)),
    ),
  ];
  const isAccountMissing = template.some(({ reason }) => reason === 'ServiceAccountNotFound');
  return [
    ...template,
    ...reported.filter(({ message }) => !(isAccountMissing && /serviceaccount ".*" not found/.test(message))),
  ];
}
