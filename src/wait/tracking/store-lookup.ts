import type { SavedLog } from '../../cluster/dump-store.ts';
import type { Index, Indexer } from '../../cluster/indexer.ts';
import type { Reader } from '../../cluster/reader.ts';
import type { Need, Query, Store } from '../../cluster/store.ts';
import type { Api, Event } from '../../kubernetes/api.ts';
import { wellKnownType, type ResourceType } from '../../kubernetes/kinds.ts';
import type { Log, LogRequest, Lookup } from '../../kubernetes/lookup.ts';
import { idOf, type KubeObject, type Metadata } from '../../kubernetes/object.ts';
import { absent, found, ifFound, mapRead, pending, unreadable, type Read } from '../../kubernetes/read.ts';
import type { ObjectRef } from '../../kubernetes/ref.ts';
import { isSecret, learnSecret } from '../../kubernetes/secrets.ts';
import { fieldIs, matchesLabels, requirementsOf, selectorText, type LabelSelector } from '../../kubernetes/selector.ts';
import type { Redactor } from '../../text/redactor.ts';

/** What lookups have given. */
export interface Seen {
  objects: Set<KubeObject>;
  logs: SavedLog[];
}

const warningsOnly = fieldIs('type', 'Warning');

/** Answers from a store, on behalf of one reader, and keeps account of what it could not answer. */
export class StoreLookup implements Lookup {
  /** Whether any answer was `pending`. */
  isPending = false;
  /** What could not be read, as the starts of sentences. */
  readonly unread: string[] = [];
  readonly #store: Store;
  readonly #redactor: Redactor;
  readonly #reader: Reader;
  readonly #need: Need;
  readonly #seen?: Seen;

  constructor({ store, redactor }: { store: Store; redactor: Redactor }, need: Need, reader: Reader, seen?: Seen) {
    this.#store = store;
    this.#redactor = redactor;
    this.#reader = reader;
    this.#need = need;
    this.#seen = seen;
  }

  get<K extends keyof Api>(kind: K, namespace: string | undefined, name: string) {
    return this.ofType(wellKnownType(kind), namespace, name) as Read<Api[K]>;
  }

  object(ref: ObjectRef): Read<KubeObject> {
    const type = this.#typeOf(ref);
    return type.is === 'found' ? this.ofType(type.value, ref.namespace, ref.name) : type;
  }

  objects(scope: Omit<ObjectRef, 'name'>): Read<KubeObject[]> {
    const { namespace = '' } = scope;
    const type = this.#typeOf(scope);
    return type.is === 'found' ? this.#indexed({ type: type.value, namespace }, 'namespace', namespace) : type;
  }

  #typeOf({ group, kind }: Pick<ObjectRef, 'group' | 'kind'>): Read<ResourceType> {
    // With no version, a kind is found at the one that the server prefers.
    const mapping = this.#store.mapping({ kind, apiVersion: `${group}/` }, this.#need, this.#reader);
    if (mapping.is === 'type') return found(mapping.type);
    if (mapping.is === 'pending') return this.#counted(pending);
    if (mapping.is === 'unanswered') return this.#unanswered(mapping.why);
    if (this.#store.source === 'dump') return this.#counted(unreadable(`The dump holds no objects of kind ${kind}`));
    return mapping.is === 'unknown' && mapping.doubt
      ? this.#counted(unreadable(`The API of ${group} is down`))
      : absent;
  }

