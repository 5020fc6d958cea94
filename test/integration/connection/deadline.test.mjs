import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { startConnectProxy } from '../../sandbox/tunnels.mjs';
import { until } from '../../sandbox/until.mjs';
import { object, pod, podStatus } from '../../support/objects.mjs';
import { exits, isList, never, sideBySide } from './rig.mjs';

sideBySide('the read at the deadline', (test) => {
  test('finds ready on a new connection what a silent watch hid', async ({ proxy, ...rig }) => {
    const web = await rig.unreadyPod();
    const running = rig.run('pod/web --timeout 5s -o json');
    await rig.watching();
    const lastOld = Math.max(...proxy.requests.map(({ connection }) => connection));
    proxy.stall();
    await rig.makeReady(web);
    const { json } = await exits(running, 0);
    assert.ok(json.elapsedMs >= 5000);
    assert.ok(proxy.requests.findLast(isList('pods')).connection > lastOld);
  });

  test('waits for a related kind, on which the outcome may rest', async ({ proxy, ...rig }) => {
    await rig.readyPod('web', { labels: { app: 'web' } });
    await rig.create(object('v1', 'Service', 'web', { spec: { selector: { app: 'web' }, ports: [{ port: 80 }] } }));
    const running = rig.run('service/web --timeout 5s');
    await rig.watching('/endpointslices');
    proxy.stall();
    proxy.onRequest = ({ path }) => (path.includes('/endpointslices') ? sleep(1500) : undefined);
    await rig.create(
      object('discovery.k8s.io/v1', 'EndpointSlice', 'web', {
        metadata: { labels: { 'kubernetes.io/service-name': 'web' } },
        addressType: 'IPv4',
        endpoints: [{ addresses: ['198.18.0.9'], conditions: { ready: true } }],
      }),
    );
    await exits(running, 0);
  });

  test('never completes an unfinished stableFor', async ({ proxy, ...rig }) => {
    const web = await rig.unreadyPod();
    const running = rig.run('pod/web --timeout 5s --stable-for 1s');
    await rig.watching();
    proxy.stall();
    await rig.makeReady(web);
    await exits(running, 1, /1 of 1 ready/, /stableFor/);
  });

  test('gives a timeout if it overruns while the watch is alive', async ({ proxy, ...rig }) => {
    await rig.unreadyPod();
    const running = rig.run('pod/web --timeout 5s');
    await rig.watching();
    proxy.onRequest = ({ watch }) => (watch ? undefined : never());
    await exits(running, 1, /progressing {2}pod\/web/, /overran/);
  });

  test('gives no answer if it overruns while the watch is silent', async ({ proxy, ...rig }) => {
    await rig.unreadyPod();
    const running = rig.run('pod/web --timeout 5s');
    await rig.watching();
    proxy.stall({ newConnections: true });
    await exits(running, 4, /No answer from/, /stale/);
  });

  test('leaves no timeout without a resource to name', async ({ proxy, ...rig }) => {
    const web = await rig.create(pod('web', { status: podStatus.crashing() }));
    const running = rig.run('pod/web --timeout 4s -o json');
    await rig.watching('/events');
    await rig.watching();
    // The Pod turns ready once the outcome is known, while the Events for the report are still awaited.
    proxy.onRequest = ({ watch, path }) => {
      if (path.includes('/events')) return never();
      if (watch) return rig.makeReady(web).then(() => undefined);
    };
    const { json } = await running;
    assert.equal(json.outcome, json.ready === 1 ? 'ready' : 'timeout');
  });
});

sideBySide('a cluster that gives no answer', (test) => {
  // The default timeout is longer than a test may take, so an exit shows that the deadline was not waited for.
  const atOnce = (rig, config, pattern) =>
    exits(rig.run('pod/web', { kubeconfig: rig.kubeconfigWith(config) }), 4, pattern);

  test('ends the wait at once for a certificate from an unknown authority', (rig) =>
    atOnce(rig, { cluster: { 'certificate-authority-data': undefined } }, /TLS with .* failed/));

  test('ends the wait at once for a certificate with another name', (rig) =>
    atOnce(rig, { cluster: { 'tls-server-name': 'other.test' } }, /TLS with .* failed/));

  test('ends the wait at once for a 401', (rig) => atOnce(rig, { user: { token: 'wrong' } }, /401/));

  test('ends the wait at once for a 403', async (rig) => {
    const { token } = await rig.cluster.userWith([], rig.namespace);
    await atOnce(rig, { user: { token } }, /No permission to get pods.*403/);
  });

  test('ends the wait at once if the proxy wants another password, and shows neither', async (rig) => {
    const { url } = await rig.keep(startConnectProxy({ login: 'me:right' }));
    const { stdout } = await atOnce(rig, { cluster: { 'proxy-url': url.replace('//', '//me:hunter2@') } }, /407/);
    assert.doesNotMatch(stdout, /hunter2/);
  });

  test('ends the wait at the deadline if it cannot be reached, and a single check at once', async (rig) => {
    await rig.proxy.refuse();
    const { json } = await exits(rig.run('pod/web --timeout 3s -o json'), 4, /connection refused/);
    assert.ok(json.elapsedMs >= 3000);
    await exits(rig.run('status pod/web'), 4, /connection refused/);
  });

  test('does not end the wait if it comes up in time', async (rig) => {
    await rig.readyPod();
    await rig.proxy.refuse();
    const running = rig.run('pod/web');
    await running.shows(/connection refused/);
    await rig.proxy.accept();
    await exits(running, 0);
  });

  test('ends a wait whose rights are taken away', async ({ cluster, ...rig }) => {
    const rules = [{ apiGroups: [''], resources: ['pods'], verbs: ['list', 'watch'] }];
    const { token, binding } = await cluster.userWith(rules, rig.namespace);
    await rig.unreadyPod();
    const kubeconfig = rig.kubeconfigWith({ user: { token } });
    const running = rig.run('pods --for delete', { kubeconfig });
    await rig.watching();
    await rig.api.remove(binding);
    await until(async () => (await rig.run('status pods', { kubeconfig })).code === 4, 'the rights to go');
    rig.proxy.reset();
    await exits(running, 4, /403/);
  });
});
