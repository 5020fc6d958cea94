// The phrases that every view of a wait shares. What they return is one printable line.
import { refOf } from '../kubernetes/object.ts';
import { compareStates } from '../readiness/state.ts';
import { printable } from '../text/printable.ts';
import { duration, firstFew, sentence } from '../text/words.ts';
import type { Resource, Snapshot, WaitError } from '../wait/snapshot.ts';

/** `deployment/web`, after its namespace where the wait spans several. */
export function nameOf({ kind, name, namespace }: Resource, snapshot: Pick<Snapshot, 'namespace'>): string {
  return printable(`${refOf(kind, name)}${namespace && namespace !== snapshot.namespace ? ` -n ${namespace}` : ''}`);
}

/** The resources that are not ready, the worst first. */
export const notReady = ({ resources }: Snapshot) =>
  resources.filter(({ state }) => state !== 'ready').sort((a, b) => compareStates(a.state, b.state));

export const notReadyNames = (snapshot: Snapshot) =>
  firstFew(notReady(snapshot).map((resource) => nameOf(resource, snapshot)));

/** What is wrong with the connection, and since when; empty if nothing is. */
export function connectionLine({ connection, startedAt, elapsedMs }: Snapshot, now = startedAt + elapsedMs): string {
  if (connection.state !== 'lost') return '';
  const { message, lastSeenAt } = connection;
  return printable(
    `${sentence(message)}${lastSeenAt ? ` The state is stale: the cluster was last seen ${duration(now - lastSeenAt)} ago.` : ''}`,
  );
}

/** What a resource is once it meets the goal. */
export const metWord = ({ goal }: Pick<Snapshot, 'goal'>) => (goal === 'delete' ? 'deleted' : 'ready');

const errorWords: Record<WaitError['kind'], string> = {
  input: 'Bad input',
  access: 'No access to the cluster',
  permission: 'Permission denied',
  answer: 'Error from the cluster',
  silence: 'No answer from the cluster',
  deploy: 'The command failed',
  internal: 'Kube Ready itself failed',
};

/** `Timed out after 1m`, `Waiting` */
export function outcomeWords({ mode, outcome, elapsedMs, timeoutMs, error, goal }: Snapshot): string {
  const isSingleCheck = mode === 'query' || mode === 'inspect' || timeoutMs === 0;
  const after = isSingleCheck ? '' : ` after ${duration(outcome === 'timeout' ? (timeoutMs ?? elapsedMs) : elapsedMs)}`;
  if (!outcome) return mode === 'monitor' ? 'Monitoring' : 'Waiting';
  if (outcome === 'timeout') return isSingleCheck ? `Not ${metWord({ goal })}` : `Timed out${after}`;
  if (outcome === 'error') return errorWords[error?.kind ?? 'silence'] + (error?.kind === 'input' ? '' : after);
  return { ready: goal === 'delete' ? 'Deleted' : 'Ready', failed: 'Failed', cancelled: 'Cancelled' }[outcome] + after;
}

/** `Timed out after 1m: 3 of 5 ready in shop (context dev)` */
export function headline(snapshot: Snapshot): string {
  const { loaded, ready, total, namespace, context, connection } = snapshot;
  const count =
    total === 0
      ? 'nothing matches'
      : `${ready} of ${total} ${connection.state === 'lost' ? 'last seen ' : ''}${metWord(snapshot)}`;
  const tally = loaded ? `: ${count}${namespace ? ` in ${namespace}` : ''}` : '';
  return printable(`${outcomeWords(snapshot)}${tally}${context && ` (context ${context})`}`);
}

export function holdLine({ hold }: Snapshot): string {
  return hold ? `All ready for ${duration(hold.heldMs)} of the ${duration(hold.forMs)} that stableFor asks.` : '';
}
