import { setMaxListeners } from 'node:events';
import pLimit from 'p-limit';
import { wellKnownType } from '../kubernetes/kinds.ts';
import type { KubeObject, Metadata } from '../kubernetes/object.ts';
import { duration } from '../text/words.ts';
import type { Client } from './client.ts';
import type { Request } from './connection.ts';
import { discoverer, type Served } from './discovery.ts';
import { ClusterError } from './errors.ts';
import {
  getObject,
  listMetadata,
  listObjects,
  readLog,
  watchObjects,
  type Requester,
  type ContainerRun,
  type Listing,
  type Scope,
  type WatchEvent,
} from './requests.ts';

export interface Call {
  signal: AbortSignal;
  /** Whether the outcome rests on it. Such a read never queues behind evidence. */
  isEssential: boolean;
  onPage?: () => void;
}

/** All that a live wait asks of a cluster. Every failure is a `ClusterError`. */
export interface Transport {
  readonly connection: Pick<
    Client,
    'server' | 'clockOffsetMs' | 'isLoggingIn' | 'allowLogin' | 'dropIdleSockets' | 'close'
  >;
  discover(call: Call): Promise<Served>;
  list(scope: Scope, call: Call): Promise<Listing>;
  get(scope: Scope, name: string, call: Call): Promise<KubeObject | undefined>;
  names(scope: Scope, call: Call): Promise<Metadata[]>;
  log(run: ContainerRun, lines: number, call: Call): Promise<string[]>;
  /** The changes after `version`, in batches as they arrive; an empty batch once the watch is open. */
  watch(scope: Scope, version: string, seconds: number, signal: AbortSignal): AsyncIterable<WatchEvent[]>;
}

/** A wait holds at most 64 sockets. These are their shares; the rest is slack for those that are closing. */
export const sockets = { essentialReads: 10, evidenceReads: 16, watches: 34 };

/** The API server gives up on a request after as long. */
export const defaultRequestTimeoutMs = 60_000;

export function httpTransport(client: Client, timeoutMs: number, pageSize?: number): Transport {
  const queues = { essential: pLimit(sockets.essentialReads), evidence: pLimit(sockets.evidenceReads) };

  /** Ends a request whose answer, however steadily it drips, is not whole in time. */
  async function inTime<T>(signal: AbortSignal, ask: (signal: AbortSignal) => Promise<T>): Promise<T> {
    signal.throwIfAborted();
    const limited = new AbortController();
    setMaxListeners(0, limited.signal);
    const abort = () => limited.abort(signal.reason);
    const late = `No whole answer from ${client.server} in ${duration(timeoutMs)}`;
    const timer = setTimeout(
      () => (client.isLoggingIn ? timer.refresh() : limited.abort(new ClusterError(late, { absent: true }))),
      Math.min(timeoutMs, 2 ** 31 - 1),
    );
    const end = () => clearTimeout(timer);
    limited.signal.addEventListener('abort', end);
    signal.addEventListener('abort', abort);
    try {
      return await ask(limited.signal);
    } finally {
      end();
      signal.removeEventListener('abort', abort);
    }
  }

  function requesterFor({ signal, isEssential, onPage }: Call): Requester {
    const queue = isEssential ? queues.essential : queues.evidence;
    const text = (request: Request) =>
      queue(() => inTime(request.signal, (limited) => client.text({ ...request, signal: limited })).finally(onPage));
    return {
      server: client.server,
      signal,
      text,
      json: async (request) => client.parse(await text(request)),
      parse: (body) => client.parse(body),
    };
  }

  const discover = discoverer(client, requesterFor({ signal: client.signal, isEssential: true }));
  return {
    connection: client,
    discover: ({ signal }) => inTime(signal, discover),
    list: (scope, call) => listObjects(requesterFor(call), scope, call.signal, pageSize),
    get: (scope, name, call) => getObject(requesterFor(call), scope, name, call.signal),
    names: (scope, call) => listMetadata(requesterFor(call), scope),
    log: (run, lines, call) => readLog(requesterFor(call), wellKnownType('Pod'), run, lines),
    watch: (scope, version, seconds, signal) => watchObjects(client, scope, version, seconds, signal),
  };
}
