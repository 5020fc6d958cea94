import type { Verdict } from '../readiness/verdict.ts';
import { merge, remark, through, type Cause, type Evidence } from './cause.ts';
import { diagnoseJob } from './job.ts';

/** Helm's own words on a revision that it has not applied, and why the hook that they name failed. */
export function diagnoseRelease({ state, findings }: Verdict, namespace: string, evidence: Evidence): Cause[] {
  return findings.flatMap(({ reason, message }) => {
    // Helm 4 writes the first form, and Helm 3 the second.
    const [, name] = /\bJob\/[^/\s]+\/([-a-z0-9.]+)/.exec(message) ?? /\bjob (\S+) failed/.exec(message) ?? [];
    const hook = name && evidence.lookup.get('Job', namespace, name);
    const own = remark(reason, message, { blocking: state === 'blocked' });
    return [own, ...(hook ? merge(through(hook, diagnoseJob(hook, evidence))) : [])];
  });
}
