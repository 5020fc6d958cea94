import type { Cancel, Clock } from '../cluster/clock.ts';

const longestRestMs = 100;

/** Runs a step soon after it is asked for, but leaves the process at least as much time as the step took. */
export class Pacer {
  readonly #clock: Clock;
  readonly #step: () => void;
  #next: { is: 'none' | 'stopped' } | { is: 'due'; at: number; cancel: Cancel } = { is: 'none' };
  #restUntil = 0;

  constructor(clock: Clock, step: () => void) {
    this.#clock = clock;
    this.#step = step;
  }

  soon(): void {
    this.at(this.#restUntil);
  }

  /** Runs it no later than `time`. */
  at(time: number): void {
    const next = this.#next;
    if (next.is === 'stopped' || (next.is === 'due' && next.at <= time)) return;
    if (next.is === 'due') next.cancel();
    this.#next = { is: 'due', at: time, cancel: this.#clock.after(time - this.#clock.now(), this.#run) };
  }

  stop(): void {
    if (this.#next.is === 'due') this.#next.cancel();
    this.#next = { is: 'stopped' };
  }

  readonly #run = () => {
    this.#next = { is: 'none' };
    const began = this.#clock.now();
    this.#step();
    const now = this.#clock.now();
    this.#restUntil = now + Math.min(now - began, longestRestMs);
  };
}

/** Calls at once, then at most once an interval, and never loses the last call. */
export class Throttle {
  readonly #clock: Clock;
  readonly #ms: number;
  readonly #action: () => void;
  #resting?: { isOwed: boolean; cancel: Cancel };

  constructor(clock: Clock, ms: number, action: () => void) {
    this.#clock = clock;
    this.#ms = ms;
    this.#action = action;
  }

  call(): void {
    if (this.#resting) return void (this.#resting.isOwed = true);
    const cancel = this.#clock.after(this.#ms, () => {
      const isOwed = this.#resting?.isOwed;
      this.#resting = undefined;
      if (isOwed) this.call();
    });
    this.#resting = { isOwed: false, cancel };
    this.#action();
  }

  stop(): void {
    this.#resting?.cancel();
    this.#resting = undefined;
  }
}
