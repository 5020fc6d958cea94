// The public result. The library's type declarations reach no further than this file and its imports.
import type { KubeObject } from '../kubernetes/object.ts';
import type { State } from '../readiness/state.ts';

/** How a wait ends. */
export type Outcome = 'ready' | 'timeout' | 'failed' | 'error' | 'cancelled';

export interface ResultCause {
  reason: string;
  message: string;
  /** Whom it befell, and the objects on the way there, such as `pod/api-1`. */
  objects: string[];
  logs?: string[];
  hint?: string;
  /** Since when, in ISO 8601. */
  since?: string;
  /** The line at fault in a manifest. */
  location?: { file: string; line: number };
}

export interface ResultResource {
  apiVersion: string;
  kind: string;
  namespace?: string;
  /** For what a set lacks: its selector, or `*`. */
  name: string;
  state: State;
  summary: string;
  causes: ResultCause[];
  notes: string[];
  /** Present when objects were asked for. */
  object?: KubeObject;
}

/** A wait that is still running. */
export interface Progress {
  version: 1;
  context: string;
  elapsedMs: number;
  ready: number;
  total: number;
  resources: ResultResource[];
  /** Remarks on the wait as a whole. */
  notes: string[];
  /** Present while the cluster does not answer. The resources are then as last seen. */
  error?: string;
}

export interface Result extends Progress {
  outcome: Outcome;
}
