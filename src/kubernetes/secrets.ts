import { namesCredential, looksGenerated } from '../text/credentials/shapes.ts';
import { withoutControls } from '../text/printable.ts';
import { hidden, Redactor } from '../text/redactor.ts';
import type { PodSpec } from './api.ts';
import { isRecord, items, record, text } from './fields.ts';
import { groupKind, type KubeObject } from './object.ts';
import { containersOf } from './pod.ts';
import { refByName, refKey } from './ref.ts';

export const isSecret = (object: KubeObject) => groupKind(object) === 'Secret';

const sourceId = (namespace: string | undefined, name: string) => refKey(refByName('Secret', namespace, name));

function learnData(redactor: Redactor, { data, stringData }: Record<string, unknown>): void {
  for (const [key, value] of Object.entries(record(data)))
    if (value !== hidden) redactor.learn(Buffer.from(text(value), 'base64'), key);
  for (const [key, value] of Object.entries(record(stringData))) if (value !== hidden) redactor.learn(text(value), key);
}

function lastApplied({ metadata }: KubeObject): Record<string, unknown> {
  try {
    return record(JSON.parse(metadata.annotations?.['kubectl.kubernetes.io/last-applied-configuration'] ?? '{}'));
  } catch {
    return {};
  }
}

/** Teaches the redactor a Secret's values, from the cluster or from a manifest. Any other object is passed over. */
export function learnSecret(redactor: Redactor, secret: KubeObject): void {
  // Helm's record of a release is one large archive, which nothing prints.
  if (!isSecret(secret) || secret.type === 'helm.sh/release.v1') return;
  const { namespace, name, resourceVersion } = secret.metadata;
  const id = sourceId(namespace, name);
  if (resourceVersion && redactor.sources.get(id) === resourceVersion) return;
  // A manifest says what a Secret is to hold, not what it held.
  if (resourceVersion) redactor.sources.set(id, resourceVersion);
  learnData(redactor, secret);
  learnData(redactor, lastApplied(secret));
}

export const hasLearntSecret = (redactor: Redactor, namespace: string | undefined, name: string) =>
  redactor.sources.has(sourceId(namespace, name));

/** Teaches the redactor the credentials that a Pod's spec gives in the clear. */
export function learnEnvironment(redactor: Redactor, spec: PodSpec | undefined): void {
  for (const { env, command, args } of containersOf(spec)) {
    for (const { name, value } of items(env as unknown)) redactor.learnIfCredential(text(name), text(value));
    for (const argument of [command, args].flat())
      if (/^-\S+$/.test(text(argument))) redactor.learnIfCredential('', text(argument));
  }
}

/** The Secrets whose values a Pod's containers are given, each with whether the Pod can do without it. */
export function secretsGivenTo(spec: PodSpec | undefined): Map<string, { isOptional: boolean }> {
  const references = [
    ...containersOf(spec).flatMap(({ env, envFrom }) => [
      ...items(env).map(({ valueFrom }) => record(valueFrom).secretKeyRef),
      ...items(envFrom).map((source) => record(source).secretRef),
    ]),
    ...items(spec?.volumes).flatMap((volume) =>
      [volume, ...items(volume.projected?.sources)].map((each) => record(each).secret),
    ),
  ];
  const secrets = new Map<string, { isOptional: boolean }>();
  for (const reference of items(references)) {
    const name = text(reference.secretName ?? reference.name);
    if (name) secrets.set(name, { isOptional: reference.optional === true && (secrets.get(name)?.isOptional ?? true) });
  }
  return secrets;
}

const mapValues = (map: unknown, change: (value: string, key: string) => string) =>
  Object.fromEntries(Object.entries(record(map)).map(([key, value]) => [key, change(text(value), key)]));

