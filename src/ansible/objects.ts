// Reads objects as kubernetes.core.k8s_info returns them: whole, where a wait keeps only what it needs and hides Secrets.
import type { Client } from '../cluster/client.ts';
import { discoverer } from '../cluster/discovery.ts';
import { ClusterError, statusOf } from '../cluster/errors.ts';
import { groupVersionPath } from '../cluster/requests.ts';
import type { Selection } from '../definition/playbook-options.ts';
import { isRecord, items, record, text } from '../kubernetes/fields.ts';
import { wellKnownTypes, type KindName, type ResourceType } from '../kubernetes/kinds.ts';
import { groupOf, type KubeObject } from '../kubernetes/object.ts';
import { withIntegersMarked } from './exact-json.ts';

const pageSize = 1_000;

/** The types that fit. A version with no group stands for that version of any group, the core one first. */
function typesFor(types: readonly ResourceType[], { kind, apiVersion }: Required<KindName>): ResourceType[] {
  const named = types.filter((type) =>
    [type.kind, type.kind.toLowerCase(), type.plural, ...type.shortNames].includes(kind),
  );
  const exact = named.filter((type) => type.apiVersion === apiVersion);
  return exact.length > 0 ? exact.slice(0, 1) : named.filter((type) => type.apiVersion.endsWith(`/${apiVersion}`));
}

/** The type, or why there is none. Throws where the cluster cannot tell. */
export async function locate(client: Client, name: Required<KindName>): Promise<ResourceType | string> {
  const { kind, apiVersion } = name;
  const [known] = typesFor(wellKnownTypes, name);
  if (known) return known;
  const { types, unavailableGroups } = await discoverer(client)(client.signal);
  const [type, ...others] = typesFor(types, name);
  if (type && others.length === 0) return type;
  if (type)
    return `"${kind}" is in ${[type, ...others].map((each) => each.apiVersion).join(' and ')}. Name one in api_version.`;
  if (unavailableGroups.includes(groupOf(apiVersion)))
    throw new ClusterError(`The API of ${groupOf(apiVersion)} is unavailable, so what it holds is not known.`);
  return `The cluster has no kind "${kind}" in ${apiVersion}.`;
}

/** A name that no object can have, and that would lead elsewhere in a path. */
const isImpossible = (name: string) => /^\.{1,2}$|[/\p{Cs}]/u.test(name);

/** With a name the selectors do not count, as in kubernetes.core, unless every namespace is searched for it. */
export async function readObjects(client: Client, type: ResourceType, selection: Selection): Promise<KubeObject[]> {
  const { name, selector, fieldSelector, metadataOnly } = selection;
  const namespace = type.namespaced ? selection.namespace : undefined;
  const isOne = name !== undefined && (namespace !== undefined || !type.namespaced);
  const segments = [...(namespace ? ['namespaces', namespace] : []), type.plural, ...(isOne ? [name] : [])];
  if (segments.some(isImpossible)) return [];
  const path = `${groupVersionPath(type.apiVersion)}/${segments.map(encodeURIComponent).join('/')}`;
  const headers = metadataOnly
    ? { Accept: `application/json;as=PartialObjectMetadata${isOne ? '' : 'List'};g=meta.k8s.io;v=v1` }
    : undefined;
  const get = async (query = '') =>
    client.parse(withIntegersMarked(await client.text({ path: path + query, headers, signal: client.signal })));

  const objects: Record<string, unknown>[] = [];
  try {
    if (isOne) return [(await get()) as KubeObject];
    const fields = [fieldSelector, name && `metadata.name=${name.replace(/[\\,=]/g, '\\$&')}`]
      .filter(Boolean)
      .join(',');
    const query = new URLSearchParams({
      labelSelector: selector ?? '',
      fieldSelector: fields,
      limit: String(pageSize),
    });
    do {
      const page = await get(`?${query.toString()}`);
      if (!('items' in page)) throw new ClusterError(`${client.server} answers with something other than a list`);
      for (const item of items(page.items)) objects.push({ apiVersion: type.apiVersion, kind: type.kind, ...item });
      query.set('continue', text(record(page.metadata).continue));
    } while (query.get('continue'));
  } catch (error) {
    // A 404 for a kind that is served comes from something that is not the API server, and proves no absence.
    if (statusOf(error) !== 404 || !(error as ClusterError).details.noSuchObject) throw error;
  }
  return objects as KubeObject[];
}

/** A copy without the field at `path`. As in kubernetes.core, a mapping or list that this leaves empty goes too. */
export function withoutField(value: unknown, [step = '', ...rest]: readonly string[]): unknown {
  if (!isRecord(value) && !Array.isArray(value)) return value;
  const isEmpty = (each: unknown) => typeof each === 'object' && each !== null && Object.keys(each).length === 0;
  const kept = Object.entries(value as object).flatMap(([key, child]): [string, unknown][] => {
    if (key !== step && !(step === '*' && Array.isArray(value))) return [[key, child]];
    const remainder = rest.length > 0 ? withoutField(child, rest) : {};
    return isEmpty(remainder) ? [] : [[key, remainder]];
  });
  return Array.isArray(value) ? kept.map(([, child]) => child) : Object.fromEntries(kept);
}
