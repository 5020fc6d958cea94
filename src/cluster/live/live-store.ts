import type { KindName } from '../../kubernetes/kinds.ts';
import type { LogRequest } from '../../kubernetes/lookup.ts';
import type { Client } from '../client.ts';
import type { Reader } from '../reader.ts';
import type { Scope } from '../requests.ts';
import { Need, type Query, type Store } from '../store.ts';
import type { Feed } from './feed.ts';
import { Kinds } from './kinds.ts';
import { OneOffReads } from './one-off-reads.ts';
import type { SourceHost } from './source.ts';
import { Sources } from './sources.ts';

export type LiveStoreOptions = Pick<SourceHost, 'client' | 'follows' | 'deadline' | 'wake' | 'gap' | 'crash'> & {
  kindInAnyGroup: boolean;
};

/** Everything that one wait reads from a cluster. */
export class LiveStore implements Store {
  /** Remarks on how it had to read. */
  readonly notes = new Set<string>();
  readonly #client: Client;
  readonly #kinds: Kinds;
  readonly #sources: Sources;
  readonly #oneOffs: OneOffReads;

  constructor(options: LiveStoreOptions) {
    const host: SourceHost = {
      ...options,
      troubleAt: 0,
      locate: (type, signal) => this.#kinds.locate(type, signal),
      note: (text) => this.notes.add(text),
    };
    this.#client = options.client;
    this.#kinds = new Kinds(host, options.kindInAnyGroup);
    this.#sources = new Sources(host);
    this.#oneOffs = new OneOffReads(host);
  }

  resolve(name: KindName, reader: Reader) {
    return this.#kinds.resolve(name, reader);
  }

  collection(query: Query, reader: Reader) {
    return this.#sources.collection(query, reader);
  }

  survey(scope: Scope, reader: Reader) {
    return this.#oneOffs.survey(scope, reader);
  }

  logs(request: LogRequest, reader: Reader) {
    return this.#oneOffs.logs(request, reader);
  }

  /** The feeds on which at least `need` rests. */
  feeds(need: Need): Feed[] {
    const sources = this.#sources.all.filter(
      (source) => source.need >= need && source.collection.state !== 'unreadable',
    );
    return this.#kinds.isWanted ? [this.#kinds, ...sources] : sources;
  }

  /** Until when the reads under way are worth waiting for, if only causes rest on them. */
  evidenceDueBy(graceMs: number): number {
    const feeds = this.feeds(Need.evidence).filter(({ failure }) => !failure);
    return Math.max(
      0,
      ...[...feeds.map(({ readingSince }) => readingSince ?? 0), ...this.#oneOffs.readingSince].map(
        (since) => since + graceMs,
      ),
    );
  }

  /** Lets go of what is no longer read. Its readers, if it had any, must then be run again. */
  tidy(): void {
    this.#sources.retireReplaced();
    this.#oneOffs.forgetUnused();
  }

  /** Starts the reads that were asked for. */
  start(): void {
    this.#sources.start();
  }

  /** Reads these again, on new connections. */
  refresh(feeds = this.feeds(Need.evidence)): void {
    if (feeds.length > 0) this.#client.dropIdleSockets();
    for (const feed of feeds) feed.refresh();
  }

  /** Has the quiet watches that the outcome rests on start again from where they are, on new connections. */
  rewatch(): void {
    this.#client.dropIdleSockets();
    for (const source of this.#sources.all) if (source.need >= Need.related) source.rewatch();
  }

  /** Distrusts all that it holds, as after the machine has slept. */
  interrupt(): void {
    this.#client.dropIdleSockets();
    for (const feed of this.feeds(Need.evidence)) feed.interrupt();
  }

  close(): void {
    this.#kinds.close();
    for (const source of this.#sources.all) source.close();
  }
}
