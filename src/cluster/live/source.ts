import { InputError } from '../../input/error.ts';
import { limits } from '../../input/limits.ts';
import { count, text } from '../../kubernetes/fields.ts';
import { matchesFields, matchesLabels, parseFieldSelector, parseLabelSelector } from '../../kubernetes/selector.ts';
import { Collection } from '../collection.ts';
import { ClusterError, statusOf } from '../errors.ts';
import {
  getObject,
  listObjects,
  tooManyObjects,
  watchObjects,
  type Listing,
  type Scope,
  type WatchEvent,
} from '../requests.ts';
import { Need } from '../store.ts';
import { Feed, type FeedHost } from './feed.ts';
import type { Kinds } from './kinds.ts';

export interface SourceHost extends FeedHost {
  locate: Kinds['locate'];
}

/** How long silence is ordinary. A watch that has spoken since then is taken to be up to date. */
export const quietMs = 250;
const watchSeconds = 30;
// A page is parsed in one go. A monitor is in no hurry, and must not hold up the editor that it runs in.
const monitorPageSize = 200;
const hastyMs = 500;
const pollMs = 1_000;
const deniedPollMs = 5_000;
// Most waits on what is already ready are over by then, and keep their socket for the next one.
const watchDelayMs = 20;

/** Keeps one collection equal to the cluster's: a consistent list, then a watch, or polling where that is denied. */
export class Source extends Feed {
  readonly collection = new Collection();
  readonly scope: Scope;
  protected override readonly host: SourceHost;
  /** Set when the scope is one object, which can be read with `get` alone. */
  readonly #name?: string;
  #way: 'watch' | 'list' | 'get' = 'watch';
  #hasListed = false;
  #hasWatched = false;
  #watch?: AbortController;
  /** The resource version that the collection has reached. */
  #version = '';

  constructor(host: SourceHost, scope: Scope, name?: string) {
    super(host);
    this.host = host;
    this.scope = scope;
    this.#name = name;
  }

  override close(): void {
    super.close();
    this.#stopWatching();
  }

