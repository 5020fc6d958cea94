import { duration } from '../text/words.ts';
import type { Snapshot } from '../wait/snapshot.ts';

/** The connection's trouble, where there is room for a word or two: `stale 12s`. Empty if there is none. */
export function staleness({ connection, startedAt, elapsedMs }: Snapshot): string {
  if (connection.state !== 'lost') return '';
  if (!connection.lastSeenAt) return 'no answer';
  return `stale ${duration(Math.round((startedAt + elapsedMs - connection.lastSeenAt) / 1000) * 1000)}`;
}
