import type { Api } from '../kubernetes/api.ts';
import { asAutoscalingV2, scaleTargetOf } from '../kubernetes/autoscaler.ts';
import { conditionOf, conditionsOf, isTrue } from '../kubernetes/conditions.ts';
import { count, record, text } from '../kubernetes/fields.ts';
import { ifFound } from '../kubernetes/read.ts';
import { isKind } from '../kubernetes/ref.ts';
import { byConditions, mustBe, willBe } from './by-conditions.ts';
import { blocked, conditionText, failed, label, outdated, progressing, quoted, ready, type Rule } from './verdict.ts';

export const node: Rule<Api['Node']> = (object) => {
  const condition = conditionOf(object, 'Ready');
  if (condition && condition.status !== 'True') return blocked(label(condition), quoted(condition));
  const troubles = conditionsOf(object).filter(
    ({ type, status }) => status === 'True' && /(Pressure|Unavailable)$/.test(type),
  );
  const notes = [...(object.spec?.unschedulable ? ['Cordoned.'] : []), ...troubles.map(conditionText)];
  return { ...byConditions(object, { Ready: mustBe('True') }), notes };
};

export const namespace: Rule<Api['Namespace']> = ({ status }) =>
  status?.phase === 'Active' ? ready('Active') : progressing(text(status?.phase) || 'no phase yet');

export const customResourceDefinition: Rule = (object) => {
  const names = conditionOf(object, 'NamesAccepted');
  if (names?.status === 'False' && !isTrue(object, 'Established')) return blocked(label(names), quoted(names));
  return byConditions(object, { Established: willBe('True') });
};

export const apiService: Rule = (object) => byConditions(object, { Available: mustBe('True') });

const scalableKinds = ['Deployment', 'StatefulSet', 'ReplicaSet', 'ReplicationController'] as const;

export const autoscaler: Rule<Api['HorizontalPodAutoscaler']> = (anyVersion, { lookup }) => {
  const object = asAutoscalingV2(anyVersion);
  const { spec, status } = object;
  const disabled = conditionOf(object, 'ScalingActive')?.reason === 'ScalingDisabled';
  const verdict = byConditions(object, {
    AbleToScale: mustBe('True'),
    ...(!disabled && { ScalingActive: mustBe('True') }),
  });
  if (verdict.state !== 'ready') return verdict;
  if (disabled) return ready('scaling disabled', 'Its target is scaled to zero.');

  const reference = scaleTargetOf(object);
  const kind = scalableKinds.find((each) => isKind(reference, each));
  const target = kind && ifFound(lookup.get(kind, reference.namespace, reference.name));
  const replicas = target
    ? Math.max(count(target.status?.readyReplicas), count(target.status?.availableReplicas))
    : count(status?.currentReplicas);
  const minimum = count(spec?.minReplicas ?? 1);
  const summary = `${replicas}/${minimum} of the minimum`;
  if (replicas >= minimum) return ready(summary);
  return progressing(summary, { type: 'BelowMinimum', target: reference, ready: replicas, minimum });
};

export const disruptionBudget: Rule<Api['PodDisruptionBudget']> = (object) => {
  const { status } = object;
  const [healthy, desired] = [count(status?.currentHealthy), count(status?.desiredHealthy)];
  const summary = `${healthy}/${desired} healthy`;
  const allowed = conditionOf(object, 'DisruptionAllowed');
  const unseen = outdated(object, count(status?.observedGeneration));
  if (allowed?.reason === 'SyncFailed') return blocked(summary, quoted(allowed));
  if (unseen) return unseen;
  const isEmpty = status?.expectedPods === 0;
  if (healthy >= desired) return isEmpty ? ready(summary, 'Its selector matches no Pod.') : ready(summary);
  return progressing(summary, { type: 'InsufficientPods', desired, healthy, selectsNone: isEmpty });
};

export const signingRequest: Rule = (object) => {
  const refusal = conditionsOf(object).find(({ type, status }) => /^(Denied|Failed)$/.test(type) && status !== 'False');
  if (refusal) return failed(refusal.type, quoted(refusal));
  if (text(record(object.status).certificate)) return ready('Issued');
  if (!isTrue(object, 'Approved')) return progressing('Pending', { type: 'NotApproved' });
  return progressing('Approved', { type: 'NotIssued', signer: text(record(object.spec).signerName) });
};

export const secret: Rule<Api['Secret']> = ({ metadata, type, data }) => {
  if (type !== 'kubernetes.io/service-account-token' || data?.token) return ready('exists');
  const account = text(metadata.annotations?.['kubernetes.io/service-account.name']);
  return progressing('no token yet', { type: 'TokenMissing', account });
};