  ofType(type: ResourceType, namespace: string | undefined, name: string): Read<KubeObject> {
    const indexer = this.#indexer({ type, namespace, narrow: { name } });
    if (indexer.is !== 'found') return indexer;
    const object = indexer.value.get(idOf({ namespace: type.namespaced ? namespace : undefined, name }), this.#reader);
    return object ? found(this.#given([object])[0]!) : absent;
  }

  list<K extends keyof Api>(kind: K, namespace: string | undefined, selector?: LabelSelector) {
    const requirements = requirementsOf(selector);
    const narrow = requirements.length > 0 ? { labels: selectorText(requirements) } : undefined;
    const isMatch = ({ metadata }: KubeObject) =>
      (namespace === undefined || metadata.namespace === namespace) && matchesLabels(requirements, metadata.labels);
    return mapRead(this.#indexer({ type: wellKnownType(kind), namespace, narrow }), (indexer) => {
      // Every match has each of the selector's labels, so the rarest of them is the one to search and to follow.
      let rarest: [Index, string] | undefined = namespace === undefined ? undefined : ['namespace', namespace];
      let fewest = Infinity;
      for (const { key, operator, values } of requirements) {
        const size =
          operator === 'In' && values.length === 1 ? indexer.byIndex(`label:${key}`, values[0]!).size : fewest;
        if (size < fewest) [rarest, fewest] = [[`label:${key}`, values[0]!], size];
      }
      const candidates = rarest ? indexer.byIndex(...rarest, this.#reader) : indexer.all(this.#reader);
      return this.#given([...candidates.values()].filter(isMatch)) as Api[K][];
    });
  }

  owned(owner: KubeObject): Read<KubeObject[]> {
    const { namespace, uid } = owner.metadata;
    if (!uid) return found([]);
    const types = this.#counted(this.#store.ownableTypes(owner, this.#need, this.#reader));
    if (types.is !== 'found') return types;
    const told = this.unread.length;
    const reads = types.value.map((type) => this.#indexed({ type, namespace }, 'owner', uid));
    if (this.unread.length > told + 1) this.unread.splice(told, Infinity, `Cannot read all kinds that it may own`);
    const objects = reads.flatMap((read) => ifFound(read) ?? []);
    return objects.length > 0 ? found(objects) : (reads.find(({ is }) => is !== 'found') ?? found([]));
  }

  names(kind: keyof Api | ResourceType, namespace: string | undefined, labels?: string): Read<Metadata[]> {
    const type = typeof kind === 'string' ? wellKnownType(kind) : kind;
    const names = this.#store.names({ type, namespace, labels }, this.#reader);
    // A suggestion that cannot be made is not worth a note.
    this.isPending ||= names.is === 'pending';
    return names;
  }

  warnings(object: KubeObject): Read<Event[]> {
    return this.#eventsAbout(object, warningsOnly);
  }

  events(object: KubeObject): Read<Event[]> {
    return this.#eventsAbout(object, fieldIs('involvedObject.kind', object.kind));
  }

  warningsByPodName({ metadata }: KubeObject): Read<Event[]> {
    return this.#events(metadata.namespace, { fields: warningsOnly }, 'podStem', idOf(metadata));
  }

  eventsByName({ kind, name, namespace = 'default' }: ObjectRef): Read<Event[]> {
    const query = {
      fields: fieldIs('involvedObject.kind', kind),
      narrow: { fields: fieldIs('involvedObject.name', name) },
    };
    return this.#events(namespace, query, 'aboutId', idOf({ namespace, name }));
  }

  logs(request: LogRequest): Read<Log> {
    const log = this.#counted(this.#store.log(request, this.#reader));
    const { pod, container, previous } = request;
    if (log.is === 'found')
      this.#seen?.logs.push({ namespace: pod.metadata.namespace ?? '', container, previous, ...log.value });
    return log;
  }

  #eventsAbout({ metadata: { namespace, uid } }: KubeObject, fields: string): Read<Event[]> {
    if (!uid) return found([]);
    return this.#events(namespace, { fields, narrow: { fields: fieldIs('involvedObject.uid', uid) } }, 'aboutUid', uid);
  }

  /** Events about an object with no namespace go to the default one. */
  #events(namespace = 'default', query: Pick<Query, 'fields' | 'narrow'>, index: Index, key: string): Read<Event[]> {
    return this.#indexed({ type: wellKnownType('Event'), namespace, ...query }, index, key);
  }

  #indexed(query: Query, index: Index, key: string): Read<KubeObject[]> {
    return mapRead(this.#indexer(query), (indexer) =>
      this.#given([...indexer.byIndex(index, key, this.#reader).values()]),
    );
  }

  #indexer(query: Query): Read<Indexer> {
    const indexer = this.#store.indexer(query, this.#need, this.#reader);
    const { state } = indexer;
    if (state.is === 'unanswered') return this.#unanswered(state.why);
    if (state.is === 'unreadable') return this.#counted(unreadable(state.why));
    return state.is === 'loaded' ? found(indexer) : this.#counted(pending);
  }

  /** A cause can do without an answer that has not come. A verdict cannot. */
  #unanswered(why: string): Read<never> {
    const withoutAnswer = this.#counted<never>(unreadable(why));
    return this.#need === 'evidence' ? withoutAnswer : this.#counted(pending);
  }

  #counted<T>(read: Read<T>): Read<T> {
    if (read.is === 'pending') this.isPending = true;
    if (read.is === 'unreadable') this.unread.push(read.why);
    return read;
  }

  #given(objects: KubeObject[]): KubeObject[] {
    for (const object of objects) {
      if (isSecret(object)) learnSecret(this.#redactor, object);
      this.#seen?.objects.add(object);
    }
    return objects;
  }
}
