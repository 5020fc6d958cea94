import { items, record, text, texts } from '../kubernetes/fields.ts';
import type { ResourceType } from '../kubernetes/kinds.ts';
import { groupOf } from '../kubernetes/object.ts';
import type { Client } from './client.ts';
import { groupVersionPath, type Requester } from './requests.ts';

export interface Served {
  /** In the server's order of preference. */
  types: ResourceType[];
  /** Groups whose server is down. What they hold is unknown, not absent. */
  unavailableGroups: string[];
}

const accept = ['v2', 'v2beta1']
  .map((version) => `application/json;g=apidiscovery.k8s.io;v=${version};as=APIGroupDiscoveryList,`)
  .join('');
const groupTimeoutMs = 3_000;

function fromAggregated(list: Record<string, unknown>): Served {
  const served: Served = { types: [], unavailableGroups: [] };
  for (const { metadata, versions } of items(list.items)) {
    const group = text(record(metadata).name);
    for (const { version, freshness, resources } of items(versions)) {
      if (freshness === 'Stale') served.unavailableGroups.push(group);
      for (const resource of items(resources)) {
        served.types.push({
          apiVersion: [group, text(version)].filter(Boolean).join('/'),
          kind: text(record(resource.responseKind).kind),
          plural: text(resource.resource),
          shortNames: texts([...texts(resource.shortNames), resource.singularResource]),
          categories: texts(resource.categories),
          isListable: texts(resource.verbs).includes('list'),
          namespaced: resource.scope === 'Namespaced',
          hasStatus: items(resource.subresources).some(({ subresource }) => subresource === 'status'),
        });
      }
    }
  }
  return served;
}

async function fromGroupVersion(client: Requester, apiVersion: string, signal: AbortSignal): Promise<Served> {
  try {
    const resources = items(
      (await client.json({ path: groupVersionPath(apiVersion), signal, silenceMs: groupTimeoutMs })).resources,
    );
    const types = resources
      .filter(({ name }) => !text(name).includes('/'))
      .map(({ name, kind, shortNames, singularName, namespaced, categories, verbs }) => ({
        apiVersion,
        kind: text(kind),
        plural: text(name),
        shortNames: texts([...texts(shortNames), singularName]),
        categories: texts(categories),
        isListable: texts(verbs).includes('list'),
        namespaced: namespaced === true,
        hasStatus: resources.some((other) => other.name === `${text(name)}/status`),
      }));
    return { types, unavailableGroups: [] };
  } catch {
    signal.throwIfAborted();
    return { types: [], unavailableGroups: [groupOf(apiVersion)] };
  }
}

const combined = (parts: Served[]): Served => ({
  types: parts.flatMap(({ types }) => types),
  unavailableGroups: parts.flatMap(({ unavailableGroups }) => unavailableGroups),
});

/** A server without aggregated discovery names its groups, and each must be asked. */
async function fromLegacy(client: Requester, list: Record<string, unknown>, signal: AbortSignal): Promise<Served> {
  const inGroups = items(list.groups).flatMap(({ preferredVersion, versions }) =>
    items([preferredVersion, ...items(versions)]),
  );
  const apiVersions = new Set([...texts(list.versions), ...inGroups.map(({ groupVersion }) => text(groupVersion))]);
  return combined(
    await Promise.all([...apiVersions].map((apiVersion) => fromGroupVersion(client, apiVersion, signal))),
  );
}

/** Gives a function that asks which kinds the cluster serves. Asking again costs little while nothing has changed. */
export function discoverer(client: Client, forGroups: Requester = client): (signal: AbortSignal) => Promise<Served> {
  const known = new Map<string, { etag?: string; served: Served }>();
  async function ask(path: string, signal: AbortSignal): Promise<Served> {
    const before = known.get(path);
    const headers = { Accept: `${accept}application/json`, ...(before?.etag && { 'If-None-Match': before.etag }) };
    const response = await client.open({ path, headers, signal });
    const body = await client.read(response);
    if (before && response.statusCode === 304) return before.served;
    const list = client.parse(body);
    const served =
      list.kind === 'APIGroupDiscoveryList' ? fromAggregated(list) : await fromLegacy(forGroups, list, signal);
    known.set(path, { etag: response.headers.etag, served });
    return served;
  }
  return async (signal) => combined(await Promise.all([ask('/api', signal), ask('/apis', signal)]));
}
