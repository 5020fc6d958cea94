/** Runs a step soon after it is asked for, but leaves the process at least as much time as the step took. */
export class Pacer {
  readonly #step: () => void;
  #immediate?: NodeJS.Immediate;
  #timer?: NodeJS.Timeout;
  #dueAt = Infinity;
  #restUntil = 0;
  #isStopped = false;

  constructor(step: () => void) {
    this.#step = step;
  }

  soon(): void {
    if (this.#dueAt > this.#restUntil) this.at(this.#restUntil);
  }

  /** Runs it no later than `time`. */
  at(time: number): void {
    if (time >= this.#dueAt || this.#isStopped) return;
    this.#cancel();
    this.#dueAt = time;
    const delay = time - Date.now();
    if (delay > 1) this.#timer = setTimeout(this.#run, delay);
    else this.#immediate = setImmediate(this.#run);
  }

  stop(): void {
    this.#isStopped = true;
    this.#cancel();
  }

  #cancel(): void {
    clearTimeout(this.#timer);
    clearImmediate(this.#immediate);
    this.#dueAt = Infinity;
  }

  readonly #run = () => {
    this.#dueAt = Infinity;
    const began = Date.now();
    this.#step();
    this.#restUntil = Date.now() + Math.min(Date.now() - began, 100);
  };
}

/** Calls at once, then at most once an interval, and never loses the last call. */
export class Throttle {
  readonly #ms: number;
  readonly #action: () => void;
  #timer?: NodeJS.Timeout;
  #isOwed = false;

  constructor(ms: number, action: () => void) {
    this.#ms = ms;
    this.#action = action;
  }

  call(): void {
    this.#isOwed = this.#timer !== undefined;
    if (this.#isOwed) return;
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      if (this.#isOwed) this.call();
    }, this.#ms);
    this.#action();
  }

  stop(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }
}
