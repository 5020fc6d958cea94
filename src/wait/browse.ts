// Single reads that serve a person who is choosing what to wait for, or looking at an object.
import type { Access } from '../cluster/access/access.ts';
import { discoverer } from '../cluster/discovery.ts';
import { getObject, listMetadataPage } from '../cluster/requests.ts';
import type { ResourceType } from '../kubernetes/kinds.ts';
import { groupKind, type KubeObject, type Metadata } from '../kubernetes/object.ts';
import { hideSecretValues } from '../kubernetes/secrets.ts';
import { withClient, type BrowseOptions } from './with-client.ts';

export type { BrowseOptions };

const pageSizes = [250, 4_750];

/** Every kind that the cluster serves, at its preferred version. */
export const listKinds = (access: Access, options: BrowseOptions): Promise<ResourceType[]> =>
  withClient(access, options, async (client) => {
    const { types } = await discoverer(client)(client.signal);
    return [...new Map(types.toReversed().map((type) => [groupKind(type), type])).values()].reverse();
  });

/**
 * The names and labels of a kind's first few thousand objects. With no namespace, in all of them. The first page is
 * small, so that there is soon something to pick from.
 */
export const listNames = (
  access: Access,
  type: ResourceType,
  namespace: string | undefined,
  options: BrowseOptions,
  onPage?: (page: Metadata[]) => void,
): Promise<Metadata[]> =>
  withClient(access, options, async (client) => {
    const all: Metadata[] = [];
    let next: string | undefined;
    for (const size of pageSizes) {
      const page = await listMetadataPage(client, { type, namespace }, size, next);
      for (const name of page.names) all.push(name);
      onPage?.(page.names);
      if (!(next = page.next)) break;
    }
    return all;
  });

/** One object as it is now, with Secret values hidden. */
export const readObject = (
  access: Access,
  type: ResourceType,
  namespace: string | undefined,
  name: string,
  options: BrowseOptions,
): Promise<KubeObject | undefined> =>
  withClient(access, options, async (client) => {
    const object = await getObject(client, { type, namespace }, name, client.signal);
    return object && hideSecretValues(object);
  });
