// What is wrong with the resources of files, and where that stands in the files as they are now.
import { causeId, hasType } from '../../diagnosis/cause.ts';
import type { Location } from '../../input/location.ts';
import type { Field } from '../../kubernetes/field-path.ts';
import type { LocatedCause } from '../../wait/snapshot.ts';
import type { Wait } from '../waits/wait.ts';
import { isSame, locatedResources, type Located } from './located.ts';
import { placeOf, type Place } from './texts.ts';

export interface Fault extends Located {
  place: Place;
  /** Absent if the resource's state is all that is known. */
  cause?: LocatedCause;
  /** Absent if the place is only the resource's name. */
  field?: Field;
}

function faultsOf(located: Located): Fault[] {
  const { resource, wait } = located;
  const { state, causes, location } = resource;
  // What is merely on its way is no problem while there is still time.
  const isTroubled = state !== 'progressing' || wait.snapshot.outcome === 'timeout';
  const at = (where: Location | undefined, details: Pick<Fault, 'cause' | 'field'> = {}): Fault[] => {
    const place = where && placeOf(located, where);
    return place ? [{ ...located, place, ...details }] : [];
  };
  if (causes.length === 0) return isTroubled ? at(location) : [];
  return causes
    .filter((cause) => isTroubled || cause.blocking || cause.suggestion || hasType(cause, 'NotApplied'))
    .filter((cause) => cause.places.length > 0 || !hasType(cause, 'TemplateChanged'))
    .flatMap((cause) =>
      cause.places.length > 0
        ? cause.places.flatMap(({ field, location }) => at(location, { cause, field }))
        : at(location, { cause }),
    );
}

/** Whether each value behind a cause has been changed in its file, while the cluster still has the old one. */
export function isEditedAway(located: Located, cause: LocatedCause): boolean {
  const { wait } = located;
  const locations = cause.places.flatMap(({ location }) => location ?? []);
  if (!wait.isRunning || locations.length === 0 || hasType(cause, 'NotApplied', 'TemplateChanged')) return false;
  const unapplied = wait.snapshot.resources
    .flatMap(({ causes }) => causes.filter((each) => hasType(each, 'NotApplied')))
    .flatMap(({ places }) => places.map(({ location }) => location));
  const isUnapplied = ({ path, line, column }: Location) =>
    unapplied.some((other) => other?.path === path && other.line === line && other.column === column);
  return locations.every((location) => isUnapplied(location) || !placeOf(located, location));
}

const isOwn = ({ field, resource }: Fault) => !field || isSame(field.object, resource);

/** Of the faults of one value, only those of the highest rank are told. */
function rankOf({ cause, field }: Fault): number {
  if (!cause || !field) return 1;
  // The cluster still has the old fault, but the line that caused it only waits to be applied.
  if (hasType(cause, 'NotApplied')) return 2;
  return hasType(cause, 'TemplateChanged') ? 0 : 1;
}

/** A cause that holds up several resources is told once at each place, for the one whose field it is. */
export function faultsIn(waits: readonly Wait[]): Fault[] {
  const all = locatedResources(waits)
    .filter(({ resource }) => resource.state !== 'ready')
    .flatMap(faultsOf);
  const byPlace = new Map<string, Map<string, Fault>>();
  for (const fault of [...all.filter(isOwn), ...all.filter((each) => !isOwn(each))]) {
    const { place, cause, resource } = fault;
    const where = [place.uri.fsPath, place.range.start.line, place.range.start.character].join('\n');
    const here = byPlace.get(where) ?? byPlace.set(where, new Map()).get(where)!;
    const what = cause ? causeId(cause) : resource.id;
    if (!here.has(what)) here.set(what, fault);
  }
  return [...byPlace.values()].flatMap((here) => {
    const highest = [...here.values()].reduce((rank, fault) => Math.max(rank, rankOf(fault)), 0);
    return [...here.values()].filter((fault) => rankOf(fault) === highest);
  });
}
