import http from 'node:http';
import https from 'node:https';
import { setTimeout as sleep } from 'node:timers/promises';
import { freePort, listen } from './loopback.mjs';

const statusObject = (code, message, reason = http.STATUS_CODES[code]?.replaceAll(' ', '')) => ({
  kind: 'Status',
  apiVersion: 'v1',
  status: 'Failure',
  message,
  reason,
  code,
});

/** `match` is a part of the path and query, a pattern for them, a function of the logged request, or nothing. */
function matches(match = '', request) {
  if (typeof match === 'function') return match(request);
  return typeof match === 'string' ? request.path.includes(match) : match.test(request.path);
}

/**
 * A reverse proxy in front of the cluster's API server that records requests and injects faults.
 * It ends TLS itself. Bearer tokens pass through it, and a valid client certificate passes as the administrator's.
 */
export async function startProxy(cluster, { prefix = '', tls = true, address = '127.0.0.1' } = {}) {
  const upstreamTls = { keepAlive: true, ca: cluster.ca, servername: 'kubernetes' };
  const agent = new https.Agent(upstreamTls);
  const certifiedAgent = new https.Agent({ ...upstreamTls, cert: cluster.cert, key: cluster.key });
  const exchanges = new Set();
  const connections = new Map();
  const stalled = new Set();
  let connectionCount = 0;
  let answers = [];
  let stallsNewConnections = false;

  async function handle(incoming, response) {
    const { method, url: path, headers, socket } = incoming;
    const connection = connections.get(socket);
    const watch = /[?&]watch=(true|1)/.test(path);
    // Node calls a resumed session authorized even when it never had a certificate.
    const certified = socket.authorized === true && socket.getPeerCertificate().raw !== undefined;
    const serverName = socket.servername || undefined;
    const request = { method, path, headers, connection, watch, certified, serverName, at: Date.now() };
    proxy.requests.push(request);
    const exchange = { request, response, socket, held: [] };
    exchanges.add(exchange);
    response.on('close', () => exchanges.delete(exchange));

    if (proxy.latency) await sleep(proxy.latency);
    const answer = (await proxy.onRequest?.(request, response)) ?? plannedAnswer(request);
    deliver(exchange, () => {
      if (response.headersSent || response.destroyed) return;
      if (answer) reply(exchange, answer);
      else if (path.startsWith(`${prefix}/`)) forward(exchange, incoming);
      else reply(exchange, { status: 404 });
    });
  }

  /** Does something that the client would see, unless its connection is stalled: then that waits for `resume`. */
  function deliver({ socket, held }, action) {
    if (stalled.has(socket)) held.push(action);
    else action();
  }

  function plannedAnswer(request) {
    const answer = answers.find(({ match, times }) => times > 0 && matches(match, request));
    if (answer) answer.times--;
    return answer;
  }

  function reply({ request, response }, { status = 500, headers, body = statusObject(status, 'Injected fault') }) {
    const isText = typeof body === 'string';
    request.status = status;
    response.writeHead(status, { 'content-type': isText ? 'text/plain' : 'application/json', ...headers });
    response.end(isText ? body : JSON.stringify(body));
  }

  function forward(exchange, incoming) {
    const { request, response } = exchange;
    const headers = { ...request.headers };
    // Node joins repeated headers with commas, which the server would take for one group.
    for (const name in headers) if (name.startsWith('impersonate-')) headers[name] = incoming.headersDistinct[name];
    // A watch is relayed line by line, so that an injected event never lands inside another.
    if (request.watch) delete headers['accept-encoding'];
    const path = request.path.slice(prefix.length);
    const options = { path, method: request.method, headers, agent: request.certified ? certifiedAgent : agent };
    const upstream = https.request(cluster.server, options);
    const send = (action) => deliver(exchange, () => response.writableEnded || action());
    const breakOff = () => send(() => response.destroy());
    response.on('close', () => upstream.destroy());
    incoming.pipe(upstream.on('error', breakOff));

    upstream.on('response', (answer) => {
      send(() => {
        request.status = answer.statusCode;
        const date = new Date(Date.now() + proxy.clockOffset).toUTCString();
        response.writeHead(answer.statusCode, { ...answer.headers, date }).flushHeaders();
      });
      let rest = Buffer.alloc(0);
      answer.on('error', breakOff).on('end', () => send(() => response.end(rest)));
      answer.on('data', (chunk) => {
        const data = Buffer.concat([rest, chunk]);
        const end = request.watch ? data.lastIndexOf('\n') + 1 : data.length;
        rest = data.subarray(end);
        send(() => response.write(data.subarray(0, end)));
      });
    });
  }

  const openWatches = (match) =>
    [...exchanges].filter(({ request }) => request.watch && request.status === 200 && matches(match, request));

  function endWatches(match, lastWords) {
    const watches = openWatches(match);
    for (const exchange of watches) {
      const { response } = exchange;
      deliver(exchange, () => response.writableEnded || response.end(lastWords));
    }
    return watches.length;
  }

  const serving = { ...cluster.serving, ca: cluster.ca, requestCert: true, rejectUnauthorized: false };
  const server = tls ? https.createServer(serving, handle) : http.createServer(handle);
  // Closing idle sockets here would hide a client that leaks them, and end a stall.
  server.keepAliveTimeout = 0;
  server.on(tls ? 'secureConnection' : 'connection', (socket) => {
    connections.set(socket, ++connectionCount);
    if (stallsNewConnections) stalled.add(socket);
    socket.on('close', () => connections.delete(socket));
  });
  const port = await freePort(address);
  let listener = await listen(server, { address, port });
  const url = `${tls ? 'https' : 'http'}://${address}:${port}${prefix}`;

  const proxy = {
    server: url,
    port,
    kubeconfig: cluster.writeKubeconfig({ server: url }),
    /** Every request so far: `{ method, path, headers, connection, watch, certified, serverName, at, status }`. */
    requests: [],
    /** Milliseconds added to each request. */
    latency: 0,
    /** Milliseconds by which the server's Date header is ahead. */
    clockOffset: 0,
    /** May be set to `async (request, response)`. It can wait, return an answer as `answer` takes it, or respond. */
    onRequest: undefined,

    openSockets: () => listener.sockets.size,
    openWatches: (match) => openWatches(match).map(({ request }) => request),

    /** Answers the next `times` matching requests itself. The returned plan's `times` counts down. */
    answer({ match, times = 1, status, headers, body }) {
      answers.push({ match, times, status, headers, body });
      return answers.at(-1);
    },

    /** Ends open watches as the server does after a compaction, and returns how many there were. */
    expireWatches(match) {
      const event = { type: 'ERROR', object: statusObject(410, 'too old resource version', 'Expired') };
      return endWatches(match, `${JSON.stringify(event)}\n`);
    },

    /** Ends open watches as the server does when their time is up. */
    endWatches: (match) => endWatches(match),

    reset() {
      for (const socket of listener.sockets) socket.resetAndDestroy();
    },

    /**
     * Open sockets stay open but no answer arrives on them; with `newConnections`, nor on later ones. `match` keeps it
     * to the sockets of those watches.
     */
    stall({ newConnections = false, match } = {}) {
      stallsNewConnections = newConnections;
      for (const socket of match ? openWatches(match).map((watch) => watch.socket) : connections.keys())
        stalled.add(socket);
    },

    /** Ends a stall, and sends what it held back. */
    resume() {
      stallsNewConnections = false;
      stalled.clear();
      for (const { held } of exchanges) for (const action of held.splice(0)) action();
    },

    /** Drops every connection and refuses new ones, until `accept`. */
    refuse: () => listener.close(),

    async accept() {
      if (!server.listening) listener = await listen(server, { address, port });
    },

    /** Ends every fault. */
    async heal() {
      answers = [];
      Object.assign(proxy, { latency: 0, onRequest: undefined });
      proxy.resume();
      await proxy.accept();
    },

    async stop() {
      await listener.close();
      agent.destroy();
      certifiedAgent.destroy();
    },
  };
  return proxy;
}
