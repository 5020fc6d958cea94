import type { Clock } from '../clock.ts';
import type { Transport } from '../transport.ts';

/** What the reads of one wait have in common. */
export interface Link {
  readonly transport: Transport;
  readonly clock: Clock;
  /** False for a single check, which lists and does not watch. */
  readonly follows: boolean;
  /** Infinite if there is none. */
  readonly deadline: number;
  readonly outages: Outages;
  /** Something that bears on the outcome has changed. */
  onChange(): void;
  /** Changes on which the outcome rests may have gone unseen. */
  onLostEvents(): void;
  /** An error that is not the cluster's. */
  onError(error: unknown): void;
}

export const longestBackoffMs = 5_000;
/** A server that is starting refuses even those it will accept, and denies kinds that it will serve. */
export const startUpMs = 3_000;

/** Remembers when the server was last away. */
export class Outages {
  #lastAt = -Infinity;

  record(now: number): void {
    this.#lastAt = now;
  }

  mayBeStarting(now: number): boolean {
    return now - this.#lastAt <= longestBackoffMs + startUpMs;
  }
}
