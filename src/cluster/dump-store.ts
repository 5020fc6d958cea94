import { assumedType, findType, wellKnownTypes, type KindName, type ResourceType } from '../kubernetes/kinds.ts';
import type { Log, LogRequest } from '../kubernetes/lookup.ts';
import { groupKind, type KubeObject, type Metadata } from '../kubernetes/object.ts';
import { absent, found, unreadable, type Read } from '../kubernetes/read.ts';
import { matchesSelectors } from '../kubernetes/selector.ts';
import { nearMatch } from '../text/near-match.ts';
import { Indexer } from './indexer.ts';
import type { Scope } from './requests.ts';
import type { Mapping, Need, Query, Store } from './store.ts';

export interface SavedLog {
  namespace: string;
  pod: string;
  container: string;
  previous: boolean;
  lines: string[];
}

const mostNames = 1_000;

/** An Event of events.k8s.io is the same object under other field names. */
const asCoreEvent = (object: KubeObject): KubeObject =>
  groupKind(object) === 'Event.events.k8s.io'
    ? {
        ...object,
        apiVersion: 'v1',
        involvedObject: object.regarding,
        message: object.note,
        lastTimestamp: object.deprecatedLastTimestamp,
      }
    : object;

/** Answers from a fixed list of objects. A kind that has none in it counts as unreadable. */
export class DumpStore implements Store {
  readonly source = 'dump';
  readonly #byKind = new Map<string, KubeObject[]>();
  readonly #heldTypes: ResourceType[];
  readonly #indexers = new Map<string, Indexer>();
  readonly #logs: readonly SavedLog[];

  constructor(objects: readonly KubeObject[], logs: readonly SavedLog[] = []) {
    for (const object of objects.map(asCoreEvent)) {
      const others = this.#byKind.get(groupKind(object));
      if (others) others.push(object);
      else this.#byKind.set(groupKind(object), [object]);
    }
    const isNamespaced = ({ metadata }: KubeObject) => metadata.namespace !== undefined;
    this.#heldTypes = [...this.#byKind.values()].map((all) => assumedType(all[0]!, all.some(isNamespaced)));
    this.#logs = logs;
  }

  mapping(name: KindName): Mapping {
    const types = [...wellKnownTypes, ...this.#heldTypes];
    const type = findType(types, name);
    if (type) return { is: 'type', type };
    const kinds = types.map(({ kind }) => kind.toLowerCase());
    const kind = nearMatch(name.kind, kinds);
    return { is: 'unknown', meant: kind ? { kind } : undefined };
  }

  ownableTypes(): Read<ResourceType[]> {
    return found(this.#heldTypes);
  }

  indexer({ type, labels, fields }: Query, need: Need): Indexer {
    const key = JSON.stringify([groupKind(type), labels, fields, need === 'target']);
    let indexer = this.#indexers.get(key);
    if (!indexer) {
      this.#indexers.set(key, (indexer = new Indexer()));
      const objects = this.#byKind.get(groupKind(type));
      if (!objects && need !== 'target') indexer.deny(`The dump holds no ${type.plural}`);
      else indexer.replace((objects ?? []).filter(matchesSelectors(labels, fields)));
    }
    return indexer;
  }

  names({ type, namespace }: Scope): Read<Metadata[]> {
    const objects = this.#byKind.get(groupKind(type));
    if (!objects) return unreadable(`The dump holds no ${type.plural}`);
    const all = objects.slice(0, mostNames).map(({ metadata }) => metadata);
    return found(all.filter((metadata) => !namespace || metadata.namespace === namespace));
  }

  log({ pod: { metadata }, container, previous }: LogRequest): Read<Log> {
    const isOwn = (log: SavedLog) =>
      log.namespace === metadata.namespace && log.pod === metadata.name && log.container === container;
    return this.#logs.filter(isOwn).flatMap((log) => (log.previous === previous ? found(log) : []))[0] ?? absent;
  }
}
