import assert from 'node:assert/strict';
import { startCluster } from '../../sandbox/cluster.mjs';
import { until } from '../../sandbox/until.mjs';
import { ago, object, pod, podStatus, rolledOut, workload } from '../../support/objects.mjs';
import { exits, isList, isWatch, never, sideBySide } from './rig.mjs';

sideBySide('a wait under faults', (test) => {
  for (const goal of ['ready', 'delete']) {
    test(`does not pass for ${goal} while the server is away, and says when it was last seen`, async (rig) => {
      const web = await rig.unreadyPod();
      const running = rig.run(`pod/web --for ${goal} --timeout 6s`);
      await rig.watching();
      await rig.proxy.refuse();
      await (goal === 'ready' ? rig.makeReady(web) : rig.api.remove(web));
      await running.shows(/stale/);
      await exits(running, 4, /connection refused/, /last seen [\d.]+m?s ago/);
    });
  }

  for (const status of [500, 503, 429]) {
    test(`rides out a ${status} on a list and on a watch`, async ({ proxy, ...rig }) => {
      const web = await rig.unreadyPod();
      const plans = [isList, isWatch].map((is) => proxy.answer({ match: is('pods'), status }));
      const running = rig.run('pod/web');
      await until(() => plans.every(({ times }) => times === 0), 'both faults');
      await rig.makeReady(web);
      await exits(running, 0);
    });
  }

  for (const [fault, inject] of Object.entries({ 'a reset': 'reset', 'a 410': 'expireWatches' })) {
    test(`finds the change that it missed after ${fault}`, async ({ proxy, ...rig }) => {
      const web = await rig.unreadyPod();
      const running = rig.run('pod/web');
      await rig.watching();
      let change;
      proxy.onRequest = async () => void (await (change ??= rig.makeReady(web)));
      proxy[inject]();
      await exits(running, 0);
      assert.equal(proxy.requests.filter(isList('pods')).length > 1, fault === 'a 410');
    });
  }

  test('resumes from the last version when a watch ends cleanly, with no list', async ({ proxy, ...rig }) => {
    const web = await rig.unreadyPod();
    const running = rig.run('pod/web --for jsonpath={.metadata.labels.step}=2');
    await rig.watching();
    const { metadata } = await rig.api.patch(web, { metadata: { labels: { step: '1' } } });
    await running.shows(/the value is "1"/);
    proxy.endWatches('/pods');
    const resumed = await until(() => proxy.requests.filter(isWatch('pods'))[1], 'the next watch');
    assert.ok(Number(/resourceVersion=(\d+)/.exec(resumed.path)[1]) >= Number(metadata.resourceVersion));
    assert.equal(proxy.requests.filter(isList('pods')).length, 1);
    await rig.api.patch(web, { metadata: { labels: { step: '2' } } });
    assert.doesNotMatch((await exits(running, 0)).stderr, /stale/);
  });

  test('sees changes through a gateway that ends every watch at once, with no hot loop', async ({ proxy, ...rig }) => {
    const web = await rig.unreadyPod();
    proxy.answer({ match: isWatch('pods'), times: Infinity, status: 200, body: '' });
    const running = rig.run('pod/web');
    await until(() => proxy.requests.filter(isList('pods')).length >= 6, 'six lists');
    await rig.makeReady(web);
    await exits(running, 0);
    const lists = proxy.requests.filter(isList('pods'));
    assert.ok(lists[5].at - lists[0].at > 1000);
  });

  test('starts a list again when its page token has expired, and judges no part of it', async ({ proxy, ...rig }) => {
    const first = await rig.readyPod('first');
    await rig.unreadyPod('second');
    const body = { kind: 'PodList', metadata: { continue: 'old' }, items: [first] };
    proxy.answer({ match: isList('pods'), status: 200, body });
    const expired = proxy.answer({ match: 'continue=old', status: 410 });
    const { json } = await exits(rig.run('status pods -o json'), 1);
    assert.deepEqual([json.ready, json.total, expired.times], [1, 2, 0]);
  });

  test('waits as long as Retry-After asks', async ({ proxy, ...rig }) => {
    await rig.readyPod();
    proxy.answer({ match: isList('pods'), status: 429, headers: { 'retry-after': '2' } });
    await exits(rig.run('pod/web'), 0);
    const [first, second] = proxy.requests.filter(isList('pods'));
    assert.ok(second.at - first.at >= 1950);
  });

  test('starts stableFor again after events were lost', async ({ proxy, ...rig }) => {
    await rig.readyPod();
    const running = rig.run('pod/web --stable-for 4s');
    const { at } = await rig.watching();
    await until(() => Date.now() > at + 1000, 'a part of the hold');
    const resetAt = Date.now();
    proxy.expireWatches();
    await exits(running, 0);
    assert.ok(Date.now() - resetAt >= 4000);
  });

  test('completes stableFor behind a gateway that cuts every stream', async ({ proxy, ...rig }) => {
    await rig.readyPod();
    const running = rig.run('pod/web --stable-for 4s --timeout 30s');
    await rig.watching();
    const cutting = setInterval(
      () => proxy.openWatches().some(({ at }) => Date.now() - at > 1500) && proxy.reset(),
      100,
    );
    await exits(running, 0).finally(() => clearInterval(cutting));
    assert.ok(proxy.requests.filter(isWatch('pods')).length > 2);
  });

  test('does not let a silent watch complete stableFor', async ({ proxy, ...rig }) => {
    const web = await rig.readyPod();
    const running = rig.run('pod/web --stable-for 4s --timeout 7s');
    await rig.watching();
    proxy.stall();
    await rig.makeUnready(web);
    await exits(running, 1, /progressing {2}pod\/web/);
  });

  test('starts stableFor again for an object that came and went behind a silent watch', async ({ proxy, ...rig }) => {
    await rig.readyPod();
    const running = rig.run('pods --stable-for 5s');
    const { at } = await rig.watching();
    proxy.stall();
    await until(() => Date.now() > at + 1000, 'a part of the hold');
    const visitor = await rig.unreadyPod('visitor');
    const leftAt = Date.now();
    await rig.api.remove(visitor);
    await exits(running, 0);
    assert.ok(Date.now() - leftAt >= 5000);
  });

  for (const [when, isFirstRead] of Object.entries({ 'turns ready': false, 'is first read': true })) {
    test(`does not trust a silent watch when another target ${when}`, async ({ proxy, ...rig }) => {
      const web = await rig.readyPod();
      const api = await rig.create(workload('Deployment', 'api', { status: rolledOut(1, isFirstRead ? 1 : 0) }));
      const outage = proxy.answer({ match: '/deployments', times: isFirstRead ? Infinity : 0, status: 503 });
      const running = rig.run('pod/web deployment/api --timeout 8s');
      const { at } = await rig.watching('metadata.name%3Dweb');
      proxy.stall({ match: 'metadata.name%3Dweb' });
      await rig.makeUnready(web);
      await until(() => Date.now() > at + 500, 'the watch to have been quiet');
      outage.times = 0;
      await rig.api.setStatus(api, rolledOut());
      await exits(running, 1, /progressing {2}pod\/web/);
    });
  }

  test("does not take a gateway's 404 for deletion", async ({ proxy, ...rig }) => {
    await rig.readyPod();
    proxy.answer({ match: '/pods', times: Infinity, status: 404, body: 'default backend - 404' });
    await exits(rig.run('pod/web --for delete --timeout 2s'), 4, /404/);
  });

  for (const [fault, match, answer] of [
    ['a log read that hangs', '/log?', never],
    ['an Events read that hangs', '/events', never],
    ['an Events read that fails', '/events', () => ({ status: 500 })],
  ]) {
    test(`ends as it would without ${fault}`, async ({ proxy, ...rig }) => {
      const web = await rig.create(pod('web', { status: podStatus.crashing() }));
      proxy.onRequest = ({ path }) => (path.includes(match) ? answer() : undefined);
      const running = rig.run('pod/web');
      await until(() => proxy.requests.some(({ path }) => path.includes(match)), 'the read');
      for (const check of ['status pod/web', 'pod/web --timeout 1s']) {
        const { json } = await exits(rig.run(`${check} -o json`), 1, /CrashLoopBackOff/);
        assert.ok(json.elapsedMs < 10_000 && !json.error);
      }
      await rig.makeReady(web);
      assert.doesNotMatch((await exits(running, 0)).stderr, /stale/);
    });
  }

  for (const [way, hours] of Object.entries({ 'ahead of': 1, behind: -1 })) {
    test(`lets a new container settle by a clock that is an hour ${way} ours`, async ({ proxy, ...rig }) => {
      proxy.clockOffset = hours * 3_600_000;
      const startedAt = Date.parse(ago(0));
      await rig.create(pod('web', { status: podStatus.ready(-hours * 3600) }));
      await exits(rig.run('pod/web --timeout 30s'), 0);
      // The Date header is in whole seconds. With no correction it would pass at once, or never.
      assert.ok(Date.now() - startedAt >= 3000);
    });
  }

  test('is not held up by an aggregated API that is down', async ({ api, namespace, ...rig }) => {
    const group = `${namespace}.example.com`;
    const service = { namespace, name: 'absent' };
    const spec = { group, version: 'v1', service, groupPriorityMinimum: 1, versionPriority: 1 };
    const broken = await api.create(object('apiregistration.k8s.io/v1', 'APIService', `v1.${group}`, { spec }));
    await rig.keep({ stop: () => api.remove(broken) });
    const { apiVersion, kind } = await api.defineKind({ group: `up.${namespace}.test`, kind: 'Bolt', status: false });
    await rig.create(object(apiVersion, kind, 'one'));
    await rig.readyPod();
    await until(async () => /unavailable/.test((await rig.run(`status things.${group}`)).stdout), 'it to be down');
    const { json } = await exits(rig.run(`pod/web bolts.up.${namespace}.test/one -o json`), 0);
    assert.deepEqual(json.notes, []);
    // What it holds is unknown, not absent.
    await exits(rig.run(`things.${group}/one --for delete --timeout 0`), 1, /unavailable/);
  });
});

