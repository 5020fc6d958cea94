// When two causes are the same one, and when they only look alike.
import type { Field } from '../kubernetes/field-path.ts';
import { isKind, refKey, type ObjectRef } from '../kubernetes/ref.ts';
import type { Cause } from './cause.ts';

/** What differs between Pods that have the same fault: their names, addresses and ids. */
const particulars = /\bpods? "[^"]*"|\b\d+\.\d+\.\d+\.\d+(:\d{5})?\b|\b[0-9a-f-]{32,}\b|kube-api-access-\w+/gi;

/** Those that a controller makes many of. */
const isReplica = (ref: ObjectRef) => isKind(ref, 'Pod', 'PersistentVolumeClaim', 'Node');

/** Text without the names of the Pod and claim that it is about. A short name could be any word. */
const withoutNames = (text: string, names: string[]) =>
  names.reduce((rest, name) => (name.includes('-') ? rest.replaceAll(name, '') : rest), text);

function factKey({ fact, paths }: Cause, withQuote: boolean): string {
  const data: Record<string, unknown> = { ...fact, since: undefined, fields: undefined };
  if ('role' in fact)
    data.reason = data.restarts = data.timeoutSeconds = data.secondsToStart = data.pullSecrets = undefined;
  if ('quote' in fact && fact.quote) {
    const names = (paths[0] ?? []).filter(isReplica).map(({ name }) => name);
    // A program's own last words are compared whole: another address is another fault.
    const general = fact.type === 'Exited' ? fact.quote : fact.quote.replace(particulars, '');
    data.quote = withoutNames(general, names);
  }
  if (!withQuote) data.quote = undefined;
  return JSON.stringify(data);
}

/** The kubelet words these anew at each try, or not at all. */
const hasPassingQuote = ({ fact }: Cause) =>
  fact.type === 'PullFailed' || fact.type === 'PostStartFailed' || 'probe' in fact;

const ids = new WeakMap<Cause, string>();

/** Equal for equal causes, in whichever resource they show. */
export function causeId(cause: Cause): string {
  if (!ids.has(cause)) ids.set(cause, `${refKey(cause.subject)} ${factKey(cause, !hasPassingQuote(cause))}`);
  return ids.get(cause)!;
}

const stamps = /\d[\d/:.,T -]{5,}\d|\b(?=[a-f]*\d)[0-9a-f]{8,}\b|(?<=\[|pid[=: ]+)\d+/gi;

/** Equal for logs that differ only in times, ids and the Pod's name. Empty if there is no log. */
export const logKey = ({ logs = [], container }: Cause) =>
  withoutNames(logs.join('\n'), container ? [container.pod] : []).replace(stamps, '');

/** Equal for causes that read the same, whatever their subjects. */
export const likeness = (cause: Cause) => `${factKey(cause, true)} ${cause.suggestion ?? ''} ${logKey(cause)}`;

const fieldKey = ({ object, path }: Field) => refKey(object) + JSON.stringify(path);

const shapeOf = (path: ObjectRef[] = []) => path.map(({ kind }) => kind).join();

function absorb(first: Cause, other: Cause): void {
  // A fault that is reached in two ways is told by the first, unless that one names nobody.
  if (first.paths[0]?.length === 0) first.paths = [...other.paths];
  else if (shapeOf(first.paths[0]) === shapeOf(other.paths[0])) for (const path of other.paths) first.paths.push(path);
  if (other.fields) {
    const known = new Set(first.fields?.map(fieldKey));
    first.fields = [...(first.fields ?? []), ...other.fields.filter((field) => !known.has(fieldKey(field)))];
  }
  if (!first.logs && other.logs) {
    Object.assign(first, { logs: other.logs, isLogTail: other.isLogTail, container: other.container });
  }
  if ('quote' in other.fact && 'quote' in first.fact && !first.fact.quote) first.fact = other.fact;
  if (other.recheckAt) first.recheckAt = Math.min(first.recheckAt ?? Infinity, other.recheckAt);
  first.blocking ||= other.blocking;
}

/** Several claims or Nodes of one resource that have the same fault count as one cause. */
function mergeKey(cause: Cause): string {
  const last = cause.paths[0]?.at(-1);
  const isOneOfMany = last && isReplica(last) && refKey(last) === refKey(cause.subject);
  return `${cause.past ?? ''} ${isOneOfMany ? factKey(cause, !hasPassingQuote(cause)) : causeId(cause)}`;
}

/** Merges equal causes of one resource, and puts first those that block. Causes with different logs are not equal. */
export function merge(causes: Cause[]): Cause[] {
  const merged: Cause[] = [];
  const byKey = new Map<string, Cause[]>();
  for (const cause of causes) {
    const key = mergeKey(cause);
    const variants = byKey.get(key) ?? [];
    const equal = variants.find((other) => !other.logs || !cause.logs || logKey(other) === logKey(cause));
    if (equal) absorb(equal, cause);
    else {
      merged.push({ ...cause, paths: [...cause.paths] });
      byKey.set(key, [...variants, merged.at(-1)!]);
    }
  }
  return merged.sort((a, b) => Number(b.blocking) - Number(a.blocking));
}
