import { touchedBetween } from '../../report/changes.ts';
import { causeLine } from '../../report/causes/line.ts';
import { nameOf } from '../../report/wording.ts';
import { firstFew, sentence } from '../../text/words.ts';
import type { Resource, Snapshot } from '../../wait/snapshot.ts';

const isStuck = ({ state }: Resource) => state === 'blocked' || state === 'failed' || state === 'missing';

/** Its history also shows a drop that began and ended between two snapshots. */
function hasDropped(before: Resource, after: Resource): boolean {
  if (before.state !== 'ready') return false;
  const since = before.history.at(-1)?.atMs ?? 0;
  return after.state !== 'ready' || (after.history.at(-1)?.atMs ?? 0) > since;
}

/** What a monitor has yet to tell. Each drop and each recovery is told once. */
export class News {
  /** The ids of resources that have dropped and not recovered. */
  readonly #down = new Set<string>();
  /** One that was down has left the set. Its place counts as filled once all is ready. */
  #awaitsReplacement = false;
  #isWhole = false;
  readonly #untold = {
    'stopped being ready': new Map<string, Resource>(),
    'became stuck': new Map<string, Resource>(),
    recovered: new Map<string, Resource>(),
  };

  /** Takes in the next snapshot, and says whether there is something to tell. */
  note(before: Snapshot, after: Snapshot): boolean {
    if (!before.loaded || before.resources === after.resources) return false;
    for (const change of touchedBetween(before, after)) {
      if (change.after) this.#noteChange(change.before, change.after);
      else if (this.#down.delete(change.before!.id)) this.#awaitsReplacement = true;
    }
    if (this.#awaitsReplacement && after.ready === after.total)
      [this.#awaitsReplacement, this.#isWhole] = [false, true];
    return this.#isWhole || Object.values(this.#untold).some(({ size }) => size > 0);
  }

  /** All that has happened since the last call, and whether any of it is bad. */
  take(snapshot: Snapshot): { sentences: string[]; isBad: boolean } {
    const isBad = this.#untold['stopped being ready'].size + this.#untold['became stuck'].size > 0;
    const sentences = Object.entries(this.#untold).flatMap(([what, untold]) => {
      const resources = [...untold.values()];
      untold.clear();
      if (resources.length === 0) return [];
      const cause = resources.length === 1 && resources[0]!.causes[0];
      const names = firstFew(resources.map((resource) => nameOf(resource, snapshot)));
      return sentence(`${names} ${what}${cause ? `: ${causeLine(cause)}` : ''}`);
    });
    if (this.#isWhole && snapshot.ready === snapshot.total) sentences.push('All is ready again.');
    this.#isWhole = false;
    return { sentences, isBad };
  }

  #noteChange(old: Resource | undefined, resource: Resource): void {
    const { id, state } = resource;
    const isNewlyStuck = isStuck(resource) && !(old && isStuck(old)) && !this.#down.has(id);
    const bad = old && hasDropped(old, resource) ? 'stopped being ready' : isNewlyStuck && 'became stuck';
    if (bad) {
      this.#down.add(id);
      this.#untold.recovered.delete(id);
      this.#untold[bad].set(id, resource);
    }
    if (state === 'ready' && this.#down.delete(id)) this.#untold.recovered.set(id, resource);
  }
}
