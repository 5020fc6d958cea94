import assert from 'node:assert/strict';
import { until } from '../../sandbox/until.mjs';
import { pod, podStatus, rolledOut, secret, warning, workload } from '../../support/objects.mjs';
import { exits, isList, sideBySide } from './rig.mjs';

const numbered = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const failed = { status: podStatus.crashing() };

sideBySide('what a wait reads', (test) => {
  test("is a Pod's Secrets by name, however many, until the Pod is gone", async ({ proxy, ...rig }) => {
    const secrets = await rig.createMany(numbered(12, (index) => secret(`key-${index}`, { key: `value-${index}` })));
    const volumes = secrets.map(({ metadata: { name } }) => ({ name, secret: { secretName: name } }));
    const web = await rig.create(pod('web', { spec: { volumes }, ...failed }));
    rig.run('watch pods');
    await rig.watching('/secrets');
    await rig.api.remove(web, { force: true });
    await until(() => proxy.openWatches('/secrets').length === 0, 'the watches to end');
    const reads = proxy.requests.filter(({ path }) => path.includes('/secrets'));
    assert.ok(reads.length >= 12 && reads.every(({ path }) => path.includes('metadata.name')));
  });

  test("is one Pod's own Events, and not those of its namespace", async ({ proxy, ...rig }) => {
    const web = await rig.create(pod('web', { status: podStatus.waiting('ContainerCreating') }));
    await rig.create(warning(web, 'FailedCreatePodSandBox', 'no address is left in the pool'));
    await exits(rig.run('status pod/web'), 1, /no address is left/);
    assert.ok(proxy.requests.filter(isList('events')).every(({ path }) => path.includes(web.metadata.uid)));
  });

  test('takes at most 64 sockets, for a user who must read each namespace by itself', async ({ proxy, ...rig }) => {
    const namespaces = await Promise.all(numbered(40, () => rig.api.namespace()));
    const rules = [{ apiGroups: ['*'], resources: ['*'], verbs: ['get', 'list', 'watch'] }];
    const user = await rig.cluster.userWith(rules, namespaces[0]);
    await Promise.all(namespaces.slice(1).map((namespace) => user.grant(rules, namespace)));
    const items = namespaces.map((namespace) => workload('Deployment', 'web', { namespace }));
    const all = await rig.createMany(items.map((each) => ({ ...each, status: rolledOut(1, 0) })));
    let most = 0;
    proxy.onRequest = () => void (most = Math.max(most, proxy.openSockets()));
    const input = JSON.stringify({ apiVersion: 'v1', kind: 'List', items });
    const running = rig.run('-f -', { input, kubeconfig: rig.kubeconfigWith({ user: { token: user.token } }) });
    await until(() => proxy.openWatches().length > 30, 'the watches');
    await Promise.all(all.map((each) => rig.api.setStatus(each, rolledOut())));
    await exits(running, 0, /40 of 40/);
    assert.ok(most <= 64, `${most} sockets`);
  });

  test('is given up when its answer drips for longer than the request timeout', async ({ proxy, ...rig }) => {
    proxy.onRequest = (_, response) => {
      const dripping = setInterval(() => response.write(' '), 100);
      response.on('close', () => clearInterval(dripping)).writeHead(200);
    };
    await exits(rig.run('status pod/web --request-timeout 1s'), 4, /No whole answer .* in 1s/);
  });

  test('is awaited when answers are slow, so that the cause is still named', async ({ proxy, ...rig }) => {
    const web = await rig.create(pod('web', { status: podStatus.waiting('ContainerCreating') }));
    await rig.create(warning(web, 'FailedCreatePodSandBox', 'no address is left in the pool'));
    proxy.latency = 1_500;
    await exits(rig.run('status pod/web'), 1, /no address is left/);
  });
});
