import { items, record, text } from './fields.ts';
import { groupKind, type KubeObject } from './object.ts';

export const hidden = '[hidden]';
// A shorter value, such as "1" or "on", would blank out half of any text.
const shortestMasked = 4;

export const isSecret = (object: KubeObject) => groupKind(object) === 'Secret';

/** Each value of a Secret in the forms in which it may turn up: encoded, decoded, and line by line. */
export function secretValues(secret: KubeObject): string[] {
  const encoded = Object.values(record(secret.data)).map(text);
  const plain = [
    ...encoded.map((value) => Buffer.from(value, 'base64').toString()),
    ...Object.values(record(secret.stringData)).map(text),
  ];
  const lines = plain.flatMap((value) => value.split('\n').map((line) => line.trim()));
  return [...new Set([...encoded, ...lines])].filter((value) => value.length >= shortestMasked);
}

/** Blanks out `values` wherever they stand in `message`. */
export function mask(message: string, values: readonly string[]): string {
  const found = values.filter((value) => message.includes(value)).sort((a, b) => b.length - a.length);
  return found.reduce((masked, value) => masked.replaceAll(value, hidden), message);
}

const mapValues = (map: unknown, change: (value: string, key: string) => string) =>
  Object.fromEntries(Object.entries(record(map)).map(([key, value]) => [key, change(text(value), key)]));

function lastWordsOf(pod: KubeObject): Record<string, unknown>[] {
  const { initContainerStatuses, containerStatuses, ephemeralContainerStatuses } = record(pod.status);
  return [initContainerStatuses, containerStatuses, ephemeralContainerStatuses]
    .flatMap(items)
    .flatMap(({ state, lastState }) => [record(record(state).terminated), record(record(lastState).terminated)])
    .filter(({ message }) => message);
}

/** A termination message is often the end of the log, where a container may have printed a Secret that it was given. */
function hideLastWords(pod: KubeObject): KubeObject {
  if (lastWordsOf(pod).length === 0 || !/"secret(KeyRef|Ref)?":/.test(JSON.stringify(pod.spec ?? {}))) return pod;
  const copy = structuredClone(pod);
  for (const termination of lastWordsOf(copy)) termination.message = hidden;
  return copy;
}

/** An Event may quote a probe's output, or a command with its variables filled in, and does not tell from which Secrets. */
function hideQuotation(event: KubeObject): KubeObject {
  const field = 'note' in event ? 'note' : 'message';
  const message = text(event[field]).replace(/(\bprobe (?:failed|warning): |\bexec: ).+/s, `$1${hidden}`);
  return message === text(event[field]) ? event : { ...event, [field]: message };
}

/** The object, or for a Secret a copy that keeps its keys and loses its values. */
export function hideSecretValues(object: KubeObject): KubeObject {
  if (object.kind === 'Event') return hideQuotation(object);
  if (!isSecret(object)) return object.kind === 'Pod' ? hideLastWords(object) : object;
  const values = secretValues(object);
  // Tools that apply objects keep a copy in an annotation, which may hold earlier values too.
  const isCopy = (value: string, key: string) =>
    /applied|original|token-secret\.value/.test(key) || /"(string)?data"/i.test(value);
  const copy: KubeObject = { ...object, metadata: { ...object.metadata } };
  for (const field of ['data', 'stringData']) if (copy[field]) copy[field] = mapValues(copy[field], () => hidden);
  copy.metadata.annotations &&= mapValues(copy.metadata.annotations, (value, key) =>
    isCopy(value, key) ? hidden : mask(value, values),
  );
  return copy;
}
