import type { State } from '../state.ts';
import { blocked, progressing, type Verdict } from '../verdict.ts';
import type { FindingOf } from '../finding.ts';
import type { KubeObject } from '../../kubernetes/object.ts';

export type CustomRule = (object: KubeObject) => Verdict;

/** What one part of an object says about its readiness, if it says anything. */
export type Signal = Verdict | undefined;

const gravestFirst: State[] = ['failed', 'blocked', 'progressing', 'unknown', 'ready'];

const gravity = ({ state }: Verdict) => gravestFirst.indexOf(state);

/** The gravest signal, with the findings of them all. Of equally grave ones the first gives the summary. */
export function gravest(...signals: [Verdict, ...Signal[]]): Verdict;
export function gravest(...signals: Signal[]): Signal;
export function gravest(...signals: Signal[]): Signal {
  const sorted = signals.filter((signal) => signal !== undefined).sort((a, b) => gravity(a) - gravity(b));
  const findings = sorted.flatMap((signal) => signal.findings);
  return (
    sorted[0] && {
      ...sorted[0],
      findings: [...new Map(findings.map((finding) => [JSON.stringify(finding), finding])).values()],
      notes: sorted.flatMap((signal) => signal.notes),
    }
  );
}

/** Names the listener, parent or router that a verdict is about. */
export function about(part: string, verdict: Verdict): Verdict {
  if (verdict.state === 'ready') return verdict;
  return { ...verdict, findings: verdict.findings.map((finding) => ({ ...finding, part })) };
}

export const noStatus = (awaited: FindingOf<'NoStatus'>['awaited'] = 'controller') =>
  progressing('no status yet', { type: 'NoStatus', awaited });

export const pausedBy = (by: FindingOf<'Paused'>['by'], name = '') => blocked('paused', { type: 'Paused', by, name });