/** The runtime and the kubelet quote what a probe or hook printed, and a command with its variables filled in. */
const withoutQuotation = (message: unknown) =>
  text(message).replace(
    /(\bprobe (?:failed|warning): |\bexec: |\bexecutable file (?=`)|\blifecycle hook ).+/s,
    `$1${hidden}`,
  );

function statesOf(pod: KubeObject, name: 'terminated' | 'waiting'): Record<string, unknown>[] {
  const { initContainerStatuses, containerStatuses, ephemeralContainerStatuses } = record(pod.status);
  return [initContainerStatuses, containerStatuses, ephemeralContainerStatuses]
    .flatMap(items)
    .flatMap(({ state, lastState }) => [record(record(state)[name]), record(record(lastState)[name])])
    .filter(({ message }) => message && (name === 'terminated' || withoutQuotation(message) !== message));
}

/** A termination message is often the end of the log, where a container may have printed a Secret that it was given. */
function hideLastWords(pod: KubeObject): KubeObject {
  const quotesAny = statesOf(pod, 'terminated').length + statesOf(pod, 'waiting').length > 0;
  if (!quotesAny || secretsGivenTo(pod.spec as PodSpec).size === 0) return pod;
  const copy = structuredClone(pod);
  for (const state of statesOf(copy, 'terminated')) state.message = hidden;
  for (const state of statesOf(copy, 'waiting')) state.message = withoutQuotation(state.message);
  return copy;
}

/** An Event does not tell from which Secrets its quotation may draw. */
function hideQuotation(event: KubeObject): KubeObject {
  const field = 'note' in event ? 'note' : 'message';
  const message = withoutQuotation(event[field]);
  return message === text(event[field]) ? event : { ...event, [field]: message };
}

function hideData(secret: KubeObject): KubeObject {
  // Tools that apply objects keep a copy in an annotation, which may hold earlier values too.
  const isCopy = (value: string, key: string) =>
    /applied|original|token-secret\.value/.test(key) || /"(string)?data"/i.test(value);
  const copy: KubeObject = { ...secret, metadata: { ...secret.metadata } };
  for (const field of ['data', 'stringData']) if (copy[field]) copy[field] = mapValues(copy[field], () => hidden);
  copy.metadata.annotations &&= mapValues(copy.metadata.annotations, (value, key) =>
    isCopy(value, key) ? hidden : value,
  );
  return copy;
}

/** Objects are found and joined by these, and they hold no free text. */
const identifying =
  /^(apiVersion|kind|uid|type|reason|phase|key|path|image(ID)?|containerID|labels|matchLabels|selector|managedFields|ownerReferences|resourceVersion|name(space)?|\w+(Name|Ref|Time|Timestamp|At|Policy|IP))$/;

/** A field such as `tlsSecret` or `passwordKey` names where a credential is kept. */
const namesAHolder = (field: string, value: string) =>
  /(secret|[a-z]Key|credentials?)$/i.test(field) && !/_|clientSecret|api|access/i.test(field) && !looksGenerated(value);

/** Teaches the redactor the credentials among settings, such as a Helm release's values. */
export function learnValues(redactor: Redactor, values: unknown, field = ''): void {
  if (typeof values === 'string') redactor.learnIfCredential(namesAHolder(field, values) ? '' : field, values);
  if (typeof values !== 'object' || values === null) return;
  for (const [key, value] of Object.entries(values)) learnValues(redactor, value, Array.isArray(values) ? field : key);
}

/** The value with each credential in it hidden. What holds none is returned as it is, not copied. */
export function redactFields(value: unknown, redactor: Redactor, field = ''): unknown {
  if (typeof value === 'string') {
    const redacted = redactor.redactValue(namesAHolder(field, value) ? '' : field, value);
    return redacted === withoutControls(value) ? value : redacted;
  }
  if (Array.isArray(value)) {
    // In `[--password, x]`, one item names the next.
    const nameOf = (before: unknown) =>
      /^--?[\w.-]+$/.test(text(before)) && namesCredential(text(before)) ? text(before) : '';
    const list = value.map((item, at) =>
      redactFields(item, redactor, text(item).startsWith('-') ? '' : nameOf(value[at - 1])),
    );
    return list.every((item, at) => item === value[at]) ? value : list;
  }
  if (!isRecord(value)) return value;
  const isFreeForm = field === 'data' || field === 'annotations';
  const entries = Object.entries(value).map(([key, item]) => {
    if (!isFreeForm && identifying.test(key)) return [key, item] as const;
    return [key, redactFields(item, redactor, key === 'value' ? text(value.name) : key)] as const;
  });
  return entries.every(([key, item]) => item === value[key]) ? value : Object.fromEntries(entries);
}

/** The object with no credential in it. A Secret keeps its keys and loses its values. */
export function hideSecretValues(object: KubeObject, redactor = new Redactor()): KubeObject {
  learnSecret(redactor, object);
  const kind = groupKind(object);
  let safe = object;
  if (object.kind === 'Event') safe = hideQuotation(object);
  else if (kind === 'Secret') safe = hideData(object);
  else if (kind === 'Pod') {
    learnEnvironment(redactor, object.spec as PodSpec);
    safe = hideLastWords(object);
  }
  return redactFields(safe, redactor) as KubeObject;
}
