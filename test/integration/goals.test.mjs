import assert from 'node:assert/strict';
import { condition, pod, podStatus, rolledOut, workload } from '../support/objects.mjs';
import { scene } from '../support/scene.mjs';

describe('goals', () => {
  let s;
  beforeEach(async () => (s = await scene()));

  it('calls a Pod that succeeded ready, but failed for a condition that it can no longer meet', async () => {
    await s.create(pod('once', { spec: { restartPolicy: 'Never' }, status: podStatus.succeeded() }));
    assert.equal((await s.run('pod/once')).code, 0);
    const { code, stdout } = await s.run('pod/once --for condition=Ready');
    assert.equal(code, 3);
    assert.match(stdout, /can no longer meet condition=Ready/);
  });

  it('waits through a Pod that cannot be scheduled, unless failAfter runs out', async () => {
    const web = await s.create(pod('web', { status: podStatus.unschedulable() }));
    const waiting = s.run('pod/web');
    await waiting.shows(/blocked.*Insufficient cpu/);
    const { code, json } = await s.run('pod/web --fail-after 1s -o json');
    assert.deepEqual([code, json.outcome], [3, 'failed']);
    assert.ok(json.elapsedMs >= 1000);
    await s.api.setStatus(web, podStatus.ready());
    assert.equal((await waiting).code, 0);
  });

  it('needs several goals to hold at the same moment', async () => {
    const web = await s.create(pod('web', { labels: { step: 'one' }, status: podStatus.unready() }));
    const waiting = s.run([
      'pod/web',
      '--for',
      'condition=ready',
      '--for',
      'jsonpath={.metadata.labels.step}=one',
      '--for',
      'cel=status.containerStatuses.all(c, c.restartCount < 1)',
    ]);
    await waiting.shows(/Ready=False/);
    await s.api.patch(web, { metadata: { labels: { step: 'two' } } });
    await s.api.setStatus(web, podStatus.ready());
    await waiting.shows(/the value is "two"/);
    await s.api.patch(web, { metadata: { labels: { step: 'one' } } });
    assert.equal((await waiting).code, 0);
  });

  it('does not believe a condition or an expression on the status of an older generation', async () => {
    const web = await s.create(
      workload('Deployment', 'web', { status: rolledOut(1, 1, { conditions: [condition('Available')] }) }),
    );
    await s.api.patch(web, { spec: { replicas: 2 } });
    for (const goal of ['condition=Available', 'jsonpath={.status.readyReplicas}=1', 'cel=status.replicas==1']) {
      assert.match((await s.run(`status deploy/web --for ${goal}`)).stdout, /generation 2 not seen/, goal);
    }
    assert.equal((await s.run('status deploy/web --for jsonpath={.spec.replicas}=2')).code, 0);
  });

  it('fails on failOn, however briefly it holds', async () => {
    const web = await s.create(pod('web', { status: podStatus.unready() }));
    const waiting = s.run('pod/web --fail-on jsonpath={.metadata.labels.broken}');
    await waiting.shows(/progressing/);
    waiting.child.kill('SIGSTOP');
    for (const broken of ['yes', null]) await s.api.patch(web, { metadata: { labels: { broken } } });
    waiting.child.kill('SIGCONT');
    const { code, stdout } = await waiting;
    assert.equal(code, 3);
    assert.match(stdout, /meets failOn/);
  });

  it('restarts stableFor on any drop', async () => {
    const web = await s.create(pod('web', { status: podStatus.ready() }));
    const waiting = s.run('pod/web --stable-for 3s');
    await waiting.shows(/must stay so for 3s/);
    await s.api.setStatus(web, podStatus.unready());
    const droppedAt = Date.now();
    await s.api.setStatus(web, podStatus.ready());
    assert.equal((await waiting).code, 0);
    assert.ok(Date.now() - droppedAt >= 3000);
  });

  it('times out on a hold that is not over at the deadline, and says so', async () => {
    await s.create(pod('web', { status: podStatus.ready() }));
    const { code, stdout } = await s.run('pod/web --stable-for 1m --timeout 1s');
    assert.equal(code, 1);
    assert.match(stdout, /of the 1m that stableFor asks/);
  });

  it('follows with watch through a failure, until it is stopped', async () => {
    const web = await s.create(pod('web', { spec: { restartPolicy: 'Never' }, status: podStatus.ready() }));
    const watching = s.run('watch pod/web');
    await watching.shows(/Monitoring: 1 of 1 ready/);
    await s.api.setStatus(web, podStatus.failed());
    await watching.shows(/failed {2}pod\/web/);
    await s.api.remove(web, { force: true });
    await watching.shows(/missing {2}pod\/web/);
    watching.child.kill('SIGTERM');
    assert.equal((await watching).code, 130);
  });

  it('takes the lines that kubectl wait takes', async () => {
    await s.create(pod('web', { labels: { app: 'web' }, status: podStatus.ready() }));
    for (const line of [
      'wait --for=condition=Ready pod/web --timeout=-1s',
      `wait -n=${s.namespace} pods web --for=condition=ready=TRUE --timeout 0`,
      'wait po --all=true --for=create --request-timeout=5s',
      'wait po --all --for=create --local=false --show-managed-fields=false --warnings-as-errors',
      "wait pods,deployments.v1.apps -lapp=web --for=jsonpath='{.status.phase}'=Running",
      `-n${s.namespace} wait POD/web --for=jsonpath=.status.containerStatuses[0].ready=true --timeout -1s`,
    ]) {
      const { code, stderr } = await s.run(line);
      assert.equal(code, 0, `${line}: ${stderr}`);
    }
  });
});
