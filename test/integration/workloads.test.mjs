import assert from 'node:assert/strict';
import { behaviour, liveCluster, uniqueName, until } from '../sandbox/shared.mjs';
import { startLogServer } from '../sandbox/node/log-server.mjs';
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
  warning,
  workload,
} from '../support/objects.mjs';
import { scene, statesOf } from '../support/scene.mjs';

const labels = { app: 'web' };
const missedDeadline = condition(
  'Progressing',
  'False',
  'ProgressDeadlineExceeded',
  'ReplicaSet "web-1" has timed out progressing.',
);

describe('workloads', () => {
  let s;
  beforeEach(async () => (s = await scene()));

  const revision = (owner, number) => {
    const annotations = { 'deployment.kubernetes.io/revision': String(number) };
    return s.create(workload('ReplicaSet', `web-${number}`, { labels, metadata: { ...ownedBy(owner), annotations } }));
  };
  const podOf = (owner, name, status, { metadata, ...rest } = {}) =>
    s.create(pod(name, { labels, metadata: { ...ownedBy(owner), ...metadata }, status, ...rest }));
  const first = async (line) => (await s.run(`status ${line} -o json`)).json.resources[0];

  it('does not take Available=True for ready while no Pod is', async () => {
    const spec = { strategy: { rollingUpdate: { maxUnavailable: 1 } } };
    await s.create(
      workload('Deployment', 'web', { spec, status: rolledOut(1, 0, { conditions: [condition('Available')] }) }),
    );
    assert.equal((await first('deploy/web')).state, 'progressing');
  });

  it('notes an old Pod that keeps terminating, holds for it when drained, and never calls that Pod ready', async () => {
    const web = await s.create(workload('Deployment', 'web', { status: rolledOut() }));
    const old = await podOf(await revision(web, 1), 'old', podStatus.ready(), {
      metadata: { finalizers: ['example.com/hold'] },
    });
    await podOf(await revision(web, 2), 'new', podStatus.ready());
    await s.api.remove(old);

    const { state, notes } = await first('deploy/web');
    assert.deepEqual([state, notes], ['ready', ['1 old Pod still terminating.']]);
    assert.equal((await first('pod/old')).state, 'terminating');
    assert.equal((await first('pod/old --for condition=Ready')).state, 'terminating');
    const draining = s.run('deploy/web --drained');
    await draining.shows(/pod\/old: deletion is held by finalizer example.com\/hold/);
    await s.api.remove(old, { force: true });
    assert.equal((await draining).code, 0);
  });

  it('holds a workload until a Pod has run for five seconds, unless stableFor is given', async () => {
    const web = await s.create(workload('Deployment', 'web', { status: rolledOut() }));
    const young = await podOf(await revision(web, 1), 'young', podStatus.ready(-20));
    assert.match((await first('deploy/web')).causes[0].message, /must first run for 5s/);
    assert.equal((await first('deploy/web --stable-for 0')).state, 'ready');
    const { status } = await s.api.setStatus(young, podStatus.ready(2));
    assert.equal((await s.run('deploy/web')).code, 0);
    assert.ok(Date.now() - Date.parse(status.containerStatuses[0].state.running.startedAt) >= 5000);
  });

  it('calls an OnDelete StatefulSet with ready Pods on the old revision ready, with a note', async () => {
    const status = rolledOut(2, 2, { updatedReplicas: 0, currentRevision: 'a', updateRevision: 'b' });
    await s.create(
      workload('StatefulSet', 'db', { spec: { replicas: 2, updateStrategy: { type: 'OnDelete' } }, status }),
    );
    const { state, notes } = await first('sts/db');
    assert.equal(state, 'ready');
    assert.match(notes[0], /2 Pods on an old revision/);
  });

  it('does not fail on a missed progress deadline that was there before the wait, though status does', async () => {
    const web = await s.create(
      workload('Deployment', 'web', { status: rolledOut(1, 0, { conditions: [missedDeadline] }) }),
    );
    assert.equal((await s.run('status deploy/web')).code, 3);
    const waiting = s.run('deploy/web');
    await waiting.shows(/blocked.*ProgressDeadlineExceeded/);
    await s.api.patch(web, { spec: { template: { spec: { containers: [{ name: 'app', image: 'app:2' }] } } } });
    await waiting.shows(/generation 2 not seen/);
    await s.api.setStatus(web, rolledOut(1, 0, { observedGeneration: 2, conditions: [missedDeadline] }));
    await s.api.setStatus(web, rolledOut(1, 1, { observedGeneration: 2 }));
    assert.equal((await waiting).code, 0);
  });

  it('fails at once on a progress deadline that is missed during the wait', async () => {
    const web = await s.create(workload('Deployment', 'web', { status: rolledOut(1, 0) }));
    const waiting = s.run('deploy/web');
    await waiting.shows(/progressing/);
    await s.api.setStatus(web, rolledOut(1, 0, { conditions: [missedDeadline] }));
    const { code, stdout } = await waiting;
    assert.equal(code, 3);
    assert.match(stdout, /ProgressDeadlineExceeded/);
  });

  it("does not blame the old revision's crash loop while the fixed one starts", async () => {
    const web = await s.create(workload('Deployment', 'web', { status: rolledOut(2, 0, { updatedReplicas: 1 }) }));
    await podOf(await revision(web, 1), 'broken', podStatus.crashing());
    await podOf(await revision(web, 2), 'fixed', podStatus.waiting('ContainerCreating'));
    const { state, causes } = await first('deploy/web');
    assert.equal(state, 'progressing');
    assert.deepEqual(
      causes.flatMap(({ objects }) => objects),
      ['pod/fixed'],
    );
  });

  it("says that a StatefulSet's broken Pod on a superseded revision must be deleted", async () => {
    const status = rolledOut(1, 0, { updatedReplicas: 0, currentRevision: 'a', updateRevision: 'b' });
    const set = await s.create(workload('StatefulSet', 'web', { status }));
    await podOf(set, 'web-0', podStatus.waiting('ImagePullBackOff'), {
      labels: { ...labels, 'controller-revision-hash': 'a' },
    });
    const { state, causes } = await first('sts/web');
    assert.equal(state, 'blocked');
    assert.match(causes[0].hint, /must be deleted.*kubectl delete pod web-0/);
  });

  it("blames the Node of a DaemonSet's Pod when that Node is lost", async () => {
    const lost = await s.api.create(
      node(uniqueName('lost'), 'Unknown', 'NodeStatusUnknown', 'Kubelet stopped posting node status.'),
    );
    const counts = {
      desiredNumberScheduled: 3,
      currentNumberScheduled: 3,
      updatedNumberScheduled: 3,
      numberMisscheduled: 0,
    };
    const set = await s.create(
      workload('DaemonSet', 'web', {
        status: { ...counts, observedGeneration: 1, numberReady: 2, numberAvailable: 2 },
      }),
    );
    for (const name of ['a', 'b']) await podOf(set, name, podStatus.ready());
    await podOf(set, 'c', podStatus.unready(), { spec: { nodeName: lost.metadata.name } });
    const { state, causes } = await first('ds/web');
    assert.equal(state, 'blocked');
    assert.deepEqual(
      causes.map(({ reason, objects }) => [reason, objects]),
      [['NodeNotReady', ['pod/c', `node/${lost.metadata.name}`]]],
    );
  });

  it('holds an HPA until its target has the new minimum', async () => {
    const web = await s.create(workload('Deployment', 'web', { status: rolledOut() }));
    const spec = {
      minReplicas: 3,
      maxReplicas: 5,
      scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' },
    };
    const status = {
      currentReplicas: 1,
      desiredReplicas: 3,
      conditions: [condition('AbleToScale'), condition('ScalingActive')],
    };
    await s.create(object('autoscaling/v2', 'HorizontalPodAutoscaler', 'web', { spec, status }));
    const waiting = s.run('deploy/web hpa/web');
    await waiting.shows(/has 1 ready, and the minimum is 3/);
    await s.api.patch(web, { spec: { replicas: 3 } });
    await s.api.setStatus(web, rolledOut(3, 3, { observedGeneration: 2 }));
    assert.equal((await waiting).code, 0);
  });

  it('reports a warning that it has never seen, and drops it once the Pod has started', async () => {
    const web = await s.create(pod('web', { status: podStatus.waiting('ContainerCreating') }));
    await s.create(warning(web, 'QuantumFlux', 'the flux capacitor is not attached', 200));
    const { state, causes } = await first('pod/web');
    assert.deepEqual([state, causes[0].message], ['blocked', 'QuantumFlux: the flux capacitor is not attached']);
    await s.api.setStatus(web, podStatus.unready());
    assert.doesNotMatch(JSON.stringify(await first('pod/web')), /flux|blocked/);
  });

  it('keeps the first specific message when a generic one replaces it', async () => {
    const web = await s.create(pod('web', { status: podStatus.waiting('ErrImagePull', 'manifest unknown') }));
    const waiting = s.run('pod/web --timeout 60s');
    await waiting.shows(/ErrImagePull/);
    await s.api.setStatus(web, podStatus.waiting('ImagePullBackOff', 'Back-off pulling image "app:1"'));
    await waiting.shows(/ImagePullBackOff/);
    waiting.child.kill('SIGINT');
    const { code, stdout } = await waiting;
    assert.equal(code, 130);
    assert.match(stdout, /^Cancelled.*cannot pull image "app:1": manifest unknown/s);
  });

  it('reads a few logs for many Pods that fail in one way, names them all, and reads none with --no-logs', async () => {
    const server = await startLogServer(s.cluster);
    try {
      const names = Array.from({ length: 60 }, (_, index) => `web-${index}`);
      const pods = await s.createMany(
        names.map((name) => pod(name, { spec: { nodeName: server.nodeName }, status: podStatus.crashing() })),
      );
      for (const each of pods)
        server.setLog(each, 'one\ntwo\nthree\nfour\nfive\nfatal: no database\n', { previous: true });
      assert.doesNotMatch((await s.run('status pods --no-logs')).stdout, /fatal/);
      assert.equal(server.reads.length, 0);

      const { stdout } = await s.run('pods --timeout 2s');
      assert.equal(stdout.match(/fatal: no database/g).length, 1);
      assert.doesNotMatch(stdout, /\| one/);
      assert.equal(stdout.match(/pod\/web-\d+/g).length, 60);
      assert.ok(server.reads.length <= 3, `${server.reads.length} reads`);
    } finally {
      await server.stop();
    }
  });

  describe('Jobs', () => {
    const tryOf = (owner, name, status) =>
      podOf(owner, name, status, { labels: owner.spec.selector.matchLabels, spec: { restartPolicy: 'Never' } });

    it('waits while a Job retries', async () => {
      const migrate = await s.create(job('migrate', { status: { active: 1, failed: 1 } }));
      await tryOf(migrate, 'first', podStatus.failed());
      await tryOf(migrate, 'second', podStatus.ready());
      const waiting = s.run('job/migrate');
      await waiting.shows(/progressing.*exits with code 2/);
      await s.api.setStatus(migrate, { ...jobStatus.complete(), failed: 1 });
      assert.equal((await waiting).code, 0);
    });

    it('fails at once, with the exit code, on a Job that is removed as it fails', async () => {
      const seed = await s.create(job('seed'));
      const only = await tryOf(seed, 'only', podStatus.failed(7));
      const waiting = s.run('job/seed');
      await waiting.shows(/code 7/);
      waiting.child.kill('SIGSTOP');
      await s.api.setStatus(seed, jobStatus.failed());
      await s.api.remove(seed);
      await s.api.remove(only, { force: true });
      waiting.child.kill('SIGCONT');
      const { code, stdout } = await waiting;
      assert.equal(code, 3);
      assert.match(stdout, /BackoffLimitExceeded.*exits with code 7/s);
    });

    it('keeps the result of a Job that vanishes while others are waited for', async () => {
      const [done, web] = [await s.create(job('done', { status: jobStatus.complete() })), await s.create(pod('web'))];
      const waiting = s.run('job/done pod/web -o json');
      await waiting.shows(/pod\/web/);
      await s.api.remove(done);
      await s.api.setStatus(web, podStatus.ready());
      assert.deepEqual(statesOf((await waiting).json), { done: 'ready', web: 'ready' });
    });

    it('takes a failed Job for ready when that is the goal, and for failed when it can no longer meet it', async () => {
      await s.create(job('seed', { status: jobStatus.failed() }));
      assert.equal((await s.run('job/seed --for condition=failed')).code, 0);
      assert.equal((await s.run('job/seed --for create')).code, 0);
      assert.equal((await s.run('job/seed --for condition=Complete')).code, 3);
    });
  });
});

