import type { KubeObject } from '../kubernetes/object.ts';

export interface Change {
  id: string;
  /** For an object that is gone, its last state. */
  object: KubeObject;
  isGone: boolean;
}

/** Stands for a piece of work in what that work has read, and tells it when any of that changes. */
export class Reader {
  /** `change` is given when that one change is all that happened. */
  readonly onChange: (change?: Change) => void;
  #subscriptions: [Topics, string][] = [];

  constructor(onChange: (change?: Change) => void) {
    this.onChange = onChange;
  }

  subscribed(topics: Topics, topic: string): void {
    this.#subscriptions.push([topics, topic]);
  }

  /** Stops following everything read so far. A read that nobody follows any more is ended. */
  unsubscribe(): void {
    if (this.#subscriptions.length === 0) return;
    for (const [topics, topic] of this.#subscriptions) topics.leave(topic, this);
    this.#subscriptions = [];
  }
}

/** Who has read what. */
export class Topics {
  readonly #readers = new Map<string, Set<Reader>>();

  follow(topic: string, reader: Reader): void {
    const readers = this.#readers.get(topic) ?? new Set();
    if (readers.has(reader)) return;
    this.#readers.set(topic, readers.add(reader));
    reader.subscribed(this, topic);
  }

  leave(topic: string, reader: Reader): void {
    const readers = this.#readers.get(topic);
    if (readers?.delete(reader) && readers.size === 0) this.#readers.delete(topic);
  }

  isFollowed(topic: string): boolean {
    return this.#readers.has(topic);
  }

  tell(topic: string, change?: Change): void {
    for (const reader of this.#readers.get(topic) ?? []) reader.onChange(change);
  }

  tellAll(): void {
    for (const topic of this.#readers.keys()) this.tell(topic);
  }
}
