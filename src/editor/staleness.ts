import { duration } from '../text/words.ts';
import type { Resource, Snapshot } from '../wait/snapshot.ts';

/** The connection's trouble, where there is room for a word or two: `stale 12s`. Empty if there is none. */
export function staleness({ connection, startedAt, elapsedMs }: Snapshot): string {
  if (connection.state !== 'lost') return '';
  if (!connection.lastSeenAt) return 'no answer';
  return `stale ${duration(Math.round((startedAt + elapsedMs - connection.lastSeenAt) / 1000) * 1000)}`;
}

/** `blocked · 0/2 available`, which is only what was last seen while the cluster does not answer. */
export function stateWords({ state, summary }: Resource, { connection }: Snapshot): string {
  const words = summary.toLowerCase() === state ? state : `${state} · ${summary}`;
  return connection.state === 'lost' ? `last seen ${words}` : words;
}
