// The usual proxy agents cannot abandon a tunnel that is being set up, which would outlive a cancelled wait.
import { once } from 'node:events';
import { ClientRequest, type IncomingMessage } from 'node:http';
import { isIP, isIPv6, Socket } from 'node:net';
import { connect as connectTls, type ConnectionOptions } from 'node:tls';
import { unescape } from 'node:querystring';
import { ClusterError } from '../errors.ts';
import { hostOf } from './proxy.ts';

export interface Destination {
  host: string;
  port: number;
  /** For the request that asks an HTTP proxy for the tunnel. */
  headers?: Record<string, string>;
}

/** Node drops an address after 250 ms if the name has another, which is too soon for a slow link. */
export const addressTimeout = { autoSelectFamilyAttemptTimeout: 2_500 };

const defaultPorts: Record<string, number> = { 'http:': 80, 'https:': 443 };

async function askHttp(socket: Socket, proxy: URL, { host, port, headers: own }: Destination): Promise<void> {
  const path = `${isIPv6(host) ? `[${host}]` : host}:${port}`;
  const auth = proxy.username && Buffer.from(unescape(`${proxy.username}:${proxy.password}`)).toString('base64');
  const headers = {
    ...own,
    Host: path,
    Connection: 'keep-alive',
    ...(auth && { 'Proxy-Authorization': `Basic ${auth}` }),
  };
  const request = new ClientRequest({ method: 'CONNECT', path, headers, createConnection: () => socket });
  const [{ statusCode = 0, statusMessage }] = (await once(request.end(), 'connect')) as [IncomingMessage];
  if (statusCode === 200) return;
  throw new ClusterError(`Proxy ${proxy.host} will not connect to ${path}: ${statusCode} ${statusMessage}`, {
    rejected: statusCode === 401 || statusCode === 403 || statusCode === 407,
  });
}

/** Like kubectl, it lets the proxy resolve the name. */
async function askSocks(socket: Socket, proxy: URL, { host, port }: Destination): Promise<void> {
  const { SocksClient } = await import('socks');
  const [userId, password] = [unescape(proxy.username), unescape(proxy.password)];
  await SocksClient.createConnection({
    command: 'connect',
    destination: { host, port },
    existing_socket: socket,
    proxy: { type: 5, host: hostOf(proxy), port: socket.remotePort ?? 0, userId, password },
  });
}

/** A socket that leads to `destination`. `trust` is for an https proxy, and `signal` ends the attempt. */
export async function openTunnel(
  proxy: URL,
  destination: Destination,
  trust: () => Promise<ConnectionOptions>,
  signal: AbortSignal,
): Promise<Socket> {
  const tls = proxy.protocol === 'https:' && (await trust());
  signal.throwIfAborted();
  const [host, port] = [hostOf(proxy), Number(proxy.port) || (defaultPorts[proxy.protocol] ?? 1080)];
  const socket = tls
    ? connectTls({ ...tls, ...addressTimeout, host, port, servername: isIP(host) ? '' : host })
    : new Socket().connect({ ...addressTimeout, host, port });
  const abandon = () => socket.destroy(signal.reason as Error);
  signal.addEventListener('abort', abandon);
  try {
    // Whoever is using the socket at the time reports its errors.
    await once(
      socket.setNoDelay().on('error', () => {}),
      'connect',
    );
    await (proxy.protocol.startsWith('socks') ? askSocks : askHttp)(socket, proxy, destination);
    return socket;
  } catch (error) {
    socket.destroy();
    throw error;
  } finally {
    signal.removeEventListener('abort', abandon);
  }
}
