import { conditionOf, isTrue } from '../kubernetes/conditions.ts';
import type { Lookup } from '../kubernetes/lookup.ts';
import { groupKind, isTerminating, type KubeObject } from '../kubernetes/object.ts';
import { isFinishedPod } from '../kubernetes/pod.ts';
import { goalText, isMetByDeletion, readsStatus, unmet, type Goal } from './goal.ts';
import { bySpecImages } from './image.ts';
import { isJob, jobFailure } from './job.ts';
import { applyRule, type RuleContext } from './rules.ts';
import { failed, progressing, quoted, ready, terminating, type Verdict } from './verdict.ts';
import { byRunningImages, readyAsAsked } from './version.ts';

export interface Goals {
  /** All must hold. */
  for: Goal[];
  /** Any one fails the wait. */
  failOn: Goal[];
}

export interface JudgeContext extends RuleContext {
  /** For what explains a verdict but cannot make it ready, so that nothing waits on it. */
  evidence: Lookup;
}

export const wantsReadiness = (goals: Goals) => goals.for.some(({ type }) => type === 'ready');

export const wantsDeletion = (goals: Goals) => goals.for.some(({ type }) => type === 'delete');

/** Whether the object's status is final. */
function isFinished(object: KubeObject): boolean {
  if (groupKind(object) === 'Pod') return isFinishedPod(object as never);
  return isJob(object) && (isTrue(object, 'Complete') || isTrue(object, 'Failed'));
}

function unmetGoal(object: KubeObject, goal: Goal, context: JudgeContext): Verdict | undefined {
  if (goal.type === 'condition' || goal.type === 'expression') return unmet(object, goal);
  if (goal.type === 'delete') return progressing('still exists');
  if (goal.type === 'create') return undefined;
  const verdict = applyRule(object, context);
  return verdict.state === 'ready' ? undefined : verdict;
}

/** Adds what the kind's rule knows to a condition or an expression that is not met: it may be stuck, or out of reach. */
function inLightOfRule(object: KubeObject, goal: Goal, verdict: Verdict, context: JudgeContext): Verdict {
  if (!readsStatus(goal) || verdict.state === 'unknown') return verdict;
  const rule = applyRule(object, { ...context, lookup: context.evidence });
  const findings = [...verdict.findings, ...(rule.state === 'unknown' ? [] : rule.findings)];
  if (isFinished(object)) {
    return failed(rule.summary, { type: 'GoalUnreachable', goal: goal.text, outcome: rule.summary }, ...findings);
  }
  // A failing Job has yet to write its last status, which may be what the goal waits for.
  const mayYetMeet = isJob(object) && !(goal.type === 'condition' && /^(complete|success)/i.test(goal.condition));
  const isStuck = rule.state === 'blocked' || (rule.state === 'failed' && !mayYetMeet);
  return { ...verdict, state: isStuck ? rule.state : verdict.state, findings, recheckAt: rule.recheckAt };
}

function failure(object: KubeObject, goal: Goal): Verdict {
  const condition = goal.type === 'condition' && conditionOf(object, goal.condition);
  return failed(
    'meets failOn',
    { type: 'FailOn', goal: goalText(goal, object) },
    ...(condition ? [quoted(condition)] : []),
  );
}

function byGoals(object: KubeObject, goals: Goal[], context: JudgeContext): Verdict {
  const isFailedJob =
    isJob(object) && jobFailure(object) && goals.some(({ type }) => type !== 'delete' && type !== 'create');
  if (isTerminating(object) && !isFailedJob && !goals.some((goal) => isMetByDeletion(object, goal)))
    return terminating('being deleted');

  const byRule = goals.some(({ type }) => type === 'ready') ? readyAsAsked(object, context) : undefined;
  const others = goals.flatMap((goal) => {
    const verdict = goal.type === 'ready' ? undefined : unmetGoal(object, goal, context);
    return !verdict ? [] : goal.type === 'delete' ? verdict : inLightOfRule(object, goal, verdict, context);
  });
  const byImage = byRule || goals.some(({ type }) => type === 'delete') ? undefined : bySpecImages(object, context);
  // What another version has come to says nothing of the one that was asked for.
  if (byImage) return byImage;
  const [first, ...rest] = byRule && byRule.state !== 'ready' ? [byRule, ...others] : others;
  if (rest.length > 0) return { ...first!, findings: [first!, ...rest].flatMap(({ findings }) => findings) };
  return (
    first ??
    byRule ??
    (goals.every(({ type }) => type === 'create') ? undefined : byRunningImages(object, context)) ??
    ready(goals.map((goal) => (goal.type === 'create' ? 'exists' : `meets ${goalText(goal, object)}`)).join(', '))
  );
}

/** How an object that exists stands against a wait's goals. */
export function judge(object: KubeObject, goals: Goals, context: JudgeContext): Verdict {
  const notes: string[] = [];
  for (const goal of goals.failOn) {
    const why = unmetGoal(object, goal, context);
    if (!why) return failure(object, goal);
    // A `failOn` that does not fit the object guards nothing, which must not go unsaid.
    const [finding] = why.findings;
    if (why.state === 'unknown' && finding?.type === 'GoalNotMet')
      notes.push(`failOn: ${finding.goal} ${finding.quote}`);
  }
  const verdict = byGoals(object, goals.for, context);
  return notes.length > 0 ? { ...verdict, notes: [...verdict.notes, ...notes] } : verdict;
}
