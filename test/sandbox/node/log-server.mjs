import https from 'node:https';
import { reference, uniqueName } from '../api.mjs';
import { listen } from '../loopback.mjs';
import { timestamp } from './time.mjs';

/** Registers a ready Node that answers the API server's requests for the logs of Pods with its `nodeName`. */
export async function startLogServer({ api, serving }, nodeName = uniqueName('logs')) {
  const logs = new Map();
  const reads = [];
  const keyOf = ({ namespace, pod, container, previous }) => [namespace, pod, container, previous].join('/');

  const server = https.createServer(serving, (request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'https://node');
    const [, route, namespace, pod, container] = pathname.split('/');
    if (route !== 'containerLogs') return response.writeHead(404).end();
    const query = Object.fromEntries(searchParams);
    const read = { namespace, pod, container, previous: query.previous === 'true', query };
    reads.push(read);
    const log = logs.get(keyOf(read));
    if (log) return response.end(excerpt(log, query));
    const refusal = read.previous
      ? `previous terminated container "${container}" in pod "${pod}" not found`
      : `container "${container}" in pod "${pod}" is waiting to start: ContainerCreating`;
    response.writeHead(400).end(refusal);
  });
  const { port, close } = await listen(server);
  const node = await api.create(nodeObject(nodeName, port));

  return {
    nodeName,
    node,
    reads,
    setLog({ metadata, spec }, text, { container = spec.containers[0].name, previous = false } = {}) {
      const run = { namespace: metadata.namespace, pod: metadata.name, container };
      // A text counts as written when it is first set, and keeps that time once its run is the previous one.
      const current = logs.get(keyOf({ ...run, previous: false }));
      logs.set(keyOf({ ...run, previous }), current?.text === text ? current : { text, at: new Date().toISOString() });
    },
    async stop() {
      await close();
      // The API server may have stopped first.
      await api.remove(node).catch(() => {});
    },
  };
}

function excerpt({ text, at }, { tailLines, limitBytes, timestamps }) {
  const lines = text.split(/(?<=\n)/).map((line) => (line && timestamps === 'true' ? `${at} ${line}` : line));
  const tail = lines.slice(Math.max(0, lines.length - (tailLines ?? Infinity)));
  return Buffer.from(tail.join('')).subarray(0, Number(limitBytes ?? Infinity));
}

function nodeObject(name, port) {
  const capacity = { cpu: '16', memory: '64Gi', pods: '1000' };
  const ready = { type: 'Ready', status: 'True', reason: 'KubeletReady', message: 'kubelet is posting ready status' };
  return {
    ...reference('v1', 'Node'),
    metadata: { name, labels: { 'kubernetes.io/hostname': name, 'kubernetes.io/os': 'linux' } },
    status: {
      capacity,
      allocatable: capacity,
      addresses: [{ type: 'InternalIP', address: '127.0.0.1' }],
      daemonEndpoints: { kubeletEndpoint: { Port: port } },
      conditions: [{ ...ready, lastHeartbeatTime: timestamp(), lastTransitionTime: timestamp() }],
    },
  };
}
