export interface Work {
  /** Work that finds out which resources there are goes before work that judges them. */
  readonly stage: 'membership' | 'verdict';
  /** Long work stops when it is out of time, and adds itself again. */
  update(isOutOfTime: () => boolean): void;
}

/** What must be worked out again, now or at a later time. Each piece stands in it once. */
export class WorkQueue {
  readonly #onAdd: () => void;
  readonly #due = { membership: new Set<Work>(), verdict: new Set<Work>() };
  readonly #later = new Map<Work, number>();

  constructor(onAdd: () => void) {
    this.#onAdd = onAdd;
  }

  get isEmpty(): boolean {
    return this.#due.membership.size + this.#due.verdict.size === 0;
  }

  /** When it next has work, by the cluster's clock. */
  get nextAt(): number {
    let soonest = this.isEmpty ? Infinity : 0;
    for (const at of this.#later.values()) soonest = Math.min(soonest, at);
    return soonest;
  }

  add(work: Work): void {
    this.#due[work.stage].add(work);
    this.#onAdd();
  }

  addAt(work: Work, time = Infinity): void {
    if (time < Infinity) this.#later.set(work, time);
  }

  forget(work: Work): void {
    this.#due[work.stage].delete(work);
    this.#later.delete(work);
  }

  run(now: number, isOutOfTime: () => boolean): void {
    for (const [work, at] of this.#later) if (at <= now) this.#due[work.stage].add(work);
    while (!this.isEmpty) {
      for (const due of [this.#due.membership, this.#due.verdict]) {
        for (const work of due) {
          this.forget(work);
          work.update(isOutOfTime);
          if (isOutOfTime()) return;
        }
      }
    }
  }
}
