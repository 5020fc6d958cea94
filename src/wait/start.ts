import { resolveAccess, type AccessOptions } from '../cluster/access/access.ts';
import type { LoginOptions } from '../cluster/access/plugin.ts';
import { Client } from '../cluster/client.ts';
import { systemClock } from '../cluster/clock.ts';
import { defaultRequestTimeoutMs, httpTransport } from '../cluster/transport.ts';
import { checkedNamespace } from '../definition/names.ts';
import { planWait, type PlanOptions } from '../definition/plan.ts';
import { compileRules } from '../definition/saved.ts';
import type { RuleDefinition } from '../definition/schema.ts';
import { Session, type SessionOptions } from './session.ts';

export interface StartOptions extends PlanOptions, AccessOptions, LoginOptions, Omit<SessionOptions, 'userRules'> {
  /** Users' rules for kinds, as in `kubeready.yaml`. */
  rules?: readonly RuleDefinition[];
}

/** A page is parsed in one go, so a wait that yields takes small ones. */
const smallPage = 200;

/** Checks a definition, reads its files and the kubeconfig, and starts the wait. Bad input throws an `InputError`. */
export async function startWait(definition: unknown, options: StartOptions = {}): Promise<Session> {
  const replan = () => planWait(definition, options);
  const plan = await replan();
  const userRules = await compileRules(options.rules ?? []);
  const access = resolveAccess(plan.definition.context, options);
  checkedNamespace(plan.definition.namespace ?? access.namespace);
  const { requestTimeoutMs = defaultRequestTimeoutMs, yields } = options;
  const transport = httpTransport(new Client(access, options), requestTimeoutMs, yields ? smallPage : undefined);
  return new Session(plan, { access, transport, clock: systemClock, replan }, { ...options, userRules });
}
