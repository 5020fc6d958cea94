// Single reads that serve a person who is choosing what to wait for, or looking into a cause.
import type { Access } from '../cluster/access/access.ts';
import type { LoginOptions } from '../cluster/access/plugin.ts';
import { Client } from '../cluster/client.ts';
import { discoverer } from '../cluster/discovery.ts';
import { statusOf } from '../cluster/errors.ts';
import { getObject, listMetadata, readLog, type ContainerRun } from '../cluster/requests.ts';
import type { Pod } from '../kubernetes/api.ts';
import { wellKnownType, type ResourceType } from '../kubernetes/kinds.ts';
import { groupKind, type KubeObject, type Metadata } from '../kubernetes/object.ts';
import { hideSecretValues, learnSecret, secretsGivenTo } from '../kubernetes/secrets.ts';
import { Redactor } from '../text/redactor.ts';

export interface BrowseOptions extends LoginOptions {
  signal?: AbortSignal;
}

const mostNames = 5_000;
const mostLogLines = 1_000;

async function withClient<T>(access: Access, options: BrowseOptions, read: (client: Client) => Promise<T>): Promise<T> {
  options.signal?.throwIfAborted();
  const client = new Client(access, options);
  const abort = () => client.close(false);
  options.signal?.addEventListener('abort', abort);
  try {
    return await read(client);
  } finally {
    options.signal?.removeEventListener('abort', abort);
    client.close(true);
  }
}

/** Every kind that the cluster serves, at its preferred version. */
export const listKinds = (access: Access, options: BrowseOptions): Promise<ResourceType[]> =>
  withClient(access, options, async (client) => {
    const { types } = await discoverer(client)(client.signal);
    return [...new Map(types.toReversed().map((type) => [groupKind(type), type])).values()].reverse();
  });

/** The names and labels of a kind's first few thousand objects. With no namespace, in all of them. */
export const listNames = (
  access: Access,
  type: ResourceType,
  namespace: string | undefined,
  options: BrowseOptions,
): Promise<Metadata[]> => withClient(access, options, (client) => listMetadata(client, { type, namespace }, mostNames));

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

/** The end of a container's log, with the values of its Pod's Secrets hidden, bar those that are `unread`. */
export const readContainerLog = (
  access: Access,
  run: ContainerRun,
  options: BrowseOptions,
): Promise<{ lines: string[]; unread: string[] }> =>
  withClient(access, options, async (client) => {
    const get = (kind: string, name: string) =>
      getObject(client, { type: wellKnownType(kind), namespace: run.namespace }, name, client.signal);
    const [pod, lines] = await Promise.all([
      get('Pod', run.pod),
      readLog(client, wellKnownType('Pod'), run, mostLogLines),
    ]);
    const unread: string[] = [];
    const read = (name: string) =>
      get('Secret', name).catch((error) => {
        if (statusOf(error) !== 403) throw error;
        unread.push(name);
      });
    const secrets = await Promise.all([...secretsGivenTo((pod as Pod | undefined)?.spec).keys()].map(read));
    const redactor = new Redactor();
    for (const secret of secrets) if (secret) learnSecret(redactor, secret);
    return { lines: lines.map((line) => redactor.redact(line)), unread };
  });
