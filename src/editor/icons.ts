import type { State } from '../readiness/state.ts';
import type { Outcome, Snapshot } from '../wait/snapshot.ts';

/** A codicon and a theme colour. No two states share a shape, so colour is never the only sign. */
export interface Look {
  icon: string;
  colour?: string;
}

const [good, bad, warning] = ['testing.iconPassed', 'problemsErrorIcon.foreground', 'problemsWarningIcon.foreground'];

export const stateLooks: Record<State, Look> = {
  ready: { icon: 'pass', colour: good },
  progressing: { icon: 'sync', colour: 'problemsInfoIcon.foreground' },
  blocked: { icon: 'warning', colour: warning },
  failed: { icon: 'error', colour: bad },
  missing: { icon: 'circle-large-outline', colour: warning },
  terminating: { icon: 'trash' },
  unknown: { icon: 'question' },
};

/** What is stale loses its colour. */
export const stateLook = (state: State, { connection }: Snapshot): Look =>
  connection.state === 'lost' ? { ...stateLooks[state], colour: 'disabledForeground' } : stateLooks[state];

export const disconnected: Look = { icon: 'debug-disconnect', colour: warning };

const outcomeLooks: Record<Outcome, Look> = {
  ready: stateLooks.ready,
  timeout: { icon: 'watch', colour: bad },
  failed: stateLooks.failed,
  error: { ...disconnected, colour: bad },
  cancelled: { icon: 'circle-slash' },
};

export function lookOf({ outcome, connection, loaded, mode, ready, total, error }: Snapshot): Look {
  if (connection.state === 'lost' && (loaded || !outcome)) return disconnected;
  if (outcome) return outcomeLooks[error?.kind === 'input' ? 'failed' : outcome];
  return mode === 'monitor' ? { icon: 'eye', colour: ready < total ? warning : undefined } : { icon: 'loading~spin' };
}
