import { record, text } from '../kubernetes/fields.ts';
import { idOf, type KubeObject } from '../kubernetes/object.ts';
import { Topics, type Change, type Reader } from './reader.ts';

/**
 * `label:KEY` groups objects by the value of that label. `about` groups Events by their object's uid, and `podStem` by
 * their Pod's id less its last part.
 */
export type Index = 'namespace' | 'about' | 'podStem' | `label:${string}`;

function keyIn(index: Index, { metadata, involvedObject, regarding }: KubeObject): string {
  if (index === 'namespace') return metadata.namespace ?? '';
  const { uid, kind, name } = record(involvedObject ?? regarding);
  if (index === 'about') return text(uid);
  if (index === 'podStem') return kind === 'Pod' ? idOf({ ...metadata, name: text(name).replace(/-[^-]*$/, '') }) : '';
  return text(record(metadata.labels)[index.slice('label:'.length)]);
}

type Buckets = Map<string, Map<string, KubeObject>>;

const none: ReadonlyMap<string, KubeObject> = new Map();

/** Objects of one kind, by id. It tells a reader when, and only when, something that it read has changed. */
export class Collection {
  state: 'loading' | 'loaded' | 'unreadable' = 'loading';
  /** Why it is unreadable. */
  problem = '';
  #objects = new Map<string, KubeObject>();
  readonly #indexes = new Map<Index, Buckets>();
  readonly #topics = new Topics();

  get objects(): ReadonlyMap<string, KubeObject> {
    return this.#objects;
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
  where(index: Index, key: string, reader?: Reader): ReadonlyMap<string, KubeObject> {
    if (reader) this.#topics.follow(`${index}=${key}`, reader);
    if (!this.#indexes.has(index)) {
      const buckets: Buckets = new Map();
      for (const [id, object] of this.#objects) add(buckets, keyIn(index, object), id, object);
      this.#indexes.set(index, buckets);
    }
    return this.#indexes.get(index)!.get(key) ?? none;
  }

  apply(object: KubeObject, isGone = false): void {
    const id = idOf(object.metadata);
    const before = this.#objects.get(id);
    if (isGone) this.#objects.delete(id);
    else this.#objects.set(id, object);
    const change: Change = { id, object, isGone };
    for (const [index, buckets] of this.#indexes) {
      const key = keyIn(index, object);
      const oldKey = before ? keyIn(index, before) : key;
      if (isGone || oldKey !== key) {
        buckets.get(oldKey)?.delete(id);
        if (buckets.get(oldKey)?.size === 0) buckets.delete(oldKey);
        this.#topics.tell(`${index}=${oldKey}`);
      }
      if (!isGone) add(buckets, key, id, object);
      this.#topics.tell(`${index}=${key}`);
    }
    this.#topics.tell(id, change);
    this.#topics.tell('all', change);
  }

  /** Whether a list holds exactly what is here. */
  equals(objects: readonly KubeObject[]): boolean {
    const isHere = ({ metadata }: KubeObject) =>
      this.#objects.get(idOf(metadata))?.metadata.resourceVersion === metadata.resourceVersion;
    return objects.length === this.#objects.size && objects.every(isHere);
  }

  replace(objects: readonly KubeObject[]): void {
    this.#objects = new Map(objects.map((object) => [idOf(object.metadata), object]));
    this.#indexes.clear();
    this.state = 'loaded';
    this.unsettle();
  }

  deny(problem: string): void {
    this.replace([]);
    this.state = 'unreadable';
    this.problem = problem;
  }

  /** Has every reader read again. */
  unsettle(): void {
    this.#topics.tellAll();
  }
}

function add(buckets: Buckets, key: string, id: string, object: KubeObject): void {
  const bucket = buckets.get(key) ?? new Map<string, KubeObject>();
  buckets.set(key, bucket.set(id, object));
}
