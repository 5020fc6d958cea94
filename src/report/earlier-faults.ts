import { causeId } from '../diagnosis/identity.ts';
import type { Resource, Snapshot } from '../wait/snapshot.ts';
import { causeLines } from './cause-lines.ts';
import { nameOf } from './wording.ts';

const mostNotes = 10;

const isStuck = ({ state }: Resource) => state === 'blocked' || state === 'failed';

/** A deploy that rolls itself back takes away what made it fail. This remembers it, from the snapshots on the way. */
export class EarlierFaults {
  /** The causes that were there before the deploy. */
  #old?: Set<string>;
  readonly #lastStuck = new Map<string, Resource>();

  see({ loaded, resources }: Snapshot): void {
    if (!loaded) return;
    this.#old ??= new Set(resources.flatMap(({ causes }) => causes.map(causeId)));
    for (const resource of resources.filter(isStuck)) this.#lastStuck.set(resource.id, resource);
  }

  /** A note for each cause that came and went. */
  notes(last: Snapshot): string[] {
    const told = new Set([...(this.#old ?? []), ...last.resources.flatMap(({ causes }) => causes.map(causeId))]);
    const notes: string[] = [];
    for (const resource of this.#lastStuck.values()) {
      for (const cause of resource.causes) {
        if (told.has(causeId(cause))) continue;
        told.add(causeId(cause));
        notes.push(`Earlier, ${nameOf(resource, last)} was ${resource.state}: ${causeLines(cause).join(' ')}`);
      }
    }
    return notes.slice(0, mostNotes);
  }
}
