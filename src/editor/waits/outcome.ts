import { InputError } from '../../input/error.ts';
import type { Snapshot } from '../../wait/snapshot.ts';

/** A wait's last snapshot. Some bad input shows only once the cluster has been asked, and rejects here. */
export async function lastSnapshot({ done }: { done: Promise<Snapshot> }): Promise<Snapshot> {
  const last = await done;
  if (last.error?.kind === 'input') throw new InputError(last.error.message);
  return last;
}

export const endedBadly = ({ outcome }: Snapshot) =>
  outcome === 'timeout' || outcome === 'failed' || outcome === 'error';
