// Whether what runs is the version that the wait asked for.
import type { KubeObject } from '../kubernetes/object.ts';
import { isKind } from '../kubernetes/ref.ts';
import { byPodImages, bySpecImages, usesRepository } from './image.ts';
import { byLateReport, readyPodCount } from './late-report.ts';
import { byDeclaration } from './match/index.ts';
import { byRollback } from './rollback.ts';
import { applyRule, type RuleContext } from './rules.ts';
import { progressing, type Verdict } from './verdict.ts';
import { readSelectedPods } from './workload-pods.ts';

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

/** For a goal on the status other than `ready`, which the Pods of the version before may meet. */
export function byRunningImages(object: KubeObject, context: RuleContext): Verdict | undefined {
  if (readyPodCount(object) === undefined || !context.images.some((image) => usesRepository(object, image)))
    return undefined;
  if (isKind(object, 'Pod')) {
    const { state, findings } = applyRule(object, context);
    const changed = findings.filter(({ type }) => type === 'ImageChanged');
    return state !== 'ready' && changed.length > 0 ? progressing('on its old image', ...changed) : undefined;
  }
  if (readSelectedPods(object, context.lookup).is !== 'unreadable') return byPodImages(object, context);
  // Only a finished rollout shows what Pods run that cannot be read.
  const verdict = applyRule(object, { ...context, settle: false });
  return verdict.state === 'ready' ? undefined : verdict;
}
