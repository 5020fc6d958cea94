// What an object owns, read from the cluster while its row is open.
import { messageOf } from '../../text/words.ts';
import type { KubeObject } from '../../kubernetes/object.ts';
import { pending, unreadable, type Read } from '../../kubernetes/read.ts';
import { refKey, refTo } from '../../kubernetes/ref.ts';
import type { BrowseOptions } from '../../wait/browse.ts';
import type { Dependent } from '../../wait/pods.ts';
import { startOptions } from '../waits/request.ts';
import type { Wait } from '../waits/wait.ts';

const rereadMs = 5_000;
/** An answer that nobody has asked for in this long belongs to a row that is closed or gone. */
const keptMs = 60_000;

interface Answer {
  read: Read<Dependent[]>;
  /** Infinity while a read is under way. */
  readAt: number;
  askedAt: number;
}

export class Dependents {
  readonly #answers = new WeakMap<Wait, Map<string, Answer>>();
  readonly #timers = new Set<NodeJS.Timeout>();
  readonly #options: BrowseOptions;
  readonly #redraw: (wait: Wait) => void;

  constructor(options: BrowseOptions, redraw: (wait: Wait) => void) {
    this.#options = options;
    this.#redraw = redraw;
  }

  /** Answers at once with what is known, and has the wait redrawn when there is more. */
  of(wait: Wait, owner: KubeObject): Read<Dependent[]> {
    const now = Date.now();
    const answers = this.#answers.get(wait) ?? this.#answers.set(wait, new Map()).get(wait)!;
    for (const [key, { askedAt }] of answers) if (wait.isRunning && now - askedAt > keptMs) answers.delete(key);
    const key = refKey(refTo(owner));
    const answer = answers.get(key) ?? { read: pending, readAt: 0, askedAt: now };
    answers.set(key, Object.assign(answer, { askedAt: now }));
    const { startedAt, elapsedMs } = wait.snapshot;
    const dueAt = wait.isRunning ? now - rereadMs : startedAt + elapsedMs;
    if (answer.readAt < dueAt) void this.#read(wait, owner, answer);
    return answer.read;
  }

  dispose(): void {
    for (const timer of this.#timers) clearTimeout(timer);
  }

  async #ask({ access, repeat }: Wait, owner: KubeObject): Promise<Read<Dependent[]>> {
    const { readDependents } = await import('../../wait/dependents.ts');
    return readDependents(access, owner, { ...this.#options, rules: startOptions(repeat).rules });
  }

  async #read(wait: Wait, owner: KubeObject, answer: Answer): Promise<void> {
    answer.readAt = Infinity;
    answer.read = await this.#ask(wait, owner).catch((error) => unreadable(messageOf(error)));
    answer.readAt = Date.now();
    if (this.#options.signal?.aborted) return;
    this.#redraw(wait);
    if (!wait.isRunning) return;
    // The editor asks again only for a row that is still open, so that the reading ends by itself.
    const timer = setTimeout(() => this.#timers.delete(timer) && this.#redraw(wait), rereadMs + 100);
    this.#timers.add(timer);
  }
}
