import type { Api } from '../kubernetes/api.ts';
import { latest, text } from '../kubernetes/fields.ts';
import type { Lookup } from '../kubernetes/lookup.ts';
import { isTerminating } from '../kubernetes/object.ts';
import { fault, remark, through, type Cause, type Diagnoser, type Evidence } from './cause.ts';
import { currentEvents, eventCause, lastSeen } from './events.ts';
import { notFound } from './references.ts';
import { unfitVolumes, volumesOfClass } from './volumes.ts';

const noProvisioner = 'kubernetes.io/no-provisioner';

export function missingStorageClass(name: string, lookup: Lookup): Cause[] {
  // Volumes that are made by hand need no StorageClass object for their class.
  if (!name || (lookup.old.get('StorageClass', undefined, name) === null && volumesOfClass(name, lookup).length > 0))
    return [];
  const remedy =
    "A claim's class cannot be changed: create the class, or delete the claim (and its StatefulSet) and apply again.";
  return notFound('StorageClass', undefined, name, 'storageClassName', lookup).map((cause) => ({
    ...cause,
    hint: cause.hint ? `${cause.hint} ${remedy}` : remedy,
  }));
}

export const diagnoseClaim: Diagnoser<Api['PersistentVolumeClaim']> = (claim, { lookup }) => {
  if ((claim.status?.phase ?? 'Pending') !== 'Pending') return [];
  const volume = text(claim.spec?.volumeName);
  const className = text(claim.spec?.storageClassName);
  const storageClass = className && !volume ? lookup.old.get('StorageClass', undefined, className) : undefined;
  const isStatic = storageClass === null || storageClass?.provisioner === noProvisioner || (!className && !volume);
  const unfit = isStatic && unfitVolumes(claim, lookup);
  if (unfit) return unfit;
  const absent = volume
    ? notFound('PersistentVolume', undefined, volume, 'volumeName', lookup)
    : missingStorageClass(className, lookup);
  if (absent.length > 0) return absent;

  // The volume controller reports even a failure to bind as a Normal Event.
  const events = currentEvents(lookup.old.events(claim), 0);
  const isMended = (message: unknown) => /storageclass.*not found/.test(text(message)) && Boolean(storageClass);
  const faults = events.filter(
    ({ type, reason, message }) =>
      (type === 'Warning' || (reason === 'FailedBinding' && !className)) && !isMended(message),
  );
  if (faults.length > 0) return faults.map((event) => eventCause(event, true));
  const newest = latest(
    events.filter(({ type, reason }) => type !== 'Warning' && reason !== 'WaitForFirstConsumer'),
    lastSeen,
  );
  return newest ? [eventCause(newest, false)] : [];
};

/** Why a claim that a Pod mounts is of no use to it yet. */
export function diagnoseMountedClaim(name: string, namespace: string | undefined, evidence: Evidence): Cause[] {
  const claim = evidence.lookup.old.get('PersistentVolumeClaim', namespace, name);
  if (!claim) return notFound('PersistentVolumeClaim', namespace, name, 'claimName', evidence.lookup);
  if (isTerminating(claim)) return through(claim, [fault('Terminating', 'the claim is being deleted')]);
  if (claim.status?.phase === 'Lost') return through(claim, [fault('ClaimLost', 'the claim has lost its volume')]);
  if (claim.status?.phase === 'Bound') return [];
  const causes = diagnoseClaim(claim, evidence);
  return through(claim, causes.length > 0 ? causes : [remark('ClaimPending', 'the claim is not bound yet')]);
}
