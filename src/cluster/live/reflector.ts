import { InputError } from '../../input/error.ts';
import { limits } from '../../input/limits.ts';
import { idOf } from '../../kubernetes/object.ts';
import { matchesSelectors } from '../../kubernetes/selector.ts';
import { messageOf } from '../../text/words.ts';
import { ClusterError, statusOf } from '../errors.ts';
import { Indexer } from '../indexer.ts';
import { placeOf, tooManyObjects, type Listing, type Scope, type WatchEvent } from '../requests.ts';
import { Demand } from './demand.ts';
import type { Link } from './link.ts';
import { ReadLoop } from './read-loop.ts';
import type { RestMapper } from './rest-mapper.ts';
import { RetryWatcher } from './retry-watcher.ts';
import type { WatchSlots } from './watch-slots.ts';

export interface ReflectorLink extends Link {
  readonly slots: WatchSlots;
  readonly locate: RestMapper['locate'];
}

/** The best verb that the user has not been denied. With `list` or `get`, it polls. */
type Verb = 'watch' | 'list' | 'get';

/** How long silence is ordinary. A watch that has spoken since then is taken to be up to date. */
export const quietMs = 250;
const deniedPollMs = 5_000;
// Most waits on what is already ready are over by then, and keep their socket for the next one.
const watchDelayMs = 20;

/** Keeps one indexer equal to the cluster: a consistent list, then a watch, or polling where it cannot watch. */
export class Reflector {
  readonly indexer = new Indexer();
  readonly demand = new Demand();
  readonly scope: Scope;
  readonly loop: ReadLoop;
  readonly #link: ReflectorLink;
  /** Set when the scope is one object, which can be read with `get` alone. */
  readonly #name?: string;
  /** What has worked before, so that a refusal of it is doubted at first. */
  readonly #worked = new Set<'read' | 'watch'>();
  #verb: Verb = 'watch';
  /** It runs on beside a later list, so that a list that fails takes nothing from it. */
  #watcher?: RetryWatcher;

  constructor(link: ReflectorLink, scope: Scope, name?: string) {
    this.#link = link;
    this.scope = scope;
    this.#name = name;
    this.loop = new ReadLoop(link, (signal) => this.#read(signal));
  }

  /** A remark on how it has to read, if that is not the best way. */
  get note(): string | undefined {
    if (this.#verb === 'watch' || !this.#link.follows || !this.demand.isEssential) return undefined;
    const denied = this.#verb === 'get' ? 'list or watch' : 'watch';
    return `No permission to ${denied} ${placeOf(this.scope)}, so they were read every second instead.`;
  }

  /** Has a quiet watch start again from where it is. */
  rewatch(): void {
    if (this.#quietSince !== undefined) this.#watcher?.reopen();
  }

  /** Distrusts what it holds, and lists again. */
  interrupt(): void {
    this.#lose();
    this.loop.run();
  }

  close(): void {
    this.loop.stop();
    this.#stopWatching();
    this.#link.slots.release(this);
  }

  get #quietSince(): number | undefined {
    const { sync } = this.loop;
    const isQuiet = this.#watcher && sync.is === 'current' && this.#link.clock.now() - sync.heardAt > quietMs;
    return isQuiet ? sync.heardAt : undefined;
  }

  #stopWatching(): void {
    this.#watcher?.stop();
    this.#watcher = undefined;
  }

  #lose(lastSeenAt?: number): void {
    this.#stopWatching();
    if (this.loop.lose(lastSeenAt) && this.demand.isEssential) this.#link.onLostEvents();
  }

  #isDenial(error: unknown, of: 'read' | 'watch'): boolean {
    return statusOf(error) === 403 && !this.loop.doubts(this.#worked.has(of));
  }

  /** A 403 that is believed has been settled by now, so one that comes here is in doubt. */
  #retryable = (error: unknown) =>
    statusOf(error) === 403 ? new ClusterError(messageOf(error), { status: 403 }) : error;

