import { describeCause } from './causes/describe.ts';
import { refOf, type KubeObject } from '../kubernetes/object.ts';
import type { LocatedCause, Resource, Snapshot } from '../wait/snapshot.ts';
import { without } from '../kubernetes/field-path.ts';
import type { Progress, Result, ResultCause, ResultResource } from './result-format.ts';
import { logsCommand } from './causes/line.ts';
import { rootOfCause } from './roots.ts';
import { connectionLine } from './wording.ts';

export interface ResultOptions {
  objects?: boolean;
  /** Paths to drop from the objects, as `parseFieldPath` gives them. */
  hide?: string[][];
}

function resultCause(cause: LocatedCause, resource: Resource, snapshot: Snapshot): ResultCause {
  const { kind, name, lacking } = resource;
  const root = rootOfCause(cause, snapshot) ?? resource;
  const { paths, logs, since, location, subject, suggestion, places, behind } = cause;
  const { reason, message, hint } = describeCause(cause);
  const objects = [...new Set(paths.flat().map((step) => refOf(step.kind, step.name)))];
  return {
    reason,
    message,
    objects: objects.length > 0 || lacking ? objects : [refOf(kind, name)],
    logs,
    logsCommand: logsCommand(cause),
    hint,
    suggestion,
    subject: { group: subject.group, kind: subject.kind, namespace: subject.namespace, name: subject.name },
    root: {
      kind: root.kind,
      namespace: root.namespace,
      name: root.name,
      probably: behind && root !== resource ? true : undefined,
    },
    since: since && Math.abs(since) < 8e15 ? new Date(since).toISOString() : undefined,
    location: location && { file: location.file, line: location.line },
    locations: places.length > 1 ? places.map(({ location: { file, line } }) => ({ file, line })) : undefined,
  };
}

export function toProgress(snapshot: Snapshot, { objects, hide = [] }: ResultOptions = {}): Progress {
  const { context, elapsedMs, ready, total, notes } = snapshot;
  const resources = snapshot.resources.map((resource): ResultResource => {
    const { apiVersion, kind, namespace, name, state, summary, causes, notes } = resource;
    // An object is redacted when it is first asked for.
    const object = objects ? resource.object : undefined;
    const own = {
      apiVersion,
      kind,
      namespace,
      name,
      state,
      summary,
      causes: causes.map((cause) => resultCause(cause, resource, snapshot)),
      notes,
    };
    return object ? { ...own, object: hide.reduce<unknown>(without, object) as KubeObject } : own;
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
  return error?.kind === 'input'
    ? badInputExitCode
    : { ready: 0, timeout: 1, failed: 3, error: 4, cancelled: 130 }[outcome];
}
