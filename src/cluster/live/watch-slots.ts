import { sockets } from '../transport.ts';

const mostForEvidence = sockets.watches / 2;
/** However many reads are polled, together they make at most one request in this time. */
const pollSpacingMs = 20;
const pollMs = { essential: 1_000, evidence: 3_000 };

/** Shares out the sockets that watches may hold. A read that gets none is polled. */
export class WatchSlots {
  readonly #watching = new Set<object>();
  readonly #polling = { essential: new Set<object>(), evidence: new Set<object>() };

  take(holder: object, isEssential: boolean): boolean {
    if (this.#watching.has(holder)) return true;
    if (this.#watching.size >= (isEssential ? sockets.watches : mostForEvidence)) return false;
    this.release(holder);
    this.#watching.add(holder);
    return true;
  }

  /** Counts the holder among those that poll, and gives its pause. */
  pollAfterMs(holder: object, isEssential: boolean): number {
    const weight = isEssential ? 'essential' : 'evidence';
    this.release(holder);
    return Math.max(pollMs[weight], this.#polling[weight].add(holder).size * pollSpacingMs);
  }

  release(holder: object): void {
    for (const holders of [this.#watching, this.#polling.essential, this.#polling.evidence]) holders.delete(holder);
  }
}
