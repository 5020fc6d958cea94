import type { Api, Pod } from '../kubernetes/api.ts';
import type { Field } from '../kubernetes/field-path.ts';
import { items, latest, text, texts } from '../kubernetes/fields.ts';
import type { Lookup } from '../kubernetes/lookup.ts';
import { isTerminating, type KubeObject } from '../kubernetes/object.ts';
import { claimNames, isFinishedPod } from '../kubernetes/pod.ts';
import { ifFound } from '../kubernetes/read.ts';
import { refTo } from '../kubernetes/ref.ts';
import { referencesOf } from '../readiness/references.ts';
import { created, type WorkloadPods } from '../readiness/workload-pods.ts';
import { fieldOf, specField } from './author.ts';
import { causeOf, remark, through, type Cause, type Diagnoser, type Evidence } from './cause.ts';
import { currentEvents, eventCause, eventsOf, lastSeen } from './events.ts';
import { notFound, podSpecOf } from './references.ts';
import { unfitVolumes, volumesOfClass } from './volumes.ts';

const noProvisioner = 'kubernetes.io/no-provisioner';

function missingStorageClass(name: string, field: Field, lookup: Lookup): Cause[] {
  const causes = name ? notFound('StorageClass', undefined, name, [field], lookup) : [];
  if (causes.length === 0) return causes;
  // Volumes that are made by hand need no StorageClass object for their class.
  const volumes = volumesOfClass(name, lookup);
  return volumes.is === 'pending' || ifFound(volumes)?.length ? [] : causes;
}

/** For the claims that a StatefulSet makes. */
export const missingTemplateClasses = (set: Api['StatefulSet'], lookup: Lookup) =>
  items(set.spec?.volumeClaimTemplates).flatMap(({ spec }, index) => {
    const name = text(spec?.storageClassName);
    const field = fieldOf(set, ['spec', 'volumeClaimTemplates', index, 'spec', 'storageClassName'], name);
    return missingStorageClass(name, field, lookup);
  });

export const diagnoseClaim: Diagnoser<Api['PersistentVolumeClaim']> = (claim, { lookup }) => {
  if ((claim.status?.phase ?? 'Pending') !== 'Pending') return [];
  const volume = text(claim.spec?.volumeName);
  const className = text(claim.spec?.storageClassName);
  const classRead = className && !volume ? lookup.get('StorageClass', undefined, className) : undefined;
  const storageClass = classRead && ifFound(classRead);
  const isStatic = classRead?.is === 'absent' || storageClass?.provisioner === noProvisioner || (!className && !volume);
  const unfit = isStatic && unfitVolumes(claim, lookup);
  if (unfit) return unfit;
  const absent = volume
    ? notFound('PersistentVolume', undefined, volume, [fieldOf(claim, ['spec', 'volumeName'], volume)], lookup)
    : missingStorageClass(className, fieldOf(claim, ['spec', 'storageClassName'], className), lookup);
  if (absent.length > 0) return absent;

  // The volume controller reports even a failure to bind as a Normal Event.
  const events = currentEvents(eventsOf(claim, lookup), 0);
  const isMended = (message: unknown) => /storageclass.*not found/.test(text(message)) && Boolean(storageClass);
  const faults = events.filter(
    ({ type, reason, message }) =>
      (type === 'Warning' || (reason === 'FailedBinding' && !className)) && !isMended(message),
  );
  if (faults.length > 0) return faults.map((event) => eventCause(claim, event, true));
  const newest = latest(
    events.filter(({ type, reason }) => type !== 'Warning' && reason !== 'WaitForFirstConsumer'),
    lastSeen,
  );
  return newest ? [eventCause(claim, newest, false)] : [];
};

/** Why a claim that a Pod or a template mounts is of no use to it yet. */
export function diagnoseMountedClaim(name: string, holder: KubeObject, evidence: Evidence): Cause[] {
  const { namespace } = holder.metadata;
  const claim = ifFound(evidence.lookup.get('PersistentVolumeClaim', namespace, name));
  if (!claim) {
    const fields = referencesOf(podSpecOf(holder))
      .filter((reference) => reference.kind === 'PersistentVolumeClaim' && reference.name === name)
      .map(({ path }) => specField(holder, path, name));
    return notFound('PersistentVolumeClaim', namespace, name, fields, evidence.lookup);
  }
  const unusable = (because: 'terminating' | 'lost' | 'pending') =>
    through(claim, [causeOf(refTo(claim), { type: 'ClaimUnusable', because }, because !== 'pending')]);
  if (isTerminating(claim)) return unusable('terminating');
  if (claim.status?.phase === 'Lost') return unusable('lost');
  if (claim.status?.phase === 'Bound') return [];
  const causes = diagnoseClaim(claim, evidence);
  return causes.length > 0 ? through(claim, causes) : unusable('pending');
}

/** The claims that a Pod cannot have while another Pod of its workload holds them. */
export function heldClaims(workload: KubeObject, pod: Pod, pods: WorkloadPods, lookup: Lookup): Cause[] {
  if (pod.status?.phase !== 'Pending') return [];
  const node = pod.spec?.nodeName;
  return claimNames(pod).flatMap((claim) => {
    const modes = texts(ifFound(lookup.get('PersistentVolumeClaim', pod.metadata.namespace, claim))?.spec?.accessModes);
    const [mode = ''] = modes;
    if (modes.length !== 1 || !mode.startsWith('ReadWriteOnce')) return [];
    const isInTheWay = (other: Pod) =>
      other.status?.phase === 'Running' &&
      !isFinishedPod(other) &&
      (mode === 'ReadWriteOncePod' || (node && other.spec?.nodeName !== node)) &&
      claimNames(other).includes(claim);
    const holder = [pods.superseded, pods.terminating, pods.current].flatMap((each) => each.find(isInTheWay) ?? [])[0];
    if (!holder) return [];
    const fact = {
      type: 'ClaimHeld' as const,
      claim,
      mode,
      holder: holder.metadata.name,
      node: text(holder.spec?.nodeName),
      isOldRevision: !pods.current.includes(holder),
    };
    return through(pod, [
      remark(refTo(workload), fact, { blocking: !isTerminating(holder), since: created(pod) || undefined }),
    ]);
  });
}
