// Whether what runs is the version that the wait asked for.
import type { KubeObject } from '../kubernetes/object.ts';
import { byPodImages, bySpecImages } from './image.ts';
import { byLateReport } from './late-report.ts';
import { byDeclaration } from './match/index.ts';
import { byRollback } from './rollback.ts';
import { applyRule, type RuleContext } from './rules.ts';
import type { Verdict } from './verdict.ts';

/** The verdict for the goal `ready`: the object is the version that was asked for, and its kind's rule holds. */
export function readyAsAsked(object: KubeObject, context: RuleContext): Verdict {
  const wasAskedFor = (state: KubeObject) =>
    !bySpecImages(state, context) && byDeclaration(state, context)?.state !== 'progressing';
  const rollback = byRollback(object, context, wasAskedFor);
  if (rollback) return rollback;
  // The rule goes first all the same, so that what it needs is read by the time the change arrives.
  const byRule = applyRule(object, context);
  const verdict = (byRule.state === 'ready' ? byLateReport(object, context) : undefined) ?? byRule;
  const declaration = byDeclaration(object, context);
  if (declaration?.state === 'progressing') return declaration;
  const image = bySpecImages(object, context) ?? (verdict.state === 'ready' ? byPodImages(object, context) : undefined);
  return image ?? (declaration ? { ...verdict, notes: [...verdict.notes, ...declaration.notes] } : verdict);
}
