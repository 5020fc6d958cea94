// What is wrong with the resources of files, and where that stands in the files as they are now.
import { isDeepStrictEqual } from 'node:util';
import { causeId, hasType } from '../../diagnosis/cause.ts';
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
  const atName = (cause?: LocatedCause): Fault[] => {
    const place = location && placeOf(located, location);
    return place ? [{ ...located, place, cause }] : [];
  };
  // The cluster still has the fault, but the line that once caused it only waits to be applied.
  const unapplied = causes.filter((cause) => hasType(cause, 'NotApplied')).flatMap(({ places }) => places);
  const isMended = (cause: LocatedCause, { object, path }: Field) =>
    !hasType(cause, 'NotApplied') &&
    unapplied.some(({ field }) => isSame(field.object, object) && isDeepStrictEqual(field.path, path));
  if (causes.length === 0) return isTroubled ? atName() : [];
  return causes
    .filter(({ blocking, suggestion }) => isTroubled || blocking || suggestion)
    .flatMap((cause) => {
      if (cause.places.length === 0) return atName(cause);
      return cause.places.flatMap(({ field, location }) => {
        if (isMended(cause, field)) return [];
        const place = placeOf(located, location);
        return place ? [{ ...located, place, cause, field }] : [];
      });
    });
}

const isOwn = ({ field, resource }: Fault) => !field || isSame(field.object, resource);

/** A cause that holds up several resources is told once at each place, for the one whose field it is. */
export function faultsIn(waits: readonly Wait[]): Fault[] {
  const all = locatedResources(waits)
    .filter(({ resource }) => resource.state !== 'ready')
    .flatMap(faultsOf);
  const distinct = new Map<string, Fault>();
  for (const fault of [...all.filter(isOwn), ...all.filter((each) => !isOwn(each))]) {
    const { place, cause, resource } = fault;
    const { line, character } = place.range.start;
    const key = [place.uri.fsPath, line, character, cause ? causeId(cause) : resource.id].join('\n');
    if (!distinct.has(key)) distinct.set(key, fault);
  }
  return [...distinct.values()];
}
