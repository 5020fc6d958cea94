import { causeId, type Cause } from '../diagnosis/cause.ts';
import type { Resource, Snapshot } from '../wait/snapshot.ts';
import { causeLines } from './cause-lines.ts';
import { nameOf } from './wording.ts';

const mostNotes = 10;

const idsIn = ({ resources }: Snapshot) => new Set(resources.flatMap(({ causes }) => causes.map(causeId)));

/**
 * A deploy that rolls itself back, or deletes its failed hook, takes away what made it fail. This remembers it, from
 * the snapshots on the way.
 */
export class EarlierFaults {
  /** The causes that were there before the deploy. */
  #old?: Set<string>;
  readonly #faults = new Map<string, { resource: Resource; cause: Cause }>();

  see(snapshot: Snapshot): void {
    if (!snapshot.loaded) return;
    this.#old ??= idsIn(snapshot);
    for (const resource of snapshot.resources) {
      for (const cause of resource.causes.filter(({ blocking }) => blocking)) {
        const id = causeId(cause);
        const tellsLess = this.#faults.get(id)?.cause.logs && !cause.logs;
        if (!this.#old.has(id) && !tellsLess) this.#faults.set(id, { resource, cause });
      }
    }
  }

  /** A note for each of the last causes that came and went. */
  notes(last: Snapshot): string[] {
    const told = idsIn(last);
    return [...this.#faults]
      .filter(([id]) => !told.has(id))
      .slice(-mostNotes)
      .map(([, { resource, cause }]) => `Earlier, ${nameOf(resource, last)}: ${causeLines(cause).join(' ')}`);
  }
}
