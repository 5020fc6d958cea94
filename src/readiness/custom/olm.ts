import { conditionOf } from '../../kubernetes/conditions.ts';
import { items, record, text } from '../../kubernetes/fields.ts';
import type { Finding } from '../finding.ts';
import { blocked, progressing, quoted, ready } from '../verdict.ts';
import { blockedIf, conditionSignals } from './condition-signals.ts';
import { byConvention } from './convention.ts';
import { fieldSays } from './field-signals.ts';
import { gravest, noStatus, type CustomRule } from './signals.ts';

export const olmSubscription: CustomRule = (object) => {
  const status = record(object.status);
  const state = text(status.state);
  const faults = ['ResolutionFailed', 'InstallPlanFailed', 'BundleUnpackFailed'].map((type) =>
    blockedIf(object, type, 'True'),
  );
  const installed = text(status.installedCSV);
  // A used install plan may be pruned, and an unrelated catalog may be down: neither undoes the installation.
  if (installed && state === 'AtLatestKnown') return gravest(ready(`${installed} installed`), ...faults);
  const plan = conditionOf(object, 'InstallPlanPending');
  if (plan?.status === 'True' && plan.reason === 'RequiresApproval') {
    const approval = installed
      ? ready(`${installed} installed`, `An upgrade to ${text(status.currentCSV)} awaits approval.`)
      : blocked('awaits approval', quoted(plan));
    return gravest(approval, ...faults);
  }
  const waiting = state ? fieldSays(progressing, 'state', state, status) : noStatus('installation');
  return gravest(waiting, ...conditionSignals(object).signals);
};

/** Its phase says only that some requirement is not met. */
export const clusterServiceVersion: CustomRule = (object) => {
  const verdict = byConvention(object);
  if (verdict.state === 'ready') return verdict;
  const unmet = items(record(object.status).requirementStatus)
    .filter(({ status }) => status !== 'Present' && status !== 'Satisfied')
    .map(({ kind, name, status, message, dependents }): Finding => {
      const lacking = items(dependents).find((dependent) => dependent.status === 'NotSatisfied');
      const quote = [text(message), text(lacking?.message)].filter(Boolean).join(': ');
      return {
        type: 'StatusField',
        field: `required ${text(kind)} "${text(name)}"`,
        value: text(status),
        reason: '',
        quote,
      };
    });
  return { ...verdict, findings: [...verdict.findings, ...unmet] };
};
