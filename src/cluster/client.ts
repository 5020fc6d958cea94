import { setMaxListeners } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { record, text } from '../kubernetes/fields.ts';
import { Redactor } from '../text/redactor.ts';
import { shortened } from '../text/words.ts';
import type { Access } from './access/access.ts';
import type { Credential } from './access/login.ts';
import type { LoginOptions } from './access/plugin.ts';
import { Connection, type Request } from './connection.ts';
import { ClusterError, networkError } from './errors.ts';

const mostBodyBytes = 500 * 1024 * 1024;

function parseLeniently(body: string): Record<string, unknown> {
  try {
    return record(JSON.parse(body));
  } catch {
    return {};
  }
}

/** One wait's way to the cluster. It logs in, asks, and turns every refusal into a `ClusterError`. */
export class Client {
  readonly server: string;
  /** How far the cluster's clock is ahead of ours. */
  clockOffsetMs = 0;
  readonly #connection: Connection;
  readonly #options: LoginOptions;
  readonly #controller = new AbortController();
  /** A login may open a browser, so one that has failed is not tried again until the user asks. */
  #loginFailure?: ClusterError;
  /** What a 401 made us give up. Until the server accepts another, no second login follows. */
  #refused?: Credential;

  constructor(access: Access, options: LoginOptions) {
    this.server = access.server;
    this.#connection = Connection.acquire(access);
    this.#options = options;
    setMaxListeners(0, this.signal);
  }

  /** Aborts when the client is closed. */
  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  get isLoggingIn(): boolean {
    return this.#connection.credentials.isLoggingIn;
  }

  allowLogin(): void {
    this.#loginFailure = this.#refused = undefined;
  }

  dropIdleSockets(): void {
    this.#connection.dropIdleSockets();
  }

  close(keepSockets: boolean): void {
    if (this.signal.aborted) return;
    this.#controller.abort();
    this.#connection.release(keepSockets);
  }

  /** The answer to a request, once its headers show success or "not modified". */
  async open(request: Request, isRetry = false): Promise<IncomingMessage> {
    if (this.#loginFailure) throw this.#loginFailure;
    const { credentials } = this.#connection;
    const credential = await credentials.get(this.#options, this.signal).catch((error: Error) => {
      throw error instanceof ClusterError ? (this.#loginFailure = error) : new ClusterError(error.message);
    });
    const headers = { Accept: 'application/json', ...request.headers };
    const sentAt = Date.now();
    const response = await this.#connection.get({ ...request, headers }, credential);
    this.#compareClocks(response, sentAt);
    const { statusCode = 0 } = response;
    if (statusCode === 200 || statusCode === 304) {
      if (credential !== this.#refused) this.#refused = undefined;
      return response;
    }

    const error = await this.#refusal(response, credential);
    if (statusCode !== 401 || isRetry || !credentials.isRenewable) throw error;
    credentials.refuse((this.#refused ??= credential));
    return this.open(request, true);
  }

  /** A whole answer, as text. */
  async read(response: IncomingMessage): Promise<string> {
    try {
      const chunks: Buffer[] = [];
      let size = 0;
      const isPacked = response.headers['content-encoding'] === 'gzip';
      for await (const chunk of (isPacked
        ? pipeline(response, createGunzip({ chunkSize: 256 * 1024 }), () => {})
        : response) as AsyncIterable<Buffer>) {
        if ((size += chunk.length) > mostBodyBytes) throw new Error('its answer is too large');
        chunks.push(chunk);
      }
      return Buffer.concat(chunks).toString();
    } catch (error) {
      throw networkError(error, this.server);
    }
  }

  async text({ headers, ...request }: Request): Promise<string> {
    const encoding = this.#connection.access.compress && { 'Accept-Encoding': 'gzip' };
    return this.read(await this.open({ ...request, headers: { ...encoding, ...headers } }));
  }

  async json(request: Request): Promise<Record<string, unknown>> {
    return this.parse(await this.text(request));
  }

  parse(body: string): Record<string, unknown> {
    try {
      return record(JSON.parse(body));
    } catch {
      // The parser's message would quote the body, which may hold a Secret.
      throw new ClusterError(`${this.server} answers with something other than JSON`);
    }
  }

  async #refusal(response: IncomingMessage, { authorization = '' }: Credential): Promise<ClusterError> {
    const { statusCode: status = 0, statusMessage, headers } = response;
    const body = parseLeniently(await this.read(response));
    // A gateway in front of the server may echo the request's headers.
    const redactor = new Redactor();
    redactor.learn(authorization.replace(/^\S+ /, ''), 'token');
    const said = shortened(redactor.redact(text(body.message)), 500);
    const retryAfter = Number(headers['retry-after']) * 1000 || Date.parse(headers['retry-after'] ?? '') - Date.now();
    const message =
      status === 401
        ? `${this.server} does not accept the credentials (401 Unauthorized)`
        : `${this.server} answers ${status} ${statusMessage}${said && `: ${said}`}`;
    return new ClusterError(message, {
      status,
      rejected: status === 401 || status === 403 || status === 407,
      noSuchObject: status === 404 && Boolean(record(body.details).name),
      retryAfterMs: retryAfter > 0 ? retryAfter : undefined,
    });
  }

  /** The header is in whole seconds, so only the part of a difference that it proves is taken. */
  #compareClocks({ headers }: IncomingMessage, sentAt: number): void {
    const stated = Date.parse(headers.date ?? '');
    if (stated)
      this.clockOffsetMs = Math.min(Math.max(this.clockOffsetMs, stated - Date.now()), stated + 1000 - sentAt);
  }
}
