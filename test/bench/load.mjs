import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { dump } from 'js-yaml';
import { folderWith } from '../support/files.mjs';
import { ago, condition, ownedBy, pod, podStatus, rolledOut, workload } from '../support/objects.mjs';

const hash = (text) => createHash('sha256').update(text).digest('hex');
const probe = { httpGet: { path: '/healthz', port: 8080 }, periodSeconds: 5 };
export const range = (length) => Array.from({ length }, (_, index) => index);

/** A Pod as a Deployment's typically is: about 7 KB as the server sends it. */
export function realisticPod(namespace, name, { labels = { app: 'load' }, metadata, status = podStatus.ready() } = {}) {
  const container = {
    name: 'app',
    image: 'registry.example.com/shop/app:1.42.0',
    env: range(10).map((index) => ({ name: `SETTING_${index}`, value: hash(name + index).slice(0, 24) })),
    ports: [{ name: 'http', containerPort: 8080 }],
    resources: { requests: { cpu: '100m', memory: '128Mi' }, limits: { memory: '256Mi' } },
    readinessProbe: probe,
    livenessProbe: probe,
    volumeMounts: [{ name: 'scratch', mountPath: '/tmp' }],
  };
  Object.assign(status.containerStatuses[0], {
    containerID: `containerd://${hash(name)}`,
    imageID: `${container.image}@sha256:${hash('image')}`,
  });
  status.conditions.push(
    ...['Initialized', 'ContainersReady', 'PodReadyToStartContainers'].map((type) => condition(type)),
  );
  return pod(name, {
    namespace,
    labels: { ...labels, 'app.kubernetes.io/part-of': 'shop', shard: hash(name)[0] },
    metadata: { annotations: { 'prometheus.io/scrape': 'true', 'checksum/config': hash(namespace) }, ...metadata },
    spec: { containers: [container], volumes: [{ name: 'scratch', emptyDir: {} }] },
    status: { ...status, hostIP: '192.0.2.1', podIP: '192.0.2.2', startTime: ago(200), qosClass: 'Burstable' },
  });
}

export const available = (replicas = 1) =>
  rolledOut(replicas, replicas, {
    conditions: [condition('Available'), condition('Progressing', 'True', 'NewReplicaSetAvailable')],
  });

/** Fills a cluster on demand, each part once. */
export function loadOf({ api }) {
  const made = new Map();
  const onceFor = (key, make) => made.get(key) ?? made.set(key, make()).get(key);

  async function deployment(namespace, name) {
    const owner = await api.create(workload('Deployment', name, { namespace, status: available() }));
    const labels = { app: name };
    const set = await api.create(workload('ReplicaSet', `${name}-1`, { namespace, labels, metadata: ownedBy(owner) }));
    const replica = realisticPod(namespace, `${name}-1-a`, { labels, metadata: ownedBy(set) });
    replica.spec.containers[0].image = replica.status.containerStatuses[0].image;
    await api.create(replica);
  }

  return {
    deployment,
    /** The name of a namespace with this many ready Pods. */
    pods: (count) =>
      onceFor(count, async () => {
        const namespace = await api.namespace(`pods-${count}`);
        await api.createMany(range(count).map((index) => realisticPod(namespace, `pod-${index}`)));
        return namespace;
      }),

    /** A namespace with this many ready Deployments and their Pods, and their manifest. */
    deployments: (count) =>
      onceFor(`deployments ${count}`, async () => {
        const namespace = await api.namespace(`deployments-${count}`);
        const names = range(count).map((index) => `web-${index}`);
        await Promise.all(names.map((name) => deployment(namespace, name)));
        const documents = names
          .map((name) => dump(workload('Deployment', name), { noRefs: true, skipInvalid: true }))
          .join('---\n');
        const chart = folderWith({
          'Chart.yaml': 'apiVersion: v2\nname: shop\nversion: 1.0.0\n',
          'templates/all.yaml': documents,
        });
        return { namespace, names, chart, manifest: join(chart, 'templates/all.yaml') };
      }),

    /** Defines this many kinds, and gives the first. */
    kinds: (count) =>
      onceFor(`kinds ${count}`, async () => {
        const define = (index) => api.defineKind({ group: `group${index % 50}.example.com`, kind: `Thing${index}` });
        for (let first = 1; first < count; first += 50)
          await Promise.all(range(Math.min(50, count - first)).map((index) => define(first + index)));
        return define(0);
      }),
  };
}
