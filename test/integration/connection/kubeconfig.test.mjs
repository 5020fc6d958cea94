import assert from 'node:assert/strict';
import { execFile, spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { proxyFor } from '../../../src/cluster/access/proxy.ts';
import { temporaryFolder } from '../../sandbox/processes.mjs';
import { startProxy } from '../../sandbox/proxy.mjs';
import { bareCluster } from '../../sandbox/shared.mjs';
import { tool } from '../../sandbox/tools.mjs';
import { startConnectProxy, startSocksProxy } from '../../sandbox/tunnels.mjs';
import { cliPath, userNode } from '../../support/cli.mjs';
import { object } from '../../support/objects.mjs';
import { cases } from './kubeconfigs.mjs';

const account = '/var/run/secrets/kubernetes.io/serviceaccount';
const mountAccount = `mount -t tmpfs none /var/run && mkdir -p ${account} && cp account/* ${account} && exec "$@"`;
const inOwnMounts = ['unshare', '--map-root-user', '--mount'];
const canMount =
  spawnSync(inOwnMounts[0], [...inOwnMounts.slice(1), 'mount', '-t', 'tmpfs', 'none', '/var/run']).status === 0;

// The cases' names are needed before there is a cluster, so they are taken from a world of blanks.
const blank = { server: '', url: '', ca: '', key: '' };
const blanks = {
  ...Object.fromEntries(['a', 'b', 'plain', 'prefixed', 'alice', 'bob'].map((name) => [name, blank])),
  cluster: { ...blank, serving: blank },
  tunnels: { http: blank, https: blank, guarded: blank, socks: blank },
};

describe('a kubeconfig gives the same server, identity and outcome as in kubectl', () => {
  let world, servers;

  before(async () => {
    const cluster = await bareCluster();
    const { api } = cluster;
    const rules = [{ apiGroups: [''], resources: ['configmaps'], verbs: ['get', 'list'] }];
    const [namespace, otherNamespace] = [await api.namespace(), await api.namespace()];
    for (const where of [namespace, otherNamespace, 'default'])
      await api.apply(object('v1', 'ConfigMap', 'kubeconfig-marker', { namespace: where }));
    servers = {
      a: await startProxy(cluster),
      b: await startProxy(cluster),
      plain: await startProxy(cluster, { tls: false }),
      prefixed: await startProxy(cluster, { prefix: '/k8s/clusters/c-1' }),
    };
    const tunnels = {
      http: await startConnectProxy(),
      https: await startConnectProxy({ serving: cluster.serving }),
      guarded: await startConnectProxy({ login: 'me:p@ss' }),
      socks: await startSocksProxy(),
    };
    const [alice, bob] = [await cluster.userWith(rules), await cluster.userWith(rules)];
    // With no server to go to, kubectl tries a default one, and this stands in for it.
    const fallback = await startProxy(cluster, { tls: false });
    world = { cluster, ...servers, tunnels, fallback, alice, bob, namespace, otherNamespace };
  });

  after(() =>
    Promise.all([...Object.values({ ...servers, ...world.tunnels }), world.fallback].map(({ stop }) => stop())),
  );

  function identity(server, { headers, certified, serverName }) {
    const own = Object.entries(headers).filter(([name]) => /^(authorization|impersonate-)/.test(name));
    return JSON.stringify({ server, certified, serverName, host: headers.host, ...Object.fromEntries(own.sort()) });
  }

  /** Runs a program in a case's folder, and tells what the servers and proxies saw of it. */
  async function observe(command, { files = {}, env, args = [], inPod }) {
    const { cluster, alice, a, namespace, tunnels, fallback } = world;
    const cwd = temporaryFolder('kubeconfig');
    const mounted = { 'account/token': alice.token, 'account/ca.crt': cluster.ca, 'account/namespace': namespace };
    for (const [name, content] of Object.entries({ ...files, ...mounted })) {
      mkdirSync(dirname(join(cwd, name)), { recursive: true });
      const isRaw = typeof content === 'string' || Buffer.isBuffer(content);
      writeFileSync(join(cwd, name), isRaw ? content : JSON.stringify(content), { mode: 0o700 });
    }
    const [program, ...words] = [
      ...(inPod ? [...inOwnMounts, 'sh', '-c', mountAccount, 'sh'] : []),
      ...command,
      ...args,
    ];
    const variables = {
      PATH: process.env.PATH,
      HOME: cwd,
      KUBECONFIG: 'config',
      KUBERNETES_MASTER: fallback.server,
      ...(inPod && { KUBERNETES_SERVICE_HOST: '127.0.0.1', KUBERNETES_SERVICE_PORT: String(a.port) }),
      ...env,
    };
    const { error, output } = await new Promise((resolve) => {
      const done = (error, stdout, stderr) => resolve({ error, output: stdout + stderr });
      execFile(program, words, { cwd, env: variables }, done).stdin.end();
    });
    const requests = Object.entries(servers).flatMap(([name, server]) =>
      server.requests.splice(0).map((request) => ({ name, request })),
    );
    const distinct = (values) => [...new Set(values)].sort();
    const seen = {
      works: !error,
      identities: distinct(requests.map(({ name, request }) => identity(name, request))),
      path: error ? undefined : distinct(requests.flatMap(({ request }) => /^.*\/configmaps/.exec(request.path) ?? [])),
      tunnels: distinct(
        Object.entries(tunnels).flatMap(([name, each]) => each.tunnels.splice(0).map(({ host }) => `${name} ${host}`)),
      ),
    };
    return { seen, output, code: error?.code };
  }

  for (const [group, named] of Object.entries(cases(blanks))) {
    for (const [name, { inPod }] of Object.entries(named)) {
      const title = `${group === 'working' ? 'connects with' : 'fails with'} ${name}`;
      if (inPod && !canMount) it.skip(`${title} (this system allows no mount namespace of our own)`);
      else
        it(title, async () => {
          const given = cases(world)[group][name];
          const theirs = await observe([await tool('kubectl'), 'get', 'configmap/kubeconfig-marker'], given);
          assert.equal(theirs.seen.works, group === 'working', theirs.output);
          const ours = await observe([userNode, cliPath, 'status', 'configmap/kubeconfig-marker'], given);
          const told = JSON.stringify({ theirs, ours }, null, 2);
          assert.deepEqual(ours.seen, theirs.seen, told);
          if (group === 'failing') assert.ok([2, 4].includes(ours.code), told);
        });
    }
  }
});

// A server that NO_PROXY exempts is dialled directly, and no test may dial a name, so these only ask for the choice.
describe('the choice of a proxy', () => {
  const url = 'http://proxy.test:3128';
  for (const [server, entry, isExempt] of [
    ['https://api.corp.test', 'corp.test', true],
    ['https://api.corp.test', '.corp.test', true],
    ['https://api.corp.test', '*.CORP.test', true],
    ['https://api.corp.test', '*', true],
    ['https://api.corp.test', 'api.corp.test:443', true],
    ['https://192.0.2.9:6443', '192.0.2.0/24', true],
    ['https://[2001:db8::1]:6443', '2001:db8::/32', true],
    ['https://[2001:db8::1]:6443', '[2001:db8::1]:6443', true],
    ['https://corp.test', '.corp.test', false],
    ['https://api.corp.test:6443', 'api.corp.test:443', false],
    ['https://192.0.2.9', '198.51.100.0/24', false],
    ['https://192.0.2.9', '2.9', false],
  ]) {
    it(`${isExempt ? 'exempts' : 'does not exempt'} ${server} for the entry ${entry}`, () =>
      assert.equal(proxyFor(new URL(server), '', { url, noProxy: [entry] }), isExempt ? undefined : url));
  }
});
