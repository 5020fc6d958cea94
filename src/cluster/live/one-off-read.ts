import { pending, unreadable, type Read } from '../../kubernetes/read.ts';
import type { Cancel } from '../clock.ts';
import { ClusterError } from '../errors.ts';
import { Demand } from './demand.ts';
import type { Link } from './link.ts';

/** Evidence that cannot be watched. While it is read again, its last answer stands. */
export class OneOffRead<T> {
  readonly demand = new Demand();
  answer: Read<T> = pending;
  /** When the request that is under way began. */
  readingSince?: number;
  readonly #link: Link;
  #cancel: Cancel = () => {};

  constructor(link: Link) {
    this.#link = link;
  }

  /** `read` turns the cluster's refusals into answers. */
  run(read: (signal: AbortSignal) => Promise<Read<T>>, then = () => {}): void {
    this.stop();
    const controller = new AbortController();
    this.#cancel = () => controller.abort();
    this.readingSince = this.#link.clock.now();
    read(controller.signal).then(
      (answer) => {
        if (controller.signal.aborted) return;
        this.readingSince = undefined;
        this.#take(answer);
        then();
      },
      (error) => controller.signal.aborted || this.#link.onError(error),
    );
  }

  plan(ms: number, action: () => void): void {
    this.stop();
    this.#cancel = this.#link.clock.after(ms, action);
  }

  goWithout(why: string): void {
    if (this.answer.is === 'pending') this.#take(unreadable(why));
  }

  stop(): void {
    this.#cancel();
    this.readingSince = undefined;
  }

  #take(answer: Read<T>): void {
    this.answer = answer;
    this.demand.tellAll();
    this.#link.onChange();
  }
}

/** The answer to a read of `what` that the cluster did not give. Any other error is passed on. */
export function refusal(error: unknown, verb: 'list' | 'get', what: string): Read<never> {
  if (!(error instanceof ClusterError)) throw error;
  const isDenied = error.details.status === 403;
  return unreadable(isDenied ? `No permission to ${verb} ${what}` : `Cannot read ${what} (${error.message})`);
}
