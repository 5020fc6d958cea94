import type { ReadStatus } from '../cluster/live/read-loop.ts';
import { quietMs } from '../cluster/live/reflector.ts';
import type { Need } from '../cluster/store.ts';
import { duration } from '../text/words.ts';
import type { Outcome } from './snapshot.ts';
import type { Terms } from './terms.ts';
import type { Progress } from './tracking/tracker.ts';

/** A read on which the outcome rests. */
export interface EssentialRead extends ReadStatus {
  need: Need;
}

export interface Ending {
  outcome: Outcome;
  /** With `error`: the read that got no answer. */
  unanswered?: ReadStatus;
  note?: string;
}

export type Decision<R> =
  | { is: 'end'; ending: Ending }
  /** `reread` and `rewatch` are to be done now, and the next decision is due by `until`. */
  | { is: 'wait'; until: number; reread?: R[] | 'all'; rewatch?: boolean };

export interface Schedule extends Terms {
  startedAt: number;
  requestTimeoutMs: number;
}

/** A deploy command holds the wait until it has exited and the cluster has been read again. */
type Deploy =
  | { is: 'running' | 'over' }
  | { is: 'exited'; succeeded: boolean }
  | { is: 'rereading'; succeeded: boolean; since: number };

/** How long a last read may take. */
export const rereadMs = 5_000;
/** How far apart the parts of a first read may lie and still count as one. */
const firstReadMs = 2_000;
/** How long before the end of a hold its watches are replayed. */
const replayMs = 500;

const isCurrent = ({ sync }: ReadStatus) => sync.is === 'current';
const heardAt = ({ sync }: ReadStatus) => (sync.is === 'current' ? sync.heardAt : -Infinity);
const isIdle = ({ readingSince, failure }: ReadStatus) => readingSince === undefined && !failure;

export const hasAnsweredSince = (time: number) => (read: ReadStatus) => isCurrent(read) && read.answeredFrom >= time;

/** The outcome of what cannot change any more, such as a dump. */
export const outcomeOf = ({ hasFailed, unready }: Progress): Outcome =>
  hasFailed ? 'failed' : unready > 0 ? 'timeout' : 'ready';

const end = (ending: Ending) => ({ is: 'end', ending }) as const;

/** Decides when a wait is over, and how. It calls nothing ready that it has not just heard from the cluster. */
export class OutcomeRule {
  readonly #schedule: Schedule;
  readonly #deadline: number;
  #deploy: Deploy;
  #hold?: { since: number; isReplayed: boolean };
  /** Whether more than the first read has gone into the state. */
  #hasWaited = false;
  #drops = 0;
  /** When the read at the deadline began. */
  #lastReadAt?: number;

  constructor(schedule: Schedule, hasDeploy = false) {
    this.#schedule = schedule;
    this.#deadline = schedule.startedAt + schedule.timeoutMs;
    this.#deploy = { is: hasDeploy ? 'running' : 'over' };
  }

  /** Since when everything has been ready without a break. */
  get readySince(): number | undefined {
    return this.#hold?.since;
  }

  get isDeploying(): boolean {
    return this.#deploy.is !== 'over';
  }

  deployExited(succeeded: boolean): void {
    this.#deploy = { is: 'exited', succeeded };
  }

  /** Changes may have gone unseen, so a hold starts again. */
  lostEvents(): void {
    this.#hold = undefined;
    this.#hasWaited = true;
  }

