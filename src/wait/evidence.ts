import type { KubeObject } from '../kubernetes/object.ts';

export interface SavedLog {
  namespace: string;
  pod: string;
  container: string;
  previous: boolean;
  lines: string[];
}

/** All that a report rests on, redacted, as plain data. `inspect` gives the same report from it. */
export interface SavedEvidence {
  /** Events too. */
  objects: KubeObject[];
  logs: SavedLog[];
  /** The rest: which resources were waited for, how the wait ended, and when. To be kept as JSON, whole. */
  wait: object;
}
