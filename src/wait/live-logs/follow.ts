// The logs of a workload's Pods together, live, through restarts and rollouts.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Access } from '../../cluster/access/access.ts';
import { Client } from '../../cluster/client.ts';
import { ClusterError } from '../../cluster/errors.ts';
import { getObject, listObjects, watchObjects, type Scope } from '../../cluster/requests.ts';
import type { Pod } from '../../kubernetes/api.ts';
import { isTrue } from '../../kubernetes/conditions.ts';
import { wellKnownType } from '../../kubernetes/kinds.ts';
import { refOf } from '../../kubernetes/object.ts';
import { reportedContainers } from '../../kubernetes/pod.ts';
import { isKind, type ObjectRef } from '../../kubernetes/ref.ts';
import { fieldIs, requirementsOf, selectorText } from '../../kubernetes/selector.ts';
import { selectorOf } from '../../readiness/workload-pods.ts';
import type { BrowseOptions } from '../browse.ts';
import { isPodOf } from '../pods.ts';
import { FollowedContainer, type ContainerNews } from './followed-container.ts';
import { LogRedaction } from './log-redaction.ts';

export type LogNews =
  ContainerNews | { type: 'noPods' } | { type: 'tooMany'; most: number } | { type: 'lost'; why: string };

export interface FollowOptions extends BrowseOptions {
  signal: AbortSignal;
  onNews: (news: LogNews) => void;
  /** Whether to show logs that may hold values of a Secret which cannot be read. */
  mayShowUnread: (secrets: string[]) => Promise<boolean>;
}

const mostStreams = 30;
const retryMs = 1_000;
const watchSeconds = 60;

async function podsScope(client: Client, ref: ObjectRef): Promise<Scope> {
  const { kind, namespace, name } = ref;
  const pods = { type: wellKnownType('Pod'), namespace };
  if (isKind(ref, 'Pod')) return { ...pods, fields: fieldIs('metadata.name', name) };
  const workload = await getObject(client, { type: wellKnownType(kind), namespace }, name, client.signal);
  if (!workload) throw new ClusterError(`${refOf(kind, name)} no longer exists`);
  return { ...pods, labels: selectorText(requirementsOf(selectorOf(workload))) };
}

class Following {
  readonly #client: Client;
  readonly #workload: ObjectRef;
  readonly #tell: FollowOptions['onNews'];
  readonly #redaction: LogRedaction;
  /** By the Pod's uid. */
  #pods = new Map<string, Pod>();
  readonly #containers = new Map<string, Map<string, FollowedContainer>>();
  #streams = 0;
  #hasToldOfLimit = false;

  constructor(client: Client, workload: ObjectRef, { onNews, mayShowUnread }: FollowOptions) {
    this.#client = client;
    this.#workload = workload;
    this.#tell = (news) => client.signal.aborted || onNews(news);
    this.#redaction = new LogRedaction(client, mayShowUnread);
  }

  /** Keeps the Pods current. Only a refusal ends it. */
  async watch(scope: Scope): Promise<never> {
    const client = this.#client;
    for (let isFirst = true, isLost = false; ; await sleep(retryMs, undefined, { signal: client.signal })) {
      try {
        const { objects, version } = await listObjects(client, scope, client.signal);
        this.#pods = new Map(objects.map((pod) => [pod.metadata.uid!, pod as Pod]));
        if (isFirst && !objects.some((pod) => (pod as Pod).spec?.nodeName)) this.#tell({ type: 'noPods' });
        isFirst = isLost = false;
        this.#reconcile();
        await this.#applyChanges(scope, version);
      } catch (error) {
        if (!(error instanceof ClusterError) || error.details.rejected) throw error;
        if (!isLost) this.#tell({ type: 'lost', why: error.message });
        isLost = true;
      }
    }
  }

  /** A watch that is cut or not allowed only means that the Pods are listed again. */
  async #applyChanges(scope: Scope, version: string): Promise<void> {
    try {
      for await (const events of watchObjects(this.#client, scope, version, watchSeconds, this.#client.signal)) {
        for (const { type, object } of events) {
          if (type === 'DELETED') this.#pods.delete(object.metadata.uid!);
          else if (type === 'ADDED' || type === 'MODIFIED') this.#pods.set(object.metadata.uid!, object as Pod);
        }
        this.#reconcile();
      }
    } catch (error) {
      if (!(error instanceof ClusterError)) throw error;
    }
  }

  #reconcile(): void {
    for (const uid of this.#containers.keys()) if (!this.#pods.has(uid)) this.#containers.delete(uid);
    const unreadyFirst = [...this.#pods]
      .filter(([, pod]) => isPodOf(this.#workload, pod))
      .sort(([, a], [, b]) => Number(isTrue(a, 'Ready')) - Number(isTrue(b, 'Ready')));
    for (const [uid, pod] of unreadyFirst) {
      const containers = this.#containers.get(uid) ?? this.#containers.set(uid, new Map()).get(uid)!;
      for (const { name, status } of reportedContainers(pod)) {
        if (!containers.has(name))
          containers.set(name, new FollowedContainer(this.#client, this.#redaction, this.#tell));
        const container = containers.get(name)!;
        if (container.hasMore(status)) this.#start(() => container.read(pod, status));
      }
    }
  }

  #start(read: () => Promise<void>): void {
    if (this.#streams >= mostStreams) {
      if (!this.#hasToldOfLimit) this.#tell({ type: 'tooMany', most: mostStreams });
      this.#hasToldOfLimit = true;
      return;
    }
    this.#streams++;
    void read().then(() => {
      this.#streams--;
      if (!this.#client.signal.aborted) this.#reconcile();
    });
  }
}

/** Follows a Pod, or all Pods of a workload, until `signal` aborts. Its lines hold no credential. */
export async function followLogs(access: Access, ref: ObjectRef, options: FollowOptions): Promise<void> {
  const { signal } = options;
  const client = new Client(access, options);
  const close = () => client.close(false);
  signal.addEventListener('abort', close);
  try {
    signal.throwIfAborted();
    await new Following(client, ref, options).watch(await podsScope(client, ref));
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    signal.removeEventListener('abort', close);
    close();
  }
}
