import { conditionOf } from '../kubernetes/conditions.ts';
import { items, latest, record, text } from '../kubernetes/fields.ts';
import type { KubeObject } from '../kubernetes/object.ts';
import { podTemplateOf } from '../kubernetes/pod.ts';
import { isKind } from '../kubernetes/ref.ts';
import { created, type WorkloadPods } from '../readiness/workload-pods.ts';
import { authorOf, specField } from './author.ts';
import { fault, quoteOf, type Cause, type Diagnoser, type Evidence } from './cause.ts';
import { diagnoseMountedClaim, missingTemplateClasses } from './claim.ts';
import { currentEvents, eventCause, eventMessage, readsAsFailure, warningsOf } from './events.ts';
import { brokenReferences } from './references.ts';

/** What the template refers to and cannot have, found before any Pod runs into it. */
export const templateFaults: Diagnoser<KubeObject> = (workload, evidence) => {
  const claimTemplates = items(record(workload.spec).volumeClaimTemplates).map(({ metadata }) => record(metadata).name);
  const claims = items(podTemplateOf(workload)?.spec?.volumes)
    .filter(({ name }) => !claimTemplates.includes(name))
    .map(({ persistentVolumeClaim }) => text(persistentVolumeClaim?.claimName));
  return [
    ...brokenReferences(workload, ['account', 'env', 'volume'], evidence.lookup),
    ...claims.filter(Boolean).flatMap((name) => diagnoseMountedClaim(name, workload, evidence)),
    ...(isKind(workload, 'StatefulSet') ? missingTemplateClasses(workload, evidence.lookup) : []),
  ];
};

const admittedFields = ['priorityClassName', 'runtimeClassName', 'serviceAccountName'] as const;

function cannotCreate(workload: KubeObject, reported: string): Cause {
  const quote = reported.replace(/^.*?pods "[^"]*" is forbidden: |^Error creating: /s, '');
  const fields = admittedFields
    .map((key) => specField(workload, [key], text(podTemplateOf(workload)?.spec?.[key])))
    .filter(({ value }) => value && quote.split(/[\s"]/).includes(value));
  return fault(authorOf(workload), { type: 'FailedCreate', quote }, { fields });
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
    .flatMap((each) => currentEvents(warningsOf(each, evidence.lookup), newest ? created(newest) : 0))
    .filter((event) => !(newest && eventMessage(event).includes(`"${newest.metadata.name}"`)))
    .filter(({ reason }) => !(condition && reason === 'FailedCreate'));
  const template = templateFaults(workload, evidence);
  const reported = [
    ...(condition ? [cannotCreate(workload, condition.message)] : []),
    ...events.map((event) =>
      event.reason === 'FailedCreate'
        ? cannotCreate(workload, eventMessage(event))
        : eventCause(workload, event, readsAsFailure(event)),
    ),
  ];
  const isAccountMissing = template.some(({ subject }) => isKind(subject, 'ServiceAccount'));
  return [
    ...template,
    ...reported.filter((cause) => !(isAccountMissing && /serviceaccount ".*" not found/.test(quoteOf(cause)))),
  ];
}
