import assert from 'node:assert/strict';
import { resolveAccess } from '../../src/cluster/access/access.ts';
import { whyNoLog } from '../../src/report/no-log.ts';
import { listNames } from '../../src/wait/browse.ts';
import { readContainerLog } from '../../src/wait/container-log.ts';
import { startLogServer } from '../sandbox/node/log-server.mjs';
import { object, pod, podStatus, secret } from '../support/objects.mjs';
import { sideBySide } from './connection/rig.mjs';

const containers = [{ name: 'app', image: 'app:1', envFrom: [{ secretRef: { name: 'db' } }] }];
const accessOf = ({ kubeconfig }) => resolveAccess(undefined, { kubeconfig });

async function withNode(rig) {
  const node = await rig.keep(startLogServer(rig.cluster));
  async function running(name, log, spec) {
    const own = pod(name, { spec: { nodeName: node.nodeName, ...spec }, status: podStatus.ready() });
    node.setLog({ ...own, metadata: { name, namespace: rig.namespace } }, log);
    return rig.create(own);
  }
  return { node, running };
}

sideBySide('showing a log', (test) => {
  const runOf = ({ namespace }, name, previous = false) => ({ namespace, pod: name, name: 'app', previous });

  test('hides the values of its Secrets, and names one that is gone', async (rig) => {
    const { running } = await withNode(rig);
    const db = await rig.create(secret('db', { password: 'swordfish' }));
    await running('a', 'using swordfish\n', { containers });
    const read = () => readContainerLog(accessOf(rig), runOf(rig, 'a'), {});
    assert.deepEqual(await read(), { lines: ['using [hidden]'], unread: [] });
    await rig.api.remove(db);
    assert.deepEqual((await read()).unread, ['db']);
  });

  test('says in plain words why there is none', async (rig) => {
    const { node, running } = await withNode(rig);
    await running('quiet', '');
    await rig.createMany([
      pod('unplaced', { spec: { schedulerName: 'none' } }),
      pod('pulling', { spec: { nodeName: node.nodeName }, status: podStatus.waiting('ErrImagePull', 'no') }),
    ]);
    for (const [run, words] of [
      [runOf(rig, 'gone'), /no longer exists/],
      [runOf(rig, 'unplaced'), /not on a node yet/],
      [runOf(rig, 'pulling'), /has not started \(ErrImagePull\)/],
      [runOf(rig, 'quiet'), /has written no log/],
      [runOf(rig, 'quiet', true), /has not been restarted/],
    ])
      assert.match(whyNoLog((await readContainerLog(accessOf(rig), run, {})).none, run), words);
  });
});

sideBySide('listing names', (test) => {
  test('gives a small page first, and then the rest', async (rig) => {
    await rig.createMany(
      Array.from({ length: 260 }, (_, n) =>
        object('v1', 'PodTemplate', `t${n}`, { template: { spec: pod('p').spec } }),
      ),
    );
    const pages = [];
    const all = await listNames(
      accessOf(rig),
      { apiVersion: 'v1', kind: 'PodTemplate', plural: 'podtemplates', namespaced: true },
      rig.namespace,
      {},
      (page) => pages.push(page.length),
    );
    assert.deepEqual(pages, [250, 10]);
    assert.equal(new Set(all.map(({ name }) => name)).size, 260);
  });
});
