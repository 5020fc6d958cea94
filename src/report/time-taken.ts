import type { Resource, Snapshot } from '../wait/snapshot.ts';

/** How long a resource was waited for: until it last became ready, or else to the end. */
export function timeTakenMs({ state, history }: Resource, { elapsedMs }: Snapshot): number {
  if (state !== 'ready') return elapsedMs;
  return history.length > 1 ? history.at(-1)!.atMs : 0;
}
