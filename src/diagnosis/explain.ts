import type { Lookup } from '../kubernetes/lookup.ts';
import { isTerminating, type KubeObject } from '../kubernetes/object.ts';
import type { Read } from '../kubernetes/read.ts';
import { refTo } from '../kubernetes/ref.ts';
import { redactFinding, type Finding } from '../readiness/finding.ts';
import { wantsDeletion, type Goals } from '../readiness/judge.ts';
import type { State } from '../readiness/state.ts';
import type { Verdict } from '../readiness/verdict.ts';
import type { Redactor } from '../text/redactor.ts';
import { shortened } from '../text/words.ts';
import { causeOf, isBlocking, type Cause, type Evidence } from './cause.ts';
import { diagnose } from './diagnose.ts';
import { withEarlier } from './earlier.ts';

export interface Explanation {
  state: State;
  causes: Cause[];
  /** Remarks that do not hold the wait back. */
  notes?: string[];
  /** When time alone will change the causes. */
  recheckAt?: number;
}

const longestQuote = 700;

/** The API server repeats a whole refused value, such as a Pod template, before it says what is wrong with it. */
const withoutEcho = (text: string) => text.replace(/(Invalid value: )[\w.&]*[{[].{80,}?[}\]]: (?=[a-z`])/gs, '$1…: ');

/** The cause with no credential in its quotes, and none of them too long to read. */
export function redacted(cause: Cause, redactor: Redactor): Cause {
  // Every fact keeps its free text where a finding does.
  const fact = redactFinding(cause.fact as Finding, (text) =>
    shortened(withoutEcho(redactor.redact(text)).trim(), longestQuote),
  );
  return { ...cause, fact, ...(cause.behind && { behind: redacted(cause.behind, redactor) }) };
}

/** Whether `ask` needs something that has yet to arrive, or else something that is unreadable. */
function unreadBy(lookup: Lookup, ask: (lookup: Lookup) => unknown) {
  const answers = new Set<Read<unknown>['is']>();
  const watched = new Proxy(lookup, {
    get:
      (_, method: keyof Lookup) =>
      (...query: unknown[]) => {
        const read = (lookup as unknown as Record<string, (...query: unknown[]) => Read<unknown>>)[method]!(...query);
        answers.add(read.is);
        return read;
      },
  });
  ask(watched);
  return (['pending', 'unreadable'] as const).find((answer) => answers.has(answer));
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
    return { state, causes: [causeOf(refTo(object), { type: 'NotDeleted' })] };
  }
  const present = diagnose(object, verdict, evidence).map((cause) => redacted(cause, evidence.redactor));
  const causes = withEarlier(object, state, present, earlier);
  if (causes.length === 0) {
    const unread = unreadBy(evidence.lookup, (lookup) => diagnose(object, verdict, { ...evidence, lookup }));
    causes.push(causeOf(refTo(object), { type: 'Progressing', unread }));
  }
  const soonest = present.reduce((time, { recheckAt = Infinity }) => Math.min(time, recheckAt), Infinity);
  return {
    state: state === 'progressing' && causes.some(isBlocking) ? 'blocked' : state,
    causes,
    recheckAt: soonest < Infinity ? soonest : undefined,
  };
}
