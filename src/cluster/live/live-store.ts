import type { KindName } from '../../kubernetes/kinds.ts';
import type { LogRequest } from '../../kubernetes/lookup.ts';
import type { KubeObject } from '../../kubernetes/object.ts';
import type { Reader } from '../reader.ts';
import { placeOf, type Scope } from '../requests.ts';
import type { Need, Query, Store } from '../store.ts';
import { Outages, type Link } from './link.ts';
import { LogReads } from './log-reads.ts';
import { NameReads } from './name-reads.ts';
import type { ReadStatus } from './read-loop.ts';
import type { Reflector } from './reflector.ts';
import { Reflectors } from './reflectors.ts';
import { RestMapper } from './rest-mapper.ts';
import { WatchSlots } from './watch-slots.ts';

export interface LiveStoreOptions extends Omit<Link, 'outages'> {
  kindInAnyGroup: boolean;
  /** How much of a log's end to read, if more than usual. */
  logLines?: number;
}

/** A read that someone needs, at one moment. */
export interface NeededRead extends ReadStatus {
  need: Need;
  /** Reads it again. */
  refresh(): void;
}

/** Everything that one wait reads from a cluster. */
export class LiveStore implements Store {
  readonly source = 'cluster';
  readonly #link: Link;
  readonly #mapper: RestMapper;
  readonly #reflectors: Reflectors;
  readonly #names: NameReads;
  readonly #logs: LogReads;

  constructor({ kindInAnyGroup, logLines, ...shared }: LiveStoreOptions) {
    const link = (this.#link = { ...shared, outages: new Outages() });
    const mapper = (this.#mapper = new RestMapper(link, kindInAnyGroup));
    this.#reflectors = new Reflectors({ ...link, slots: new WatchSlots(), locate: mapper.locate.bind(mapper) });
    this.#names = new NameReads(link);
    this.#logs = new LogReads(link, logLines);
  }

  mapping(name: KindName, need: Need, reader: Reader) {
    return this.#mapper.mapping(name, need, reader);
  }

  ownableTypes(owner: KubeObject, need: Need, reader: Reader) {
    return this.#mapper.ownableTypes(owner, need, reader);
  }

  indexer(query: Query, need: Need, reader: Reader) {
    return this.#reflectors.indexer(query, need, reader);
  }

  names(scope: Scope, reader: Reader) {
    return this.#names.names(scope, reader);
  }

  log(request: LogRequest, reader: Reader) {
    return this.#logs.log(request, reader);
  }

  /** Remarks on how it has to read. */
  get notes(): string[] {
    return [...this.#mapper.notes, ...this.#reflectors.all.flatMap(({ note }) => note ?? [])];
  }

  /** The lists, watches and discovery that someone needs, bar those that are denied. */
  get reads(): NeededRead[] {
    return this.#needed.map(({ demand, loop }) => {
      const { sync, readingSince, answeredFrom, failure } = loop;
      return { need: demand.need!, sync, readingSince, answeredFrom, failure, refresh: () => loop.run() };
    });
  }

  get #needed(): (Reflector | RestMapper)[] {
    const readable = this.#reflectors.all.filter(({ indexer }) => indexer.state.is !== 'unreadable');
    return [this.#mapper, ...readable].filter(({ demand }) => demand.need !== undefined);
  }

  /** When each awaited answer last made progress: those asked for by `time`, and those that would be a read's first. */
  awaited(time: number): number[] {
    const since = (isFirst: boolean, readingSince = Infinity) =>
      readingSince <= time || (isFirst && readingSince < Infinity) ? [readingSince] : [];
    const lists = this.#needed.flatMap(({ loop: { sync, readingSince, failure, pageAt } }) => {
      if (!failure) return since(sync.is === 'never', readingSince).map((began) => Math.max(began, pageAt));
      return failure.error.details.status === 429 ? [failure.since] : [];
    });
    const oneOffs = [...this.#names.all, ...this.#logs.all];
    return [...lists, ...oneOffs.flatMap(({ answer, readingSince }) => since(answer.is === 'pending', readingSince))];
  }

  /** Moves readers to the reads that now suit them. If there were any, they must be run again. */
  regroup(): void {
    this.#reflectors.finishWidening();
    this.#logs.releaseUnused();
  }

  /** Starts the reads that were asked for, and ends those that nobody needs. Every reader must be up to date. */
  reconcile(): void {
    this.#mapper.reconcile();
    this.#reflectors.reconcile();
    this.#names.releaseUnused();
  }

  /** Reads these again, on new connections. */
  refresh(reads: readonly NeededRead[] | 'all'): void {
    if (reads.length > 0) this.#link.transport.connection.dropIdleSockets();
    for (const read of reads === 'all' ? this.reads : reads) read.refresh();
    // One that lingers could be taken up again, with what it held before.
    if (reads === 'all') this.#reflectors.endUnused();
  }

  /** Has the quiet watches that the outcome rests on start again from where they are, on new connections. */
  rewatch(): void {
    this.#link.transport.connection.dropIdleSockets();
    for (const reflector of this.#reflectors.all) if (reflector.demand.isEssential) reflector.rewatch();
  }

  /** Distrusts all that it holds, as after the machine has slept. */
  interrupt(): void {
    this.#link.transport.connection.dropIdleSockets();
    for (const reflector of this.#reflectors.all) if (reflector.loop.hasStarted) reflector.interrupt();
  }

  /** Has causes go on without the answers that have not come, and say so. */
  stopAwaiting(): void {
    const late = (what: string) => `No answer came in time for ${what}`;
    this.#mapper.goWithout(late('the kinds that the cluster serves'));
    for (const { indexer, scope } of this.#reflectors.all) indexer.goWithout(late(placeOf(scope)));
    for (const read of this.#names.all) read.goWithout(late('similar names'));
    for (const read of this.#logs.all) read.goWithout(late('logs'));
  }

  close(): void {
    this.#mapper.loop.stop();
    for (const reflector of this.#reflectors.all) reflector.close();
    for (const read of [...this.#names.all, ...this.#logs.all]) read.stop();
  }
}
