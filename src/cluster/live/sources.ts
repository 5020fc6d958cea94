import { allOf, fieldIs } from '../../kubernetes/selector.ts';
import type { Collection } from '../collection.ts';
import type { Reader } from '../reader.ts';
import type { Scope } from '../requests.ts';
import { Need, type Query } from '../store.ts';
import { Source, type SourceHost } from './source.ts';

/** Past this many narrow reads of a kind in a namespace, or this many namespaces, one wide read serves them all. */
const mostNarrow = 8;

const keyOf = ({ type, namespace, labels, fields }: Scope) =>
  `${type.apiVersion}/${type.plural}\n${namespace ?? ''}\n${labels ?? ''}\n${fields ?? ''}`;

/** The scopes that can answer a query, the widest first. */
function scopesFor({ type, namespace, labels, fields, narrow }: Query): Scope[] {
  const own = { type, namespace: type.namespaced ? namespace : undefined, labels, fields };
  // Every Secret of a cluster is too much to read for the sake of a few.
  const scopes =
    own.namespace && type.kind !== 'Secret' && type.kind !== 'ConfigMap'
      ? [{ ...own, namespace: undefined }, own]
      : [own];
  if (!narrow) return scopes;
  if ('labels' in narrow) return [...scopes, { ...own, labels: allOf(labels, narrow.labels) }];
  return [
    ...scopes,
    { ...own, fields: allOf(fields, 'name' in narrow ? fieldIs('metadata.name', narrow.name) : narrow.fields) },
  ];
}

/** A wait's live sets. Their number follows kinds and namespaces, however many objects are asked for. */
export class Sources {
  readonly #host: SourceHost;
  readonly #sources = new Map<string, Source>();
  /** For each scope, the keys of the next narrower scopes that were asked for. */
  readonly #below = new Map<string, Set<string>>();
  /** Scopes that were asked for by their own selectors, which no wider one can stand in for. */
  readonly #exact = new Set<string>();

  constructor(host: SourceHost) {
    this.#host = host;
  }

  get all(): Source[] {
    return [...this.#sources.values()];
  }

  collection(query: Query, reader: Reader): Collection {
    const scopes = scopesFor(query);
    const keys = scopes.map(keyOf);
    const existing = keys.map((key) => this.#sources.get(key));
    const source =
      existing.find((each) => each?.collection.state === 'loaded') ?? this.#choose(query, scopes, keys, existing);
    if (query.need > source.need) source.need = query.need;
    if (query.need === Need.target && !query.narrow && (query.labels ?? query.fields))
      this.#exact.add(keyOf(source.scope));
    if (source.collection.state !== 'loaded') source.collection.followState(reader);
    return source.collection;
  }

  #choose(query: Query, scopes: Scope[], keys: string[], existing: (Source | undefined)[]): Source {
    const loading = existing.find((each) => each?.collection.state === 'loading');
    if (loading) return loading;
    for (let wide = 0; wide < keys.length - 1; wide++) {
      const below = this.#below.get(keys[wide]!) ?? new Set();
      this.#below.set(keys[wide]!, below.add(keys[wide + 1]!));
      // One that exists here is unreadable: the user's permissions are narrow, and so must our reads be.
      if (below.size > mostNarrow && !existing[wide]) return this.#add(scopes[wide]!);
    }
    const name = query.narrow && 'name' in query.narrow ? query.narrow.name : undefined;
    return existing.at(-1) ?? this.#add(scopes.at(-1)!, name);
  }

  #add(scope: Scope, name?: string): Source {
    const source = new Source(this.#host, scope, name);
    this.#sources.set(keyOf(scope), source);
    this.#retireBelow(keyOf(scope), (narrow) => !narrow.hasStarted);
    return source;
  }

  #retireBelow(key: string, isSpare: (source: Source) => boolean): void {
    for (const narrowKey of this.#below.get(key) ?? []) {
      this.#retireBelow(narrowKey, isSpare);
      const narrow = this.#sources.get(narrowKey);
      if (!narrow || this.#exact.has(narrowKey) || !isSpare(narrow)) continue;
      this.#sources.delete(narrowKey);
      narrow.close();
      narrow.collection.unsettle();
    }
  }

  /** Closes the sources that a wider one has replaced. Their readers move to that one. */
  retireReplaced(): void {
    for (const key of this.#below.keys()) {
      if (this.#sources.get(key)?.collection.state !== 'loaded') continue;
      this.#retireBelow(key, () => true);
      this.#below.delete(key);
    }
  }

  /** Starts what was asked for since the last call. By now it is known whether narrow or wide reads are best. */
  start(): void {
    for (const source of this.#sources.values()) if (!source.hasStarted) source.refresh();
  }
}
