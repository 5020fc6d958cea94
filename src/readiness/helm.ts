import { fieldName } from '../kubernetes/field-path.ts';
import type { KubeObject } from '../kubernetes/object.ts';
import type { ObjectRef } from '../kubernetes/ref.ts';
import { firstFew } from '../text/words.ts';
import { byDeclaration } from './match/index.ts';
import { blocked, failed, missing, progressing, terminating, type Context, type Verdict } from './verdict.ts';

/** What holds back a Helm release. */
export type HelmFinding =
  | { type: 'ReleasePending'; hook?: string }
  | { type: 'ReleaseFailed'; quote: string }
  | { type: 'ReleaseRolledBack'; from?: number; quote: string }
  | { type: 'ReleaseNotUpgraded'; version: number }
  | { type: 'ReleaseUninstalled' }
  | { type: 'ReleaseMissing'; name: string; namespace: string; suggestion?: string };

/** What Helm has noted about one revision of a release. */
export interface HelmStanding {
  version: number;
  status: string;
  description: string;
  /** The hooks that were started and did not succeed. */
  unfinishedHooks: ObjectRef[];
}

/** What a wait has seen of a release. */
export interface ReleaseMemory {
  /** The newest revision when the wait began, or 0. What became of it before that is not of this wait. */
  first: number;
  isFirstFailed: boolean;
  /** The revision that is waited for: a rollback after it is a failure. */
  wanted: number;
}

const isRollback = ({ status, description }: HelmStanding) =>
  status === 'pending-rollback' || /^Rollback\b/.test(description);

export function rememberRelease(
  earlier: ReleaseMemory | undefined,
  revision: HelmStanding | undefined,
  isDeploying: boolean,
): ReleaseMemory {
  // A release that is installed again counts its revisions from 1.
  if (!revision) return { first: 0, isFirstFailed: false, wanted: 0 };
  const { version, status } = revision;
  if (!earlier || version < earlier.first)
    return { first: version, isFirstFailed: status === 'failed', wanted: version };
  // The first revision that a deploy command makes is the one that is waited for, even if it is a rollback.
  const isWanted = !isRollback(revision) || (isDeploying && version === earlier.first + 1);
  return isWanted ? { ...earlier, wanted: version } : earlier;
}

/** Why the resources in the cluster are not, or may not be, those of the revision that is waited for. */
export function judgeRelease(
  revision: HelmStanding,
  { first, isFirstFailed, wanted }: ReleaseMemory,
  { isWaiting, keepsResults, mustBeNew }: { isWaiting: boolean; keepsResults: boolean; mustBeNew: boolean },
): Verdict | undefined {
  const { version, status, description: quote, unfinishedHooks } = revision;
  const summary = `revision ${version} ${status}`;
  if (version > wanted && keepsResults)
    return failed('rolled back', { type: 'ReleaseRolledBack', from: wanted || undefined, quote });
  if (mustBeNew && version === first) return failed('not upgraded', { type: 'ReleaseNotUpgraded', version });
  if (status === 'deployed') return undefined;
  if (status === 'uninstalling') return terminating(summary, { type: 'ReleaseUninstalled' });
  if (status === 'uninstalled') return missing(summary, { type: 'ReleaseUninstalled' });
  if (status !== 'failed') return progressing(summary, { type: 'ReleasePending', hook: unfinishedHooks[0]?.name });
  const isInherited = isWaiting && isFirstFailed && version === first;
  return (isInherited ? blocked : failed)(summary, { type: 'ReleaseFailed', quote });
}

/** Helm leaves such a resource behind when it uninstalls a release. */
export const isKept = ({ metadata }: KubeObject) => metadata.annotations?.['helm.sh/resource-policy'] === 'keep';

/** Tells of fields that someone has changed since Helm applied them. It is no fault: operators and people do that. */
export function driftNotes(object: KubeObject, context: Context): string[] {
  const [finding] = byDeclaration(object, context)?.findings ?? [];
  if (finding?.type !== 'NotApplied') return [];
  return [`It differs from its release in ${firstFew(finding.differences.map(({ path }) => fieldName(path)))}.`];
}
