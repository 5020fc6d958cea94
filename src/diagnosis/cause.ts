import type { Field } from '../input/outline.ts';
import type { Lookup } from '../kubernetes/lookup.ts';
import { ref, type KubeObject } from '../kubernetes/object.ts';
import type { Finding } from '../readiness/verdict.ts';
import { shortened } from '../text/words.ts';

export interface Cause extends Finding {
  /** Each leads from the resource down to an object with this fault. An empty one means the resource itself. */
  paths: string[][];
  /** Whether it makes the resource `blocked`. */
  blocking: boolean;
  logs?: string[];
  /** Where `logs` come from, and where more can be had. */
  container?: { namespace: string; pod: string; name: string; previous: boolean };
  /** The manifest field at fault. */
  culprit?: Field;
  /** Says less than an earlier cause with the same culprit may have said. */
  generic?: boolean;
}

export interface Evidence {
  /** The cluster's time. */
  now: number;
  lookup: Lookup;
  /** Whether logs may be quoted. */
  logs: boolean;
  revealSecrets: boolean;
}

export type Diagnoser<T extends KubeObject> = (object: T, evidence: Evidence) => Cause[];

type Details = Partial<Omit<Cause, 'reason' | 'message' | 'paths'>>;

const longestMessage = 700;

/** Something that explains the wait, and may well pass by itself. */
export const remark = (reason: string, message: string, details?: Details): Cause => ({
  blocking: false,
  ...details,
  reason,
  message: shortened(message.trim(), longestMessage),
  paths: [[]],
});

/** Something that the resource is stuck on. */
export const fault = (reason: string, message: string, details?: Details) =>
  remark(reason, message, { blocking: true, ...details });

/** The causes of `child`, as its owner or user sees them. */
export function through(child: KubeObject, causes: Cause[]): Cause[] {
  const step = ref(child);
  return causes.map((cause) => ({ ...cause, paths: cause.paths.map((path) => [step, ...path]) }));
}

const particulars = /, restarted (once|\d+ times)|\b\d+\.\d+\.\d+\.\d+\b|\b[0-9a-f-]{32,}\b|kube-api-access-\w+/g;

/** Equal for causes that differ only in whom they befell: in a name, an address, an id or a count of restarts. */
export function sameness({ reason, message, paths }: Cause, ownName?: string): string {
  const names = [...(paths[0] ?? []).map((step) => step.slice(step.indexOf('/') + 1)), ownName ?? ''];
  // A short name could be any part of the message.
  const general = names.reduce((rest, name) => (name.length > 5 ? rest.replaceAll(name, '') : rest), message);
  return `${reason} ${general.replace(particulars, '')}`;
}

/** Merges identical causes, and puts first those that block. */
export function merge(causes: Cause[]): Cause[] {
  const merged = new Map<string, Cause>();
  for (const cause of causes) {
    const key = sameness(cause);
    const first = merged.get(key);
    if (!first) merged.set(key, { ...cause, paths: [...cause.paths] });
    else {
      for (const path of cause.paths) if (path.length > 0) first.paths.push(path);
      if (first.paths.length > 1 && first.paths[0]?.length === 0) first.paths.shift();
      if (!first.logs && cause.logs) Object.assign(first, { logs: cause.logs, container: cause.container });
      first.blocking ||= cause.blocking;
    }
  }
  return [...merged.values()].sort((a, b) => Number(b.blocking) - Number(a.blocking));
}

/** Keeps what earlier causes knew and the cluster no longer says: the first error of a pull, a crash's last words. */
export function keepSpecific(causes: Cause[], earlier: readonly Cause[]): Cause[] {
  if (earlier.length === 0) return causes;
  return causes.map((cause) => {
    if (cause.generic) {
      const specific = earlier.find((other) => !other.generic && other.culprit?.value === cause.culprit?.value);
      return specific ? { ...cause, message: specific.message, generic: false } : cause;
    }
    if (!cause.container || cause.logs) return cause;
    return { ...cause, logs: earlier.find((other) => other.logs && sameness(other) === sameness(cause))?.logs };
  });
}
