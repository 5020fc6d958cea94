import { resolveAccess, type AccessOptions } from '../cluster/access/access.ts';
import { checkedNamespace } from '../definition/names.ts';
import { planWait, type PlanOptions } from '../definition/plan.ts';
import { compileRules } from '../definition/saved.ts';
import type { RuleDefinition } from '../definition/schema.ts';
import { Session, type SessionOptions } from './session.ts';

export interface StartOptions extends PlanOptions, AccessOptions, SessionOptions {
  /** Users' rules for kinds, as in `kubeready.yaml`. */
  rules?: readonly RuleDefinition[];
}

/** Checks a definition, reads its files and the kubeconfig, and starts the wait. Bad input throws an `InputError`. */
export async function startWait(definition: unknown, options: StartOptions = {}): Promise<Session> {
  const plan = await planWait(definition, options);
  const userRules = await compileRules(options.rules ?? []);
  const access = resolveAccess(plan.definition.context, options);
  checkedNamespace(plan.definition.namespace ?? access.namespace);
  return new Session(plan, access, userRules, options);
}
