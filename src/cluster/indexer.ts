import { record, text } from '../kubernetes/fields.ts';
import { idOf, ownersOf, type KubeObject } from '../kubernetes/object.ts';
import { Topics, type Change, type Reader } from './reader.ts';

/**
 * `label:KEY` groups objects by the value of that label, and `owner` by each owner's uid. The others group Events:
 * by their object's uid, by its id, and by their Pod's id less its last part.
 */
export type Index = 'namespace' | 'owner' | 'aboutUid' | 'aboutId' | 'podStem' | `label:${string}`;

export type IndexerState =
  | { is: 'loading' | 'loaded' }
  /** No answer has come yet. One may still, so only what explains a verdict goes on without it. */
  | { is: 'unanswered'; why: string }
  | { is: 'unreadable'; why: string };

function keysIn(index: Index, object: KubeObject): string[] {
  const { metadata, involvedObject, regarding } = object;
  if (index === 'namespace') return [metadata.namespace ?? ''];
  if (index === 'owner') return ownersOf(object).map(({ uid }) => text(uid));
  if (index.startsWith('label:')) return [text(record(metadata.labels)[index.slice('label:'.length)])];
  const { uid, kind, name } = record(involvedObject ?? regarding);
  if (index === 'aboutUid') return [text(uid)];
  if (index === 'aboutId') return [idOf({ ...metadata, name: text(name) })];
  return kind === 'Pod' ? [idOf({ ...metadata, name: text(name).replace(/-[^-]*$/, '') })] : [];
}

type Buckets = Map<string, Map<string, KubeObject>>;

function add(buckets: Buckets, key: string, id: string, object: KubeObject): void {
  const bucket = buckets.get(key) ?? new Map<string, KubeObject>();
  buckets.set(key, bucket.set(id, object));
}

const none: ReadonlyMap<string, KubeObject> = new Map();

/** Objects of one kind, by id. It tells a reader when, and only when, something that it read has changed. */
export class Indexer {
  #state: IndexerState = { is: 'loading' };
  #objects = new Map<string, KubeObject>();
  readonly #indexes = new Map<Index, Buckets>();
  readonly #topics = new Topics();

  get state(): IndexerState {
    return this.#state;
  }

  get size(): number {
    return this.#objects.size;
  }

  /** Follows `state` alone. */
  followState(reader: Reader): void {
    this.#topics.follow('state', reader);
  }

  all(reader: Reader): ReadonlyMap<string, KubeObject> {
    this.#topics.follow('all', reader);
    return this.#objects;
  }

  get(id: string, reader: Reader): KubeObject | undefined {
    this.#topics.follow(id, reader);
    return this.#objects.get(id);
  }

  /** Without a reader, only a look. */
  byIndex(index: Index, key: string, reader?: Reader): ReadonlyMap<string, KubeObject> {
    if (reader) this.#topics.follow(`${index}=${key}`, reader);
    if (!this.#indexes.has(index)) {
      const buckets: Buckets = new Map();
      for (const [id, object] of this.#objects) for (const own of keysIn(index, object)) add(buckets, own, id, object);
      this.#indexes.set(index, buckets);
    }
    return this.#indexes.get(index)!.get(key) ?? none;
  }

  apply(change: Change): void {
    const { id, object, isGone } = change;
    const before = this.#objects.get(id);
    if (isGone) this.#objects.delete(id);
    else this.#objects.set(id, object);
    for (const [index, buckets] of this.#indexes) {
      const keys = isGone ? [] : keysIn(index, object);
      const left = (before ? keysIn(index, before) : []).filter((key) => !keys.includes(key));
      for (const key of left) if (buckets.get(key)?.delete(id) && buckets.get(key)!.size === 0) buckets.delete(key);
      for (const key of keys) add(buckets, key, id, object);
      for (const key of [...left, ...keys]) this.#topics.tell(`${index}=${key}`);
    }
    this.#topics.tell(id, change);
    this.#topics.tell('all', change);
  }

  /** Takes in a whole list, and tells whether it differs from what was here. */
  replace(objects: readonly KubeObject[]): boolean {
    const listed = new Map(objects.map((object) => [idOf(object.metadata), object]));
    if (this.#state.is !== 'loaded') {
      this.#reset({ is: 'loaded' }, listed);
      return true;
    }
    const changes: Change[] = [];
    for (const [id, object] of listed) {
      const isSame = this.#objects.get(id)?.metadata.resourceVersion === object.metadata.resourceVersion;
      if (!isSame) changes.push({ id, object, isGone: false });
    }
    for (const [id, object] of this.#objects) if (!listed.has(id)) changes.push({ id, object, isGone: true });
    for (const change of changes) this.apply(change);
    return changes.length > 0;
  }

  deny(why: string): void {
    this.#reset({ is: 'unreadable', why }, new Map());
  }

  /** It changes nothing once there has been an answer. */
  goWithout(why: string): void {
    if (this.#state.is === 'loading') this.#reset({ is: 'unanswered', why }, new Map());
  }

  #reset(state: IndexerState, objects: Map<string, KubeObject>): void {
    this.#state = state;
    this.#objects = objects;
    this.#indexes.clear();
    this.#topics.tellAll();
  }
}
