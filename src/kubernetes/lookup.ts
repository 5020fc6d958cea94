import type { Api, Event, Pod } from './api.ts';
import type { ResourceType } from './kinds.ts';
import type { KubeObject, Metadata } from './object.ts';
import type { LabelSelector } from './selector.ts';

export const quotedLogLines = 5;

export interface LogRequest {
  pod: Pod;
  container: string;
  /** The run before the current one. */
  previous: boolean;
  /** Which run is meant, so that each is read once. */
  run: number;
  /** Equal for containers that fail in the same way. Only a few of them are read. */
  failure: string;
}

/**
 * How rules and diagnosis read related objects, from a cluster or from a dump.
 * `undefined` means that the answer is not to be had, now or at all. The caller is run again when an answer changes.
 */
export interface Lookup {
  /** `null` when there is no such object. */
  get<K extends keyof Api>(kind: K, namespace: string | undefined, name: string): Api[K] | null | undefined;
  /** With no selector, every object of the kind. */
  list<K extends keyof Api>(kind: K, namespace: string | undefined, selector?: LabelSelector): Api[K][] | undefined;
  /** The names and labels of some objects of a kind, read once, to find a near match. */
  survey(kind: keyof Api | ResourceType, namespace: string | undefined): Metadata[];
  warnings(object: KubeObject): Event[];
  /** Warnings about Pods, present or not, whose names are the owner's and one more part. */
  warningsByPodName(owner: KubeObject): Event[];
  /** Normal Events too, which costs more. */
  events(object: KubeObject): Event[];
  logs(request: LogRequest): string[] | undefined;
  /** Whether some object asked for so far is still on its way. */
  readonly pending: boolean;
}
