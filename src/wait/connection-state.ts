import type { ClusterError } from '../cluster/errors.ts';
import type { ReadStatus } from '../cluster/live/read-loop.ts';
import type { Transport } from '../cluster/transport.ts';
import { InputError } from '../input/error.ts';
import { messageOf } from '../text/words.ts';
import type { ConnectionState, WaitError } from './snapshot.ts';

/** Longer than a watch and its grace. Only a read that is held up by a login lasts so long without failing. */
const overdueMs = 40_000;

const waitError = (kind: WaitError['kind'], message: string): WaitError => ({ kind, message });

export const thrownError = (error: unknown) =>
  waitError(error instanceof InputError ? 'input' : 'internal', messageOf(error));

function clusterError({ message, details: { status, rejected } }: ClusterError): WaitError {
  if (status === 403) return waitError('permission', message);
  return waitError(rejected ? 'access' : status === undefined ? 'silence' : 'answer', message);
}

/** Set if the cluster turns the wait away: it denies a target, or rejects one of these reads. */
export function refusalOf(denial: string | undefined, reads: ReadStatus[]): WaitError | undefined {
  if (denial) return waitError('permission', denial);
  const rejected = reads.find(({ failure }) => failure?.isRejection);
  return rejected && clusterError(rejected.failure!.error);
}

/** Why a read has no answer. */
export function errorOf({ failure }: ReadStatus, { connection }: Transport): WaitError {
  if (failure) return clusterError(failure.error);
  if (connection.isLoggingIn) return waitError('access', 'The login plugin has not finished');
  return waitError('silence', `No answer from ${connection.server}`);
}

export function lostAs({ message }: WaitError, { sync }: ReadStatus): ConnectionState {
  const lastSeenAt = sync.is === 'never' ? undefined : sync.is === 'stale' ? sync.lastSeenAt : sync.heardAt;
  return { state: 'lost', message, lastSeenAt };
}

/** Set if what rests on these reads is stale. `missedAt` is when a re-query began that got no answer in its time. */
export function lostConnection(
  reads: ReadStatus[],
  transport: Transport,
  now: number,
  missedAt = -Infinity,
): ConnectionState | undefined {
  const isStale = ({ sync, failure, readingSince = now }: ReadStatus) => {
    if (sync.is === 'current') return sync.heardAt < missedAt || now - sync.heardAt > overdueMs;
    return sync.is === 'stale' || failure !== undefined || readingSince <= missedAt;
  };
  const stale = reads.filter(isStale);
  const read = stale.find(({ failure }) => failure) ?? stale[0];
  if (!read) return undefined;
  const isReconnecting = read.sync.is === 'stale' && !read.failure;
  const reconnecting = waitError('silence', `Reconnecting to ${transport.connection.server}`);
  return lostAs(isReconnecting ? reconnecting : errorOf(read, transport), read);
}
