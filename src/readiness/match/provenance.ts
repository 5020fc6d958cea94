// How a field came to differ from its file: the file was never applied, or it was, and something rewrote the field.
import { scaleTargetOf } from '../../kubernetes/autoscaler.ts';
import { valueAt, type FieldPath } from '../../kubernetes/field-path.ts';
import { isRecord, text } from '../../kubernetes/fields.ts';
import { mayBeVersion, parseImage } from '../../kubernetes/image.ts';
import type { Lookup } from '../../kubernetes/lookup.ts';
import { managersOf, stepsWritten, type Manager } from '../../kubernetes/managed-fields.ts';
import type { KubeObject } from '../../kubernetes/object.ts';
import { isKind, refKey, refTo } from '../../kubernetes/ref.ts';
import type { Mismatch } from './compare.ts';
import { mismatchesOf } from './declared.ts';
import { isMapEntry, nameAt } from './values.ts';
import { webhooksFor } from './webhooks.ts';

/** `byOthers`: the file has done all that it can. `perhapsByWebhook`: so it seems, but the cluster keeps no proof. */
export type Provenance = 'notApplied' | 'byOthers' | 'perhapsByWebhook';

const lastApplied = 'kubectl.kubernetes.io/last-applied-configuration';

/** A write this long before a wait is taken for the one that the wait is about. */
const freshWriteMs = 120_000;

/** What clusters set by policy, and not what a release is about. */
const policyField =
  /^(?:image|resources|imagePullPolicy|imagePullSecrets|securityContext|tolerations|nodeSelector|affinity|topologySpreadConstraints|priorityClassName|runtimeClassName|schedulerName|dnsPolicy|dnsConfig|automountServiceAccountToken|storageClassName|ingressClassName)$/;

/** Fields that a server drops without a word while their feature gate is off. */
const gatedField =
  /^(?:maxUnavailable|resizePolicy|hostUsers|procMount|supplementalGroupsPolicy|seLinuxChangePolicy|appArmorProfile|recursiveReadOnly|trafficDistribution|(?:mis)?matchLabelKeys|minDomains|stopSignal|podReplacementPolicy|successPolicy|managedBy|resourceClaims|tolerance|restartPolicyRules|hostnameOverride|volumeAttributesClassName)$/;

/** Fields that a manager always rewrites: Istio hardens its webhook once it serves, and Argo CD tracks by a label. */
const rewriters = new Map([
  ['failurePolicy', /^pilot-discovery$/],
  ['app.kubernetes.io/instance', /^argocd/],
]);

const passesThrough = (path: FieldPath, pattern: RegExp) => path.some((step) => pattern.test(text(step)));

/** Whether it changes single fields, as `kubectl edit`, `set` and `scale` do, and does not send a whole file. */
const editsFields = ({ name, subresource }: Manager) =>
  subresource !== '' || /^kubectl-(?:edit|patch|set|label|annotate|rollout)/.test(name);

/** The object that client-side apply last sent, before any webhook saw it. */
export function lastSent({ metadata }: KubeObject): KubeObject | undefined {
  try {
    const sent: unknown = JSON.parse(text(metadata.annotations?.[lastApplied]));
    return isRecord(sent) && isRecord(sent.metadata) ? (sent as KubeObject) : undefined;
  } catch {
    return undefined;
  }
}

/** Tells whether a field is as the file has it in what was last sent. `undefined` if there is no record of that. */
function sentAsDeclared(declared: KubeObject, live: KubeObject): ((path: FieldPath) => boolean) | undefined {
  const sent = lastSent(live);
  if (!sent) return undefined;
  const { data, stringData } = sent;
  const encoded = Object.entries(isRecord(stringData) ? stringData : {}).map(
    ([key, value]) => [key, Buffer.from(text(value)).toString('base64')] as const,
  );
  const stored = { ...sent, data: { ...(isRecord(data) && data), ...Object.fromEntries(encoded) } };
  const keyOf = (path: FieldPath) => JSON.stringify(path).slice(0, -1);
  const upTo = (path: FieldPath) => path.map((_, index) => keyOf(path.slice(0, index + 1)));
  const unsent = mismatchesOf(declared, stored).map(({ path }) => path);
  const [exactly, within] = [new Set(unsent.map(keyOf)), new Set(unsent.flatMap(upTo))];
  // A zero matches a field that is absent, but was not sent by leaving the field out.
  const isOmittedZero = (path: FieldPath) => !valueAt(declared, path) && valueAt(sent, path) === undefined;
  return (path) => !isOmittedZero(path) && !within.has(keyOf(path)) && !upTo(path).some((key) => exactly.has(key));
}

