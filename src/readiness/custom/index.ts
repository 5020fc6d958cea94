import { groupKind, type KubeObject } from '../../kubernetes/object.ts';
import type { Finding } from '../finding.ts';
import { ready, type Verdict } from '../verdict.ts';
import { failingConditions } from './condition-signals.ts';
import { isConfiguration } from './configuration.ts';
import { byConvention, statusSignal } from './convention.ts';
import { customRules } from './rules.ts';

function byRuleOrConvention(object: KubeObject, hasStatusSubresource: boolean): Verdict {
  const rule = customRules.get(groupKind(object));
  if (rule) return rule(object);
  const expectsStatus = hasStatusSubresource && !isConfiguration(object);
  return expectsStatus || statusSignal(object) ? byConvention(object) : ready('exists');
}

/** The verdict on an object of a kind that Kubernetes does not define. */
export function judgeCustom(object: KubeObject, hasStatusSubresource: boolean): Verdict {
  const verdict = byRuleOrConvention(object, hasStatusSubresource);
  const isStale = verdict.findings.some(({ type }) => type === 'GenerationNotObserved');
  if (verdict.state === 'ready' || isStale) return verdict;
  // Ready often only repeats the condition that it sums up.
  const said = verdict.findings.flatMap((finding) => (finding.type === 'Condition' ? [finding] : []));
  const isNew = (finding: Finding) =>
    finding.type !== 'Condition' ||
    !said.some(({ condition, quote }) => condition === finding.condition || (quote !== '' && quote === finding.quote));
  return { ...verdict, findings: [...verdict.findings, ...failingConditions(object).filter(isNew)] };
}
