import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { loadAll } from 'js-yaml';
import { until } from '../../sandbox/until.mjs';
import { job, object, ownedBy, pod, podStatus, rolledOut, warning, workload } from '../../support/objects.mjs';
import { exits, sideBySide } from './rig.mjs';

const page = readFileSync(new URL('../../../docs/faults-and-permissions.md', import.meta.url), 'utf8');
const [[minimal], [role, clusterRole]] = [...page.matchAll(/```yaml\n([^]*?)```/g)].map(([, block]) => loadAll(block));

const onPods = (verbs, more) => [{ apiGroups: [''], resources: ['pods'], verbs, ...more }];
const occurrences = (text, part) => text.split(part).length - 1;

async function as(rig, rules) {
  const user = await rig.cluster.userWith(rules, rig.namespace);
  return { ...user, kubeconfig: rig.kubeconfigWith({ user: { token: user.token } }) };
}

/** Waits for an unready Pod as a user with `rules`, and gives the report once the Pod has turned ready. */
async function waitAs(rig, rules, target, hasSettled) {
  const web = await rig.unreadyPod();
  const running = rig.run(target, await as(rig, rules));
  await until(() => rig.proxy.requests.some(hasSettled), 'the wait to find its way');
  await running.shows(/progressing/);
  await rig.makeReady(web);
  return (await exits(running, 0)).stdout;
}

sideBySide('narrow permissions', (test) => {
  test('to get alone are enough for a name, and the report says what is missing once', async (rig) => {
    const report = await waitAs(rig, onPods(['get']), 'pod/web', ({ path }) => path.includes('/pods/web'));
    assert.equal(occurrences(report, 'No permission to list or watch pods'), 1);
  });

  test('to get alone are enough to see a deletion', async (rig) => {
    const web = await rig.readyPod();
    const running = rig.run('pod/web --for delete', await as(rig, onPods(['get'])));
    await running.shows(/still exists/);
    await rig.api.remove(web);
    await exits(running, 0);
  });

  test('to get alone are not enough for a set', async (rig) => {
    await exits(rig.run('pods --for delete', await as(rig, onPods(['get']))), 4, /No permission to list pods/);
  });

  test('to list but not watch lead to polling', async (rig) => {
    const isDenied = ({ watch, path, status }) => watch && path.includes('/pods') && status === 403;
    const report = await waitAs(rig, onPods(['list']), 'pods', isDenied);
    assert.equal(occurrences(report, 'No permission to watch pods'), 1);
  });

  test('to watch certain names are used as they are, however many names there are', async (rig) => {
    const names = Array.from({ length: 12 }, (_, index) => `web-${index}`);
    const [last] = [
      await rig.unreadyPod(names[0]),
      ...(await Promise.all(names.slice(1).map((name) => rig.readyPod(name)))),
    ];
    const running = rig.run(['pods', ...names], await as(rig, onPods(['list', 'watch'], { resourceNames: names })));
    await rig.watching('metadata.name%3Dweb-0');
    await rig.makeReady(last);
    assert.doesNotMatch((await exits(running, 0, /12 of 12/)).stdout, /No permission/);
  });

  test('that leave out Events and logs still give the cause, and name each once', async (rig) => {
    await rig.createMany(['a', 'b'].map((name) => pod(name, { status: podStatus.crashing() })));
    await rig.create(pod('c', { status: podStatus.waiting('ContainerCreating') }));
    const { stdout } = await exits(rig.run('status pods', await as(rig, onPods(['list']))), 1, /exits with code 3/);
    for (const missing of ['list events', 'get pods/log']) assert.equal(occurrences(stdout, missing), 1, stdout);
  });

  test('that leave out namespaces still tell that an object is missing', async (rig) => {
    await exits(rig.run('status pod/absent', await as(rig, onPods(['list']))), 1, /missing {2}pod\/absent/);
  });

  test("of the manual's smallest Role are enough for a wait, without Pods", async (rig) => {
    const web = await rig.create(workload('Deployment', 'web', { status: rolledOut(1, 0) }));
    const running = rig.run('deployment/web', await as(rig, minimal.rules));
    await running.shows(/progressing/);
    await rig.api.setStatus(web, rolledOut());
    assert.equal(occurrences((await exits(running, 0)).stdout, 'No permission to list pods'), 1);
  });

  test("of the manual's full roles give what an administrator gets, by GET requests alone", async (rig) => {
    const { create, proxy } = rig;
    const needs = {
      serviceAccountName: 'absent',
      volumes: [
        { name: 'data', persistentVolumeClaim: { claimName: 'data' } },
        { name: 'settings', configMap: { name: 'absent' } },
        { name: 'keys', secret: { secretName: 'absent' } },
      ],
    };
    const web = await create(workload('Deployment', 'web', { pod: needs, status: rolledOut(1, 0) }));
    const set = await create(workload('ReplicaSet', 'web', { pod: needs, metadata: ownedBy(web) }));
    const own = { labels: { app: 'web' }, metadata: ownedBy(set), spec: needs };
    const stuck = await create(pod('web-1', { ...own, status: podStatus.unschedulable() }));
    const backend = { service: { name: 'absent', port: { number: 80 } } };
    const claim = {
      storageClassName: 'absent',
      accessModes: ['ReadWriteOnce'],
      resources: { requests: { storage: 1 } },
    };
    await rig.createMany([
      warning(stuck, 'FailedScheduling', '0/1 nodes are available'),
      pod('crash', { status: podStatus.crashing() }),
      pod('placed', { spec: { nodeName: 'absent' }, status: podStatus.unready() }),
      workload('StatefulSet', 'db', { status: rolledOut(1, 0) }),
      workload('DaemonSet', 'agent'),
      job('migrate'),
      object('v1', 'PersistentVolumeClaim', 'data', { spec: claim }),
      object('v1', 'Service', 'web', { spec: { selector: { app: 'wbe' }, ports: [{ port: 80 }] } }),
      object('networking.k8s.io/v1', 'Ingress', 'web', {
        spec: { ingressClassName: 'absent', defaultBackend: backend },
      }),
    ]);
    const user = await as(rig, role.rules);
    await user.grant(clusterRole.rules);
    for (const manifest of [role, minimal]) await create(manifest);
    await rig.api.apply(clusterRole);

    const gist = ({ json }) =>
      json.resources.map(({ name, state, causes, notes }) => [name, state, causes.map(({ reason }) => reason), notes]);
    for (const targets of [[], ['pod/absent']]) {
      const args = [...targets, '--timeout', '3s', '-o', 'json'];
      const [narrow, full] = await Promise.all([user, {}].map((who) => exits(rig.run(args, who), 1)));
      assert.deepEqual(gist(narrow), gist(full));
    }
    const unusual = proxy.requests.filter(({ method, status }) => method !== 'GET' || status === 403);
    assert.deepEqual(
      unusual.map(({ method, path }) => `${method} ${path}`),
      [],
    );
    for (const part of ['/log?', '/events', '/secrets', '/storageclasses', '/nodes', 'watch=true'])
      assert.ok(
        proxy.requests.some(({ path }) => path.includes(part)),
        part,
      );
  });
});
