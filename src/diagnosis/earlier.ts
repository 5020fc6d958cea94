// What an object's last causes knew, and the cluster no longer says.
import { isBuiltIn } from '../kubernetes/kinds.ts';
import type { KubeObject } from '../kubernetes/object.ts';
import { isKind, refKey } from '../kubernetes/ref.ts';
import type { State } from '../readiness/state.ts';
import { asRemark, hasType, isBlocking, quoteOf, type Cause } from './cause.ts';
import { mayBeKill } from './crash.ts';
import { causeId, merge } from './identity.ts';
import { isSameFailure } from './job.ts';

const isSameContainer = (a: Cause, b: Cause) =>
  a.container?.name === b.container?.name && refKey(a.subject) === refKey(b.subject);

/** Equal for a cause and its later self, which may quote more once the Pod's Secrets have been read. */
const whatBefell = ({ fact, container, past }: Cause) => [fact.type, container?.pod, container?.name, past].join();

/** The first error of a pull, the last words of a crash, the hook that the kubelet killed a container for. */
function keepSpecific(cause: Cause, earlier: readonly Cause[]): Cause {
  const { fact } = cause;
  const equal = earlier.filter((other) => !other.past && causeId(other) === causeId(cause));
  const kept = { ...cause };
  if ((fact.type === 'PullFailed' || fact.type === 'PostStartFailed') && !fact.quote) {
    kept.fact = { ...fact, quote: equal.map(quoteOf).find(Boolean) ?? '' };
  }
  if (fact.type === 'Exited' && mayBeKill(fact.code)) {
    const kill = earlier.find((other) => hasType(other, 'PostStartFailed') && isSameContainer(cause, other));
    if (kill?.fact.type === 'PostStartFailed') {
      return { ...cause, fields: kill.fields, fact: { ...kill.fact, restarts: fact.restarts } };
    }
  }
  const mayKeepLog = cause.container && !cause.logs && !cause.past;
  const quoting = mayKeepLog ? equal.find(({ logs }) => logs) : undefined;
  return quoting ? { ...kept, logs: quoting.logs, isLogTail: quoting.isLogTail } : kept;
}

/** An operator that retries replaces its error with "reconciling" each time, and a deadline may fall just then. */
function overwrittenError(causes: Cause[], earlier: readonly Cause[]): Cause[] {
  if (causes.some((cause) => cause.blocking || hasType(cause, 'GenerationNotObserved'))) return [];
  const error = earlier.find((cause) => isBlocking(cause) && cause.paths[0]?.length === 0);
  return error
    ? [{ ...asRemark(error), past: 'earlier', since: undefined }]
    : earlier.filter(({ past }) => past === 'earlier');
}

/** A container that is restarted in its Pod keeps only its last two logs, so its first failure must be remembered. */
function firstTry(causes: Cause[], earlier: readonly Cause[]): Cause[] {
  if (causes.some(({ past }) => past)) return [];
  const first =
    earlier.find(({ past }) => past === 'firstTry') ??
    earlier.find(({ fact, logs }) => logs && fact.type === 'Exited' && fact.restarts <= 1);
  const later = causes.filter((cause) => first && cause.logs && isSameContainer(cause, first));
  if (!first || later.length === 0 || later.some((cause) => isSameFailure(cause, first))) return [];
  return [{ ...asRemark(first), past: 'firstTry' }];
}

export function withEarlier(object: KubeObject, state: State, present: Cause[], earlier: readonly Cause[]): Cause[] {
  if (earlier.length === 0) return present;
  const causes = present.map((cause) => keepSpecific(cause, earlier));
  if (isKind(object, 'Job')) causes.push(...firstTry(causes, earlier));
  if (state === 'failed') {
    // A Job that fails takes its Pods with it, and they were all that knew why.
    const known = new Set(causes.map(causeId));
    const stillTold = new Set(causes.map(whatBefell));
    const isLost = (cause: Cause) =>
      cause.container &&
      !known.has(causeId(cause)) &&
      !stillTold.has(whatBefell(cause)) &&
      (cause.logs ?? !hasType(cause, 'StillRunning'));
    return merge([...causes, ...earlier.filter(isLost)]);
  }
  return state === 'progressing' && !isBuiltIn(object.apiVersion)
    ? [...causes, ...overwrittenError(causes, earlier)]
    : causes;
}
