import type { Api } from '../kubernetes/api.ts';
import { record, text, texts } from '../kubernetes/fields.ts';
import type { Lookup } from '../kubernetes/lookup.ts';
import { parseQuantity } from '../kubernetes/quantity.ts';
import { ifFound, mapRead } from '../kubernetes/read.ts';
import { refTo } from '../kubernetes/ref.ts';
import { matchesLabels, requirementsOf } from '../kubernetes/selector.ts';
import { fault, type Cause } from './cause.ts';
import type { Misfit } from './facts.ts';

type Claim = Api['PersistentVolumeClaim'];
type Volume = Api['PersistentVolume'];

/** Why a volume cannot be bound to a claim, if it cannot. */
function misfitOf({ metadata, spec, status }: Volume, claim: Claim): Misfit | undefined {
  const { accessModes, resources, selector, volumeMode = 'Filesystem' } = claim.spec ?? {};
  const { name, namespace } = spec?.claimRef ?? {};
  const [size, wanted] = [text(spec?.capacity?.storage), text(resources?.requests?.storage)];
  const lacking = texts(accessModes).find((mode) => !texts(spec?.accessModes).includes(mode));
  if (status?.phase === 'Released') return { is: 'released' };
  if (name && (name !== claim.metadata.name || namespace !== claim.metadata.namespace)) return { is: 'taken' };
  if ((parseQuantity(size) ?? Infinity) < (parseQuantity(wanted) ?? 0)) return { is: 'small', size, wanted };
  if (lacking) return { is: 'otherAccessMode', wanted: lacking };
  if ((spec?.volumeMode ?? 'Filesystem') !== volumeMode) return { is: 'otherVolumeMode', wanted: text(volumeMode) };
  return matchesLabels(requirementsOf(record(selector)), metadata.labels) ? undefined : { is: 'unselected' };
}

export const volumesOfClass = (name: string, lookup: Lookup) =>
  mapRead(lookup.list('PersistentVolume', undefined), (all) =>
    all.filter(({ spec }) => text(spec?.storageClassName) === name),
  );

/** For a claim that nothing provisions: why no volume of its class fits. `undefined` if there is none to judge by. */
export function unfitVolumes(claim: Claim, lookup: Lookup): Cause[] | undefined {
  const storageClass = text(claim.spec?.storageClassName);
  const all = ifFound(volumesOfClass(storageClass, lookup));
  if (!all?.length) return undefined;
  const misfits = all.flatMap((volume) => {
    const misfit = misfitOf(volume, claim);
    return misfit ? { name: volume.metadata.name, misfit } : [];
  });
  if (misfits.length < all.length) return [];
  const volumes = misfits.filter(({ misfit }) => misfit.is !== 'taken');
  return [fault(refTo(claim), { type: 'NoVolumeFits', storageClass, volumes })];
}
