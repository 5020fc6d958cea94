import type { Pod } from '../kubernetes/api.ts';
import type { SavedEvidence } from './evidence.ts';
import type { Declared } from '../definition/manifest.ts';
import type { Field } from '../kubernetes/field-path.ts';
import type { ObjectRef } from '../kubernetes/ref.ts';
import type { Cause } from '../diagnosis/cause.ts';
import type { Location } from '../input/location.ts';
import type { KubeObject } from '../kubernetes/object.ts';
import type { Outcome, State } from '../readiness/state.ts';

export type { Outcome };

/** `query` reads once, `monitor` never ends by itself, and `inspect` reads a dump. */
export type Mode = 'wait' | 'query' | 'monitor' | 'inspect';

export interface LocatedCause extends Cause {
  /** The line at fault in the resource's manifest, or else the line of its name. */
  location?: Location;
  /** Where each of its fields stands, of those that a file of the wait sets. */
  places: { field: Field; location: Location }[];
}

export interface StateChange {
  state: State;
  /** Since the wait began. */
  atMs: number;
  /** The first cause that it had in that state. */
  cause?: Cause;
}

/** One resource at one moment. It is never changed, so the same object means that nothing has happened to it. */
export interface Resource {
  /** Stable, and unique within a wait. */
  id: string;
  ref: ObjectRef;
  apiVersion: string;
  kind: string;
  namespace?: string;
  /** For what a set lacks: its selector, or `*`. */
  name: string;
  state: State;
  summary: string;
  causes: LocatedCause[];
  notes: string[];
  /** Its most recent changes of state, the oldest first. */
  history: StateChange[];
  /** Set when it stands for this many objects that a set lacks. */
  lacking?: number;
  /** Where its name stands in a manifest. */
  location?: Location;
  /** What its file or release declares. It holds a Secret's values, so it is not to be shown as it is. */
  declared?: Declared;
  /** Secret values are hidden, unless the wait reveals them. */
  object?: KubeObject;
  /** A workload's Pods, old and terminating ones too, if they were read. Nothing in them is hidden. */
  pods?: readonly Pod[];
}

export const errorKinds = ['input', 'access', 'permission', 'answer', 'silence', 'deploy', 'internal'] as const;

export interface WaitError {
  /** `access` is a login, a certificate or a proxy, `answer` an error that the server gave, and `internal` our fault. */
  kind: (typeof errorKinds)[number];
  message: string;
}

export type ConnectionState =
  | { state: 'connecting' | 'live' }
  /** What the snapshot shows is stale. `lastSeenAt` is absent if the cluster never answered. */
  | { state: 'lost'; message: string; lastSeenAt?: number };

/** A wait at one moment. Everything that shows a wait derives from this. Its text comes from users and the cluster. */
export interface Snapshot {
  mode: Mode;
  /** What all targets wait for, as it was written: `ready`, `delete` or another. Absent if they differ. */
  goal?: string;
  /** Absent while it runs. */
  outcome?: Outcome;
  /** Present with the outcome `error`. */
  error?: WaitError;
  context: string;
  /** Absent unless all resources that have a namespace have this one. */
  namespace?: string;
  /** By our clock. */
  startedAt: number;
  elapsedMs: number;
  /** Absent when there is no deadline. */
  timeoutMs?: number;
  /** The cluster's time, against which a cause's age is taken. */
  clusterTime: number;
  connection: ConnectionState;
  /** False until the first read is complete. `resources` is empty until then. */
  loaded: boolean;
  /** Present while everything is ready and must yet stay so. */
  hold?: { heldMs: number; forMs: number };
  ready: number;
  total: number;
  resources: Resource[];
  /** Remarks on the wait as a whole. */
  notes: string[];
  /** Those of the notes that must be told even when the user wants no report. */
  warnings?: string[];
  /** What the causes rest on, if it was asked for and the wait has ended without passing. */
  evidence?: SavedEvidence;
}
