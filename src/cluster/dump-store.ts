import { assumedType, findType, wellKnownTypes, type KindName, type ResourceType } from '../kubernetes/kinds.ts';
import { groupKind, type KubeObject, type Metadata } from '../kubernetes/object.ts';
import { matchesFields, matchesLabels, parseFieldSelector, parseLabelSelector } from '../kubernetes/selector.ts';
import { suggestion } from '../text/near-match.ts';
import { Collection } from './collection.ts';
import type { Scope } from './requests.ts';
import { Need, type Query, type Store, type UnknownKind } from './store.ts';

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
  readonly #byKind = new Map<string, KubeObject[]>();
  readonly #types: ResourceType[];
  readonly #collections = new Map<string, Collection>();

  constructor(objects: readonly KubeObject[]) {
    for (const object of objects.map(asCoreEvent)) {
      const others = this.#byKind.get(groupKind(object));
      if (others) others.push(object);
      else this.#byKind.set(groupKind(object), [object]);
    }
    const isNamespaced = ({ metadata }: KubeObject) => metadata.namespace !== undefined;
    this.#types = [
      ...wellKnownTypes,
      ...[...this.#byKind.values()].map((all) => assumedType(all[0]!, all.some(isNamespaced))),
    ];
  }

  resolve(name: KindName): ResourceType | UnknownKind {
    return (
      findType(this.#types, name) ?? {
        hint: suggestion(
          name.kind,
          this.#types.map(({ kind }) => kind.toLowerCase()),
        ),
      }
    );
  }

  collection({ type, labels, fields, need }: Query): Collection {
    const key = JSON.stringify([groupKind(type), labels, fields, need === Need.target]);
    let collection = this.#collections.get(key);
    if (!collection) {
      this.#collections.set(key, (collection = new Collection()));
      const objects = this.#byKind.get(groupKind(type));
      const byLabels = labels ? parseLabelSelector(labels) : [];
      const byFields = fields ? parseFieldSelector(fields) : [];
      if (!objects && need !== Need.target) collection.deny(`The dump holds no ${type.plural}`);
      else
        collection.replace(
          (objects ?? []).filter(
            (each) => matchesLabels(byLabels, each.metadata.labels) && matchesFields(byFields, each),
          ),
        );
    }
    return collection;
  }

  survey({ type, namespace }: Scope): Metadata[] {
    const all = (this.#byKind.get(groupKind(type)) ?? []).slice(0, 1000).map(({ metadata }) => metadata);
    return all.filter((metadata) => !namespace || metadata.namespace === namespace);
  }

  logs(): { lines?: string[] } {
    return {};
  }
}
