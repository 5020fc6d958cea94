import type { Access } from '../cluster/access/access.ts';
import type { LoginOptions } from '../cluster/access/plugin.ts';
import { Client } from '../cluster/client.ts';

export interface BrowseOptions extends LoginOptions {
  signal?: AbortSignal;
}

/** Lends a client for some reads outside a wait. */
export async function withClient<T>(
  access: Access,
  options: BrowseOptions,
  read: (client: Client) => Promise<T>,
): Promise<T> {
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
