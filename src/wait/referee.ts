import type { Feed } from '../cluster/live/feed.ts';
import type { LiveStore } from '../cluster/live/live-store.ts';
import { quietMs } from '../cluster/live/source.ts';
import { Need } from '../cluster/store.ts';
import { duration } from '../text/words.ts';
import type { Outcome } from './snapshot.ts';
import type { Tracker } from './tracking/tracker.ts';

export interface Terms {
  startedAt: number;
  /** At or before `startedAt` for a single check. */
  deadline: number;
  stableForMs: number;
  failAfterMs: number;
}

export interface Ending {
  outcome: Outcome;
  /** With `error`: the feed that got no answer. */
  unanswered?: Feed;
  note?: string;
}

export const requeryMs = 5_000;
/** How far apart the parts of a first read may lie and still count as one. */
const firstReadMs = 2_000;
/** How long before the end of a hold its watches are replayed. */
const replayMs = 500;

/** Whether its latest read has come back. */
export const hasAnswered = ({ readingSince, failure, isFresh }: Feed) =>
  isFresh && readingSince === undefined && !failure;

const isHopeless = ({ failure, readingSince, isFresh }: Feed, now: number) =>
  !isFresh &&
  failure !== undefined &&
  readingSince === undefined &&
  (failure.error.details.absent === true || now - failure.since > requeryMs);

/** Says when a wait is over, and how. It calls nothing ready that it has not just heard from the cluster. */
export class Referee {
  /** Since when everything has been ready without a break. */
  readySince?: number;
  /** When to ask again, if nothing happens before. */
  nextAt = Infinity;
  readonly #tracker: Tracker;
  readonly #store: LiveStore;
  readonly #terms: Terms;
  /** Whether more than the first read has gone into the state. */
  #hasWaited = false;
  #requeryAt?: number;
  /** The end of the hold whose watches have been replayed. */
  #replayedFor?: number;

  constructor(tracker: Tracker, store: LiveStore, terms: Terms) {
    this.#tracker = tracker;
    this.#store = store;
    this.#terms = terms;
  }

  /** Changes may have gone unseen, so a hold starts again. */
  gap(): void {
    this.readySince = undefined;
    this.#hasWaited = true;
  }

  decide(now: number): Ending | undefined {
    const { board, isComplete } = this.#tracker;
    const { startedAt, deadline, stableForMs } = this.#terms;
    const feeds = this.#store.feeds(Need.related);
    const isReady = isComplete && board.unready.size === 0 && feeds.every(({ isFresh }) => isFresh);
    if (!isReady || board.hasDropped) this.readySince = undefined;
    if (isReady) this.readySince ??= now;
    else this.#hasWaited ||= board.isLoaded || feeds.some(({ failure }) => failure);
    board.hasDropped = false;
    this.nextAt = Infinity;

    if (board.hasFailed && board.isLoaded) return { outcome: 'failed' };
    const heldAt = (this.readySince ?? Infinity) + stableForMs;
    if (now >= deadline) return this.#atDeadline(now, feeds, isReady && (stableForMs === 0 || heldAt <= deadline));
    this.nextAt = deadline;
    if (now < heldAt) {
      this.nextAt = Math.min(deadline, this.#replay(heldAt, now));
      return this.#blockedTooLong(now - startedAt, now);
    }
    // A watch that is quiet and one that is dead look the same, so what rests on one is read again.
    const slackMs = this.#hasWaited || stableForMs > 0 ? quietMs : firstReadMs;
    const quiet = feeds.filter(({ heardAt }) => heardAt < heldAt - slackMs);
    this.#store.refresh(quiet.filter(hasAnswered));
    return quiet.length === 0 ? { outcome: 'ready' } : undefined;
  }

  /** No list shows an object that came and went behind a dead watch, but a replay does. Gives when to look next. */
  #replay(heldAt: number, now: number): number {
    if (now < heldAt - replayMs) return heldAt - replayMs;
    if (this.#replayedFor !== heldAt) this.#store.rewatch();
    return (this.#replayedFor = heldAt);
  }

  #blockedTooLong(elapsedMs: number, now: number): Ending | undefined {
    const { failAfterMs } = this.#terms;
    const { board } = this.#tracker;
    const [since] = board.blocked.values();
    if (since === undefined || !board.isLoaded || !this.#store.feeds(Need.target).every(({ isFresh }) => isFresh))
      return undefined;
    const leftMs = since + failAfterMs - elapsedMs;
    this.nextAt = Math.min(this.nextAt, now + leftMs);
    return leftMs > 0
      ? undefined
      : {
          outcome: 'failed',
          note: `A resource has been blocked for ${duration(failAfterMs)}, the limit set by failAfter.`,
        };
  }

  #atDeadline(now: number, related: Feed[], isMet: boolean): Ending | undefined {
    const { startedAt, deadline } = this.#terms;
    const isSingleCheck = deadline <= startedAt;
    if (this.#requeryAt === undefined && !isSingleCheck) this.#store.refresh();
    this.#requeryAt ??= now;
    const overrunAt = isSingleCheck ? Infinity : this.#requeryAt + requeryMs;
    // Once something is known not to be ready, a related kind that has never answered is done without.
    const isSpare = (feed: Feed) =>
      feed.need < Need.target && !feed.heardAt && (isHopeless(feed, now) || now >= this.#requeryAt! + requeryMs);
    const feeds = this.#tracker.board.unready.size > 0 ? related.filter((feed) => !isSpare(feed)) : related;
    const ending: Ending = isMet
      ? { outcome: 'ready' }
      : (this.#blockedTooLong(deadline - startedAt, now) ?? { outcome: 'timeout' });
    if (this.#tracker.isComplete && feeds.every(hasAnswered)) return ending;

    this.nextAt = overrunAt;
    const unanswered = feeds.find((feed) =>
      now < overrunAt ? isHopeless(feed, now) : !feed.isFresh || feed.heardAt < deadline,
    );
    if (unanswered) return { outcome: 'error', unanswered };
    return now < overrunAt
      ? undefined
      : { ...ending, note: 'The last read overran, so this is the state that the watch last showed.' };
  }
}
