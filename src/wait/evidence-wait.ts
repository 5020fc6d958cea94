const leastPatienceMs = 3_000;
const mostPatienceMs = 15_000;
const longestMs = 30_000;

/** Stays for the reads that can only add to causes, for as long as their answers keep arriving. */
export class EvidenceWait {
  readonly since: number;
  readonly #patienceMs: number;
  #progressAt: number;
  #count = Infinity;

  /** A cluster that took long over its first read, `loadMs`, needs longer for its evidence too. */
  constructor(now: number, loadMs: number) {
    this.since = this.#progressAt = now;
    this.#patienceMs = Math.min(mostPatienceMs, Math.max(leastPatienceMs, 2 * loadMs));
  }

  /** When to go on without the answers that have been `awaited` since these times. Now, if there are none. */
  endsAt(now: number, awaited: number[]): number {
    if (awaited.length === 0) return now;
    if (awaited.length < this.#count && this.#count < Infinity) this.#progressAt = now;
    this.#count = awaited.length;
    const lastAt = awaited.reduce((last, since) => Math.max(last, since), this.#progressAt);
    return Math.min(lastAt + this.#patienceMs, this.since + longestMs);
  }
}
