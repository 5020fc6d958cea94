import { writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { delimiter, dirname, join } from 'node:path';
import { createApi, reference, uniqueName } from './api.mjs';
import { createClient } from './client.mjs';
import { controlPlane } from './control-plane.mjs';
import { createCredentials } from './credentials.mjs';
import { startNode } from './node/kubelet.mjs';
import { startProvisioner } from './node/provisioner.mjs';
import { temporaryFolder } from './processes.mjs';
import { grant } from './rbac.mjs';
import { run, tool } from './tools.mjs';
import { until } from './until.mjs';

const base64 = (text) => Buffer.from(text).toString('base64');
const startUp = { timeout: 90_000, interval: 100 };

/**
 * Starts etcd and a real API server. With `controllers` it also starts the real controller manager and scheduler and
 * a simulated node; without, nothing changes an object but the test.
 */
export async function startCluster({ controllers = false, address = '127.0.0.1' } = {}) {
  const kubectl = await tool('kubectl');
  const folder = temporaryFolder('cluster');
  const credentials = await createCredentials(folder);
  const { authority, serving, admin, token, users } = credentials;
  const programs = await controlPlane({ folder, credentials, address, controllers });
  const client = createClient({ server: programs.server, ca: authority.cert, token });
  const api = createApi(client, { controllers });
  const parts = [];
  let apiServer;

  /** `user` replaces the administrator's token; `cluster` adds to or overrides the fields of the cluster's entry. */
  function writeKubeconfig({ server = programs.server, user = { token }, cluster, namespace } = {}) {
    const name = 'sandbox';
    const config = {
      apiVersion: 'v1',
      kind: 'Config',
      clusters: [{ name, cluster: { server, 'certificate-authority-data': base64(authority.cert), ...cluster } }],
      users: [{ name, user }],
      contexts: [{ name, context: { cluster: name, user: name, namespace } }],
      'current-context': name,
    };
    const path = join(folder, uniqueName('kubeconfig'));
    writeFileSync(path, JSON.stringify(config, null, 2), { mode: 0o600 });
    return path;
  }

  /** Waits for `probe` to succeed, but not for a program that has died. */
  const untilAnswers = (probe, what) =>
    until(
      () => {
        for (const part of [...parts, apiServer]) part.assertRunning?.();
        return probe().catch(() => false);
      },
      what,
      startUp,
    );

  const kubeconfig = writeKubeconfig();
  const cluster = {
    server: programs.server,
    ca: authority.cert,
    caFile: authority.certFile,
    ...admin,
    certificateUser: { 'client-certificate-data': base64(admin.cert), 'client-key-data': base64(admin.key) },
    serving: { cert: serving.cert, key: serving.key },
    token,
    folder,
    api,
    kubeconfig,
    writeKubeconfig,
    /** Variables that point a program at this cluster and let it find kubectl. */
    env: {
      KUBECONFIG: kubeconfig,
      KUBECACHEDIR: join(folder, 'kubectl-cache'),
      PATH: dirname(kubectl) + delimiter + process.env.PATH,
    },

    async kubectl(...args) {
      return (await run(kubectl, args, { env: { ...process.env, ...cluster.env }, maxBuffer: Infinity })).stdout;
    },

    async userWith(rules, namespace) {
      const user = users.shift();
      if (!user) throw new Error('Every user of the token file is taken.');
      return {
        ...user,
        binding: await grant(api, user.name, rules, namespace),
        kubeconfig: writeKubeconfig({ user: { token: user.token }, namespace }),
        grant: (moreRules, where) => grant(api, user.name, moreRules, where),
      };
    },

    async startApiServer() {
      apiServer = await programs.apiServer();
      await untilAnswers(() => api.request('GET', '/readyz'), 'the API server');
    },
    stopApiServer: () => apiServer?.stop(),
    async restartApiServer() {
      await cluster.stopApiServer();
      await cluster.startApiServer();
    },

    async stop() {
      // In reverse, because a request that arrives after etcd has gone hangs for half a minute.
      for (const part of parts.splice(0).reverse()) await part.stop();
      await cluster.stopApiServer();
      client.close();
      await rm(folder, { recursive: true, force: true, maxRetries: 3 });
    },
  };

  try {
    parts.push(await programs.etcd());
    await cluster.startApiServer();
    await untilAnswers(() => api.get(reference('v1', 'Namespace', 'default')), 'the default namespace');
    if (controllers) {
      parts.push(await programs.controllerManager(kubeconfig), await programs.scheduler(kubeconfig));
      parts.push((cluster.node = await startNode(cluster)));
      parts.push(await startProvisioner(api));
      await untilAnswers(() => api.get(reference('v1', 'ServiceAccount', 'default')), 'the controllers');
    }
    return cluster;
  } catch (error) {
    await cluster.stop();
    throw error;
  }
}
