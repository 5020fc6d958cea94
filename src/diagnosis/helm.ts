import { isKind, type ObjectRef } from '../kubernetes/ref.ts';
import type { HelmStanding } from '../readiness/helm.ts';
import type { Verdict } from '../readiness/verdict.ts';
import { causeOf, isBlocking, through, type Cause, type Evidence } from './cause.ts';
import { explain, redacted, type Explanation } from './explain.ts';

const noGoals = { for: [], failOn: [] };

/** Helm's own words on a release that it holds back, and what is wrong with the hooks that it ran. */
export function diagnoseRelease(
  release: ObjectRef,
  { state, findings }: Verdict,
  hooks: HelmStanding['unfinishedHooks'],
  evidence: Evidence,
  earlier: readonly Cause[],
): Explanation {
  const explanations = hooks.flatMap((ref) => {
    const hook = evidence.lookup.object(ref);
    if (hook.is !== 'found' || !isKind(hook.value, 'Job', 'Pod')) return [];
    const explanation = explain(hook.value, evidence.verdictOn(hook.value), noGoals, evidence, []);
    // Helm makes the hook anew at the next upgrade, so the advice to delete a failed Job does not hold.
    const causes = explanation.causes.map(({ remedy, ...cause }) =>
      remedy?.type === 'DeleteJob' ? cause : { ...cause, remedy },
    );
    return { ...explanation, causes: through(hook.value, causes) };
  });
  const ofHooks = explanations.flatMap(({ causes }) => causes);
  const isOver = state === 'blocked' || state === 'failed';
  // Helm may delete a hook that has failed, and its Pods were all that knew why.
  const knowsWhy = (cause: Cause) => cause.paths.some((path) => path.length > 1);
  const remembered = isOver && !ofHooks.some(knowsWhy) ? earlier.filter(knowsWhy) : [];
  const own = findings.map((finding) => redacted(causeOf(release, finding, isOver), evidence.redactor));
  return {
    state: state === 'progressing' && ofHooks.some(isBlocking) ? 'blocked' : state,
    causes: [...own, ...ofHooks, ...remembered],
    recheckAt: Math.min(...explanations.map(({ recheckAt = Infinity }) => recheckAt)),
  };
}
