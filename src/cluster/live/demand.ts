import { Topics, type Reader } from '../reader.ts';
import type { Need } from '../store.ts';

const byWeight: Need[] = ['target', 'related', 'evidence'];

/** Counts the readers of one read, by what rests on it for each. */
export class Demand {
  readonly #topics = new Topics();

  add(need: Need, reader: Reader): void {
    this.#topics.follow(need, reader);
  }

  /** The most that rests on it. Absent when nobody needs it. */
  get need(): Need | undefined {
    return byWeight.find((need) => this.#topics.isFollowed(need));
  }

  /** Whether the outcome rests on it. */
  get isEssential(): boolean {
    return this.#topics.isFollowed('target') || this.#topics.isFollowed('related');
  }

  /** Has each reader ask again. */
  tellAll(): void {
    this.#topics.tellAll();
  }
}
