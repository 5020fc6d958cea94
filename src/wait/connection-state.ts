import type { Feed } from '../cluster/live/feed.ts';
import type { LiveStore } from '../cluster/live/live-store.ts';
import { Need } from '../cluster/store.ts';
import type { ConnectionState } from './snapshot.ts';
import type { Tracker } from './tracking/tracker.ts';

/** Longer than a watch and its grace. Only a read that is held up by a login lasts so long without failing. */
const overdueMs = 40_000;

/** Whether what a wait shows is current. Reads that only add causes have no say. */
export function connectionOf({ board, denial }: Tracker, store: LiveStore, server: string): ConnectionState {
  const isStale = ({ isFresh, failure, heardAt }: Feed) =>
    isFresh ? Date.now() - heardAt > overdueMs : (failure ?? heardAt);
  const stale = store.feeds(Need.related).filter(isStale);
  const feed = stale.find(({ failure }) => failure) ?? stale[0];
  const message = denial ?? feed?.failure?.error.message ?? (feed && `Reconnecting to ${server}`);
  if (message === undefined) return { state: board.isLoaded ? 'live' : 'connecting' };
  return { state: 'lost', message, lastSeenAt: feed?.lastSeenAt };
}
