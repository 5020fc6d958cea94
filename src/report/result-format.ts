// The public result. The library's type declarations reach no further than this file and its imports.
import type { KubeObject } from '../kubernetes/object.ts';
import type { Outcome, State } from '../readiness/state.ts';

export type { Outcome };

export interface ResultCause {
  reason: string;
  message: string;
  /** Whom it befell, and the objects on the way there, such as `pod/api-1`. */
  objects: string[];
  /** The thing to mend. */
  subject: { group: string; kind: string; namespace?: string; name: string };
  /** The resource of the wait that is nearest to the fault. `probably` marks a guess from the name of a Service. */
  root: { kind: string; namespace?: string; name: string; probably?: boolean };
  logs?: string[];
  /** The `kubectl logs` command that gives the whole log. */
  logsCommand?: string;
  hint?: string;
  /** What the field at fault should probably hold. */
  suggestion?: string;
  /** Since when, in ISO 8601. */
  since?: string;
  /** The line at fault in a manifest. */
  location?: { file: string; line: number };
  /** Every line at fault, if there are several. */
  locations?: { file: string; line: number }[];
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
