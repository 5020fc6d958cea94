import { describeCause } from '../../report/causes/describe.ts';
import { causeLine } from '../../report/causes/line.ts';
import { mainCause, roots } from '../../report/roots.ts';
import { nameOf } from '../../report/wording.ts';
import { sentence } from '../../text/words.ts';
import type { Resource, Snapshot } from '../../wait/snapshot.ts';

const mostRoots = 3;

/** Ends a sentence about some resources with why they are not ready: one cause in full, or a few in brief. */
export function withWhy(statement: string, resources: Resource[], snapshot: Snapshot): string {
  if (resources.length === 1) {
    const cause = mainCause(resources[0]!);
    return sentence(`${statement}: ${cause ? causeLine(cause) : resources[0]!.summary}`);
  }
  const ids = new Set(resources.map(({ id }) => id));
  const reasons = roots(snapshot)
    .filter(({ cause, ...root }) => cause && [root, ...root.heldUp].some(({ resource }) => ids.has(resource.id)))
    .slice(0, mostRoots)
    .map(({ resource, cause }) => `${nameOf(resource, snapshot)}: ${describeCause(cause!).title}`);
  return [statement, ...reasons].map(sentence).join(' ');
}
