import type { Access } from '../cluster/access/access.ts';
import type { LoginOptions } from '../cluster/access/plugin.ts';
import { Client } from '../cluster/client.ts';
import { systemClock } from '../cluster/clock.ts';
import { LiveStore } from '../cluster/live/live-store.ts';
import { Reader } from '../cluster/reader.ts';
import { defaultRequestTimeoutMs, httpTransport } from '../cluster/transport.ts';
import type { Lookup } from '../kubernetes/lookup.ts';
import { Redactor } from '../text/redactor.ts';
import { StoreLookup } from './tracking/store-lookup.ts';

export interface ConsultOptions extends LoginOptions {
  signal?: AbortSignal;
}

/**
 * Asks the cluster something once, outside a wait. `ask` is run again until none of its reads is pending, and a read
 * that fails is `unreadable`. The redactor has learnt every Secret that the lookup gave.
 */
export async function consult<T>(
  access: Access,
  options: ConsultOptions,
  ask: (lookup: Lookup, redactor: Redactor) => T,
): Promise<T> {
  const { signal } = options;
  let next: { resolve(): void; reject(error: unknown): void } = { resolve() {}, reject() {} };
  const client = new Client(access, options);
  const store = new LiveStore({
    transport: httpTransport(client, defaultRequestTimeoutMs),
    clock: systemClock,
    follows: false,
    deadline: Infinity,
    kindInAnyGroup: false,
    onChange: () => next.resolve(),
    onLostEvents() {},
    onError: (error) => next.reject(error),
  });
  const abort = () => next.reject(signal?.reason);
  signal?.addEventListener('abort', abort);
  const [redactor, reader] = [new Redactor(), new Reader(() => {})];
  try {
    for (;;) {
      signal?.throwIfAborted();
      const lookup = new StoreLookup({ store, redactor }, 'evidence', reader);
      const answer = ask(lookup, redactor);
      if (!lookup.isPending) return answer;
      store.reconcile();
      await new Promise<void>((resolve, reject) => (next = { resolve, reject }));
    }
  } finally {
    signal?.removeEventListener('abort', abort);
    store.close();
    client.close(!signal?.aborted);
  }
}
