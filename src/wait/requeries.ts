import type { ReadStatus } from '../cluster/live/read-loop.ts';
import type { EvidenceWait } from './evidence-wait.ts';
import { hasAnsweredSince, rereadMs } from './outcome.ts';

const hasFailed = ({ failure, readingSince }: ReadStatus) => failure !== undefined && readingSince === undefined;

/** The re-queries that a user is waiting on. */
export class Requeries {
  readonly #open = new Map<EvidenceWait, () => void>();
  #missedAt?: number;

  /** When the last one began that got no answer in its time. */
  get missedAt(): number | undefined {
    return this.#missedAt;
  }

  /** Resolves once everything has been read since `evidence` began, or that has failed or overrun. */
  add(evidence: EvidenceWait): Promise<void> {
    return new Promise((resolve) => this.#open.set(evidence, resolve));
  }

  answer(now: number, reads: ReadStatus[], hasArrived: (evidence: EvidenceWait) => boolean): void {
    for (const [evidence, resolve] of this.#open) {
      const { since } = evidence;
      const unanswered = reads.filter((read) => !hasAnsweredSince(since)(read));
      const isOver = unanswered.length > 0 ? unanswered.every(hasFailed) : hasArrived(evidence);
      if (!isOver && now < since + rereadMs) continue;
      if (unanswered.length > 0) this.#missedAt = since;
      this.#open.delete(evidence);
      resolve();
    }
  }

  close(): void {
    for (const resolve of this.#open.values()) resolve();
  }
}
