import { isBuiltIn } from '../kubernetes/kinds.ts';
import { isTerminating, type KubeObject } from '../kubernetes/object.ts';
import { wantsDeletion, type Goals } from '../readiness/judge.ts';
import type { State } from '../readiness/state.ts';
import type { Verdict } from '../readiness/verdict.ts';
import { keepSpecific, merge, remark, sameness, type Cause, type Evidence } from './cause.ts';
import { diagnose } from './diagnose.ts';

export interface Explanation {
  state: State;
  causes: Cause[];
  /** Remarks that do not hold the wait back. */
  notes?: string[];
  /** When time alone will change the causes. */
  recheckAt?: number;
}

const mostCauses = 10;

/** An operator that retries replaces its error with "reconciling" each time, and a deadline may fall just then. */
function earlierError(causes: Cause[], earlier: readonly Cause[]): Cause[] {
  if (causes.some(({ blocking, reason }) => blocking || reason === 'GenerationNotObserved')) return [];
  const error = earlier.find(({ blocking }) => blocking);
  return error
    ? [remark('EarlierError', `earlier: ${error.message}`)]
    : earlier.filter(({ reason }) => reason === 'EarlierError');
}

/** The causes of a verdict, and the state that they make of it. `earlier` are the causes that the object last had. */
export function explain(
  object: KubeObject,
  verdict: Verdict,
  goals: Goals,
  evidence: Evidence,
  earlier: readonly Cause[],
): Explanation {
  const { state } = verdict;
  if (state === 'ready') return { state, causes: [] };
  if (wantsDeletion(goals) && !isTerminating(object) && state !== 'failed') {
    return { state, causes: [remark('NotDeleted', 'it exists, and nothing has asked to delete it')] };
  }
  let causes = keepSpecific(diagnose(object, verdict, evidence), earlier);
  if (state === 'failed') {
    // A Job that fails takes its Pods with it, and they were all that knew why.
    const known = new Set(causes.map((cause) => sameness(cause)));
    causes = merge([...causes, ...earlier.filter((cause) => cause.container && !known.has(sameness(cause)))]);
  }
  if (state === 'progressing' && !isBuiltIn(object.apiVersion)) causes.push(...earlierError(causes, earlier));
  if (causes.length === 0) causes = [remark('Progressing', 'its controller is still at work, and reports no fault')];
  if (causes.length > mostCauses)
    causes = [...causes.slice(0, mostCauses), remark('More', `and ${causes.length - mostCauses} more causes`)];
  return { state: state === 'progressing' && causes.some(({ blocking }) => blocking) ? 'blocked' : state, causes };
}
