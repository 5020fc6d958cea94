import { tooManyObjects } from '../../cluster/requests.ts';
import { limits } from '../../input/limits.ts';
import type { Resource, StateChange } from '../snapshot.ts';
import type { Seen } from './store-lookup.ts';

export interface Standing {
  /** It waits only for related objects to be read, and may well be ready. */
  isProvisional?: boolean;
  /** It can hold the wait, but never fail it. */
  isHarmless?: boolean;
  /** What was read to judge it, if evidence is kept. */
  seen?: Seen;
}

/** A place in the table. Only the table writes to it. */
export interface Row {
  /** Absent while it has no part in the wait. */
  readonly resource?: Resource;
  readonly seen?: Seen;
}

type Writable<T> = { -readonly [K in keyof T]: T[K] };

const longestHistory = 50;

function setMembership<T>(set: Set<T>, item: T, isMember: boolean): void {
  if (isMember) set.add(item);
  else set.delete(item);
}

/** Every resource's latest state, and the counts that spare going through them all. */
export class ResourceTable {
  readonly #elapsedMs: () => number;
  readonly #unready = new Set<Row>();
  readonly #unverified = new Set<Row>();
  readonly #failed = new Set<Row>();
  /** Since when each has been blocked, the longest first. */
  readonly #blocked = new Map<Row, number>();
  /** For rows that take the place of others, by resource id. */
  #inherited = new Map<string, StateChange[]>();
  #isLoaded = false;
  #size = 0;
  #version = 0;
  #drops = 0;

  constructor(elapsedMs: () => number) {
    this.#elapsedMs = elapsedMs;
  }

  /** Rises with each change to any resource. */
  get version(): number {
    return this.#version;
  }

  get counts() {
    const [blockedAtMs = Infinity] = this.#blocked.values();
    return {
      /** False until the first read is complete. What is judged before that is not history. */
      isLoaded: this.#isLoaded,
      unready: this.#unready.size,
      /** How many may well be ready, but wait for a related read. */
      unverified: this.#unverified.size,
      hasFailed: this.#failed.size > 0,
      /** Rises whenever something is not ready, however briefly. */
      drops: this.#drops,
      /** How far into the wait the resource that has been blocked the longest became so. */
      blockedAtMs,
    };
  }

  markLoaded(): void {
    this.#isLoaded = true;
  }

  /** Has the next rows for these resources go on with their histories. */
  passOn(rows: Row[]): void {
    this.#inherited = new Map(rows.flatMap(({ resource }) => (resource ? [[resource.id, resource.history]] : [])));
  }

  publish(row: Writable<Row>, resource: Omit<Resource, 'history'>, standing: Standing = {}): void {
    const { id, state, causes } = resource;
    if (!row.resource && ++this.#size > limits.objects) throw tooManyObjects();
    let history = row.resource?.history ?? this.#inherited.get(id) ?? [];
    if (state !== history.at(-1)?.state) {
      const change = { state, atMs: this.#isLoaded ? this.#elapsedMs() : 0, cause: causes[0] };
      history = this.#isLoaded ? [...history.slice(1 - longestHistory), change] : [change];
    }
    row.resource = Object.assign(resource, { history });
    row.seen = standing.seen;
    this.#version++;

    const isUnready = state !== 'ready' && !standing.isProvisional;
    if (isUnready) this.#drops++;
    setMembership(this.#unready, row, isUnready);
    setMembership(this.#unverified, row, standing.isProvisional === true);
    setMembership(this.#failed, row, state === 'failed');
    if (state !== 'blocked' || standing.isHarmless) this.#blocked.delete(row);
    else if (!this.#blocked.has(row)) this.#blocked.set(row, this.#elapsedMs());
  }

  /** What it shows may stand for now, but no wait can pass on it. */
  markUnverified(row: Row): void {
    this.#unverified.add(row);
  }

  withdraw(row: Writable<Row>): void {
    this.#unverified.delete(row);
    if (!row.resource) return;
    for (const index of [this.#unready, this.#failed, this.#blocked]) index.delete(row);
    row.resource = row.seen = undefined;
    this.#size--;
    this.#version++;
  }
}
