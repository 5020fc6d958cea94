import type { KindDoubt, KindName, ResourceType } from '../kubernetes/kinds.ts';
import type { Log, LogRequest } from '../kubernetes/lookup.ts';
import type { KubeObject, Metadata } from '../kubernetes/object.ts';
import type { Read } from '../kubernetes/read.ts';
import type { Indexer } from './indexer.ts';
import type { Reader } from './reader.ts';
import type { Scope } from './requests.ts';

/** What rests on a read: nothing but a cause, whether a resource is ready, or what the resources are. */
export type Need = 'evidence' | 'related' | 'target';

/** The answer holds exactly what the scope's selectors pick, but may come from more namespaces than asked. */
export interface Query extends Scope {
  /** The part that the reader will use. The answer may hold more. */
  narrow?: { name: string } | { labels: string } | { fields: string };
}

export interface UnknownKind {
  is: 'unknown';
  /** The nearest kind that is known. It has an `apiVersion` if only that differs. */
  meant?: KindName;
  /** Set when it may exist all the same. */
  doubt?: KindDoubt;
}

/** What a kind's name means. */
export type Mapping =
  | { is: 'type'; type: ResourceType }
  | { is: 'category'; types: ResourceType[] }
  | UnknownKind
  | { is: 'unanswered'; why: string }
  | { is: 'pending' };

/** Where a wait's objects come from: a cluster or a dump. Every answer is at once, and followed by its reader. */
export interface Store {
  readonly source: 'cluster' | 'dump';
  mapping(name: KindName, need: Need, reader: Reader): Mapping;
  /** The kinds among which to look for what an object owns. */
  ownableTypes(owner: KubeObject, need: Need, reader: Reader): Read<ResourceType[]>;
  indexer(query: Query, need: Need, reader: Reader): Indexer;
  names(scope: Scope, reader: Reader): Read<Metadata[]>;
  log(request: LogRequest, reader: Reader): Read<Log>;
}