  async #read(signal: AbortSignal): Promise<void> {
    const quietSince = this.#quietSince;
    let listing: Listing;
    try {
      listing = await this.#fetch(signal);
    } catch (error) {
      signal.throwIfAborted();
      return this.#settleRefusal(error, signal).catch((unsettled: unknown) => {
        signal.throwIfAborted();
        if (!this.#watcher) this.#lose();
        this.indexer.goWithout(`Cannot read ${placeOf(this.scope)} (${messageOf(unsettled)})`);
        throw this.#retryable(unsettled);
      });
    }
    signal.throwIfAborted();
    const stayedQuiet = quietSince !== undefined && quietSince === this.#quietSince;
    this.#stopWatching();
    this.#worked.add('read');
    const hasChanged = this.indexer.replace(listing.objects);
    if (hasChanged && stayedQuiet) this.#lose();
    if (this.#link.follows) this.#followFrom(listing.version);
  }

  async #fetch(signal: AbortSignal): Promise<Listing> {
    const { transport, clock } = this.#link;
    const call = { signal, isEssential: this.demand.isEssential, onPage: () => (this.loop.pageAt = clock.now()) };
    if (this.#verb !== 'get') {
      try {
        return await transport.list(this.scope, call);
      } catch (error) {
        if (this.#name === undefined || !this.#isDenial(error, 'read')) throw error;
      }
    }
    const object = await transport.get(this.scope, this.#name!, call);
    this.#verb = 'get';
    const isMatch = matchesSelectors(this.scope.labels, this.scope.fields);
    return { objects: object && isMatch(object) ? [object] : [], version: '' };
  }

  /** Takes in a refusal that is for good, and throws any other failure. */
  async #settleRefusal(error: unknown, signal: AbortSignal): Promise<void> {
    const { type } = this.scope;
    const status = statusOf(error);
    const isTarget = this.demand.need === 'target';
    if (this.#isDenial(error, 'read')) {
      const verb = this.#name === undefined ? 'list' : 'get';
      this.#deny(`No permission to ${verb} ${placeOf(this.scope)}${isTarget ? ' (403 Forbidden)' : ''}`);
      if (this.#worked.has('read')) this.loop.plan(deniedPollMs);
      return;
    }
    if (status === 400 || status === 405 || error instanceof InputError) {
      if (!isTarget) return this.#deny(`Cannot list ${placeOf(this.scope)}`);
      throw error instanceof InputError ? error : new InputError(`Cannot list ${type.plural}: ${messageOf(error)}.`);
    }
    if (status !== 404 || this.loop.doubts(this.#worked.has('read'))) throw error;

    // A gateway's 404 must not pass for deletion: only discovery can tell that a kind is gone.
    const whereabouts = this.demand.isEssential ? await this.#link.locate(type, signal) : undefined;
    signal.throwIfAborted();
    if (whereabouts === 'served') throw error;
    this.#worked.clear();
    if (whereabouts === 'gone') {
      this.#stopWatching();
      this.indexer.replace([]);
      if (this.#link.follows) this.#poll();
    } else this.#deny(`The cluster does not serve ${type.plural}`);
  }

  #deny(why: string): void {
    this.#stopWatching();
    this.#link.slots.release(this);
    this.indexer.deny(why);
  }

  #poll(): void {
    this.loop.recovered();
    this.loop.plan(this.#link.slots.pollAfterMs(this, this.demand.isEssential));
  }

  #followFrom(version: string): void {
    if (this.#verb !== 'watch' || !this.#link.slots.take(this, this.demand.isEssential)) return this.#poll();
    this.loop.plan(watchDelayMs, () => {
      this.#watcher = new RetryWatcher(this.#link, this.scope, version, {
        onOpen: () => {
          this.#worked.add('watch');
          this.loop.accepted();
        },
        onHeard: (event) => this.#heard(event),
        onBreak: (error, aliveAt) => this.#watchBroke(error, aliveAt),
      });
    });
  }

  #heard(event?: WatchEvent): void {
    if (!event) this.#link.onChange();
    else if (event.type !== 'BOOKMARK') {
      this.indexer.apply({ id: idOf(event.object.metadata), object: event.object, isGone: event.type === 'DELETED' });
      if (this.indexer.size > limits.objects) throw tooManyObjects();
    }
    this.loop.heard();
    this.loop.recovered();
  }

  #watchBroke(error: unknown, aliveAt?: number): void {
    if (statusOf(error) === 405 || this.#isDenial(error, 'watch')) {
      this.#stopWatching();
      this.#verb = 'list';
      return this.loop.run();
    }
    // The version may be too old, or the cluster restored from a backup, so the next try is a list.
    this.#lose(statusOf(error) === undefined ? aliveAt : this.#link.clock.now());
    if (error instanceof InputError) return this.loop.run();
    if (this.loop.readingSince === undefined || !(error instanceof ClusterError))
      this.loop.fail(this.#retryable(error));
  }
}
