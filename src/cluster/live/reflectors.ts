import { isKind } from '../../kubernetes/ref.ts';
import { allOf, fieldIs } from '../../kubernetes/selector.ts';
import type { Indexer } from '../indexer.ts';
import type { Reader } from '../reader.ts';
import type { Scope } from '../requests.ts';
import type { Need, Query } from '../store.ts';
import { Reflector, type ReflectorLink } from './reflector.ts';

/** Past this many narrow reads of a kind in a namespace, or this many namespaces, one wide read serves them all. */
const mostNarrow = 8;
/** A namespace's Secrets and ConfigMaps may be far larger than those asked for, as where Helm keeps its history. */
const mostNarrowOfBulky = 24;
/** A read that nobody needs is kept this long, since a Pod's replacement asks for the same. */
const lingerMs = 2_000;

const keyOf = ({ type, namespace, labels, fields, isCompared }: Scope) =>
  `${type.apiVersion}/${type.plural}\n${namespace ?? ''}\n${labels ?? ''}\n${fields ?? ''}\n${isCompared ?? false}`;

const isBulky = ({ type }: Scope) => isKind(type, 'Secret', 'ConfigMap');

/** The scopes that can answer a query, the widest first. */
function scopesFor({ type, namespace, labels, fields, isCompared, narrow }: Query): Scope[] {
  const own = { type, namespace: type.namespaced ? namespace : undefined, labels, fields, isCompared };
  const scopes = own.namespace && !isBulky(own) ? [{ ...own, namespace: undefined }, own] : [own];
  if (!narrow) return scopes;
  if ('labels' in narrow) return [...scopes, { ...own, labels: allOf(labels, narrow.labels) }];
  const picked = 'name' in narrow ? fieldIs('metadata.name', narrow.name) : narrow.fields;
  return [...scopes, { ...own, fields: allOf(fields, picked) }];
}

const isIn = (state: string) => (reflector?: Reflector) => reflector?.indexer.state.is === state;

/** A wait's reflectors: shared by their readers, widened when there are many, and ended when nobody needs them. */
export class Reflectors {
  readonly #link: ReflectorLink;
  readonly #byKey = new Map<string, Reflector>();
  /** For each scope, the keys of the next narrower scopes that are being read. */
  readonly #narrower = new Map<string, Set<string>>();
  /** Wide reads that are loading, to which the readers of narrower ones are yet to move. */
  readonly #widening = new Set<string>();
  readonly #unusedSince = new Map<string, number>();

  constructor(link: ReflectorLink) {
    this.#link = link;
  }

  get all(): Reflector[] {
    return [...this.#byKey.values()];
  }

  indexer(query: Query, need: Need, reader: Reader): Indexer {
    const scopes = scopesFor(query);
    const keys = scopes.map(keyOf);
    const existing = keys.map((key) => this.#byKey.get(key));
    const reflector =
      existing.find(isIn('loaded')) ??
      existing.find(isIn('loading')) ??
      existing.find(isIn('unanswered')) ??
      this.#widen(scopes, keys, need) ??
      existing.at(-1) ??
      this.#add(scopes.at(-1)!, query.narrow && 'name' in query.narrow ? query.narrow.name : undefined);
    reflector.demand.add(need, reader);
    if (reflector.indexer.state.is !== 'loaded') reflector.indexer.followState(reader);
    return reflector.indexer;
  }

  /** Counts a query, and gives a wide read if it is one too many for narrow ones. */
  #widen(scopes: Scope[], keys: string[], need: Need): Reflector | undefined {
    const bulky = isBulky(scopes[0]!);
    if (bulky && need !== 'target') return undefined;
    for (const [level, key] of keys.slice(0, -1).entries()) {
      const narrower = this.#narrower.get(key) ?? new Set();
      this.#narrower.set(key, narrower.add(keys[level + 1]!));
      // One that exists here is unreadable: the user's permissions are narrow, and so must our reads be.
      if (narrower.size <= (bulky ? mostNarrowOfBulky : mostNarrow) || this.#byKey.has(key)) continue;
      this.#widening.add(key);
      this.#moveReaders(key);
      return this.#add(scopes[level]!);
    }
    return undefined;
  }

  #add(scope: Scope, name?: string): Reflector {
    const reflector = new Reflector(this.#link, scope, name);
    this.#byKey.set(keyOf(scope), reflector);
    return reflector;
  }

  #moveReaders(key: string): void {
    for (const narrow of this.#narrower.get(key) ?? []) {
      this.#byKey.get(narrow)?.demand.tellAll();
      this.#moveReaders(narrow);
    }
  }

  /** Moves readers to the wide reads that have loaded. They must then be run again. */
  finishWidening(): void {
    for (const key of this.#widening) {
      const state = this.#byKey.get(key)?.indexer.state.is;
      if (state === 'loading' || state === 'unanswered') continue;
      this.#widening.delete(key);
      if (state === 'loaded') this.#moveReaders(key);
    }
  }

  /** Starts the reads that are needed, now that it is known whether narrow or wide is best, and ends the others. */
  reconcile(): void {
    for (const { demand, loop } of this.#byKey.values()) if (demand.need !== undefined && !loop.hasStarted) loop.run();
    this.endUnused(lingerMs);
  }

  endUnused(afterMs = 0): void {
    const now = this.#link.clock.now();
    const before = this.#byKey.size;
    for (const [key, reflector] of this.#byKey) {
      const { demand, loop, indexer } = reflector;
      const unusedSince = this.#unusedSince.get(key) ?? now;
      this.#unusedSince.delete(key);
      // A wide read that was denied is remembered, so that it is not tried again.
      if (demand.need !== undefined || (indexer.state.is === 'unreadable' && this.#narrower.has(key))) continue;
      if (loop.hasStarted && now - unusedSince < afterMs) this.#unusedSince.set(key, unusedSince);
      else {
        reflector.close();
        this.#byKey.delete(key);
      }
    }
    if (this.#byKey.size < before) this.#forgetEnded();
  }

  #forgetEnded(): void {
    // Narrow scopes are counted after wide ones, so going backwards empties the lower level first.
    for (const [key, narrower] of [...this.#narrower].reverse()) {
      for (const each of narrower) if (!this.#byKey.has(each) && !this.#narrower.has(each)) narrower.delete(each);
      if (narrower.size === 0) this.#narrower.delete(key);
    }
  }
}
