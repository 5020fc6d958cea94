import type { Api } from '../kubernetes/api.ts';
import { record, text, texts } from '../kubernetes/fields.ts';
import type { Lookup } from '../kubernetes/lookup.ts';
import { ref } from '../kubernetes/object.ts';
import { matchesLabels, requirementsOf } from '../kubernetes/selector.ts';
import { firstFew } from '../text/words.ts';
import { fault, type Cause } from './cause.ts';

type Claim = Api['PersistentVolumeClaim'];
type Volume = Api['PersistentVolume'];

function bytes(quantity: unknown): number {
  const [, number, prefix = '', binary] = /^([\d.]+)([kKMGTPE]?)(i?)$/.exec(text(quantity)) ?? [];
  return Number(number) * (binary ? 1024 : 1000) ** ['', ...'KMGTPE'].indexOf(prefix.toUpperCase());
}

/** Why a volume cannot be bound to a claim, if it cannot. */
function misfit({ metadata, spec, status }: Volume, claim: Claim): string | undefined {
  const { accessModes, resources, selector, volumeMode = 'Filesystem' } = claim.spec ?? {};
  const { name, namespace } = spec?.claimRef ?? {};
  const [size, wanted] = [spec?.capacity?.storage, resources?.requests?.storage];
  const lacking = texts(accessModes).find((mode) => !texts(spec?.accessModes).includes(mode));
  if (status?.phase === 'Released') return 'is Released, and is free again only once its claimRef is removed';
  if (name && (name !== claim.metadata.name || namespace !== claim.metadata.namespace)) return 'is taken';
  if (bytes(size) < bytes(wanted)) return `holds ${text(size)}, not ${text(wanted)}`;
  if (lacking) return `is not ${lacking}`;
  if ((spec?.volumeMode ?? 'Filesystem') !== volumeMode) return `is not of volumeMode ${text(volumeMode)}`;
  return matchesLabels(requirementsOf(record(selector)), metadata.labels) ? undefined : 'does not match the selector';
}

export const volumesOfClass = (name: string, lookup: Lookup) =>
  lookup.old.list('PersistentVolume', undefined)?.filter(({ spec }) => text(spec?.storageClassName) === name) ?? [];

/** For a claim that nothing provisions: why no volume of its class fits. `undefined` if there is none to judge by. */
export function unfitVolumes(claim: Claim, lookup: Lookup): Cause[] | undefined {
  const className = text(claim.spec?.storageClassName);
  const volumes = volumesOfClass(className, lookup);
  if (volumes.length === 0) return undefined;
  const misfits = volumes.map((volume) => ({ volume, why: misfit(volume, claim) }));
  if (misfits.some(({ why }) => !why)) return [];
  const free = misfits.filter(({ why }) => why !== 'is taken');
  const reasons = free.length > 0 ? firstFew(free.map(({ volume, why }) => `${ref(volume)} ${why}`)) : 'all are taken';
  return [fault('NoVolumeFits', `no volume of class "${className}" fits: ${reasons}`)];
}
