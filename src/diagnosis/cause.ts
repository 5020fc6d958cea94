import type { Field } from '../kubernetes/field-path.ts';
import type { Lookup } from '../kubernetes/lookup.ts';
import type { KubeObject } from '../kubernetes/object.ts';
import { refTo, type ObjectRef } from '../kubernetes/ref.ts';
import type { Finding } from '../readiness/finding.ts';
import type { Verdict } from '../readiness/verdict.ts';
import type { Redactor } from '../text/redactor.ts';
import { shortened } from '../text/words.ts';

/** What is wrong, as data. */
export type Fact = Finding;

export interface Cause {
  /** TRANSITION: required once every cause is data. */
  fact?: Fact;
  /** What to mend. With the fact, it is the cause's identity. TRANSITION: to be required. */
  subject?: ObjectRef;
  /** Each leads from the resource down to an object with this fault. An empty one means the resource itself. */
  paths: ObjectRef[][];
  /** Whether it makes the resource `blocked`. */
  blocking: boolean;
  /** Milliseconds, by the cluster's clock. */
  since?: number;
  /** Every field that holds the fault, each in the object that a person writes: a workload, not its Pod. */
  fields?: Field[];
  /** What those fields should probably hold. */
  suggestion?: string;
  logs?: string[];
  /** Where `logs` come from, and where more can be had. */
  container?: { namespace: string; pod: string; name: string; previous: boolean };
  // TRANSITION: these go. Only diagnosis/ may read them.
  reason: string;
  message: string;
  hint?: string;
  culprit?: { key: string; value: string; parent?: string };
  generic?: boolean;
}

export interface Evidence {
  /** The cluster's time. */
  now: number;
  lookup: Lookup;
  /** Whether logs may be quoted. */
  logs: boolean;
  /** Quote this many last lines, in place of the telling ones. */
  logLines?: number;
  revealSecrets: boolean;
  /** It has learnt every Secret that `lookup` has ever given. */
  redactor: Redactor;
  /** Whether a related object is ready, by the rule for its kind. */
  verdictOn(object: KubeObject): Verdict;
}

/** A cause that lies in the subject itself. */
export const causeOf = (subject: ObjectRef, fact: Fact, blocking = false): Cause => ({
  fact,
  subject,
  paths: [[]],
  blocking,
  reason: '',
  message: JSON.stringify(fact),
});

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
  const step = refTo(child);
  return causes.map((cause) => ({ ...cause, paths: cause.paths.map((path) => [step, ...path]) }));
}

const particulars = /, restarted (once|\d+ times)|\b\d+\.\d+\.\d+\.\d+\b|\b[0-9a-f-]{32,}\b|kube-api-access-\w+/g;

/** Equal for causes that differ only in whom they befell: in a name, an address, an id or a count of restarts. */
export function sameness({ reason, message, paths }: Cause, ownName?: string): string {
  const names = [...(paths[0] ?? []).map((step) => step.name), ownName ?? ''];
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

/** Equal for equal causes, in whichever resource they show. */
export const causeId = (cause: Cause) => sameness(cause);
