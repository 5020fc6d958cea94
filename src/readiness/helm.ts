import { blocked, progressing, type Verdict } from './verdict.ts';

/** What Helm has noted about one revision of a release. */
export interface HelmStanding {
  version: number;
  status: string;
  description: string;
}

/** Helm also fails a revision that it applied, but tired of waiting for. Its resources may be ready by now. */
const unapplied =
  /hook|failed (pre|post)-|cannot patch|failed to (create|replace)|apply failed|conflict|is invalid|forbidden|denied/i;

/** Why the resources in the cluster may still be those of the revision before, if they may. */
export function heldByHelm({ version, status, description }: HelmStanding): Verdict | undefined {
  const summary = `revision ${version} ${status}`;
  if (status.startsWith('pending-'))
    return progressing(summary, { reason: 'ReleasePending', message: 'Helm is still at work, or was interrupted' });
  return status === 'failed' && unapplied.test(description)
    ? blocked(summary, { reason: 'ReleaseFailed', message: description })
    : undefined;
}
