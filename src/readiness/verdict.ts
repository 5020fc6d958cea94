import type { Finding } from './finding.ts';
import type { Memory } from './memory.ts';
import type { Condition } from '../kubernetes/conditions.ts';
import { numeric } from '../kubernetes/fields.ts';
import type { Lookup } from '../kubernetes/lookup.ts';
import type { KubeObject } from '../kubernetes/object.ts';
import type { State } from './state.ts';

export interface Verdict {
  state: State;
  /** A few words, such as `1/3 available`. */
  summary: string;
  findings: Finding[];
  notes: string[];
  /** When time alone will change the verdict. */
  recheckAt?: number;
}

export interface Context {
  /** The cluster's time. */
  now: number;
  lookup: Lookup;
  /** Whether a container must run for a few seconds first. */
  settle: boolean;
  /** Whether old Pods must be gone. */
  drained: boolean;
  /** Whether the object was named by itself, outside a manifest or a set. */
  alone: boolean;
  memory: Memory;
  /** The object as its file declares it, if the two must match. */
  declared?: KubeObject;
  /** Each must be what every container of its repository runs. */
  images: readonly string[];
}

export type Rule<T extends KubeObject = KubeObject> = (object: T, context: Context) => Verdict;

export const ready = (summary: string, ...notes: string[]): Verdict => ({
  state: 'ready',
  summary,
  findings: [],
  notes,
});

const notReady =
  (state: State) =>
  (summary: string, ...findings: Finding[]): Verdict => ({ state, summary, findings, notes: [] });

export const progressing = notReady('progressing');
export const blocked = notReady('blocked');
export const failed = notReady('failed');
export const missing = notReady('missing');
export const terminating = notReady('terminating');
export const unknown = notReady('unknown');

export function soonestRecheck(verdicts: readonly Verdict[]): number | undefined {
  const soonest = verdicts.reduce((at, { recheckAt = Infinity }) => Math.min(at, recheckAt), Infinity);
  return soonest < Infinity ? soonest : undefined;
}

/** `Ready=False` */
export const label = ({ type, status }: Condition) => `${type}=${status}`;

/** A condition in the controller's own words: `Ready=False (KubeletNotReady): PLEG is not healthy`. */
export const conditionText = ({
  type,
  status,
  reason,
  message,
}: Pick<Condition, 'type' | 'status' | 'reason' | 'message'>) =>
  `${type}=${status}${reason && ` (${reason})`}${message && `: ${message}`}`;

export function quoted({ type, status, reason, message, since }: Condition): Finding {
  return { type: 'Condition', condition: type, status, reason, quote: message, since: since || undefined };
}

/** The verdict on a status or a condition that describes an older generation of the object, if it does. */
export function outdated({ metadata }: KubeObject, observedGeneration: unknown): Verdict | undefined {
  const observed = numeric(observedGeneration);
  const generation = numeric(metadata.generation);
  if (observed === undefined || generation === undefined || observed >= generation) return undefined;
  return progressing(`generation ${generation} not seen yet`, { type: 'GenerationNotObserved', generation, observed });
}
