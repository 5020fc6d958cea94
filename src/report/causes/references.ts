import type { Misfit, ReferenceFact } from '../../diagnosis/facts.ts';
import { refOf } from '../../kubernetes/object.ts';
import { firstFew } from '../../text/words.ts';
import { didYouMean, sentences, type FactWords } from './diagnosed.ts';

function misfitWords(misfit: Misfit): string {
  switch (misfit.is) {
    case 'released':
      return 'is Released, and is free again only once its claimRef is removed';
    case 'taken':
      return 'is taken';
    case 'small':
      return `holds ${misfit.size}, not ${misfit.wanted}`;
    case 'otherAccessMode':
      return `is not ${misfit.wanted}`;
    case 'otherVolumeMode':
      return `is not of volumeMode ${misfit.wanted}`;
    case 'unselected':
      return 'does not match the selector';
  }
}

const classIsFixed =
  "A claim's class cannot be changed: create the class, or delete the claim (and its StatefulSet) and apply again.";

const unusableClaims = {
  terminating: { reason: 'Terminating', title: 'Claim being deleted', message: 'the claim is being deleted' },
  lost: { reason: 'ClaimLost', title: 'Claim lost its volume', message: 'the claim has lost its volume' },
  pending: { reason: 'ClaimPending', title: 'Claim not bound', message: 'the claim is not bound yet' },
};

export const referenceWords: FactWords<ReferenceFact> = {
  ReferenceNotFound: ({ kind, name }, { suggestion }) => ({
    reason: `${kind}NotFound`,
    title: `${kind === 'PersistentVolumeClaim' ? 'Claim' : kind} not found: ${name}`,
    message: `${kind} "${name}" not found`,
    hint: sentences(didYouMean(suggestion), kind === 'StorageClass' && classIsFixed),
  }),
  KeyNotFound: ({ kind, name, key, present, isSubPath }, { suggestion }) => ({
    reason: `${kind}KeyNotFound`,
    title: `Key not found: ${key}`,
    message: `${kind} "${name}" has no key "${key}"${isSubPath ? ', so that subPath is an empty folder' : ''}`,
    hint: didYouMean(suggestion) ?? (present.length > 0 ? `It has ${firstFew(present, 5)}.` : 'It is empty.'),
  }),
  NoVolumeFits({ storageClass, volumes }) {
    const reasons = volumes.map(({ name, misfit }) => `${refOf('PersistentVolume', name)} ${misfitWords(misfit)}`);
    return {
      title: `No volume fits: ${storageClass}`,
      message: `no volume of class "${storageClass}" fits: ${firstFew(reasons) || 'all are taken'}`,
    };
  },
  ClaimUnusable({ because }, { subject }) {
    const words = unusableClaims[because];
    return { ...words, title: `${words.title}: ${subject.name}` };
  },
  ClaimHeld: ({ claim, mode, holder, node, isOldRevision }, { blocking }) => ({
    title: `Claim in use: ${claim}`,
    message: `claim "${claim}" is ${mode}, and ${isOldRevision ? 'the old ' : ''}pod/${holder} holds it on node "${node}"`,
    hint: !blocking
      ? undefined
      : isOldRevision
        ? 'The old Pod stays until a new one is ready: use the Recreate strategy.'
        : 'Replicas cannot share such a claim: use a StatefulSet, or a ReadWriteMany claim.',
  }),
};
