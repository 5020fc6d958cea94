import type { Api, Event, Pod } from './api.ts';
import type { KubeObject } from './object.ts';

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
  /** What `owner` owns. `selector` covers at least those, and keeps the read small. */
  owned<K extends keyof Api>(kind: K, owner: KubeObject, selector: string): Api[K][] | undefined;
  labelled<K extends keyof Api>(
    kind: K,
    namespace: string | undefined,
    labels: Record<string, unknown>,
  ): Api[K][] | undefined;
  all<K extends keyof Api>(kind: K, namespace: string | undefined): Api[K][] | undefined;
  /** Names alone, to find a near match. */
  names(kind: keyof Api, namespace: string | undefined): string[];
  warnings(object: KubeObject): Event[];
  /** Normal Events too, which costs more. */
  events(object: KubeObject): Event[];
  logs(request: LogRequest): string[] | undefined;
  /** Whether some answer given so far is still on its way. */
  readonly pending: boolean;
}
