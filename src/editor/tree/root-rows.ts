// What is not ready, by root cause: each fault once, with what it holds up beneath.
import { causeId } from '../../diagnosis/cause.ts';
import { refKey } from '../../kubernetes/ref.ts';
import { roots, type HeldUp, type Root } from '../../report/roots.ts';
import { stateLook } from '../icons.ts';
import { blameRow, detailRows, factOf } from './cause-rows.ts';
import type { Scope } from './dependent-rows.ts';
import { resourceRow } from './resource-rows.ts';
import { capped, remarkRow, type Row } from './rows.ts';

// Every open row is sent to the window again with each change, so these bound the cost of a wait of any size.
const mostRoots = 50;
const mostHeldUp = 50;
const fewestHeldUp = 3;

function rootRow(scope: Scope, { resource, cause, heldUp }: Root, most: number, siblings: string[]): Row {
  const { wait } = scope;
  const id = `${wait.id}/${resource.id}/root`;
  function rowsOf(all: HeldUp[], isHeldUp: boolean): Row[] {
    const names = all.slice(0, most).map((each) => each.resource.name);
    const rowOf = ({ resource, causes }: HeldUp) =>
      resourceRow(scope, resource, { siblings: names, causes, isNested: true, isHeldUp });
    return capped(id, all, most, rowOf, 'held up');
  }

  const liesElsewhere = cause && heldUp.length > 0 && refKey(cause.subject) !== refKey(resource.ref);
  if (!liesElsewhere) return resourceRow(scope, resource, { siblings, beneath: rowsOf(heldUp, true) });
  // A missing Secret or a sick Node is no resource of the wait, so the cause itself heads those that it holds up.
  const blame = { wait, resource, cause };
  const others = resource.causes.filter((each) => causeId(each) !== causeId(cause));
  return blameRow(id, blame, {
    ...factOf(cause),
    description: `holds up ${heldUp.length + 1}`,
    look: stateLook(resource.state, wait.snapshot),
    children: () => [...detailRows(id, blame), ...rowsOf([{ resource, causes: others }, ...heldUp], false)],
  });
}

export function rootRows(scope: Scope): Row[] {
  const { id, snapshot } = scope.wait;
  const all = roots(snapshot);
  const shown = all.slice(0, mostRoots);
  const sharing = shown.filter(({ heldUp }) => heldUp.length > 0).length;
  const most = Math.max(fewestHeldUp, Math.floor(mostHeldUp / Math.max(sharing, 1)));
  const names = shown.map(({ resource }) => resource.name);
  const more = all.slice(mostRoots).reduce((sum, { heldUp }) => sum + heldUp.length + 1, 0);
  return [
    ...shown.map((root) => rootRow(scope, root, most, names)),
    ...(more > 0 ? [remarkRow(`${id}/more not ready`, { icon: 'ellipsis' }, `${more} more not ready`)] : []),
  ];
}
