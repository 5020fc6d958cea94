import type { Api } from '../kubernetes/api.ts';
import { conditionsOf } from '../kubernetes/conditions.ts';
import { text } from '../kubernetes/fields.ts';
import type { Lookup } from '../kubernetes/lookup.ts';
import { claimNames, isFinishedPod } from '../kubernetes/pod.ts';
import { parseQuantity } from '../kubernetes/quantity.ts';
import { ifFound } from '../kubernetes/read.ts';
import { sentence } from '../text/words.ts';
import { blocked, conditionText, failed, progressing, ready, type Rule } from './verdict.ts';

type Claim = Api['PersistentVolumeClaim'];

/** Whether a claim's volume will be made only once a Pod that uses it has a node. */
export function awaitsConsumer(claim: Claim, lookup: Lookup): boolean {
  const name = text(claim.spec?.storageClassName);
  if (!name || claim.spec?.volumeName || claim.metadata.annotations?.['volume.kubernetes.io/selected-node'])
    return false;
  const storageClass = lookup.get('StorageClass', undefined, name);
  if (storageClass.is !== 'unreadable') return ifFound(storageClass)?.volumeBindingMode === 'WaitForFirstConsumer';
  return ifFound(lookup.events(claim))?.some(({ reason }) => reason === 'WaitForFirstConsumer') ?? false;
}

export function consumersOf({ metadata }: Claim, lookup: Lookup): Api['Pod'][] | undefined {
  return ifFound(lookup.list('Pod', metadata.namespace))?.filter(
    (pod) => !isFinishedPod(pod) && claimNames(pod).includes(metadata.name),
  );
}

function resizeNotes(claim: Claim): string[] {
  const [wanted, size] = [text(claim.spec?.resources?.requests?.storage), text(claim.status?.capacity?.storage)];
  if ((parseQuantity(size) ?? Infinity) >= (parseQuantity(wanted) ?? 0)) return [];
  const reported = conditionsOf(claim).filter(({ type, status }) => status === 'True' && type.includes('Resiz'));
  return [sentence([`Its resize from ${size} to ${wanted} is pending`, ...reported.map(conditionText)].join('. '))];
}

export const claim: Rule<Claim> = (object, { lookup, alone }) => {
  const phase = text(object.status?.phase) || 'Pending';
  if (phase === 'Bound') return ready(phase, ...resizeNotes(object));
  if (phase === 'Lost') {
    return failed(phase, { type: 'ClaimLost', volume: text(object.spec?.volumeName) });
  }
  if (!awaitsConsumer(object, lookup) || consumersOf(object, lookup)?.length) return progressing(phase);
  if (!alone) return ready(phase, 'It will be bound for its first consumer, and no Pod uses it yet.');
  return progressing(phase, { type: 'WaitForFirstConsumer' });
};

export const volume: Rule<Api['PersistentVolume']> = ({ status }) => {
  const phase = text(status?.phase) || 'Pending';
  if (phase === 'Available' || phase === 'Bound') return ready(phase);
  const verdict = phase === 'Released' ? blocked : phase === 'Failed' ? failed : progressing;
  return verdict(phase, { type: 'VolumePhase', phase, reason: text(status?.reason), quote: text(status?.message) });
};
