import { refOf, type KubeObject } from '../kubernetes/object.ts';
import type { State } from '../readiness/state.ts';
import type { LocatedCause, Outcome, Resource, Snapshot } from '../wait/snapshot.ts';
import { without } from './hidden-fields.ts';
import { connectionLine } from './wording.ts';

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

export interface ResultOptions {
  objects?: boolean;
  /** Paths to drop from the objects, as `parseFieldPath` gives them. */
  hide?: string[][];
}

function resultCause(
  { reason, message, paths, logs, hint, since, location }: LocatedCause,
  { kind, name, lacking }: Resource,
): ResultCause {
  const objects = [...new Set(paths.flat())];
  return {
    reason,
    message,
    objects: objects.length > 0 || lacking ? objects : [refOf(kind, name)],
    logs,
    hint,
    since: since && Math.abs(since) < 8e15 ? new Date(since).toISOString() : undefined,
    location: location && { file: location.file, line: location.line },
  };
}

export function toProgress(snapshot: Snapshot, { objects, hide = [] }: ResultOptions = {}): Progress {
  const { context, elapsedMs, ready, total, notes } = snapshot;
  const resources = snapshot.resources.map((resource): ResultResource => {
    const { apiVersion, kind, namespace, name, state, summary, causes, notes, object } = resource;
    const own = {
      apiVersion,
      kind,
      namespace,
      name,
      state,
      summary,
      causes: causes.map((cause) => resultCause(cause, resource)),
      notes,
    };
    return objects && object ? { ...own, object: hide.reduce<unknown>(without, object) as KubeObject } : own;
  });
  const error = connectionLine(snapshot) || snapshot.error?.message;
  return { version: 1, context, elapsedMs, ready, total, resources, notes, ...(error && { error }) };
}

export function toResult(snapshot: Snapshot, options?: ResultOptions): Result {
  const { version, ...rest } = toProgress(snapshot, options);
  return { version, outcome: snapshot.outcome ?? 'cancelled', ...rest };
}

export const badInputExitCode = 2;

export function exitCode({ outcome = 'cancelled', error }: Snapshot): number {
  return error?.isBadInput ? badInputExitCode : { ready: 0, timeout: 1, failed: 3, error: 4, cancelled: 130 }[outcome];
}
