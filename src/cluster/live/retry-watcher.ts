import { count, text } from '../../kubernetes/fields.ts';
import { ClusterError } from '../errors.ts';
import { placeOf, type Scope, type WatchEvent } from '../requests.ts';
import type { Link } from './link.ts';

export interface WatchListener {
  onOpen(): void;
  /** A change, a bookmark, or the orderly end of a stream: each shows that the cluster is there. */
  onHeard(event?: WatchEvent): void;
  /** It cannot go on. `aliveAt` is when a stream was last seen to be cut, so that all was well until then. */
  onBreak(error: unknown, aliveAt: number | undefined): void;
}

const watchSeconds = 30;
/** A stream that ends sooner shows nothing. One may be chance, but a gateway may do it to all. */
const hastyMs = 500;

/** Whether a gateway, or the network, ended a stream that the server would have kept open. */
function isCut(error: unknown): boolean {
  if (!(error instanceof ClusterError)) return false;
  const { status, absent, rejected } = error.details;
  return status === undefined ? !absent && !rejected : status === 504;
}

/** One unbroken series of changes. A stream that ends or is cut is resumed from its last version. */
export class RetryWatcher {
  readonly #link: Link;
  readonly #scope: Scope;
  readonly #listener: WatchListener;
  #version: string;
  #stream = new AbortController();
  #cutAt?: number;

  constructor(link: Link, scope: Scope, version: string, listener: WatchListener) {
    this.#link = link;
    this.#scope = scope;
    this.#version = version;
    this.#listener = listener;
    void this.#follow(false);
  }

  /** Moves to a new stream, on which the server sends again whatever a dead one swallowed. */
  reopen(): void {
    this.stop();
    void this.#follow(false);
  }

  stop(): void {
    this.#stream.abort();
  }

  async #follow(wasHasty: boolean): Promise<void> {
    const { clock, transport } = this.#link;
    const { signal } = (this.#stream = new AbortController());
    const began = clock.now();
    let failure: unknown;
    try {
      await this.#receive(signal);
    } catch (error) {
      failure = error;
    }
    if (signal.aborted) return;

    const isHasty = clock.now() - began < hastyMs;
    if (failure !== undefined && !isCut(failure)) return this.#listener.onBreak(failure, this.#cutAt);
    if (isHasty && wasHasty) {
      const endsAtOnce = new ClusterError(`The watch of ${placeOf(this.#scope)} ends at once`);
      return this.#listener.onBreak(failure ?? endsAtOnce, this.#cutAt);
    }
    if (failure !== undefined) {
      this.#cutAt = clock.now();
      transport.connection.dropIdleSockets();
    } else if (!isHasty) this.#listener.onHeard();
    void this.#follow(isHasty);
  }

  async #receive(signal: AbortSignal): Promise<void> {
    const { clock, transport } = this.#link;
    // Ending just past the deadline, it shows whether the connection was alive then, should the last read overrun.
    const secondsLeft = Math.ceil((this.#link.deadline - clock.now()) / 1000) + 1;
    const seconds = Math.max(1, Math.min(watchSeconds, secondsLeft));
    for await (const events of transport.watch(this.#scope, this.#version, seconds, signal)) {
      if (signal.aborted) return;
      this.#listener.onOpen();
      for (const event of events) {
        const { message, code, metadata } = event.object;
        if (event.type === 'ERROR') {
          const said = `The watch of ${placeOf(this.#scope)} failed: ${text(message)}`;
          throw new ClusterError(said, { status: count(code) });
        }
        this.#listener.onHeard(event);
        this.#version = metadata.resourceVersion ?? this.#version;
      }
    }
  }
}
