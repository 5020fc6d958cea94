import type { Collection, Index } from '../../cluster/collection.ts';
import type { Reader } from '../../cluster/reader.ts';
import type { Need, Query, Store } from '../../cluster/store.ts';
import type { Api, Event } from '../../kubernetes/api.ts';
import { wellKnownType, type ResourceType } from '../../kubernetes/kinds.ts';
import { absent, found, pending, unreadable, type Read } from '../../kubernetes/read.ts';
import type { ObjectRef } from '../../kubernetes/ref.ts';
import type { LogRequest, Lookup } from '../../kubernetes/lookup.ts';
import { idOf, type KubeObject, type Metadata } from '../../kubernetes/object.ts';
import { fieldIs, matchesLabels, requirementsOf, selectorText, type LabelSelector } from '../../kubernetes/selector.ts';

/** Answers from a store, on behalf of one reader. */
class Old {
  pending = false;
  /** What could not be read, as the starts of sentences. */
  problems?: Set<string>;
  readonly #store: Store;
  readonly #reader: Reader;
  readonly #need: Need;

  constructor(store: Store, reader: Reader, need: Need) {
    this.#store = store;
    this.#reader = reader;
    this.#need = need;
  }

  #collection(query: Omit<Query, 'need'>): Collection | undefined {
    const collection = this.#store.collection({ ...query, need: this.#need }, this.#reader);
    if (collection.state === 'loading') this.pending = true;
    if (collection.state === 'unreadable') (this.problems ??= new Set()).add(collection.problem);
    return collection.state === 'loaded' ? collection : undefined;
  }

  /** Like `get`, for a kind of any type. */
  object(type: ResourceType, namespace: string | undefined, name: string): KubeObject | null | undefined {
    const collection = this.#collection({ type, namespace, narrow: { name } });
    return (
      collection &&
      (collection.get(idOf({ namespace: type.namespaced ? namespace : undefined, name }), this.#reader) ?? null)
    );
  }

  get<K extends keyof Api>(kind: K, namespace: string | undefined, name: string) {
    return this.object(wellKnownType(kind), namespace, name) as Api[K] | null | undefined;
  }

  list<K extends keyof Api>(kind: K, namespace: string | undefined, selector?: LabelSelector) {
    const requirements = requirementsOf(selector);
    const narrow = requirements.length > 0 ? { labels: selectorText(requirements) } : undefined;
    const collection = this.#collection({ type: wellKnownType(kind), namespace, narrow });
    if (!collection) return undefined;
    // Every match has each of the selector's labels, so the rarest of them is the one to search and to follow.
    let [index, key]: [Index, string] = ['namespace', namespace ?? ''];
    let fewest = Infinity;
    for (const { key: label, operator, values } of requirements) {
      const size =
        operator === 'In' && values.length === 1 ? collection.where(`label:${label}`, values[0]!).size : Infinity;
      if (size < fewest) [index, key, fewest] = [`label:${label}`, values[0]!, size];
    }
    const isMatch = ({ metadata }: KubeObject) =>
      metadata.namespace === namespace && matchesLabels(requirements, metadata.labels);
    return [...collection.where(index, key, this.#reader).values()].filter(isMatch) as Api[K][];
  }

  survey(kind: keyof Api | ResourceType, namespace: string | undefined): Metadata[] {
    return this.#store.survey({ type: typeof kind === 'string' ? wellKnownType(kind) : kind, namespace }, this.#reader);
  }

  #events({ metadata }: KubeObject, query: Pick<Query, 'fields' | 'narrow'>, index: Index, key = ''): Event[] {
    // Events about an object with no namespace go to the default one.
    const collection = this.#collection({
      type: wellKnownType('Event'),
      namespace: metadata.namespace ?? 'default',
      ...query,
    });
    return collection && key ? [...collection.where(index, key, this.#reader).values()] : [];
  }

  warnings(object: KubeObject): Event[] {
    return this.#events(object, { fields: 'type=Warning' }, 'about', object.metadata.uid);
  }

  warningsByPodName(owner: KubeObject): Event[] {
    return this.#events(owner, { fields: 'type=Warning' }, 'podStem', idOf(owner.metadata));
  }

  events(object: KubeObject): Event[] {
    const narrow = { fields: fieldIs('involvedObject.uid', String(object.metadata.uid)) };
    return this.#events(
      object,
      { fields: fieldIs('involvedObject.kind', object.kind), narrow },
      'about',
      object.metadata.uid,
    );
  }

  logs(request: LogRequest): string[] | undefined {
    const { lines, problem } = this.#store.logs(request, this.#reader);
    if (problem) (this.problems ??= new Set()).add(problem);
    return lines;
  }
}

export class StoreLookup implements Lookup {
  readonly old: Old;
  readonly #store: Store;
  readonly #reader: Reader;
  constructor(store: Store, reader: Reader, need: Need) {
    this.old = new Old(store, reader, need);
    this.#store = store;
    this.#reader = reader;
  }
  get pending() {
    return this.old.pending;
  }
  get problems() {
    return this.old.problems;
  }
  #read<T>(ask: () => T | null | undefined): Read<T> {
    const [was, known] = [this.old.pending, this.old.problems];
    Object.assign(this.old, { pending: false, problems: undefined });
    const value = ask();
    const problems = [...(this.old.problems ?? [])];
    const read = this.old.pending
      ? pending
      : problems[0]
        ? unreadable(problems[0])
        : value === null
          ? absent
          : value === undefined
            ? pending
            : found(value);
    this.old.pending ||= was;
    this.old.problems = new Set([...(known ?? []), ...problems]);
    return read;
  }
  get<K extends keyof Api>(kind: K, namespace: string | undefined, name: string) {
    return this.#read<Api[K]>(() => this.old.get(kind, namespace, name));
  }
  object(ref: ObjectRef): Read<KubeObject> {
    const type = this.#store.resolve({ kind: ref.kind, apiVersion: ref.group ? `${ref.group}/` : 'v1' }, this.#reader);
    if (!type) return pending;
    return 'plural' in type
      ? this.#read(() => this.old.object(type, ref.namespace, ref.name))
      : unreadable('Unknown kind');
  }
  list<K extends keyof Api>(kind: K, namespace: string | undefined, selector?: LabelSelector) {
    return this.#read(() => this.old.list(kind, namespace, selector));
  }
  owned({ metadata }: KubeObject): Read<KubeObject[]> {
    const all = (['Deployment', 'StatefulSet', 'DaemonSet', 'Job', 'Pod'] as const).flatMap(
      (kind): KubeObject[] => this.old.list(kind, metadata.namespace) ?? [],
    );
    return found(all.filter((each) => each.metadata.ownerReferences?.some(({ uid }) => uid === metadata.uid)));
  }
  names(kind: keyof Api | ResourceType, namespace: string | undefined) {
    return this.#read(() => this.old.survey(kind, namespace));
  }
  warnings(object: KubeObject) {
    return this.#read(() => this.old.warnings(object));
  }
  warningsByPodName(object: KubeObject) {
    return this.#read(() => this.old.warningsByPodName(object));
  }
  events(object: KubeObject) {
    return this.#read(() => this.old.events(object));
  }
  eventsByName(): Read<Event[]> {
    return found([]);
  }
  logs(request: LogRequest) {
    return this.#read(() => {
      const lines = this.old.logs(request);
      return lines && { pod: request.pod.metadata.name, lines };
    });
  }
}
