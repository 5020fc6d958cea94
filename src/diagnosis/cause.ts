import type { Field } from '../kubernetes/field-path.ts';
import type { Lookup } from '../kubernetes/lookup.ts';
import type { KubeObject } from '../kubernetes/object.ts';
import type { Read } from '../kubernetes/read.ts';
import { refTo, type ObjectRef } from '../kubernetes/ref.ts';
import type { Verdict } from '../readiness/verdict.ts';
import type { Redactor } from '../text/redactor.ts';
import type { Fact, Remedy } from './facts.ts';

export type { Fact };
export { causeId } from './identity.ts';

export interface Cause {
  fact: Fact;
  /** What to mend: a Secret, a Node, or the workload whose Pods have the fault. With the fact, the cause's identity. */
  subject: ObjectRef;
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
  remedy?: Remedy;
  logs?: string[];
  /** `logs` are the last lines that the user asked for, and not a choice that may be narrowed. */
  isLogTail?: boolean;
  /** The kubelet gave no line of the log, which it also does for a container that it has removed. */
  isLogEmpty?: boolean;
  /** Where `logs` come from, and where more can be had. */
  container?: { namespace: string; pod: string; name: string; previous: boolean };
  /** The Secret that cannot be read, for whose sake the container's own words are left out. */
  unreadSecret?: string;
  /** It no longer holds: it ended a Job's first try, or it is an error that an operator has since overwritten. */
  past?: 'firstTry' | 'earlier';
  /** For a Service that probably holds the resource up: why that Service is not serving. */
  behind?: Cause;
  /** When time alone will give more to say. */
  recheckAt?: number;
}

export interface Evidence {
  /** The cluster's time. */
  now: number;
  lookup: Lookup;
  /** Whether logs may be quoted. */
  logs: boolean;
  /** Quote this many last lines, in place of the telling ones. */
  logLines?: number;
  /** Read each Pod's own log, and let no other Pod speak for it. */
  ownLogs?: boolean;
  revealSecrets: boolean;
  /** It has learnt every Secret that `lookup` has ever given. */
  redactor: Redactor;
  /** Whether a related object is ready, by the rule for its kind. */
  verdictOn(object: KubeObject): Verdict;
  /** What the newest revision of a Helm release declares. `namespace` is where Helm keeps its records. */
  releaseResources?(name: string, namespace: string): Read<ObjectRef[]>;
}

export type Diagnoser<T extends KubeObject> = (object: T, evidence: Evidence) => Cause[];

export type Details = Partial<Omit<Cause, 'fact' | 'subject'>>;

/** A cause that lies in the subject itself. */
export const causeOf = (subject: ObjectRef, fact: Fact, blocking = false): Cause => ({
  fact,
  subject,
  paths: [[]],
  blocking,
});

/** Something that explains the wait, and may well pass by itself. */
export const remark = (subject: ObjectRef, fact: Fact, details?: Details): Cause => ({
  ...causeOf(subject, fact),
  ...details,
});

/** Something that the resource is stuck on. */
export const fault = (subject: ObjectRef, fact: Fact, details?: Details) =>
  remark(subject, fact, { blocking: true, ...details });

export const asRemark = (cause: Cause): Cause => ({ ...cause, blocking: false });

export const isBlocking = ({ blocking }: Cause) => blocking;

export const hasType = ({ fact }: Cause, ...types: Fact['type'][]) => types.includes(fact.type);

/** The cluster's own words in a cause. */
export const quoteOf = ({ fact }: Cause) => ('quote' in fact && fact.quote) || '';

/** The causes of `child`, as its owner or user sees them. */
export function through(child: KubeObject, causes: Cause[]): Cause[] {
  const step = refTo(child);
  return causes.map((cause) => ({ ...cause, paths: cause.paths.map((path) => [step, ...path]) }));
}