describe('a restart of the API server', () => {
  let started;
  after(async () => (await started)?.stop());
  const cluster = () => (started ??= startCluster({ address: '127.0.0.2' }));

  sideBySide(
    'on 127.0.0.2',
    (test) => {
      test('is reached with a private CA and a client certificate, with verification on', async (rig) => {
        const { cluster, namespace } = rig;
        await rig.readyPod();
        const using = (more) => ({
          kubeconfig: cluster.writeKubeconfig({ namespace, user: cluster.certificateUser, cluster: more }),
        });
        await exits(rig.run('pod/web', using()), 0);
        await exits(rig.run('pod/web', using({ 'certificate-authority-data': undefined })), 4, /TLS/);
      });

      test('is ridden out by a user whose rights come from RBAC', async ({ cluster, api, ...rig }) => {
        const rules = [{ apiGroups: ['*'], resources: ['pods', 'nuts'], verbs: ['list', 'watch'] }];
        const { kubeconfig } = await cluster.userWith(rules, rig.namespace);
        const { apiVersion, kind } = await api.defineKind({ group: 'restart.test', kind: 'Nut' });
        const [web, nut] = [await rig.unreadyPod(), await rig.create(object(apiVersion, kind, 'one'))];
        const waits = ['pod/web', 'nut/one --for delete'].map((args) => rig.run(`${args} -o json`, { kubeconfig }));
        for (const running of waits) await running.shows(/progressing/);
        await cluster.stopApiServer();
        for (const running of waits) await running.shows(/stale/);
        await cluster.startApiServer();
        for (const running of waits) await running.shows(/Connected again/);
        assert.ok(waits.every((running) => running.isRunning()));
        await Promise.all([rig.makeReady(web), api.remove(nut)]);
        for (const running of waits) assert.deepEqual((await exits(running, 0)).json.notes, []);
      });
    },
    { width: 1, cluster },
  );
});
