import { ClientRequest, type Agent, type IncomingMessage, type OutgoingHttpHeaders } from 'node:http';
import type { ConnectionOptions } from 'node:tls';
import type { Access } from './access/access.ts';
import { createAgent, tlsOptions } from './access/agent.ts';
import { Credentials } from './access/credentials.ts';
import type { Credential } from './access/login.ts';
import { hostOf } from './access/proxy.ts';
import { ClusterError, networkError } from './errors.ts';

export interface Request {
  /** Already encoded, with its query. */
  path: string;
  headers?: OutgoingHttpHeaders;
  signal: AbortSignal;
  /** How long the server may say nothing. */
  silenceMs?: number;
}

const connectMs = 10_000;
const defaultSilenceMs = 30_000;
const mostRemembered = 16;
const mostRedirects = 10;
const redirects = new Set([301, 302, 303, 307, 308]);

const connections = new Map<string, Connection>();

/** The sockets and the credential for one user of one cluster. Waits share these, and nothing else. */
export class Connection {
  readonly access: Access;
  readonly credentials: Credentials;
  readonly #url: URL;
  readonly #agent: Agent;
  #tls?: { cert?: string; options: Promise<ConnectionOptions> };
  #users = 0;

  /** The connection for `access`, to be given back with `release`. */
  static acquire(access: Access): Connection {
    const key = JSON.stringify({ ...access, context: '', namespace: '' });
    const connection = connections.get(key) ?? new Connection(access);
    connections.delete(key);
    connections.set(key, connection);
    connection.#users++;
    for (const [oldKey, old] of connections) {
      if (connections.size <= mostRemembered) break;
      if (old.#users === 0) connections.delete(oldKey);
    }
    return connection;
  }

  /** Closes every socket that no wait is using. */
  static closeIdle(): void {
    for (const connection of connections.values()) if (connection.#users === 0) connection.#agent.destroy();
  }

  private constructor(access: Access) {
    this.access = access;
    this.credentials = new Credentials(access.login);
    this.#url = new URL(access.server);
    this.#agent = createAgent(access);
  }

  release(keepSockets: boolean): void {
    if (--this.#users === 0 && !keepSockets) this.#agent.destroy();
  }

  /** Makes the next request open a new socket, since an idle one may be dead without our knowing. */
  dropIdleSockets(): void {
    for (const socket of Object.values(this.#agent.freeSockets).flat()) socket?.destroy();
  }

  #tlsFor(credential: Credential): Promise<ConnectionOptions> {
    if (!this.#tls || this.#tls.cert !== credential.cert)
      this.#tls = { cert: credential.cert, options: tlsOptions(this.access, credential) };
    return this.#tls.options;
  }

  /** Sends a GET, the only method that there is here, and resolves when the answer's headers have come. */
  async get(request: Request, credential: Credential): Promise<IncomingMessage> {
    const { server } = this.access;
    let [origin, path] = [this.#url.origin, this.#url.pathname.replace(/\/$/, '') + request.path];
    let hasLeft = false;
    for (let followed = 0; followed <= mostRedirects; followed++) {
      const response = await (hasLeft
        ? this.#sendElsewhere(origin, { ...request, path })
        : this.#send({ ...request, path }, credential));
      const { statusCode = 0, headers } = response;
      if (!redirects.has(statusCode)) return response;
      response.destroy();
      const { location } = headers;
      const next = location && URL.canParse(location, origin + path) ? new URL(location, origin + path) : undefined;
      if (next?.protocol !== 'https:' && next?.protocol !== 'http:')
        throw new ClusterError(`${server} redirects to something other than an http or https address`, {
          rejected: true,
        });
      [origin, path] = [next.origin, next.pathname + next.search];
      hasLeft ||= origin !== this.#url.origin;
    }
    throw new ClusterError(`${server} redirects more than ${mostRedirects} times`, { rejected: true });
  }

  /** Another origin gets no token, no client certificate and no name to impersonate. */
  async #sendElsewhere(origin: string, request: Request): Promise<IncomingMessage> {
    const anonymous = { ...this.access, server: origin, serverName: undefined, login: {}, impersonation: {} };
    const other = Connection.acquire(anonymous);
    const response = await other.#send(request, {}).catch((error: unknown) => {
      other.release(false);
      throw error;
    });
    response.once('close', () => other.release(false));
    if (response.statusCode !== 401 && response.statusCode !== 403) return response;
    response.destroy();
    throw new ClusterError(
      `${this.access.server} redirects to ${origin}, which wants credentials. They go only to the kubeconfig's server, so name that one there if you trust it`,
      { rejected: true },
    );
  }

  async #send(
    { path, headers, signal, silenceMs = defaultSilenceMs }: Request,
    credential: Credential,
  ): Promise<IncomingMessage> {
    const { server, impersonation, proxy } = this.access;
    const { protocol, port } = this.#url;
    const tls = protocol === 'https:' ? await this.#tlsFor(credential) : undefined;
    signal.throwIfAborted();
    const attempt = new AbortController();
    const options = {
      ...tls,
      method: 'GET',
      protocol,
      host: hostOf(this.#url),
      port: port || undefined,
      defaultPort: tls ? 443 : 80,
      path,
      headers: {
        'User-Agent': 'kubeready',
        ...impersonation,
        ...headers,
        ...(credential.authorization && { Authorization: credential.authorization }),
      },
      agent: this.#agent,
      abandoned: attempt.signal,
    };
    return new Promise((resolve, reject) => {
      // VS Code replaces the agent of `https.request`, and with it our certificates and proxy.
      const request = new ClientRequest(options);
      let answer: IncomingMessage | undefined;
      const end = (error: Error) => {
        clearTimeout(connecting);
        signal.removeEventListener('abort', abort);
        reject(networkError(error, proxy ? `${server} through proxy ${new URL(proxy).host}` : server));
        (answer ?? request).destroy(error);
        attempt.abort(error);
      };
      const abort = () => end(signal.reason as Error);
      const giveUp = (ms: number) =>
        end(new ClusterError(`No answer from ${server} for ${ms / 1000}s`, { absent: true }));
      const connecting = setTimeout(giveUp, connectMs, connectMs);
      signal.addEventListener('abort', abort);
      request.setTimeout(silenceMs, () => giveUp(silenceMs));
      request.on('finish', () => clearTimeout(connecting));
      request.on('error', end);
      request.on('close', () => signal.removeEventListener('abort', abort));
      request.on('response', (response) => {
        clearTimeout(connecting);
        // Its reader gets the error, if it still has one.
        resolve((answer = response.on('error', () => {})));
      });
      request.end();
    });
  }
}
