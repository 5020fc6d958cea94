import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryFolder } from '../../sandbox/processes.mjs';
import { reference } from '../../sandbox/api.mjs';
import { until } from '../../sandbox/until.mjs';
import { condition, object } from '../../support/objects.mjs';
import { exits, sideBySide } from './rig.mjs';

const ready = { conditions: [condition('Ready')] };

/** A kind in a group of the test's own, and one object of it that is not ready. */
async function gear({ api, namespace, create, cluster }) {
  const group = `${namespace}.kinds.test`;
  const { apiVersion, kind } = await api.defineKind({ group, kind: 'Gear' });
  // Discovery tells of a kind a moment after it is served, and a wait for deletion refuses one that is unknown.
  const resources = () => cluster.kubectl('api-resources', '--api-group', group).catch(() => '');
  await until(async () => (await resources()).includes('gears'), 'discovery to have the kind');
  return {
    group,
    target: `gears.${group}/one`,
    one: await create(object(apiVersion, kind, 'one')),
    crd: reference('apiextensions.k8s.io/v1', 'CustomResourceDefinition', `gears.${group}`),
  };
}

/** The look for what a Gear owns watches Gears too, so only watches by name are counted. */
async function bothWatching({ proxy }, ...waits) {
  await Promise.all(waits.map((running) => running.shows(/gear\/one/)));
  await until(() => proxy.openWatches(/\/gears\?.*metadata\.name/).length === 2, 'both watches');
}

const retried = (action) => until(() => action().catch(() => false), 'the kind to be served again');

sideBySide('a custom kind', (test) => {
  test('is found on a server with old-style discovery, though one group hangs', async ({ proxy, ...rig }) => {
    const { target, one } = await gear(rig);
    await rig.api.setStatus(one, ready);
    proxy.onRequest = ({ path, headers }) => {
      if (path === '/api' || path === '/apis') headers.accept = 'application/json';
      if (path === '/apis/policy/v1') return new Promise(() => {});
    };
    await exits(rig.run(target), 0);
    assert.ok(proxy.requests.some(({ path }) => path === `/apis/${one.apiVersion}`));
  });

  test('is followed through an edit of its CRD', async (rig) => {
    const { api } = rig;
    const { target, one, crd } = await gear(rig);
    const running = rig.run(target);
    const first = await rig.watching(/\/gears\?.*metadata\.name/);
    const path = '/spec/versions/0/schema/openAPIV3Schema/description';
    await api.patch(crd, [{ op: 'add', path, value: 'edited' }], { type: 'json' });
    await until(() => !rig.proxy.openWatches().includes(first), 'the edit to end the watch');
    await retried(() => api.setStatus(one, ready));
    await exits(running, 0);
  });

  test('is followed to another version, and not taken for deleted', async (rig) => {
    const { api } = rig;
    const { group, target, one, crd } = await gear(rig);
    const running = rig.run(`${target} --fail-on delete`);
    const deletion = rig.run(`${target} --for delete`);
    await bothWatching(rig, running, deletion);
    const [v1] = (await api.get(crd)).spec.versions;
    const versions = [
      { ...v1, served: false },
      { ...v1, name: 'v2', storage: false },
    ];
    await api.patch(crd, { spec: { versions } });
    await until(() => rig.proxy.openWatches(`/${group}/v2/`).length >= 2, 'watches of the new version');
    const moved = { ...one, apiVersion: `${group}/v2` };
    await api.setStatus(moved, ready);
    await exits(running, 0);
    assert.ok(deletion.isRunning());
    await api.remove(moved);
    await exits(deletion, 0);
  });

  test('is missing while its CRD is deleted, and found when that is back', async (rig) => {
    const { api } = rig;
    const { group, target, one, crd } = await gear(rig);
    const [running, deletion] = [rig.run(target), rig.run(`${target} --for delete`)];
    await bothWatching(rig, running, deletion);
    await api.remove(crd);
    await exits(deletion, 0);
    await running.shows(/missing/);
    await running.shows(/404[^]*Connected again/);
    await api.defineKind({ group, kind: 'Gear' });
    await rig.create(object(one.apiVersion, one.kind, 'one', { status: ready }));
    await exits(running, 0);
  });

  test('is not taken for gone when a server that has just come up leaves it out', async ({ proxy, ...rig }) => {
    const { one } = await gear(rig);
    const manifest = join(temporaryFolder(), 'gear.json');
    writeFileSync(manifest, JSON.stringify(object(one.apiVersion, one.kind, 'one')));
    await proxy.refuse();
    const running = rig.run(['-f', manifest, '--for', 'delete']);
    await running.shows(/connection refused/);
    proxy.answer({ match: /^\/apis$/, status: 200, body: { kind: 'APIGroupDiscoveryList', items: [] } });
    await proxy.accept();
    await running.shows(/nothing has asked to delete it/);
  });

  test('that is awaited shows a lost connection', async ({ proxy, ...rig }) => {
    const running = rig.run('sprockets.absent.test/one');
    await running.shows(/unknown kind/);
    await proxy.refuse();
    await running.shows(/stale/);
  });
});
