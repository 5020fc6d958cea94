import assert from 'node:assert/strict';
import { startProxy } from '../sandbox/proxy.mjs';
import { uniqueName } from '../sandbox/shared.mjs';
import {
  condition,
  job,
  jobStatus,
  node,
  object,
  ownedBy,
  pod,
  podStatus,
  rolledOut,
  workload,
} from '../support/objects.mjs';
import { scene, statesOf } from '../support/scene.mjs';

const labels = { app: 'web' };

describe('sets and their members', () => {
  let s;
  beforeEach(async () => (s = await scene()));
  const member = (name, status, metadata) => s.create(pod(name, { labels, status, metadata }));

  it('says how many of the minimum exist, then counts the ready', async () => {
    const pool = uniqueName('pool');
    const join = (name, status) => s.api.create(node(`${pool}-${name}`, status, 'Kubelet', '', { pool }));
    await join('a', 'True');
    const waiting = s.run(`nodes -l pool=${pool} --min 3`);
    await waiting.shows(/1 of 3 exist/);
    const late = [await join('b', 'False'), await join('c', 'False')];
    await waiting.shows(new RegExp(`${pool}-c`));
    assert.match((await s.run(`status nodes -l pool=${pool} --min 3`)).stdout, /1 of 3 ready/);
    for (const each of late) await s.api.setStatus(each, { conditions: [condition('Ready')] });
    assert.match((await waiting).stdout, /^Ready.*3 of 3 ready/);
  });

  it('allows an empty set only with min 0', async () => {
    assert.equal((await s.run('status pods')).code, 1);
    assert.equal((await s.run('status pods --min 0')).code, 0);
  });

  it('passes when an unready Pod is replaced by a ready one', async () => {
    const old = await member('old', podStatus.unready());
    const waiting = s.run('pods -l app=web -o json');
    await waiting.shows(/pod\/old/);
    await member('new', podStatus.ready());
    await s.api.remove(old, { force: true });
    assert.deepEqual(statesOf((await waiting).json), { new: 'ready' });
  });

  for (const [how, end] of Object.entries({
    evicted: (old) => s.api.setStatus(old, podStatus.evicted()),
    deleted: (old) => s.api.remove(old, { force: true }),
  })) {
    it(`holds for a Pod that is ${how} until its owner has replaced it, and does not fail`, async () => {
      const owner = ownedBy(await s.create(workload('ReplicaSet', 'web', { spec: { replicas: 2 } })));
      await member('steady', podStatus.ready(), owner);
      const old = await member('old', podStatus.unready(), owner);
      const waiting = s.run('pods -l app=web -o json');
      await waiting.shows(/pod\/old/);
      await end(old);
      await waiting.shows(/Evicted|not replaced it yet/);
      await member('new', podStatus.ready(), owner);
      assert.deepEqual(statesOf((await waiting).json), { steady: 'ready', new: 'ready' });
    });
  }

  it("passes over a Job's earlier try, and fails on its last", async () => {
    const migrate = await s.create(job('migrate'));
    const own = {
      labels: migrate.spec.selector.matchLabels,
      metadata: ownedBy(migrate),
      spec: { restartPolicy: 'Never' },
    };
    await s.create(pod('first', { ...own, status: podStatus.failed() }));
    assert.equal((await s.run('status pods')).code, 1);
    const second = await s.create(pod('second', { ...own, status: podStatus.ready() }));
    assert.equal((await s.run('status pods')).code, 0);
    await s.api.setStatus(second, podStatus.failed());
    await s.api.setStatus(migrate, jobStatus.failed());
    assert.equal((await s.run('status pods')).code, 3);
  });

  it('monitors more objects than one page or one step holds, also after a lost connection', async () => {
    const pods = await s.createMany(
      Array.from({ length: 600 }, (_, index) => pod(`web-${index}`, { status: podStatus.ready() })),
    );
    const proxy = await startProxy(s.cluster);
    try {
      const watching = s.run(`watch pods -n ${s.namespace}`, { kubeconfig: proxy.kubeconfig });
      await watching.shows(/600 of 600 ready/);
      proxy.stall();
      await s.api.setStatus(pods[599], podStatus.unready());
      await s.api.remove(pods[0], { force: true });
      proxy.reset();
      proxy.resume();
      await watching.shows(/progressing {2}pod\/web-599/);
      watching.child.kill('SIGINT');
      assert.match((await watching).stdout, /598 of 599 ready/);
    } finally {
      await proxy.stop();
    }
  });

  it('selects by field, and in every namespace', async () => {
    const [other, tag] = [await scene(), uniqueName('tag')];
    await s.create(pod('here', { labels: { tag }, spec: { nodeName: tag }, status: podStatus.ready() }));
    await other.create(pod('there', { labels: { tag }, status: podStatus.unready() }));
    const { stdout } = await s.run(`status pods -A -l tag=${tag}`);
    assert.match(stdout, new RegExp(`1 of 2 ready.*pod/there -n ${other.namespace}`, 's'));
    assert.deepEqual(statesOf((await s.run(`pods -A --field-selector spec.nodeName=${tag} -o json`)).json), {
      here: 'ready',
    });
  });

  it('waits with no target for what stands by itself in the namespace, less what is excluded', async () => {
    const web = await s.create(workload('Deployment', 'web', { status: rolledOut() }));
    const nightly = { apiVersion: 'batch/v1', kind: 'CronJob', metadata: { name: 'nightly', uid: 'some-uid' } };
    await s.create(pod('owned', { metadata: ownedBy(web) }));
    await s.create(job('nightly-1', { metadata: ownedBy(nightly) }));
    await s.create(pod('bare'));
    await s.create(object('v1', 'ConfigMap', 'settings'));
    assert.deepEqual(statesOf((await s.run('status -o json')).json), { web: 'ready', bare: 'progressing' });
    assert.equal((await s.run('--exclude po/bare')).code, 0);
    assert.equal((await s.run('deploy/web --exclude deployments')).code, 2);
  });

  it("does not pass on the API server's own Service in an empty default namespace", async () => {
    assert.equal((await s.run('status -n default')).code, 1);
  });

  it('waits for a namespace that does not exist yet, and says so', async () => {
    const namespace = uniqueName('later');
    const waiting = s.run(`cm/settings -n ${namespace}`);
    await waiting.shows(/Namespace ".*" not found/);
    await s.api.namespace(namespace);
    await s.create(object('v1', 'ConfigMap', 'settings', { namespace }));
    assert.equal((await waiting).code, 0);
  });

  it('offers a near match for a name and for a label', async () => {
    await member('checkout', podStatus.ready());
    assert.match((await s.run('status pod/chekout')).stdout, /Did you mean "checkout"\?/);
    assert.match((await s.run('status pods -l app=wbe')).stdout, /Did you mean "app=web"\?/);
  });

  describe('waiting for deletion', () => {
    it('holds through termination, and passes when the object is gone or never was', async () => {
      const held = await member('held', undefined, { finalizers: ['example.com/hold'] });
      const waiting = s.run('pods -l app=web --for delete');
      await waiting.shows(/nothing has asked to delete it/);
      await s.api.remove(held);
      await waiting.shows(/terminating.*example.com\/hold/);
      await s.api.remove(held, { force: true });
      assert.equal((await waiting).code, 0);
      assert.equal((await s.run('pod/never --for delete')).code, 0);
    });

    it('takes another uid under the same name for deletion', async () => {
      const web = await member('web');
      const waiting = s.run('pod/web --for delete');
      await waiting.shows(/still exists/);
      waiting.child.kill('SIGSTOP');
      await s.api.remove(web, { force: true });
      await member('web');
      waiting.child.kill('SIGCONT');
      assert.equal((await waiting).code, 0);
    });

    it('does not take leaving the selector for deletion', async () => {
      const web = await member('web');
      const waiting = s.run('pods -l app=web --for delete --timeout 3s');
      await waiting.shows(/still exists/);
      await s.api.patch(web, { metadata: { labels: { app: 'other' } } });
      assert.equal((await waiting).code, 1);
    });

    it('refuses a kind that it does not know', async () => {
      const { code, stderr } = await s.run('deplyment/web --for delete');
      assert.equal(code, 2);
      assert.match(stderr, /^kubeready: Unknown kind "deplyment".*Did you mean "deployment"\?\n$/);
    });
  });
});
