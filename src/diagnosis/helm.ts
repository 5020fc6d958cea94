import type { Verdict } from '../readiness/verdict.ts';
import { causeOf, type Cause, type Evidence } from './cause.ts';

export function diagnoseRelease({ state, findings }: Verdict, namespace: string, evidence: Evidence): Cause[] {
  void evidence;
  return findings.map((each) =>
    causeOf({ group: 'helm.sh', kind: 'Release', namespace, name: '' }, each, state === 'blocked'),
  );
}
