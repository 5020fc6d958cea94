import { conditionOf, conditionsOf, type Condition } from '../../kubernetes/conditions.ts';
import type { KubeObject } from '../../kubernetes/object.ts';
import type { Finding } from '../finding.ts';
import { blocked, failed, label, outdated, progressing, quoted, ready, type Verdict } from '../verdict.ts';
import { hasEnded, isRun, isUnderWay } from './runs.ts';
import type { Signal } from './signals.ts';
import { toneOf, wordsOf } from './words.ts';

/** Types that sum up the whole object. */
const overall = /^(?:ready|succeeded)$/;

/** Types that stand in for Ready, and that contradict it when they are false. */
const synonym = /^(?:available|healthy|synced|reconciled)$/;

/** Last words of the types that report on one part or step, such as `DatabaseReady`. */
const part =
  /\b(?:ready|available|healthy|synced|synchronized|reconciled|succeeded|success|successful|completed?|up to date|established|deployed|installed|applied|provisioned|configured|programmed|accepted|admitted|resolved|bound|connected|valid|active|running)$/;

/** Types that end like a part's but need not be true. */
const lookalike = /^(?:not|partially) |^(?:update|upgrade) available$/;

/** Last words of the types that are true while the controller is at work. */
const working =
  /\b(?:reconciling|progressing|in progress|pending|issuing|creating|provisioning|initializing|installing|deploying|starting|restarting|updating|upgrading|scaling(?: up| down)?|rolling out|deleting|terminating)$/;

/** Last words of the reasons that tell of one step, such as `ReplicaSetUpdated`, and not of the end. */
const step = /\b(?:updated|registered|(?:set|controller|revision) created)$/;

/** Types can carry a domain, as in `example.com/Ready`. */
const nameOf = ({ type }: Condition) => wordsOf(type.slice(type.lastIndexOf('/') + 1));

const says = (verdict: typeof blocked, condition: Condition) => verdict(label(condition), quoted(condition));

/** For conditions that are bad news when true. */
function objection(object: KubeObject, condition: Condition): Signal {
  const name = nameOf(condition);
  const reason = toneOf(condition.reason);
  if (condition.status !== 'True') {
    return name === 'progressing' && reason === 'fault' ? says(blocked, condition) : undefined;
  }
  if (name === 'stalled' || (name === 'failed' && hasEnded(object))) return says(failed, condition);
  // The rest of a name such as ErrorPagesReady or ScalingReady only says what is ready.
  if (/(?<!\bnot|\bpartially) ready$/.test(name)) return undefined;
  const tone = toneOf(name);
  if (tone === 'fault' || tone === 'paused') return says(blocked, condition);
  if (/\bnot ready$/.test(name)) return unmet(condition);
  // Operators that imitate a Deployment leave Progressing true, with a reason such as NewReplicaSetAvailable.
  if (name === 'progressing' && reason === 'good' && !step.test(wordsOf(condition.reason))) return undefined;
  return working.test(name) ? says(progressing, condition) : undefined;
}

/** Controllers retry, so an error is never taken as final. */
function unmet(condition: Condition): Verdict {
  const { status, reason, message } = condition;
  const tone = toneOf(reason === '' || reason === 'NotReady' ? message : reason);
  const stuck = status !== 'Unknown' && (tone === 'fault' || tone === 'paused');
  return says(stuck ? blocked : progressing, condition);
}

/** For conditions that must be true. */
function assurance(object: KubeObject, condition: Condition): Signal {
  const name = nameOf(condition);
  if (condition.status === 'False' && name === 'succeeded' && isRun(object)) return says(failed, condition);
  if (condition.status !== 'True') return unmet(condition);
  // To be complete is to be over; the reason says how it went.
  if (/\bcompleted?$/.test(name) && toneOf(condition.reason) === 'fault') return says(blocked, condition);
  if (isUnderWay(object, name)) return says(progressing, condition);
  // What is running may be only the controller's own loop.
  return name === 'running' && !/success/i.test(condition.reason) ? undefined : ready(label(condition));
}

/** The conditions that must be true. Parts count only where nothing sums them up: many are optional. */
function required(conditions: Condition[]): Condition[] {
  const named = (pattern: RegExp) => conditions.filter((condition) => pattern.test(nameOf(condition)));
  const summing = named(overall);
  if (summing.length > 0) return [...summing, ...named(synonym)];
  const isOver = named(/\b(?:completed?|success|successful)$/).some(({ status }) => status === 'True');
  const isLeftBehind = (name: string) => isOver && /\b(?:running|active)$/.test(name);
  return named(part).filter((condition) => !lookalike.test(nameOf(condition)) && !isLeftBehind(nameOf(condition)));
}

/** Types that report on the controller's last attempt to bring about the spec. Ready may be about what ran before it. */
const operation =
  /\b(?:operation|apply|applied|reconcil\w+|released?|(?:upgrad|updat)ed?|install(?:ed)?|deploy(?:ed)?|sync)\b/;

/** For types that say nothing by themselves, such as `Irreconcilable`, where no condition speaks for the whole. */
function suspicion(condition: Condition, all: Condition[]): Signal {
  const name = nameOf(condition);
  if (toneOf(condition.reason) !== 'fault' || condition.status === 'Unknown') return undefined;
  if (condition.status === 'True' && /\bready$/.test(name)) return undefined;
  const isFailedOperation = condition.status === 'False' && operation.test(name) && (toneOf(name) ?? 'good') === 'good';
  if (isFailedOperation && !lookalike.test(name)) return says(blocked, condition);
  const isOutranked = all.some((other) => overall.test(nameOf(other)) || synonym.test(nameOf(other)));
  return isOutranked || toneOf(name) ? undefined : says(blocked, condition);
}

/** The current conditions that are false and tell of a fault, or are false where true is good. They explain, and never decide. */
export function failingConditions(object: KubeObject): Finding[] {
  const isFailing = (condition: Condition) => {
    const name = nameOf(condition);
    const tone = toneOf(name);
    if (condition.status !== 'False' || tone === 'fault' || tone === 'paused' || lookalike.test(name)) return false;
    const isOptional = /\b(?:disabled|not (?:configured|enabled|required|needed))\b/.test(wordsOf(condition.reason));
    return toneOf(condition.reason) === 'fault' || (part.test(name) && condition.message !== '' && !isOptional);
  };
  return conditionsOf(object)
    .filter((condition) => isFailing(condition) && !outdated(object, condition.observedGeneration))
    .map(quoted);
}

/** What the conditions say, and whether any that were read describe an older generation. */
export function conditionSignals(object: KubeObject): { signals: Verdict[]; stale: boolean } {
  const conditions = conditionsOf(object);
  const wanted = required(conditions);
  const signals: Verdict[] = [];
  let stale = false;
  // Ready goes first, so that it gives the summary.
  for (const condition of new Set([...wanted, ...conditions])) {
    const signal =
      objection(object, condition) ??
      (wanted.includes(condition) ? assurance(object, condition) : suspicion(condition, conditions));
    if (!signal) continue;
    const old = outdated(object, condition.observedGeneration);
    stale ||= old !== undefined;
    signals.push(old ?? signal);
  }
  return { signals, stale };
}

/** For a condition that is a fault in one status, and that need not be reported at all. */
export function blockedIf(object: KubeObject, type: string, status: 'True' | 'False'): Signal {
  const condition = conditionOf(object, type);
  if (condition?.status !== status) return undefined;
  return outdated(object, condition.observedGeneration) ?? says(blocked, condition);
}
