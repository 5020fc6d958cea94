import assert from 'node:assert/strict';
import { liveCluster } from '../sandbox/shared.mjs';
import { workload } from '../support/objects.mjs';
import { scene } from '../support/scene.mjs';

const web = (kind, image) =>
  workload(kind, 'web', {
    spec: kind === 'StatefulSet' ? { podManagementPolicy: 'Parallel' } : {},
    pod: { containers: [{ name: 'app', image }] },
  });

/** A workload that has run `app:1`, and is stuck on its way to an image that does not exist. */
async function stuck(kind) {
  const s = await scene(liveCluster());
  const target = `${kind.toLowerCase()}/web`;
  const kubectl = (...args) => s.cluster.kubectl('--kubeconfig', s.kubeconfig, ...args);
  await s.create(web(kind, 'app:1'));
  assert.equal((await s.run(target)).code, 0);
  await kubectl('set', 'image', target, 'app=app:missing');
  const waiting = s.run(target);
  await waiting.shows(/app:missing/);
  return { ...s, target, kubectl, waiting };
}

describe('a rollout that is undone', () => {
  it('fails the wait that saw it, for each kind of workload', async () => {
    const undone = async (kind) => {
      const { kubectl, target, waiting } = await stuck(kind);
      await kubectl('rollout', 'undo', target);
      const { code, stdout } = await waiting;
      assert.equal(code, 3, stdout);
      assert.match(stdout, /revision 2 \(app:missing\) was rolled back during the wait/);
    };
    await Promise.all(['Deployment', 'StatefulSet', 'DaemonSet'].map(undone));
  });

  it('does not fail a later wait, nor one that asks for the earlier version', async () => {
    const { kubectl, target, waiting, run } = await stuck('Deployment');
    const asking = [run('-f -', { input: JSON.stringify(web('Deployment', 'app:1')) }), run(`${target} --image app:1`)];
    await Promise.all(asking.map((each) => each.shows(/app:missing/)));
    await kubectl('rollout', 'undo', target);
    const ends = await Promise.all([waiting, ...asking, run(target)]);
    assert.deepEqual(
      ends.map(({ code }) => code),
      [3, 0, 0, 0],
    );
  });

  it('is not confused with one that is mended by a new version', async () => {
    const mended = async (kind) => {
      const { kubectl, target, waiting } = await stuck(kind);
      await kubectl('set', 'image', target, 'app=app:3');
      assert.equal((await waiting).code, 0);
    };
    await Promise.all(['Deployment', 'DaemonSet'].map(mended));
  });
});
