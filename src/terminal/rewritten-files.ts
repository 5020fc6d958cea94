import { statSync } from 'node:fs';
import type { Session } from '../wait/session.ts';

function stampOf(paths: string[]): string {
  const stats = paths.map((path) => statSync(path, { throwIfNoEntry: false }));
  // A pipe cannot be read twice.
  return stats.map((each) => (each?.isFIFO() ? '' : `${each?.mtimeMs} ${each?.size}`)).join();
}

/** A deploy command may write the manifests that it applies. Gives what to do when it has exited. */
export function rereader(session: Session): () => Promise<void> {
  const before = stampOf(session.plan.paths);
  return async () => {
    // The wait notes a file that it can no longer read, and goes on with what it had.
    if (stampOf(session.plan.paths) !== before) await session.reload().catch(() => {});
  };
}
