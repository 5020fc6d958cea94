import type { Api } from '../kubernetes/api.ts';
import { conditionOf, conditionsOf, isTrue } from '../kubernetes/conditions.ts';
import { count, record, text } from '../kubernetes/fields.ts';
import { byConditions, mustBe, willBe } from './by-conditions.ts';
import { blocked, failed, label, outdated, progressing, quote, ready, type Rule } from './verdict.ts';

export const node: Rule<Api['Node']> = (object) => {
  const condition = conditionOf(object, 'Ready');
  if (condition && condition.status !== 'True') return blocked(label(condition), quote(condition));
  const troubles = conditionsOf(object).filter(
    ({ type, status }) => status === 'True' && /(Pressure|Unavailable)$/.test(type),
  );
  const notes = [...(object.spec?.unschedulable ? ['Cordoned.'] : []), ...troubles.map((each) => quote(each).message)];
  return { ...byConditions(object, { Ready: mustBe('True') }), notes };
};

export const namespace: Rule<Api['Namespace']> = ({ status }) =>
  status?.phase === 'Active' ? ready('Active') : progressing(text(status?.phase) || 'no phase yet');

export const customResourceDefinition: Rule = (object) => {
  const names = conditionOf(object, 'NamesAccepted');
  if (names?.status === 'False' && !isTrue(object, 'Established')) return blocked(label(names), quote(names));
  return byConditions(object, { Established: willBe('True') });
};

export const apiService: Rule = (object) => byConditions(object, { Available: mustBe('True') });

export const autoscaler: Rule<Api['HorizontalPodAutoscaler']> = (object, { lookup }) => {
  const { metadata, spec, status } = object;
  const disabled = conditionOf(object, 'ScalingActive')?.reason === 'ScalingDisabled';
  const verdict = byConditions(object, {
    AbleToScale: mustBe('True'),
    ...(!disabled && { ScalingActive: mustBe('True') }),
  });
  if (verdict.state !== 'ready') return verdict;
  if (disabled) return ready('scaling disabled', 'Its target is scaled to zero.');

  const { kind, name } = spec?.scaleTargetRef ?? {};
  const readable = kind === 'Deployment' || kind === 'StatefulSet' || kind === 'ReplicaSet';
  const target = readable ? lookup.old.get(kind, metadata.namespace, text(name)) : undefined;
  const replicas = target
    ? Math.max(count(target.status?.readyReplicas), count(target.status?.availableReplicas))
    : count(status?.currentReplicas);
  const minimum = count(spec?.minReplicas ?? 1);
  const summary = `${replicas}/${minimum} of the minimum`;
  if (replicas >= minimum) return ready(summary);
  const message = `${text(kind)} "${text(name)}" has ${replicas} ready, and the minimum is ${minimum}`;
  return progressing(summary, { reason: 'BelowMinimum', message });
};

export const disruptionBudget: Rule<Api['PodDisruptionBudget']> = (object) => {
  const { status } = object;
  const [healthy, desired] = [count(status?.currentHealthy), count(status?.desiredHealthy)];
  const summary = `${healthy}/${desired} healthy`;
  const allowed = conditionOf(object, 'DisruptionAllowed');
  const unseen = outdated(object, count(status?.observedGeneration));
  if (allowed?.reason === 'SyncFailed') return blocked(summary, quote(allowed));
  if (unseen) return unseen;
  const isEmpty = status?.expectedPods === 0;
  if (healthy >= desired) return isEmpty ? ready(summary, 'Its selector matches no Pod.') : ready(summary);
  return progressing(summary, {
    reason: 'InsufficientPods',
    message: `it needs ${desired} healthy Pods and ${isEmpty ? 'its selector matches none' : `has ${healthy}`}`,
  });
};

export const signingRequest: Rule = (object) => {
  const refusal = conditionsOf(object).find(({ type, status }) => /^(Denied|Failed)$/.test(type) && status !== 'False');
  if (refusal) return failed(refusal.type, quote(refusal));
  if (text(record(object.status).certificate)) return ready('Issued');
  if (!isTrue(object, 'Approved'))
    return progressing('Pending', { reason: 'NotApproved', message: 'it has not been approved' });
  const message = `signer "${text(record(object.spec).signerName)}" has not issued the certificate`;
  return progressing('Approved', { reason: 'NotIssued', message });
};

export const secret: Rule<Api['Secret']> = ({ metadata, type, data }) => {
  if (type !== 'kubernetes.io/service-account-token' || data?.token) return ready('exists');
  const account = text(metadata.annotations?.['kubernetes.io/service-account.name']);
  const message = `the token of ServiceAccount "${account}" has not been filled in`;
  return progressing('no token yet', { reason: 'TokenMissing', message });
};
