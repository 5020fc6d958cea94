import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { startConnectProxy, startSilentServer, startSocksProxy } from '../../sandbox/tunnels.mjs';
import { until } from '../../sandbox/until.mjs';
import { exits, isList, issue, loginPlugin, sideBySide } from './rig.mjs';

async function monitor(rig, options) {
  const web = await rig.readyPod();
  const running = rig.run('watch pod/web', options);
  await running.shows(/1 of 1 ready/);
  await rig.watching();
  return { web, running };
}

sideBySide(
  'a long silence',
  (test) => {
    test('on an open socket is noticed within 45 s, and a new one is used', async ({ proxy, ...rig }) => {
      const web = await rig.unreadyPod();
      const running = rig.run('pod/web');
      await rig.watching();
      proxy.stall();
      await rig.makeReady(web);
      await running.shows(/No answer from .* stale/, { timeout: 45_000 });
      await exits(running, 0);
    });

    test('during a login that nobody answers shows a monitor as stale', async ({ proxy, ...rig }) => {
      const { token } = rig.cluster;
      const plugin = loginPlugin(`if [ $RUN = 1 ]; then ${issue({ token })}; else sleep 100; fi`);
      const { running } = await monitor(rig, { kubeconfig: rig.kubeconfigWith({ user: plugin.user }) });
      proxy.answer({ status: 401 });
      proxy.endWatches();
      await running.shows(/stale/, { timeout: 60_000 });
      running.child.kill('SIGINT');
      await exits(running, 130);
    });

    for (const [name, start] of Object.entries({ 'an HTTP': startConnectProxy, 'a SOCKS': startSocksProxy })) {
      test(`from a healthy watch through ${name} proxy does not break stableFor`, async (rig) => {
        await rig.readyPod();
        const { url } = await rig.keep(start());
        const kubeconfig = rig.kubeconfigWith({ cluster: { 'proxy-url': url } });
        const { stderr } = await exits(rig.run('pod/web --stable-for 33s --timeout 60s', { kubeconfig }), 0);
        assert.doesNotMatch(stderr, /stale/);
      });
    }

    test('in a handshake ends a single check', async (rig) => {
      const { url } = await rig.keep(startSilentServer('https'));
      await exits(rig.run('status pod/web', { kubeconfig: rig.kubeconfigWith({ server: url }) }), 4, /No answer/);
    });

    test('after a dropped connection shows a monitor as stale, and it recovers unprompted', async (rig) => {
      const { web, running } = await monitor(rig);
      await rig.proxy.refuse();
      await running.shows(/stale: the cluster was last seen [\d.]+m?s ago/);
      await rig.makeUnready(web);
      await rig.proxy.accept();
      await running.shows(/Connected again[^]*progressing {2}pod\/web/);
      running.child.kill('SIGINT');
      await exits(running, 130, /0 of 1 ready/);
    });

    test('while the machine sleeps shows a monitor as stale on waking, and it recovers', async ({ proxy, ...rig }) => {
      const { web, running } = await monitor(rig);
      running.child.kill('SIGSTOP');
      proxy.stall({ newConnections: true });
      await rig.makeUnready(web);
      await sleep(7000);
      running.child.kill('SIGCONT');
      await running.shows(/stale: the cluster was last seen [\d.]+s ago/, { timeout: 20_000 });
      await until(() => proxy.requests.filter(isList('pods')).length > 1, 'a new list');
      proxy.resume();
      await running.shows(/Connected again[^]*progressing {2}pod\/web/);
    });

    test('while the machine sleeps does not count towards stableFor', async (rig) => {
      await rig.readyPod();
      const running = rig.run('pod/web --stable-for 5s');
      await rig.watching();
      running.child.kill('SIGSTOP');
      await sleep(7000);
      const wokeAt = Date.now();
      running.child.kill('SIGCONT');
      await exits(running, 0);
      assert.ok(Date.now() - wokeAt >= 5000);
    });
  },
  { width: 8 },
);
