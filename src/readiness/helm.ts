import { blocked, progressing, type Verdict } from './verdict.ts';

/** What holds back a Helm release. */
export interface HelmFinding {
  type: 'ReleasePending' | 'ReleaseFailed';
  quote: string;
}

/** What Helm has noted about one revision of a release. */
export interface HelmStanding {
  version: number;
  status: string;
  description: string;
  /** The name of a hook that was started and did not succeed. */
  unfinishedHook?: string;
}

/** Helm also fails a revision that it applied, and then stopped waiting for. Its resources may be ready by now. */
const stoppedWaiting = /context (deadline|canceled)|timed out waiting| not ready\b/;
const inHook = /\b(failed (pre|post)-\w+|(pre|post)-\w+ hooks failed):/;

/** Why the resources in the cluster may still be those of the revision before, if they may. */
export function heldByHelm({ version, status, description, unfinishedHook }: HelmStanding): Verdict | undefined {
  const summary = `revision ${version} ${status}`;
  if (status.startsWith('pending-')) return progressing(summary, { type: 'ReleasePending', quote: '' });
  if (status !== 'failed') return undefined;
  const failure = (quote: string) => blocked(summary, { type: 'ReleaseFailed', quote });
  if (inHook.test(description) || !stoppedWaiting.test(description))
    return failure(description || 'Helm gives no reason');
  return unfinishedHook ? failure(`${description}, while hook "${unfinishedHook}" ran`) : undefined;
}
