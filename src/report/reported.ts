import type { Snapshot } from '../wait/snapshot.ts';
import type { ResultOptions } from './result.ts';

/** A wait that has ended, as the report files take it. A playbook has one for each task. */
export interface Reported extends ResultOptions {
  snapshot: Snapshot;
  /** A task that only queries passes whatever state it finds. */
  hasPassed: boolean;
  /** The task's name. */
  title?: string;
}