  decide<R extends EssentialRead>(now: number, progress: Progress, reads: R[]): Decision<R> {
    const afterDeploy = this.#followDeploy(now, progress, reads);
    if (afterDeploy) return afterDeploy;
    this.#followHold(now, progress, reads);
    if (progress.hasFailed && progress.isLoaded && !this.isDeploying) return end({ outcome: 'failed' });

    const { stableForMs } = this.#schedule;
    const hold = progress.isUpToDate && progress.unverified === 0 ? this.#hold : undefined;
    const heldAt = (hold?.since ?? Infinity) + stableForMs;
    if (now >= this.#deadline) {
      const isMet = hold !== undefined && (stableForMs === 0 || heldAt <= this.#deadline);
      return this.#atDeadline(now, progress, reads, isMet);
    }
    if (!hold) {
      const failAt = this.#failAt(progress, reads);
      return failAt <= now ? end(this.#blockedTooLong) : this.#waitUntil(failAt);
    }
    if (now < heldAt - replayMs) return this.#waitUntil(heldAt - replayMs);
    if (now < heldAt) {
      // No list shows an object that came and went behind a dead watch, but a replay does.
      const rewatch = !hold.isReplayed;
      hold.isReplayed = true;
      return { ...this.#waitUntil(heldAt), rewatch };
    }
    // A watch that is quiet and one that is dead look the same, so what rests on one is read again.
    const slackMs = this.#hasWaited || stableForMs > 0 ? quietMs : firstReadMs;
    const quiet = reads.filter((read) => heardAt(read) < heldAt - slackMs);
    return quiet.length === 0 ? end({ outcome: 'ready' }) : { ...this.#waitUntil(), reread: quiet.filter(isIdle) };
  }

  #waitUntil(time = Infinity) {
    return { is: 'wait', until: Math.min(time, this.#deadline) } as const;
  }

  #followDeploy(now: number, progress: Progress, reads: EssentialRead[]): Decision<never> | undefined {
    const deploy = this.#deploy;
    if (deploy.is === 'exited') {
      this.#deploy = { is: 'rereading', succeeded: deploy.succeeded, since: now };
      return { is: 'wait', until: now + rereadMs, reread: 'all' };
    }
    if (deploy.is !== 'rereading') return undefined;
    const isRead = progress.isComplete && progress.isUpToDate && reads.every(hasAnsweredSince(deploy.since));
    if (deploy.succeeded && !isRead) return undefined;
    if (deploy.succeeded) {
      this.#deploy = { is: 'over' };
      // Resources must first be judged in that knowledge.
      return { is: 'wait', until: now };
    }
    const giveUpAt = deploy.since + rereadMs;
    return isRead || now >= giveUpAt ? end({ outcome: 'failed' }) : { is: 'wait', until: giveUpAt };
  }

  #followHold(now: number, progress: Progress, reads: EssentialRead[]): void {
    const isReady = !this.isDeploying && progress.isComplete && progress.unready === 0 && reads.every(isCurrent);
    if (!isReady || progress.drops !== this.#drops) this.#hold = undefined;
    this.#drops = progress.drops;
    if (isReady) this.#hold ??= { since: now, isReplayed: false };
    else this.#hasWaited ||= progress.isLoaded || reads.some(({ failure }) => failure);
  }

  #failAt({ blockedAtMs, isLoaded }: Progress, reads: EssentialRead[]): number {
    const { startedAt, failAfterMs } = this.#schedule;
    const isSure = isLoaded && !this.isDeploying && reads.every((read) => read.need !== 'target' || isCurrent(read));
    return isSure ? startedAt + blockedAtMs + failAfterMs : Infinity;
  }

  get #blockedTooLong(): Ending {
    const limit = duration(this.#schedule.failAfterMs);
    return { outcome: 'failed', note: `A resource has been blocked for ${limit}, the limit set by failAfter.` };
  }

  /** Whether a read that fails is not worth another try, now that the wait is to end. */
  #isHopeless(read: ReadStatus, now: number): boolean {
    const { failure, readingSince } = read;
    if (isCurrent(read) || !failure || readingSince !== undefined) return false;
    const { absent, retryAfterMs } = failure.error.details;
    const isOutOfTime = failure.retryAt > failure.since + this.#schedule.requestTimeoutMs;
    return absent === true || isOutOfTime || (retryAfterMs === undefined && now - failure.since > rereadMs);
  }

  #atDeadline(now: number, progress: Progress, all: EssentialRead[], isMet: boolean): Decision<never> {
    const isSingleCheck = this.#schedule.timeoutMs === 0;
    if (this.#lastReadAt === undefined && !isSingleCheck) {
      this.#lastReadAt = now;
      return { is: 'wait', until: now + rereadMs, reread: 'all' };
    }
    const readAt = this.#lastReadAt ?? this.#schedule.startedAt;
    // Once something is known not to be ready, a related kind that has never answered is done without.
    const isSpare = (read: EssentialRead) =>
      read.need === 'related' && read.sync.is === 'never' && (this.#isHopeless(read, now) || now >= readAt + rereadMs);
    const reads = progress.unready > 0 ? all.filter((read) => !isSpare(read)) : all;
    const isBlockedTooLong = this.#failAt(progress, all) <= this.#deadline;
    const ending: Ending = isBlockedTooLong ? this.#blockedTooLong : { outcome: isMet ? 'ready' : 'timeout' };
    const isKnown = progress.isComplete && progress.isUpToDate && (progress.unready > 0 || progress.unverified === 0);
    if (isKnown && reads.every(hasAnsweredSince(readAt))) return end(ending);

    const overrunAt = isSingleCheck ? Infinity : readAt + rereadMs;
    const hasOverrun = now >= overrunAt;
    const unanswered = reads.find((read) =>
      hasOverrun ? heardAt(read) < this.#deadline : this.#isHopeless(read, now),
    );
    if (unanswered) return end({ outcome: 'error', unanswered });
    if (!hasOverrun) return { is: 'wait', until: overrunAt };
    return end({ ...ending, note: 'The last read overran, so this is the state that the watch last showed.' });
  }
}
