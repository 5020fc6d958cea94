// Forward proxies, as `proxy-url` and HTTPS_PROXY name them. Each resolves to `{ url, tunnels, stop }`, where `tunnels`
// lists the `{ host, port }` that clients asked for.
import { once } from 'node:events';
import http from 'node:http';
import net from 'node:net';
import { pipeline } from 'node:stream';
import { listen } from './loopback.mjs';

// Go never sends a request for a loopback address through HTTPS_PROXY. So the name `kubernetes`, which the serving
// certificate covers and only these proxies resolve, is the way to compare with kubectl.
const loopbackNames = new Map([
  ['localhost', '127.0.0.1'],
  ['kubernetes', '127.0.0.1'],
]);

export function startConnectProxy() {
  const tunnels = [];
  const server = http.createServer((request, response) => response.writeHead(405).end());
  server.on('connect', ({ url, headers }, client) => {
    const [, host, port] = /^(.*):(\d+)$/.exec(url) ?? [];
    tunnel(tunnels, client, { host, port: Number(port), headers }, (connected) =>
      connected ? 'HTTP/1.1 200 Connection Established\r\n\r\n' : 'HTTP/1.1 502 Bad Gateway\r\n\r\n',
    );
  });
  return open('http', server, tunnels);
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
  const { port, close } = await listen(server);
  return { url: `${scheme}://127.0.0.1:${port}`, tunnels, stop: close };
}
