import { join } from 'node:path';
import { query } from '../../dist/index.js';
import { startLogServer } from '../sandbox/node/log-server.mjs';
import { startProxy } from '../sandbox/proxy.mjs';
import { folderWith } from '../support/files.mjs';
import { ownedBy, podStatus, rolledOut, secret, workload } from '../support/objects.mjs';
import { range, realisticPod } from './load.mjs';
import { ours, printFigure, race } from './measure.mjs';

const chatter = range(300)
  .map((index) => `2026-01-01T00:00:00Z INFO loaded module ${index} of the application\n`)
  .join('');

async function alike(cluster, server) {
  const namespace = await cluster.api.namespace();
  const pods = range(1000).map((index) => realisticPod(namespace, `pod-${index}`, { status: podStatus.crashing() }));
  for (const pod of pods) {
    pod.spec.nodeName = server.nodeName;
    pod.spec.containers[0].env = pods[0].spec.containers[0].env;
    server.setLog(pod, `${chatter}fatal: DATABASE_URL is not set\n`, { previous: true });
  }
  await cluster.api.createMany(pods);
  const runs = 5;
  const { kubeready } = await race(
    { kubeready: ours(cluster, `pods -n ${namespace} --timeout 2s`, { code: 1 }) },
    { runs },
  );
  console.log('\n1,000 Pods that fail alike');
  printFigure('from the deadline to exit, start-up included', kubeready - 2000, 'ms');
  printFigure('log reads in each wait', server.reads.length / runs, '');
}

/** A Deployment with a Secret of its own, whose Pod crashes with an error of its own. */
async function crashing({ api }, server, namespace, name) {
  const labels = { app: name };
  await api.create(secret(name, { token: `value-of-${name}` }, { namespace }));
  const owner = await api.create(workload('Deployment', name, { namespace, status: rolledOut(1, 0) }));
  const set = await api.create(workload('ReplicaSet', `${name}-1`, { namespace, labels, metadata: ownedBy(owner) }));
  const pod = realisticPod(namespace, `${name}-1-a`, { labels, metadata: ownedBy(set), status: podStatus.crashing() });
  pod.spec.nodeName = server.nodeName;
  pod.spec.containers[0].envFrom = [{ secretRef: { name } }];
  server.setLog(pod, `${chatter}fatal: no table for ${name}\n`, { previous: true });
  await api.create(pod);
}

async function distinct(cluster, server) {
  const namespace = await cluster.api.namespace();
  await Promise.all(range(200).map((index) => crashing(cluster, server, namespace, `app-${index}`)));
  const proxy = await startProxy(cluster);
  proxy.latency = 50;
  const library = async () => {
    const { resources } = await query({ namespace }, { kubeconfig: cluster.kubeconfig });
    const told = resources.filter(({ name, causes }) => causes.some(({ logs }) => logs?.at(-1).endsWith(name)));
    if (told.length !== 200) throw new Error(`Only ${told.length} of 200 have their own log.`);
  };
  const status = (...flags) => ours(cluster, ['status', '-n', namespace, ...flags], { code: 1 });
  const folder = folderWith({});
  const times = await race(
    {
      'command line': status(),
      library,
      'with 50 ms of latency': status(`--kubeconfig=${proxy.kubeconfig}`),
      'with three reports': status(
        ...['json', 'xml', 'md'].map((type) => `--report=${join(folder, `report.${type}`)}`),
      ),
      'with evidence': () => status(`--evidence=${folderWith({})}`)(),
    },
    { runs: 3 },
  );
  console.log('\n200 workloads that fail differently, until all have their causes and logs');
  for (const [name, ms] of Object.entries(times)) printFigure(name, ms, 'ms');
  await proxy.stop();
}

export async function benchFailures(cluster) {
  const server = await startLogServer(cluster);
  await alike(cluster, server);
  await distinct(cluster, server);
  await server.stop();
}
