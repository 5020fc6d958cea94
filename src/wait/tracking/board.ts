import { Redactor } from '../../text/redactor.ts';
import type { Store } from '../../cluster/store.ts';
import type { UserRule } from '../../readiness/rules.ts';
import type { Mode } from '../snapshot.ts';
import type { Cell } from './cell.ts';

export interface Settings {
  mode: Mode;
  /** Whether a container with no probe must run for a few seconds first. */
  settle: boolean;
  /** Whether the wait's only target is one name. */
  alone: boolean;
  logs: boolean;
  revealSecrets: boolean;
  userRules: ReadonlyMap<string, UserRule>;
}

/** What the parts of one wait share: the time, the work to do, and counts that spare going through them all. */
export class Board {
  readonly store: Store;
  readonly settings: Settings;
  readonly wake: () => void;
  /** The cluster's time. */
  now = 0;
  elapsedMs = 0;
  /** False until the first read is complete. What is judged before that is not history. */
  isLoaded = false;
  /** Rises with each change to any resource. */
  version = 0;
  /** Set whenever something is not ready, however briefly. */
  hasDropped = false;
  hasFailed = false;
  members = 0;
  readonly redactor = new Redactor();
  readonly notes = new Set<string>();
  /** Work that finds out which resources there are. It goes first. */
  readonly staleSets = new Set<{ update(): void }>();
  /** Sets with work left for the next step, so that the process can do something else in between. */
  readonly postponedSets = new Set<{ update(): void }>();
  readonly staleCells = new Set<Cell>();
  readonly unready = new Set<Cell>();
  /** When time alone will change a cell, by the cluster's clock. */
  readonly rechecks = new Map<Cell, number>();
  /** Since when a cell has been blocked, the longest first. */
  readonly blocked = new Map<Cell, number>();

  constructor(store: Store, settings: Settings, wake: () => void) {
    this.store = store;
    this.settings = settings;
    this.wake = wake;
  }

  get hasWork(): boolean {
    return this.staleSets.size + this.staleCells.size > 0;
  }
}