/** The managers of a field. `senders` are noted for that very field, the others for a list or a map that holds it. */
function writersOf(path: FieldPath, managers: Manager[], declared: KubeObject, live: KubeObject) {
  const steps = (manager: Manager) =>
    stepsWritten(manager, declared, path) ||
    (path[0] === 'stringData' ? stepsWritten(manager, live, ['data', ...path.slice(1)]) : 0);
  const senders = managers.filter((manager) => steps(manager) === path.length);
  if (senders.length > 0) return { senders, writers: senders };
  // A map that has lost all of a manager's fields is noted just like one that is written as a whole.
  const isWrittenWhole = (holder: FieldPath) =>
    Array.isArray(valueAt(live, holder)) || /(?:[sS]elector(?:Terms)?|Execution|Ref)$/.test(nameAt(holder));
  return { senders, writers: managers.filter((manager) => isWrittenWhole(path.slice(0, steps(manager)))) };
}

function isAutoscaled(live: KubeObject, writers: Manager[], lookup: Lookup): boolean {
  const scaler = writers.find(({ name, subresource }) => subresource === 'scale' && !name.startsWith('kubectl'));
  if (scaler && /keda|scaler/.test(scaler.name)) return true;
  const read = lookup.list('HorizontalPodAutoscaler', live.metadata.namespace);
  if (read.is !== 'found') return read.is === 'pending' || scaler !== undefined;
  return read.value.some((autoscaler) => refKey(scaleTargetOf(autoscaler)) === refKey(refTo(live)));
}

function isOtherVersion({ path, declared, live }: Mismatch): boolean {
  if (nameAt(path) !== 'image') return /^(?:version|tag)$/.test(nameAt(path));
  const [one, other] = [parseImage(text(declared)), parseImage(text(live))];
  return !mayBeVersion(one, other) || one.repository.split('/').at(-1) !== other.repository.split('/').at(-1);
}

/** For a field whose sender is known, but not what it sent. */
function withoutRecord(
  mismatch: Mismatch,
  live: KubeObject,
  writers: Manager[],
  since: number,
  lookup: Lookup,
): Provenance {
  if (writers.length === 0 || writers.some(editsFields) || isOtherVersion(mismatch)) return 'notApplied';
  // The API server has an admission plugin of its own for this.
  if (isKind(live, 'Pod') && nameAt(mismatch.path) === 'imagePullPolicy' && mismatch.live === 'Always')
    return 'byOthers';
  const isPolicy = passesThrough(mismatch.path, policyField);
  if (!isPolicy && !writers.some(({ time }) => time >= since - freshWriteMs)) return 'notApplied';
  const webhooks = webhooksFor(live, lookup);
  const mayBeRewritten =
    webhooks.is === 'found'
      ? webhooks.value.length > 0
      : webhooks.is === 'pending' || (webhooks.is === 'unreadable' && isPolicy);
  return mayBeRewritten ? 'perhapsByWebhook' : 'notApplied';
}

/** Tells how each mismatch of `live` with `declared` came about. `since` is when the wait first saw the object. */
export function provenanceIn(
  declared: KubeObject,
  live: KubeObject,
  since: number,
  lookup: Lookup,
): (mismatch: Mismatch) => Provenance {
  const managers = managersOf(live);
  const wasSent = sentAsDeclared(declared, live);
  // kubectl keeps the record up to date in a server-side apply too.
  const keepsRecord = (manager: Manager) =>
    stepsWritten(manager, live, ['metadata', 'annotations', lastApplied]) === 3 ||
    (manager.name === 'kubectl' && manager.isServerSideApply);

  return (mismatch) => {
    const { path } = mismatch;
    const isAbsent = mismatch.live === undefined;
    const { writers, senders } = writersOf(path, managers, declared, live);
    if (path.length === 2 && nameAt(path) === 'replicas' && isAutoscaled(live, writers, lookup)) return 'byOthers';
    if (writers.some(({ name }) => rewriters.get(nameAt(path))?.test(name))) return 'byOthers';

    // The server notes who sent a field before admission. If it is noted and not there, it was sent and dropped,
    // unless server-side apply sent an empty value, which is noted too.
    if (isAbsent && senders.some((sender) => !sender.isServerSideApply || passesThrough(path, gatedField)))
      return 'byOthers';

    if (!wasSent || (writers.length > 0 && !writers.some(keepsRecord)))
      return withoutRecord(mismatch, live, writers, since, lookup);
    if (!wasSent(path)) return 'notApplied';
    if (writers.length > 0) return 'byOthers';
    // Nobody is noted for a field that the server does not know, nor for one that has been removed since.
    const mayBeUnknown = isAbsent && nameAt(path) !== '' && !isMapEntry(path);
    return mayBeUnknown && !isEditedSince(live, managers, keepsRecord) ? 'byOthers' : 'notApplied';
  };
}

/** Whether something but an apply may have changed the object. An edit that only removes leaves no manager behind. */
const isEditedSince = ({ metadata }: KubeObject, managers: Manager[], keepsRecord: (manager: Manager) => boolean) =>
  (metadata.generation ?? 1) > 1 || managers.some((manager) => !manager.subresource && !keepsRecord(manager));
