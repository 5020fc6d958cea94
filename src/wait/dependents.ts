import type { Access } from '../cluster/access/access.ts';
import { compileRules } from '../definition/saved.ts';
import type { Lookup } from '../kubernetes/lookup.ts';
import { isTerminating, type KubeObject } from '../kubernetes/object.ts';
import { mapRead, type Read } from '../kubernetes/read.ts';
import { isKind } from '../kubernetes/ref.ts';
import { applyRule } from '../readiness/rules.ts';
import { podsOf, readSelectedPods } from '../readiness/workload-pods.ts';
import { consult, type ConsultOptions } from './consult.ts';
import { hasPods, podAsDependent, type Dependent } from './pods.ts';
import type { StartOptions } from './start.ts';

function ownedBy(owner: KubeObject, lookup: Lookup): Read<KubeObject[]> {
  if (!hasPods(owner)) return lookup.owned(owner);
  const { current, superseded, terminating } = podsOf(owner, lookup);
  return mapRead(readSelectedPods(owner, lookup), () => [...current, ...superseded, ...terminating]);
}

/** A workload's Pods, or what any other object owns, each by the rule for its kind. */
export async function readDependents(
  access: Access,
  owner: KubeObject,
  { rules = [], ...options }: ConsultOptions & Pick<StartOptions, 'rules'>,
): Promise<Read<Dependent[]>> {
  const userRules = await compileRules(rules);
  return consult(access, options, (lookup, redactor) => {
    const context = { now: Date.now(), lookup, settle: false, drained: false, alone: false, memory: {}, images: [] };
    function judged(object: KubeObject): Dependent {
      if (isKind(object, 'Pod')) return podAsDependent(object);
      if (isTerminating(object)) return { object, state: 'terminating', summary: 'being deleted' };
      const { state, summary } = applyRule(object, { ...context, userRules, hasStatus: 'status' in object });
      return { object, state, summary: redactor.redact(summary) };
    }
    return mapRead(ownedBy(owner, lookup), (objects) => objects.map(judged));
  });
}
