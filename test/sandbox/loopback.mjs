import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';

const handedOut = new Set();

/** A port below the range that outgoing connections use, so that it stays free while its server restarts. */
export async function freePort(address = '127.0.0.1') {
  for (;;) {
    const port = randomInt(15_000, 32_000);
    if (handedOut.has(port)) continue;
    handedOut.add(port);
    try {
      await (await listen(createServer(), { address, port })).close();
      return port;
    } catch (error) {
      if (error.code !== 'EADDRINUSE') throw error;
    }
  }
}

/** Opens `server` and tracks its TCP sockets, so that `close` never waits for a client. */
export async function listen(server, { address = '127.0.0.1', port = 0 } = {}) {
  const sockets = new Set();
  const track = (socket) => sockets.add(socket.on('close', () => sockets.delete(socket)));
  await once(server.on('connection', track).listen(port, address), 'listening');
  return {
    port: server.address().port,
    sockets,
    async close() {
      const closed = new Promise((resolve) => server.off('connection', track).close(resolve));
      for (const socket of sockets) socket.destroy();
      await closed;
    },
  };
}
