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
  /** Whether a container with no probe must run for a few seconds first. */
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

/** `Ready=False` */
export const label = ({ type, status }: Condition) => `${type}=${status}`;

/** A condition in the controller's own words: `Ready=False (KubeletNotReady): PLEG is not healthy`. */
export function quote(condition: Condition): Finding {
  const { type, reason, message, since } = condition;
  return {
    reason: reason || type,
    message: `${label(condition)}${reason && ` (${reason})`}${message && `: ${message}`}`,
    since: since || undefined,
  };
}

/** The verdict on a status or a condition that describes an older generation of the object, if it does. */
export function outdated({ metadata }: KubeObject, observedGeneration: unknown): Verdict | undefined {
  const observed = numeric(observedGeneration);
  const generation = numeric(metadata.generation);
  if (observed === undefined || generation === undefined || observed >= generation) return undefined;
  const status = observed ? `the status describes generation ${observed}` : 'there is no status yet';
  return progressing(`generation ${generation} not seen yet`, {
    reason: 'GenerationNotObserved',
    message: `its controller has not seen generation ${generation}: ${status}`,
  });
}
