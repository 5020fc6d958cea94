import { conditionsOf, findCondition, type Condition } from '../kubernetes/conditions.ts';
import type { KubeObject } from '../kubernetes/object.ts';
import { blocked, label, outdated, progressing, quoted, ready, type Verdict } from './verdict.ts';

/** The status that each condition must have, and whether the opposite status is a fault or only a wait. */
export type Wanted = Record<string, { status: 'True' | 'False'; otherwise: 'blocked' | 'progressing' }>;

export const mustBe = (status: 'True' | 'False') => ({ status, otherwise: 'blocked' as const });
export const willBe = (status: 'True' | 'False') => ({ status, otherwise: 'progressing' as const });

/** Ready when every wanted condition is reported, current and right. Quotes each one that is not. */
export function byConditions(
  object: KubeObject,
  wanted: Wanted,
  conditions: readonly Condition[] = conditionsOf(object),
): Verdict {
  const absent: string[] = [];
  const right: Condition[] = [];
  const wrong: Condition[] = [];
  let verdict = progressing;
  for (const [type, { status, otherwise }] of Object.entries(wanted)) {
    const condition = findCondition(conditions, type);
    const old = outdated(object, condition?.observedGeneration);
    if (old) return old;
    if (!condition) absent.push(type);
    else if (condition.status === status) right.push(condition);
    else {
      wrong.push(condition);
      if (otherwise === 'blocked' && condition.status !== 'Unknown') verdict = blocked;
    }
  }
  if (absent.length + wrong.length === 0) return ready(right.map(label).join(', '));
  const findings = wrong.map(quoted);
  if (absent.length > 0) findings.push({ type: 'ConditionMissing', conditions: absent });
  return verdict(wrong.map(label).join(', ') || `no ${absent[0]} condition yet`, ...findings);
}
