import { InputError } from '../../input/error.ts';
import { limits } from '../../input/limits.ts';
import { conditionStatus } from '../../kubernetes/conditions.ts';
import type { ConditionGoal, Expression, Goal } from '../../readiness/goal.ts';
import { suggestion } from '../../text/near-match.ts';
import { celGoal } from './cel.ts';
import { jsonPathGoal } from './jsonpath-goal.ts';

const forms = 'ready, create, delete, condition=TYPE[=STATUS], jsonpath={EXPR}[=VALUE] or cel=EXPR';

function conditionGoal(text: string, argument: string, reason: string | undefined): ConditionGoal {
  const [condition = '', written = 'True', ...rest] = argument.split('=').map((part) => part.trim());
  const status = conditionStatus(written);
  if (!condition || !status || rest.length > 0) {
    throw new InputError(
      `Bad goal "${text}": write condition=TYPE or condition=TYPE=STATUS, where STATUS is True, False or Unknown.`,
    );
  }
  return { type: 'condition', text: reason ? `${text} with reason ${reason}` : text, condition, status, reason };
}

export async function parseExpression(
  language: 'cel' | 'jsonpath',
  source: string,
  text = source,
): Promise<Expression> {
  if (Buffer.byteLength(source) > limits.expressionBytes) {
    throw new InputError(`An expression is longer than the limit of ${limits.expressionBytes / 1024} KB.`);
  }
  return { type: 'expression', text, ...(language === 'cel' ? await celGoal(source) : jsonPathGoal(source)) };
}

/** Reads one value of `for` or `failOn`. */
export async function parseGoal(text: string, reason?: string): Promise<Goal> {
  const [, word = '', argument] = /^([^=]*)(?:=(.*))?$/s.exec(text.trim())!;
  const type = word.toLowerCase();
  if (argument === undefined && (type === 'ready' || type === 'create' || type === 'delete'))
    return { type, text: type };
  if (argument !== undefined && type === 'condition') return conditionGoal(text, argument, reason);
  if (argument !== undefined && (type === 'cel' || type === 'jsonpath')) return parseExpression(type, argument, text);
  const hint = suggestion(word, ['ready', 'create', 'delete', 'condition', 'jsonpath', 'cel']);
  throw new InputError(`Bad goal "${word}": write ${forms}. ${hint ?? ''}`);
}
