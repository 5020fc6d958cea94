import type { Store } from '../../cluster/store.ts';
import type { Declared } from '../../definition/manifest.ts';
import type { ObjectRef } from '../../kubernetes/ref.ts';
import type { UserRule } from '../../readiness/rules.ts';
import type { Redactor } from '../../text/redactor.ts';
import type { Terms } from '../terms.ts';
import type { ResourceTable } from './resource-table.ts';
import type { WorkQueue } from './work-queue.ts';

export interface JudgeOptions {
  /** By `Kind.group`. */
  userRules?: ReadonlyMap<string, UserRule>;
  revealSecrets?: boolean;
  /** False leaves container logs out of the causes. */
  logs?: boolean;
  /** Quote this many last lines, in place of the telling ones. */
  logLines?: number;
  /** A Helm release of which the deploy command must make a new revision. */
  upgradedRelease?: string;
  /** Gives a wait that does not pass the objects and logs behind its causes. */
  keepEvidence?: boolean;
}

export interface Settings extends JudgeOptions {
  terms: Terms;
  hasDeploy?: boolean;
  /** The context's. */
  namespace: string;
}

export interface Moment {
  /** The cluster's time. */
  now: number;
  elapsedMs: number;
  /** Whether a deploy command may still change the cluster, so that no failure is final. */
  isDeploying: boolean;
}

/** What the tracker gives to each thing that it tracks. None of them can change it. */
export interface Tracking {
  readonly store: Store;
  readonly queue: WorkQueue;
  readonly table: ResourceTable;
  readonly redactor: Redactor;
  readonly settings: Settings;
  readonly moment: Moment;
  /** Whether new containers must run for a few seconds first, and whether the only target is one name. */
  readonly style: { settle: boolean; alone: boolean };
  /** Where a file of the wait declares an object. */
  sourceOf(ref: ObjectRef): Declared['source'];
}
