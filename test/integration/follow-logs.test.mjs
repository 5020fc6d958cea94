import assert from 'node:assert/strict';
import { resolveAccess } from '../../src/cluster/access/access.ts';
import { followLogs } from '../../src/wait/live-logs/follow.ts';
import { startCluster } from '../sandbox/cluster.mjs';
import { startLogServer } from '../sandbox/node/log-server.mjs';
import { until } from '../sandbox/until.mjs';
import { job, ownedBy, pod, podStatus, secret, workload } from '../support/objects.mjs';

describe("following a workload's logs", () => {
  let cluster, node, namespace, stop;
  const create = (object) => cluster.api.create({ ...object, metadata: { ...object.metadata, namespace } });
  const givenLogin = { containers: [{ name: 'app', image: 'app:1', envFrom: [{ secretRef: { name: 'login' } }] }] };

  async function replica(name, log, status = podStatus.ready(), metadata = {}) {
    const made = await create(
      pod(name, { labels: { app: 'web' }, metadata, spec: { ...givenLogin, nodeName: node.nodeName }, status }),
    );
    if (log) node.setLog(made, log);
    return made;
  }

  function follow({ user, consents = false } = {}) {
    const told = [];
    const access = resolveAccess(undefined, { kubeconfig: cluster.writeKubeconfig({ user }) });
    const onNews = ({ pod = '', type, lines = [`(${type})`] }) =>
      told.push(...lines.map((line) => `${pod} ${line}`.trim()));
    const ref = { group: 'apps', kind: 'Deployment', namespace, name: 'web' };
    const done = followLogs(access, ref, { signal: stop.signal, onNews, mayShowUnread: async () => consents });
    const tells = (line) =>
      until(
        () => told.includes(line),
        () => `"${line}" in ${JSON.stringify(told)}`,
      );
    return { told, done, tells };
  }

  before(async () => {
    cluster = await startCluster();
    node = await startLogServer(cluster);
  });
  beforeEach(async () => {
    stop = new AbortController();
    namespace = await cluster.api.namespace();
    await create(workload('Deployment', 'web'));
    await create(secret('login', { password: 'correct-horse' }));
  });
  afterEach(() => stop.abort());
  after(async () => {
    await node?.stop();
    await cluster?.stop();
  });

  it('gives each line once, through new Pods, restarts and a changed Secret', async () => {
    const { told, done, tells } = follow();
    await tells('(noPods)');
    const first = await replica('web-1', 'one\nin with correct-horse\n');
    await replica('web-2', undefined, podStatus.waiting('ContainerCreating'));
    const migration = await create(job('migrate'));
    await replica('migrate-1', undefined, podStatus.waiting('ContainerCreating'), ownedBy(migration));
    await tells('web-2 (waiting)');
    await tells('web-1 in with [hidden]');

    await cluster.api.patch(
      { ...secret('login'), metadata: { namespace, name: 'login' } },
      { stringData: { password: 'battery-staple' } },
    );
    node.setLog(first, 'from correct-horse to battery-staple\n');
    await tells('web-1 from [hidden] to [hidden]');
    await cluster.api.setStatus(first, podStatus.crashing());
    await tells('web-1 (exited)');
    stop.abort();
    await done;
    assert.deepEqual(told, [...new Set(told)]);
    assert.ok(told.includes('web-1 (restarted)'));
    assert.ok(!told.includes('migrate-1 (waiting)'), 'a Pod of another owner was followed');
  });

  it('shows a log that it cannot check for Secret values only with consent', async () => {
    await replica('web-1', 'hello\n');
    const rules = [{ apiGroups: ['', 'apps'], resources: ['pods', 'pods/log', 'deployments'], verbs: ['get', 'list'] }];
    const user = { token: (await cluster.userWith(rules, namespace)).token };
    const refused = follow({ user });
    await Promise.all([refused.tells('web-1 (withheld)'), follow({ user, consents: true }).tells('web-1 hello')]);
    assert.deepEqual(refused.told, ['web-1 (withheld)']);
  });

  it('says so when logs may not be read', async () => {
    await replica('web-1', 'hello\n');
    const rules = [{ apiGroups: ['', 'apps'], resources: ['pods', 'deployments'], verbs: ['get', 'list', 'watch'] }];
    await follow({ user: { token: (await cluster.userWith(rules, namespace)).token } }).tells('web-1 (forbidden)');
  });
});
