// Forward proxies, as `proxy-url` and HTTPS_PROXY name them. Each resolves to `{ url, tunnels, openSockets, stop }`,
// where `tunnels` lists the `{ host, port }` that clients asked for.
import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import { pipeline } from 'node:stream';
import { listen } from './loopback.mjs';

// Go never sends a request for a loopback address through HTTPS_PROXY. So the name `kubernetes`, which the serving
// certificate covers and only these proxies resolve, is the way to compare with kubectl.
const loopbackNames = new Map([
  ['localhost', '127.0.0.1'],
  ['kubernetes', '127.0.0.1'],
]);

/** With `serving`, a certificate and key, it speaks TLS. With `login`, as `user:password`, it demands that. */
export function startConnectProxy({ serving, login } = {}) {
  const tunnels = [];
  const server = serving ? https.createServer(serving) : http.createServer();
  server.on('request', (request, response) => response.writeHead(405).end());
  server.on('connect', ({ url, headers }, client) => {
    if (login && headers['proxy-authorization'] !== `Basic ${btoa(login)}`)
      return client.on('error', () => {}).end('HTTP/1.1 407 Proxy Authentication Required\r\n\r\n');
    const [, host, port] = /^(.*):(\d+)$/.exec(url) ?? [];
    tunnel(tunnels, client, { host, port: Number(port), headers }, (connected) =>
      connected ? 'HTTP/1.1 200 Connection Established\r\n\r\n' : 'HTTP/1.1 502 Bad Gateway\r\n\r\n',
    );
  });
  return open(serving ? 'https' : 'http', server, tunnels);
}

export function startSocksProxy() {
  const tunnels = [];
  async function greet(client) {
    await once(client, 'data');
    // Version 5, no authentication.
    client.write(Buffer.from([5, 0]));
    const [request] = await once(client, 'data');
    const isName = request[3] === 3;
    const host = isName ? request.subarray(5, -2).toString() : request.subarray(4, -2).join('.');
    const port = request.readUInt16BE(request.length - 2);
    // 0 is success and 5 a refused connection; the rest is a bound address, which clients ignore.
    tunnel(tunnels, client, { host, port }, (connected) => Buffer.from([5, connected ? 0 : 5, 0, 1, 0, 0, 0, 0, 0, 0]));
  }
  const server = net.createServer((client) => greet(client).catch(() => client.destroy()));
  return open('socks5', server, tunnels);
}

/** Accepts connections and never says a word, be it taken for a proxy or for a server. */
export const startSilentServer = (scheme) =>
  open(
    scheme,
    net.createServer((client) => client.on('error', () => {}).resume()),
    [],
  );

function tunnel(tunnels, client, target, replyFor) {
  tunnels.push(target);
  client.on('error', () => client.destroy());
  const refuse = () => client.end(replyFor(false));
  const host = loopbackNames.get(target.host) ?? target.host;
  if (!net.isIPv4(host) || !host.startsWith('127.') || target.port > 65_535) return refuse();
  const upstream = net.connect({ host, port: target.port }).once('error', refuse);
  upstream.once('connect', () => {
    upstream.off('error', refuse);
    client.write(replyFor(true));
    pipeline(client, upstream, client, () => upstream.destroy());
  });
}

async function open(scheme, server, tunnels) {
  const { port, sockets, close } = await listen(server);
  return { url: `${scheme}://127.0.0.1:${port}`, tunnels, openSockets: () => sockets.size, stop: close };
}
