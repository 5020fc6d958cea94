import { outcomeWords } from '../report/wording.ts';
import { duration, sentence } from '../text/words.ts';
import type { Resource, Snapshot } from '../wait/snapshot.ts';

/** The connection's trouble, where there is room for a word or two: `stale 12s`. Empty if there is none. */
export function staleness({ connection, loaded, outcome, startedAt, elapsedMs }: Snapshot): string {
  if (connection.state !== 'lost') return '';
  if (!loaded) return 'no answer';
  if (outcome || !connection.lastSeenAt) return 'stale';
  return `stale ${duration(Math.round((startedAt + elapsedMs - connection.lastSeenAt) / 1000) * 1000)}`;
}

/** `Waiting`, `stale 12s` or `stale · Ready after 3s`. The trouble comes first, since a narrow view cuts the end. */
export function statusWords(snapshot: Snapshot): string {
  const trouble = staleness(snapshot);
  if (!snapshot.outcome) return trouble || outcomeWords(snapshot);
  return trouble && snapshot.loaded ? `${trouble} · ${outcomeWords(snapshot)}` : outcomeWords(snapshot);
}

/** An ended wait after a re-query that could not read: all that it showed, marked as no longer known to be so. */
export function leftStale(snapshot: Snapshot, why: string): Snapshot {
  const readAt = new Date(snapshot.startedAt + snapshot.elapsedMs).toTimeString().slice(0, 8);
  const message = `${sentence(why)} The state is stale: it is that of ${readAt}.`;
  return { ...snapshot, connection: { state: 'lost', message } };
}

/** `blocked · 0/2 available`, which is only what was last seen while the cluster does not answer. */
export function stateWords({ state, summary }: Resource, { connection }: Snapshot): string {
  const words = summary.toLowerCase() === state ? state : `${state} · ${summary}`;
  return connection.state === 'lost' ? `last seen ${words}` : words;
}
