import { causeId, type Cause } from '../diagnosis/cause.ts';
import type { Resource, Snapshot } from '../wait/snapshot.ts';
import { causeLines } from './cause-lines.ts';
import { nameOf } from './wording.ts';

interface Fault {
  resource: Resource;
  cause: Cause;
  lastedMs: number;
}

const mostNotes = 10;

const idsIn = ({ resources }: Snapshot) => new Set(resources.flatMap(({ causes }) => causes.map(causeId)));

/** A log tells most. Causes that pass quickly are mostly steps on the way to one that stays. */
const mostTellingFirst = (a: Fault, b: Fault) =>
  Number(Boolean(b.cause.logs)) - Number(Boolean(a.cause.logs)) || b.lastedMs - a.lastedMs;

/**
 * A deploy that rolls itself back, or deletes its failed hook, takes away what made it fail. This remembers it, from
 * the snapshots on the way.
 */
export class EarlierFaults {
  /** The causes that were there before the deploy. */
  #old?: Set<string>;
  readonly #faults = new Map<string, Fault>();
  #standing = { faults: new Set<Fault>(), atMs: 0 };

  see(snapshot: Snapshot): void {
    if (!snapshot.loaded) return;
    this.#old ??= idsIn(snapshot);
    for (const fault of this.#standing.faults) fault.lastedMs += snapshot.elapsedMs - this.#standing.atMs;
    this.#standing = { faults: new Set(), atMs: snapshot.elapsedMs };
    for (const resource of snapshot.resources) {
      for (const cause of resource.causes) {
        const id = causeId(cause);
        if (!cause.blocking || this.#old.has(id)) continue;
        const fault = this.#faults.get(id) ?? { resource, cause, lastedMs: 0 };
        if (cause.logs || !fault.cause.logs) fault.cause = cause;
        this.#faults.set(id, fault);
        this.#standing.faults.add(fault);
      }
    }
  }

  /** A note for each resource whose most telling cause has gone by the last snapshot, and which quotes no log there. */
  notes(last: Snapshot): string[] {
    this.see(last);
    const told = idsIn(last);
    const quoting = new Set(last.resources.filter(({ causes }) => causes.some(({ logs }) => logs)).map(({ id }) => id));
    const byResource = new Map<string, Fault>();
    for (const fault of [...this.#faults.values()].sort(mostTellingFirst))
      if (!byResource.has(fault.resource.id)) byResource.set(fault.resource.id, fault);
    return [...byResource.values()]
      .filter(({ resource, cause }) => !told.has(causeId(cause)) && !quoting.has(resource.id))
      .slice(0, mostNotes)
      .map(({ resource, cause }) => `Earlier, ${nameOf(resource, last)}: ${causeLines(cause).join(' ')}`);
  }
}
