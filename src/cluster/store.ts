import type { KindName, ResourceType } from '../kubernetes/kinds.ts';
import type { LogRequest } from '../kubernetes/lookup.ts';
import type { Metadata } from '../kubernetes/object.ts';
import type { Collection } from './collection.ts';
import type { Reader } from './reader.ts';
import type { Scope } from './requests.ts';

/** What rests on a read: nothing but a cause, whether a resource is ready, or what the resources are. */
export const Need = { evidence: 0, related: 1, target: 2 } as const;
export type Need = (typeof Need)[keyof typeof Need];

/** The answer holds exactly what the scope's selectors pick, but may come from more namespaces than asked. */
export interface Query extends Scope {
  need: Need;
  /** The part that the reader will use. The answer may hold more. */
  narrow?: { name: string } | { labels: string } | { fields: string };
}

export interface UnknownKind {
  /** The nearest kind that is known, as a sentence. */
  hint?: string;
  /** Set when an API group that could hold it cannot be asked, so that it may exist all the same. */
  doubt?: string;
}

/** Where a wait's objects come from: a cluster or a dump. Every answer is at once, and followed by its reader. */
export interface Store {
  /** `undefined` until it is known. */
  resolve(name: KindName, reader: Reader): ResourceType | UnknownKind | undefined;
  collection(query: Query, reader: Reader): Collection;
  survey(scope: Scope, reader: Reader): Metadata[];
  logs(request: LogRequest, reader: Reader): { lines?: string[]; problem?: string };
}
