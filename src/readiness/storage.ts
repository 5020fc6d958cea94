import type { Api } from '../kubernetes/api.ts';
import { text } from '../kubernetes/fields.ts';
import type { Lookup } from '../kubernetes/lookup.ts';
import { claimNames, isFinishedPod } from '../kubernetes/pod.ts';
import { blocked, failed, progressing, ready, type Rule } from './verdict.ts';

type Claim = Api['PersistentVolumeClaim'];

/** Whether a claim's volume will be made only once a Pod that uses it has a node. */
export function awaitsConsumer(claim: Claim, lookup: Lookup): boolean {
  const name = text(claim.spec?.storageClassName);
  if (!name || claim.spec?.volumeName || claim.metadata.annotations?.['volume.kubernetes.io/selected-node'])
    return false;
  const storageClass = lookup.old.get('StorageClass', undefined, name);
  if (storageClass !== undefined) return storageClass?.volumeBindingMode === 'WaitForFirstConsumer';
  return !lookup.old.pending && lookup.old.events(claim).some(({ reason }) => reason === 'WaitForFirstConsumer');
}

export function consumersOf({ metadata }: Claim, lookup: Lookup): Api['Pod'][] | undefined {
  return lookup.old
    .list('Pod', metadata.namespace)
    ?.filter((pod) => !isFinishedPod(pod) && claimNames(pod).includes(metadata.name));
}

export const claim: Rule<Claim> = (object, { lookup, alone }) => {
  const phase = text(object.status?.phase) || 'Pending';
  if (phase === 'Bound') return ready(phase);
  if (phase === 'Lost') {
    return failed(phase, { reason: 'ClaimLost', message: `its volume "${text(object.spec?.volumeName)}" is gone` });
  }
  if (!awaitsConsumer(object, lookup) || consumersOf(object, lookup)?.length) return progressing(phase);
  if (!alone) return ready(phase, 'It will be bound for its first consumer, and no Pod uses it yet.');
  const message = 'waiting for its first consumer, and no Pod uses it';
  return progressing(phase, { reason: 'WaitForFirstConsumer', message });
};

export const volume: Rule<Api['PersistentVolume']> = ({ status }) => {
  const phase = text(status?.phase) || 'Pending';
  if (phase === 'Available' || phase === 'Bound') return ready(phase);
  const finding = { reason: text(status?.reason) || phase, message: text(status?.message) || `the volume is ${phase}` };
  if (phase === 'Released')
    return blocked(phase, { ...finding, hint: 'Its claim is gone, and it has not been reclaimed.' });
  return (phase === 'Failed' ? failed : progressing)(phase, finding);
};
