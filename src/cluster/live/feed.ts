import type { Client } from '../client.ts';
import { ClusterError } from '../errors.ts';
import { Need } from '../store.ts';

/** What the feeds of one wait share. */
export interface FeedHost {
  readonly client: Client;
  /** False for a single check, which lists and does not watch. */
  readonly follows: boolean;
  /** When the wait's deadline falls, if it has one. */
  readonly deadline: number;
  /** When a request last got no answer. */
  troubleAt: number;
  /** Something that bears on the outcome has changed. */
  wake(): void;
  /** Changes may have gone unseen. */
  gap(): void;
  /** Adds a remark to the report. */
  note(text: string): void;
  /** Ends the wait with an error that is not the cluster's. */
  crash(error: unknown): void;
}

export interface Failure {
  error: ClusterError;
  since: number;
  /** The cluster turns us away, and this is not just a server that is starting. */
  isRejection: boolean;
}

const longestBackoffMs = 5_000;
const longestRetryAfterMs = 60_000;
// A server that is starting refuses even those it will accept, and denies kinds that it will serve.
const startUpMs = 3_000;

function backoffMs(attempt: number, { details }: ClusterError): number {
  const jittered = Math.min(longestBackoffMs, 100 * 2 ** attempt) * (0.5 + Math.random() / 2);
  return Math.max(jittered, Math.min(details.retryAfterMs ?? 0, longestRetryAfterMs));
}

/** Something that is read from the cluster, and read again until that works. */
export abstract class Feed {
  need: Need = Need.evidence;
  /** Whether what it holds is current, as far as we can tell. */
  isFresh = false;
  /** When the cluster last showed that it is. */
  heardAt = 0;
  /** When it was last known to be current, once it is not. */
  #lostAt?: number;
  /** When the read that is under way began. */
  readingSince?: number;
  failure?: Failure;
  protected readonly host: FeedHost;
  #attempts = 0;
  #refusedSince?: number;
  #reading?: AbortController;
  #timer?: NodeJS.Timeout;

  constructor(host: FeedHost) {
    this.host = host;
  }

  protected abstract read(signal: AbortSignal): Promise<void>;

  /** When the cluster was last known to be there. Absent if it never was. */
  get lastSeenAt(): number | undefined {
    return Math.max(this.heardAt, this.#lostAt ?? 0) || undefined;
  }

  get hasStarted(): boolean {
    return this.heardAt > 0 || this.readingSince !== undefined || this.failure !== undefined;
  }

  /** Reads now, in place of any read that is under way or planned. */
  refresh(): void {
    this.#stopReading();
    const { signal } = (this.#reading = new AbortController());
    this.readingSince = Date.now();
    this.read(signal).then(
      () => {
        if (signal.aborted) return;
        this.readingSince = this.failure = undefined;
        this.heard();
        this.host.wake();
      },
      (error) => signal.aborted || this.fail(error),
    );
  }

  /** Distrusts what it holds, and reads again. */
  interrupt(): void {
    this.lose();
    this.refresh();
  }

  close(): void {
    this.#stopReading();
  }

  protected heard(): void {
    this.isFresh = true;
    this.heardAt = Date.now();
  }

  /** Reading has worked for long enough that the next failure is a new one. */
  protected recovered(): void {
    this.#attempts = 0;
    this.accepted();
  }

  /** The next refusal is a new one. */
  protected accepted(): void {
    this.#refusedSince = undefined;
  }

  /** `isAbrupt`: the connection was seen to end, so all was well until now. */
  protected lose(isAbrupt = false): void {
    if (this.isFresh && isAbrupt) this.#lostAt = Date.now();
    if (this.isFresh && this.need > Need.evidence) this.host.gap();
    this.isFresh = false;
  }

  protected later(ms: number, action = () => this.refresh()): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, ms);
  }

  /** Whether the server was away a moment ago, so that it may be starting. */
  protected get wasJustAway(): boolean {
    return Date.now() - this.host.troubleAt <= longestBackoffMs + startUpMs;
  }

  /** Whether a refusal may come from a server that is starting: this worked before, or the server was just away. */
  protected doubts(workedBefore: boolean): boolean {
    const now = Date.now();
    if (!workedBefore && !this.wasJustAway) return false;
    return now - (this.#refusedSince ??= now) < startUpMs;
  }

  protected fail(error: unknown): void {
    if (!(error instanceof ClusterError)) return this.host.crash(error);
    const { status, rejected } = error.details;
    if (status === undefined && !rejected) {
      this.host.troubleAt = Date.now();
      this.host.client.dropIdleSockets();
      this.accepted();
    }
    const isRejection = rejected === true && (status === 401 || status === 403 ? !this.doubts(this.heardAt > 0) : true);
    this.#stopReading();
    this.failure = { error, since: this.failure?.since ?? Date.now(), isRejection };
    this.later(backoffMs(this.#attempts++, error));
    this.host.wake();
  }

  #stopReading(): void {
    clearTimeout(this.#timer);
    if (this.readingSince !== undefined) this.#reading?.abort();
    this.readingSince = undefined;
  }
}
