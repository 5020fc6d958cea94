import { dropUnusedManagedFields } from '../kubernetes/managed-fields.ts';
import { setImmediate } from 'node:timers/promises';
import type { ResourceType } from '../kubernetes/kinds.ts';
import { items, record, text } from '../kubernetes/fields.ts';
import { InputError } from '../input/error.ts';
import { limits } from '../input/limits.ts';
import type { KubeObject, Metadata } from '../kubernetes/object.ts';
import { lastLines } from '../text/words.ts';
import type { Client } from './client.ts';
import { ClusterError, networkError } from './errors.ts';

/** A client, or one that makes its requests take turns. */
export type Requester = Pick<Client, 'server' | 'signal' | 'text' | 'json' | 'parse'>;

/** Which objects a request is for. */
export interface Scope {
  type: ResourceType;
  /** Absent for every namespace. */
  namespace?: string;
  labels?: string;
  fields?: string;
  /** Keeps the managed fields of Pods, which only a comparison with a file reads. */
  isCompared?: boolean;
}

export interface Listing {
  objects: KubeObject[];
  version: string;
}

export interface WatchEvent {
  type: string;
  object: KubeObject;
}

const pageSize = 500;

/** `pods in namespace shop` */
export function placeOf({ type, namespace }: Scope): string {
  if (!type.namespaced) return type.plural;
  return `${type.plural} in ${namespace ? `namespace ${namespace}` : 'all namespaces'}`;
}

