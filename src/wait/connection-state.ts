import type { LiveStore } from '../cluster/live/live-store.ts';
import { Need } from '../cluster/store.ts';
import type { ConnectionState } from './snapshot.ts';
import type { Tracker } from './tracking/tracker.ts';

/** Whether what a wait shows is current. Reads that only add causes have no say. */
export function connectionOf({ board, denial }: Tracker, store: LiveStore, server: string): ConnectionState {
  const stale = store.feeds(Need.related).filter(({ isFresh, failure, heardAt }) => !isFresh && (failure ?? heardAt));
  const feed = stale.find(({ failure }) => failure) ?? stale[0];
  const message = denial ?? feed?.failure?.error.message ?? (feed && `Reconnecting to ${server}`);
  if (message === undefined) return { state: board.isLoaded ? 'live' : 'connecting' };
  return { state: 'lost', message, lastSeenAt: feed?.lastSeenAt };
}
