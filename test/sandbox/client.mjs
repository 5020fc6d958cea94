import { once } from 'node:events';
import https from 'node:https';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';

/** JSON over kept-alive connections. It shares no code with the product, so that one cannot hide the other's faults. */
export function createClient({ server, ca, token }) {
  const agent = new https.Agent({ keepAlive: true, ca });

  async function send(method, path, { body, type = 'application/json', signal } = {}) {
    const headers = { authorization: `Bearer ${token}`, 'content-type': type };
    const payload = body === undefined ? '' : JSON.stringify(body);
    headers['content-length'] = Buffer.byteLength(payload);
    const outgoing = https.request(server + path, { method, headers, agent, signal });
    // Later errors also end the response, which is where they are reported.
    outgoing.on('error', () => {}).end(payload);
    const [response] = await once(outgoing, 'response');
    if (response.statusCode < 300) return response;
    const message = `${method} ${path}: ${response.statusCode} ${await text(response)}`;
    throw Object.assign(new Error(message), { status: response.statusCode });
  }

  return {
    async request(method, path, options) {
      const response = await send(method, path, options);
      const answer = await text(response);
      return response.headers['content-type']?.includes('json') ? JSON.parse(answer) : answer;
    },
    async *stream(path, signal) {
      const input = await send('GET', path, { signal });
      for await (const line of createInterface({ input })) yield JSON.parse(line);
    },
    close: () => agent.destroy(),
  };
}

/** For `catch`: turns the given HTTP statuses into `undefined`. */
export const ignoreStatus =
  (...statuses) =>
  (error) => {
    if (!statuses.includes(error.status)) throw error;
  };