describe('workloads under the real controllers', () => {
  it('follows a rollout from a bad image to ready', async () => {
    const s = await scene(liveCluster());
    const containers = (image) => [{ name: 'app', image, readinessProbe: { tcpSocket: { port: 80 } } }];
    const web = await s.create(
      workload('Deployment', 'web', { spec: { replicas: 3 }, pod: { containers: containers('app:typo') } }),
    );
    const waiting = s.run('deploy/web');
    await waiting.shows(/blocked.*3 Pods: container "app" cannot pull image "app:typo"/);
    await s.api.patch(web, { spec: { template: { spec: { containers: containers('app:2') } } } });
    assert.equal((await waiting).code, 0);
    assert.equal((await s.api.get(web)).status.availableReplicas, 3);
  });

  it('fails on a Job that runs out of tries, with its last words', async () => {
    const s = await scene(liveCluster());
    const seed = job('seed', { spec: { backoffLimit: 0 } });
    seed.spec.template.metadata = { annotations: behaviour({ exitCode: 2, log: 'cannot open fixtures.sql' }) };
    await s.create(seed);
    await until(async () => (await s.run('status job/seed')).code === 3, 'the Job to fail');
    const { code, stdout } = await s.run('job/seed');
    assert.equal(code, 3);
    assert.match(stdout, /exits with code 2\n {2}\| cannot open fixtures.sql/);
  });
});
