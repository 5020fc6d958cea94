import type { Access } from '../cluster/access/access.ts';
import type { Client } from '../cluster/client.ts';
import { statusOf } from '../cluster/errors.ts';
import { getObject, readLog, type ContainerRun } from '../cluster/requests.ts';
import { quotingFor } from '../diagnosis/logs/quoting.ts';
import type { Pod } from '../kubernetes/api.ts';
import { count, text } from '../kubernetes/fields.ts';
import { wellKnownType } from '../kubernetes/kinds.ts';
import { reportedContainers } from '../kubernetes/pod.ts';
import { absent, found, unreadable } from '../kubernetes/read.ts';
import { secretsGivenTo } from '../kubernetes/secrets.ts';
import { Redactor } from '../text/redactor.ts';
import { withClient, type BrowseOptions } from './with-client.ts';

/** Why there is no log to show. */
export type NoLog =
  | { is: 'podGone' | 'unscheduled' | 'noEarlierRun' | 'empty' | 'removed' | 'forbidden' | 'nodeSilent' }
  | { is: 'notStarted'; reason: string };

export interface ContainerLog {
  lines: string[];
  /** Secrets that are gone or may not be read. `lines` may hold their values, so ask before showing them. */
  unread: string[];
  none?: NoLog;
}

const mostLines = 1_000;

/** What the Pod itself shows of why a run has no log. */
function reasonInPod(pod: Pod, { name, previous }: ContainerRun): NoLog | undefined {
  const status = reportedContainers(pod).find((container) => container.name === name)?.status;
  if (!status) return pod.spec?.nodeName ? { is: 'notStarted', reason: '' } : { is: 'unscheduled' };
  const hasEarlierRun = Boolean(status.lastState?.terminated) || count(status.restartCount) > 0;
  const { waiting } = status.state ?? {};
  if (waiting && !hasEarlierRun) return { is: 'notStarted', reason: text(waiting.reason) };
  return previous && !hasEarlierRun ? { is: 'noEarlierRun' } : undefined;
}

async function readLines(client: Client, pod: Pod, run: ContainerRun): Promise<string[] | NoLog> {
  try {
    const lines = await readLog(client, wellKnownType('Pod'), run, mostLines);
    return lines.length > 0 ? lines : (reasonInPod(pod, run) ?? { is: run.previous ? 'removed' : 'empty' });
  } catch (error) {
    const status = statusOf(error);
    if (status === undefined || status === 401) throw error;
    if (status === 403) return { is: 'forbidden' };
    // The server answers 204 for a Pod that is on no node.
    if (status === 204) return { is: 'unscheduled' };
    return reasonInPod(pod, run) ?? { is: status >= 500 ? 'nodeSilent' : 'removed' };
  }
}

async function redacted(client: Client, pod: Pod, lines: string[]): Promise<ContainerLog> {
  const scope = { type: wellKnownType('Secret'), namespace: pod.metadata.namespace };
  const read = (name: string) =>
    getObject(client, scope, name, client.signal).then(
      (secret) => (secret ? found(secret) : absent),
      (error: unknown) => {
        if (statusOf(error) !== 403) throw error;
        return unreadable('No permission to get secrets');
      },
    );
  const names = [...secretsGivenTo(pod.spec).keys()];
  const secrets = new Map(await Promise.all(names.map(async (name) => [name, await read(name)] as const)));
  const redactor = new Redactor();
  const lookup = { get: (_kind: string, _namespace: unknown, name: string) => secrets.get(name)! };
  const quoting = quotingFor(pod, { lookup, redactor, revealSecrets: false });
  const { withheldFor } = quoting;
  const log = withheldFor ? redactor.redactWarily(lines.join('\n')) : quoting.output(lines.join('\n'));
  return { lines: log.split('\n'), unread: withheldFor ? [withheldFor.name] : [] };
}

/** The end of a container's log, redacted. */
export const readContainerLog = (access: Access, run: ContainerRun, options: BrowseOptions): Promise<ContainerLog> =>
  withClient(access, options, async (client) => {
    const scope = { type: wellKnownType('Pod'), namespace: run.namespace };
    const pod = (await getObject(client, scope, run.pod, client.signal)) as Pod | undefined;
    if (!pod) return { lines: [], unread: [], none: { is: 'podGone' } };
    const lines = await readLines(client, pod, run);
    return Array.isArray(lines) ? redacted(client, pod, lines) : { lines: [], unread: [], none: lines };
  });