  /** Moves a quiet watch to a new connection, on which the server sends again whatever a dead one swallowed. */
  rewatch(): void {
    if (!this.#watch || Date.now() - this.heardAt <= quietMs) return;
    this.#stopWatching();
    void this.#follow();
  }

  protected override lose(isAbrupt?: boolean): void {
    this.#stopWatching();
    super.lose(isAbrupt);
  }

  protected override fail(error: unknown): void {
    // A re-query that fails takes nothing from a watch that still works.
    if (!this.#watch) this.lose();
    // A 403 that is believed has been settled by now, so this one is in doubt.
    super.fail(statusOf(error) === 403 ? new ClusterError((error as Error).message, { status: 403 }) : error);
  }

  protected async read(signal: AbortSignal): Promise<void> {
    const wasQuiet = this.#watch && Date.now() - this.heardAt > quietMs ? this.heardAt : undefined;
    let listing: Listing;
    try {
      listing = await this.#fetch(signal);
    } catch (error) {
      signal.throwIfAborted();
      return this.#cannotRead(error, signal);
    }
    signal.throwIfAborted();
    const hasMissedChanges = wasQuiet === this.heardAt && !this.collection.equals(listing.objects);
    if (hasMissedChanges) this.lose();
    this.#stopWatching();
    this.#hasListed = true;
    this.#version = listing.version;
    this.collection.replace(listing.objects);
    if (!this.host.follows) return;
    if (this.#way === 'watch') return this.later(watchDelayMs, () => void this.#follow());
    this.recovered();
    this.later(pollMs);
  }

  get #place(): string {
    return `${this.scope.type.plural}${this.scope.namespace ? ` in namespace ${this.scope.namespace}` : this.scope.type.namespaced ? ' in all namespaces' : ''}`;
  }

  #believesDenial = (error: unknown, workedBefore: boolean) => statusOf(error) === 403 && !this.doubts(workedBefore);

  async #fetch(signal: AbortSignal): Promise<Listing> {
    const { client, deadline } = this.host;
    if (this.#way !== 'get') {
      try {
        return await listObjects(client, this.scope, signal, deadline === Infinity ? monitorPageSize : undefined);
      } catch (error) {
        if (this.#name === undefined || !this.#believesDenial(error, this.#hasListed)) throw error;
      }
    }
    const object = await getObject(client, this.scope, this.#name!, signal);
    if (this.#way !== 'get') this.#pollInstead('get', 'list or watch');
    const { labels, fields = '' } = this.scope;
    const matches =
      object &&
      matchesLabels(labels ? parseLabelSelector(labels) : [], object.metadata.labels) &&
      matchesFields(parseFieldSelector(fields), object);
    return { objects: matches ? [object] : [], version: '' };
  }

  #pollInstead(way: 'list' | 'get', denied: string): void {
    this.#way = way;
    if (this.host.follows && this.need > Need.evidence) {
      this.host.note(`No permission to ${denied} ${this.#place}, so they were read every second instead.`);
    }
  }

  /** Settles a read that the server refused for good, and throws for one that is worth trying again. */
  async #cannotRead(error: unknown, signal: AbortSignal): Promise<void> {
    const status = statusOf(error);
    const isTarget = this.need === Need.target;
    const { message } = error as Error;
    if (this.#believesDenial(error, this.#hasListed)) {
      this.#stopWatching();
      this.collection.deny(
        `No permission to ${this.#name === undefined ? 'list' : 'get'} ${this.#place}${isTarget ? ' (403 Forbidden)' : ''}`,
      );
      if (this.#hasListed) this.later(deniedPollMs);
    } else if (status === 404 && !this.doubts(this.#hasListed)) {
      // A gateway's 404 must not pass for deletion: only discovery can tell that a kind is gone.
      const whereabouts = isTarget ? await this.host.locate(this.scope.type, signal) : undefined;
      signal.throwIfAborted();
      if (whereabouts === 'served') throw error;
      this.#stopWatching();
      this.#hasListed = false;
      if (whereabouts !== 'gone') return this.collection.deny(`The cluster does not serve ${this.scope.type.plural}`);
      this.collection.replace([]);
      if (this.host.follows) this.later(pollMs);
    } else if (status === 400 || status === 405 || error instanceof InputError) {
      if (isTarget)
        throw error instanceof InputError
          ? error
          : new InputError(`Cannot list ${this.scope.type.plural}: ${message}.`);
      this.collection.deny(`Cannot list ${this.#place}`);
    } else throw error;
  }

  #stopWatching(): void {
    this.#watch?.abort();
    this.#watch = undefined;
  }

  #apply({ type, object }: WatchEvent): void {
    if (type === 'ERROR')
      throw new ClusterError(`The watch of ${this.#place} failed: ${text(object.message)}`, {
        status: count(object.code),
      });
    if (type !== 'BOOKMARK') this.collection.apply(object, type === 'DELETED');
    if (this.collection.objects.size > limits.objects) throw tooManyObjects();
  }

  async #follow(wasHasty = false): Promise<void> {
    const { signal } = (this.#watch = new AbortController());
    const began = Date.now();
    // Ending just past the deadline, it shows whether the connection was alive then, should the re-query overrun.
    const seconds = Math.max(1, Math.min(watchSeconds, Math.ceil((this.host.deadline - began) / 1000) + 1));
    try {
      for await (const events of watchObjects(this.host.client, this.scope, this.#version, seconds, signal)) {
        if (signal.aborted) return;
        this.#hasWatched = true;
        this.accepted();
        for (const event of events) {
          this.#apply(event);
          this.#version = event.object.metadata.resourceVersion ?? this.#version;
          this.heard();
          this.recovered();
        }
      }
    } catch (error) {
      if (!signal.aborted) this.#watchFailed(error, Date.now() - began);
      return;
    }
    if (signal.aborted) return;
    // A watch that ends at once shows nothing. One may be chance, but a gateway may do it to all.
    const isHasty = Date.now() - began < hastyMs;
    if (isHasty && wasHasty) return this.#watchFailed(new ClusterError(`The watch of ${this.#place} ends at once`), 0);
    if (!isHasty) {
      this.heard();
      this.recovered();
      this.host.wake();
    }
    void this.#follow(isHasty);
  }

  #watchFailed(error: unknown, lastedMs: number): void {
    const status = statusOf(error);
    if (lastedMs > 5_000) this.recovered();
    if (status === 405 || this.#believesDenial(error, this.#hasWatched)) {
      this.#stopWatching();
      this.#pollInstead('list', 'watch');
      return this.refresh();
    }
    // Whatever the cause, list again: the version may be too old, or the cluster restored from a backup.
    this.lose(!(error instanceof ClusterError && error.details.absent));
    if (this.readingSince === undefined || !(error instanceof ClusterError)) this.fail(error);
  }
}
