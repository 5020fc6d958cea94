import type { Cancel } from '../clock.ts';
import { ClusterError } from '../errors.ts';
import { longestBackoffMs, startUpMs, type Link } from './link.ts';

/** Whether what was read is current, as far as we can tell. */
export type Sync =
  | { is: 'never' }
  /** `heardAt` is when the cluster last showed that it is. */
  | { is: 'current'; heardAt: number }
  | { is: 'stale'; lastSeenAt: number };

export interface Failure {
  error: ClusterError;
  /** When the first of an unbroken run of failures came. */
  since: number;
  retryAt: number;
  /** The cluster turns us away, and this is not just a server that is starting. */
  isRejection: boolean;
}

/** How one read stands. */
export interface ReadStatus {
  readonly sync: Sync;
  /** When the request that is under way began. */
  readonly readingSince: number | undefined;
  /** When the last read that worked began. */
  readonly answeredFrom: number;
  /** Until a read has worked again. */
  readonly failure: Failure | undefined;
}

type Activity =
  { is: 'idle' } | { is: 'reading'; since: number; controller: AbortController } | { is: 'planned'; cancel: Cancel };

const longestRetryAfterMs = 60_000;

/** Runs a read, and again with a growing pause until it works. */
export class ReadLoop implements ReadStatus {
  /** When a part of a long answer last arrived. */
  pageAt = -Infinity;
  readonly #link: Link;
  readonly #read: (signal: AbortSignal) => Promise<void>;
  #activity: Activity = { is: 'idle' };
  #sync: Sync = { is: 'never' };
  #failure?: Failure;
  #answeredFrom = -Infinity;
  #attempts = 0;
  #refusedSince?: number;

  constructor(link: Link, read: (signal: AbortSignal) => Promise<void>) {
    this.#link = link;
    this.#read = read;
  }

  get sync(): Sync {
    return this.#sync;
  }

  get answeredFrom(): number {
    return this.#answeredFrom;
  }

  get failure(): Failure | undefined {
    return this.#failure;
  }

  get readingSince(): number | undefined {
    return this.#activity.is === 'reading' ? this.#activity.since : undefined;
  }

  /** Whether nothing is under way or planned. */
  get isIdle(): boolean {
    return this.#activity.is === 'idle';
  }

  get hasStarted(): boolean {
    return !this.isIdle || this.#sync.is !== 'never';
  }

  /** Reads now, in place of any read that is under way or planned. */
  run(): void {
    this.stop();
    const controller = new AbortController();
    const activity = (this.#activity = { is: 'reading', since: this.#link.clock.now(), controller });
    this.#read(controller.signal).then(
      () => {
        if (controller.signal.aborted) return;
        if (this.#activity === activity) this.#activity = { is: 'idle' };
        this.#failure = undefined;
        this.#answeredFrom = activity.since;
        this.heard();
        this.#link.onChange();
      },
      (error) => controller.signal.aborted || this.fail(error),
    );
  }

  /** What to do next. A read may call this as its last act. */
  plan(ms: number, action = () => this.run()): void {
    if (this.#activity.is === 'planned') this.#activity.cancel();
    const cancel = this.#link.clock.after(ms, () => {
      this.#activity = { is: 'idle' };
      action();
    });
    this.#activity = { is: 'planned', cancel };
  }

  stop(): void {
    if (this.#activity.is === 'planned') this.#activity.cancel();
    if (this.#activity.is === 'reading') this.#activity.controller.abort();
    this.#activity = { is: 'idle' };
  }

  heard(): void {
    this.#sync = { is: 'current', heardAt: this.#link.clock.now() };
  }

  /** Distrusts what was read, and tells whether it was trusted until now. */
  lose(lastSeenAt = 0): boolean {
    if (this.#sync.is !== 'current') return false;
    this.#sync = { is: 'stale', lastSeenAt: Math.max(lastSeenAt, this.#sync.heardAt) };
    return true;
  }

  /** The next refusal is a new one. */
  accepted(): void {
    this.#refusedSince = undefined;
  }

  /** Reading has worked for long enough that the next failure is a new one. */
  recovered(): void {
    this.#attempts = 0;
    this.accepted();
  }

  /** Whether a refusal may come from a server that is starting: this worked before, or the server was just away. */
  doubts(workedBefore: boolean): boolean {
    const now = this.#link.clock.now();
    if (!workedBefore && !this.#link.outages.mayBeStarting(now)) return false;
    return now - (this.#refusedSince ??= now) < startUpMs;
  }

  /** Plans another try. */
  fail(error: unknown): void {
    const { clock, outages, transport } = this.#link;
    if (!(error instanceof ClusterError)) return this.#link.onError(error);
    const now = clock.now();
    const { status, rejected = false, retryAfterMs = 0 } = error.details;
    if (status === undefined && !rejected) {
      outages.record(now);
      transport.connection.dropIdleSockets();
      this.accepted();
    }
    const isInDoubt = (status === 401 || status === 403) && this.doubts(this.#sync.is !== 'never');
    const backoffMs = Math.min(longestBackoffMs, 100 * 2 ** this.#attempts++) * (0.5 + clock.random() / 2);
    const pauseMs = Math.max(backoffMs, Math.min(retryAfterMs, longestRetryAfterMs));
    const since = this.#failure?.since ?? now;
    this.#failure = { error, since, retryAt: now + pauseMs, isRejection: rejected && !isInDoubt };
    this.stop();
    this.plan(pauseMs);
    this.#link.onChange();
  }
}
