import { conditionOf, conditionsOf } from '../kubernetes/conditions.ts';
import { without } from '../kubernetes/field-path.ts';
import { items, record, text } from '../kubernetes/fields.ts';
import type { KubeObject, Metadata } from '../kubernetes/object.ts';
import { isKind } from '../kubernetes/ref.ts';
import { hideSecretValues, isSecret } from '../kubernetes/secrets.ts';
import { label, outdated, progressing, quoted, unknown, type Verdict } from './verdict.ts';

/** A compiled JSONPath or CEL test. */
export interface Expression {
  type: 'expression';
  /** As the user wrote it. */
  text: string;
  /** The paths of the fields that it reads. `*` is any key or item, and `**` any depth. */
  reads: string[][];
  /** The texts that it quotes, such as the type of a condition. */
  literals: string[];
  /** `detail` follows the text in a sentence: "is false". `unanswerable`: the expression does not fit the object. */
  test(object: KubeObject): { met: boolean; detail: string; unanswerable?: boolean };
}

export interface ConditionGoal {
  type: 'condition';
  text: string;
  condition: string;
  status: string;
  reason?: string;
}

export type Goal = { type: 'ready' | 'create' | 'delete'; text: string } | ConditionGoal | Expression;

/** Whether an expression reads the field at `path`, a part of it, or something that holds it. */
const reads = ({ reads: paths }: Expression, ...path: string[]) =>
  paths.some((steps) => {
    const anyDepth = steps.indexOf('**');
    const fixed = anyDepth < 0 ? steps : steps.slice(0, anyDepth);
    return fixed.slice(0, path.length).every((step, index) => step === '*' || step === path[index]);
  });

export const readsStatus = (goal: Goal) => goal.type !== 'expression' || reads(goal, 'status');

/** A goal in words that are safe to show: an expression on a Secret may spell out a value. */
export const goalText = (goal: Goal, object: KubeObject) =>
  goal.type === 'expression' && isSecret(object) ? 'the expression' : goal.text;

function unmetCondition(object: KubeObject, goal: ConditionGoal): Verdict | undefined {
  const condition = conditionOf(object, goal.condition);
  if (!condition) {
    const reported = conditionsOf(object).map(({ type }) => type);
    return progressing(`no ${goal.condition} condition`, {
      type: 'ConditionMissing',
      conditions: [goal.condition],
      reported,
    });
  }
  const old = outdated(object, condition.observedGeneration);
  if (old) return old;
  if (condition.status !== goal.status) return progressing(label(condition), quoted(condition));
  if (goal.reason === undefined || goal.reason.toLowerCase() === condition.reason.toLowerCase()) return undefined;
  return progressing(`${label(condition)}, but not with reason ${goal.reason}`, quoted(condition));
}

function unmetExpression(object: KubeObject, goal: Expression): Verdict | undefined {
  const named = reads(goal, 'status', 'conditions')
    ? conditionsOf(object).filter(({ type }) => goal.literals.includes(type))
    : [];
  const old = named.map((condition) => outdated(object, condition.observedGeneration)).find(Boolean);
  if (old) return old;
  const { met, detail, unanswerable } = goal.test(object);
  if (met) return undefined;
  // The detail quotes what the expression found.
  const quote = hideSecretValues(object) === object ? detail : 'is not met';
  return (unanswerable ? unknown : progressing)('goal not met', {
    type: 'GoalNotMet',
    goal: goalText(goal, object),
    quote,
  });
}

/** Why an object does not meet a condition or an expression, or `undefined` if it does. */
export function unmet(object: KubeObject, goal: ConditionGoal | Expression): Verdict | undefined {
  const old = readsStatus(goal) ? outdated(object, record(object.status).observedGeneration) : undefined;
  return old ?? (goal.type === 'condition' ? unmetCondition(object, goal) : unmetExpression(object, goal));
}

/** The object without the marks that its deletion has put on it. */
function beforeDeletion(object: KubeObject): KubeObject {
  const metadata = [['deletionTimestamp'], ['deletionGracePeriodSeconds']].reduce<unknown>(
    without,
    object.metadata,
  ) as Metadata;
  const status = record(object.status);
  const isMark = (word: unknown) => /^(?:Terminating|Deleting)$/.test(text(word));
  // A Namespace has conditions only while it is being deleted.
  const conditions = isKind(object, 'Namespace') ? [] : items(status.conditions).filter(({ type }) => !isMark(type));
  const fields = Object.entries(status).map(([key, value]) => [
    key,
    key === 'conditions' ? conditions : isMark(value) ? 'Active' : value,
  ]);
  return { ...object, metadata, status: Object.fromEntries(fields) };
}

/** Whether a terminating object meets a goal that it would not meet otherwise, as `{.metadata.deletionTimestamp}`. */
export const isMetByDeletion = (object: KubeObject, goal: Goal) =>
  (goal.type === 'condition' || goal.type === 'expression') &&
  !unmet(object, goal) &&
  unmet(beforeDeletion(object), goal) !== undefined;
