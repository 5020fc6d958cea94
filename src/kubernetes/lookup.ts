import type { Api, Event, Pod } from './api.ts';
import type { ResourceType } from './kinds.ts';
import type { KubeObject, Metadata } from './object.ts';
import type { Read } from './read.ts';
import type { ObjectRef } from './ref.ts';
import type { LabelSelector } from './selector.ts';

export const quotedLogLines = 5;

export interface LogRequest {
  pod: Pod;
  container: string;
  /** The run before the current one. */
  previous: boolean;
  /** Which run is meant, so that each is read once. */
  run: number;
  /** Equal for containers that fail in the same way. One or a few of them are read, and speak for the others. */
  failure: string;
  /** The container still runs, so its log is read again every few seconds. */
  isGrowing?: boolean;
}

/** The end of a container's log, as it was written. */
export interface Log {
  /** The Pod that wrote it, which may be another that fails alike. */
  pod: string;
  lines: string[];
}

/**
 * How rules and diagnosis read related objects, from a cluster or from a dump. Every answer is at once, and the caller
 * is run again when one changes. The wait tells the user of each read that is unreadable, or still pending at its end.
 */
export interface Lookup {
  get<K extends keyof Api>(kind: K, namespace: string | undefined, name: string): Read<Api[K]>;
  /** Like `get`, for any kind. The namespace is ignored if the kind has none, and so is the uid. */
  object(ref: ObjectRef): Read<KubeObject>;
  /** Every object of any kind in a namespace. Absent if the cluster has no such kind. */
  objects(scope: Omit<ObjectRef, 'name'>): Read<KubeObject[]>;
  /** With no selector, every object of the kind. */
  list<K extends keyof Api>(kind: K, namespace: string | undefined, selector?: LabelSelector): Read<Api[K][]>;
  /** What an object owns directly, among the usual built-in kinds and the kinds of its own project. */
  owned(owner: KubeObject): Read<KubeObject[]>;
  /** The names and labels of a kind's first few hundred objects, read once, to find a near match. */
  names(kind: keyof Api | ResourceType, namespace: string | undefined): Read<Metadata[]>;
  warnings(object: KubeObject): Read<Event[]>;
  /** Warnings about Pods, present or not, whose names are the owner's and one more part. */
  warningsByPodName(owner: KubeObject): Read<Event[]>;
  /** Normal Events too, which costs more. */
  events(object: KubeObject): Read<Event[]>;
  /** Every Event about a name, for an object that is gone. */
  eventsByName(ref: ObjectRef): Read<Event[]>;
  logs(request: LogRequest): Read<Log>;
}