/** One segment of a path, whatever the text. Servers resolve dots even when they are encoded. */
function segment(name: string): string {
  if (/^\.{0,2}$|\//.test(name)) throw new ClusterError(`"${name}" is not a valid name`, { status: 400 });
  return encodeURIComponent(name.replace(/\p{Cs}/gu, '\ufffd'));
}

export function groupVersionPath(apiVersion: string): string {
  return `${apiVersion.includes('/') ? '/apis' : '/api'}/${apiVersion.split('/').map(segment).join('/')}`;
}

export function pathOf({ type, namespace }: Scope, ...rest: string[]): string {
  const segments = [...(type.namespaced && namespace ? ['namespaces', namespace] : []), type.plural, ...rest];
  return `${groupVersionPath(type.apiVersion)}/${segments.map(segment).join('/')}`;
}

export function queryOf(
  { labels, fields }: Scope,
  more: Record<string, string | number | boolean | undefined>,
): string {
  const all = Object.entries({ labelSelector: labels, fieldSelector: fields, ...more });
  return `?${new URLSearchParams(all.flatMap(([key, value]): [string, string][] => (value ? [[key, String(value)]] : []))).toString()}`;
}

/** Items of built-in lists have no kind. */
function adopt(item: Record<string, unknown>, { type: { apiVersion, kind }, isCompared }: Scope): KubeObject {
  const object = (item.kind ? item : { apiVersion, kind, ...item }) as KubeObject;
  object.metadata = record(object.metadata) as unknown as Metadata;
  dropUnusedManagedFields(object, isCompared);
  return object;
}

export const tooManyObjects = () =>
  new InputError(
    `The wait covers more than the limit of ${limits.objects.toLocaleString('en')} objects. Narrow it by namespace or selector.`,
  );

/** A consistent read: no resource version is given, so no cache may answer with an old one. */
export async function listObjects(
  client: Requester,
  scope: Scope,
  signal: AbortSignal,
  limit = pageSize,
): Promise<Listing> {
  const objects: KubeObject[] = [];
  const ask = (next: string) =>
    client.text({ path: pathOf(scope) + queryOf(scope, { limit, continue: next }), signal });
  for (let asked = ask(''); ;) {
    const body = await asked;
    // A built-in list begins with its token, so the server can write the next page while we parse this one.
    const early = /^[^[]*"continue":"([\w-]+)"/.exec(body.slice(0, 2000))?.[1];
    if (early) {
      (asked = ask(early)).catch(() => {});
      await setImmediate();
    }
    const page = client.parse(body);
    if (!('items' in page)) throw new ClusterError(`${client.server} answers with something other than a list`);
    for (const item of items(page.items)) objects.push(adopt(item, scope));
    const metadata = record(page.metadata);
    if (objects.length + Number(metadata.remainingItemCount ?? 0) > limits.objects) throw tooManyObjects();
    if (!metadata.continue) return { objects, version: text(metadata.resourceVersion) };
    if (!early) asked = ask(text(metadata.continue));
  }
}

export async function getObject(
  client: Requester,
  scope: Scope,
  name: string,
  signal: AbortSignal,
): Promise<KubeObject | undefined> {
  try {
    return adopt(await client.json({ path: pathOf(scope, name), signal }), scope);
  } catch (error) {
    if (error instanceof ClusterError && error.details.noSuchObject) return undefined;
    throw error;
  }
}

/** The names and labels on one page of a list, and the token for the next. */
export async function listMetadataPage(
  client: Requester,
  scope: Scope,
  limit: number,
  token?: string,
): Promise<{ names: Metadata[]; next: string }> {
  const headers = { Accept: 'application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json' };
  const path = pathOf(scope) + queryOf(scope, { limit, continue: token });
  const page = await client.json({ path, headers, signal: client.signal });
  // Annotations are left behind: a Secret's may hold its values.
  const names = items(page.items).map(({ metadata }) => {
    const { name, namespace, labels } = record(metadata) as Partial<Metadata>;
    return { name: text(name), namespace, labels };
  });
  return { names, next: text(record(page.metadata).continue) };
}

export const listMetadata = async (client: Requester, scope: Scope, limit = pageSize) =>
  (await listMetadataPage(client, scope, limit)).names;

export interface ContainerRun {
  namespace: string;
  pod: string;
  name: string;
  previous: boolean;
}

export async function readLog(
  client: Requester,
  pods: ResourceType,
  run: ContainerRun,
  tailLines: number,
): Promise<string[]> {
  const scope = { type: pods, namespace: run.namespace };
  const query = queryOf(scope, {
    container: run.name,
    previous: run.previous,
    tailLines,
    limitBytes: tailLines * 16_384,
  });
  const log = await client.text({
    path: pathOf(scope, run.pod, 'log') + query,
    headers: { Accept: '*/*' },
    signal: client.signal,
  });
  // The kubelet says this with a 200 when the run's container has been removed.
  if (log.startsWith('unable to retrieve container logs')) return [];
  return lastLines(log, tailLines);
}

/** The changes after `version`, in batches as they arrive; an empty batch once the watch is open. */
export async function* watchObjects(
  client: Client,
  scope: Scope,
  version: string,
  seconds: number,
  signal: AbortSignal,
): AsyncGenerator<WatchEvent[]> {
  const query = queryOf(scope, {
    watch: true,
    resourceVersion: version,
    timeoutSeconds: seconds,
    allowWatchBookmarks: true,
  });
  // The server ends the watch on time, so silence beyond that means that the connection is dead.
  const response = await client.open({ path: pathOf(scope) + query, signal, silenceMs: (seconds + 5) * 1000 });
  let partial = '';
  try {
    yield [];
    for await (const chunk of response.setEncoding('utf8') as AsyncIterable<string>) {
      const lines = chunk.split('\n');
      lines[0] = partial + lines[0];
      partial = lines.pop()!;
      if (partial.length > limits.inputBytes) throw new Error('its answer is too large');
      const events = lines.filter(Boolean).map((line) => client.parse(line));
      yield events.map(({ type, object }) => ({ type: text(type), object: adopt(record(object), scope) }));
    }
    if (partial.trim()) throw new Error('the watch was cut short');
  } catch (error) {
    throw networkError(error, client.server);
  } finally {
    if (!response.complete) response.destroy();
  }
}
