import assert from 'node:assert/strict';
import { uniqueName } from '../sandbox/shared.mjs';
import { condition, node, object, pod, podStatus, secret, workload } from '../support/objects.mjs';
import { scene, statesOf } from '../support/scene.mjs';

describe('the command line, on the cases that other tools get wrong', () => {
  let s;
  beforeEach(async () => (s = await scene()));

  it('names exactly the Nodes that lack a condition and its reason, and still returns all six', async () => {
    const pool = uniqueName('pool');
    const make = (name, ...rest) => s.api.create(node(`${pool}-${name}`, ...rest, { pool }));
    for (const name of ['a', 'b', 'c', 'd'])
      await make(name, 'True', 'KubeletReady', 'kubelet is posting ready status');
    await make('down', 'False', 'KubeletNotReady', 'PLEG is not healthy');
    await make('lost', 'Unknown', 'NodeStatusUnknown', 'Kubelet stopped posting node status.');
    const line = `nodes -l pool=${pool} --for condition=Ready --reason KubeletReady --timeout 1s`;

    const { code, stdout } = await s.run(line);
    assert.equal(code, 1);
    assert.match(stdout, /^Timed out after 1s: 4 of 6 ready/);
    assert.deepEqual(stdout.match(/node\/\S+/g), [`node/${pool}-down`, `node/${pool}-lost`]);
    assert.match(stdout, /Ready=False \(KubeletNotReady\): PLEG is not healthy \(for 2m\w*\)/);
    assert.match(stdout, /Ready=Unknown \(NodeStatusUnknown\): Kubelet stopped posting node status\. \(for 2m\w*\)/);

    const { json } = await s.run(`${line} -o json --objects`);
    assert.deepEqual([json.version, json.outcome, json.ready, json.total], [1, 'timeout', 4, 6]);
    assert.deepEqual(
      json.resources.map(({ object }) => object.kind),
      Array(6).fill('Node'),
    );
  });

  for (const target of ['pod/web', 'pods -l app=web']) {
    it(`waits through the absence of ${target}`, async () => {
      const waiting = s.run(target);
      await waiting.shows(/missing/);
      const web = await s.create(pod('web', { labels: { app: 'web' } }));
      await waiting.shows(/progressing {2}pod\/web/);
      await s.api.setStatus(web, podStatus.ready());
      assert.equal((await waiting).code, 0);
    });

    it(`times out as missing when ${target} never comes`, async () => {
      const { code, json } = await s.run(`${target} --timeout 1s -o json`);
      assert.deepEqual([code, json.outcome, json.ready, json.resources[0].state], [1, 'timeout', 0, 'missing']);
    });
  }

  it('lets a new match join the set, unless a snapshot was asked for', async () => {
    const first = await s.create(pod('first', { status: podStatus.unready() }));
    const [live, snapshot] = [s.run('pods -o json'), s.run('pods --snapshot -o json')];
    await Promise.all([live.shows(/pod\/first/), snapshot.shows(/pod\/first/)]);
    const second = await s.create(pod('second', { status: podStatus.unready() }));
    await s.api.setStatus(first, podStatus.ready());
    assert.deepEqual(statesOf((await snapshot).json), { first: 'ready' });
    await live.shows(/ready {2}pod\/first/);
    assert.ok(live.isRunning());
    await s.api.setStatus(second, podStatus.ready());
    assert.deepEqual(statesOf((await live).json), { first: 'ready', second: 'ready' });
  });

  it('does not say that nothing matches when a snapshot leaves a match out', async () => {
    const waiting = s.run('pods --snapshot');
    await waiting.shows(/there is no Pod/);
    await s.create(pod('late', { status: podStatus.ready() }));
    await waiting.shows(/missing .*0 of 1 in the snapshot: what matches now came after the start/);
    waiting.child.kill('SIGINT');
    assert.equal((await waiting).code, 130);
  });

  it('sees a Secret the moment it exists and in every later query, and hides its values', async () => {
    assert.equal((await s.run('status secret/token')).code, 1);
    const waiting = s.run('secret/token -o json --objects');
    await waiting.shows(/missing/);
    const annotations = { 'kubectl.kubernetes.io/last-applied-configuration': '{"stringData":{"key":"swordfish"}}' };
    await s.create(secret('token', { key: 'swordfish' }, { metadata: { annotations } }));
    for (const { code, stdout, stderr } of [await waiting, await s.run('status secret/token --objects')]) {
      assert.equal(code, 0);
      assert.match(stdout, /key"?: ['"]\[hidden\]/);
      assert.doesNotMatch(stdout + stderr, /swordfish|c3dvcmRmaXNo/);
    }
    const { json } = await s.run('status secret/token -o json --objects --reveal-secrets');
    assert.equal(json.resources[0].object.data.key, 'c3dvcmRmaXNo');
  });

  it('names each ClusterOperator that is not healthy with its condition, and passes once all are', async () => {
    const { apiVersion, kind } = await s.api.defineKind({
      group: 'config.openshift.io',
      kind: 'ClusterOperator',
      scope: 'Cluster',
      shortNames: ['co'],
    });
    const statusWith = (...odd) => ({
      conditions: [condition('Available'), condition('Progressing', 'False'), condition('Degraded', 'False')].map(
        (usual) => odd.find(({ type }) => type === usual.type) ?? usual,
      ),
    });
    const statuses = {
      dns: statusWith(),
      etcd: statusWith(),
      ingress: statusWith(condition('Degraded', 'True', 'RouterDown', 'no router is up')),
      network: statusWith(condition('Progressing', 'True', 'Deploying', 'rolling out')),
      storage: undefined,
    };
    const operators = await s.api.createMany(
      Object.entries(statuses).map(([name, status]) => object(apiVersion, kind, name, { status })),
    );

    const { code, stdout } = await s.run('co --timeout 1s');
    assert.equal(code, 1);
    assert.deepEqual(stdout.match(/(?<=clusteroperator\/)\w+/g), ['ingress', 'network', 'storage']);
    assert.match(stdout, /Degraded=True \(RouterDown\): no router is up/);
    assert.match(stdout, /Progressing=True \(Deploying\): rolling out/);
    assert.match(stdout, /no Available.* condition has been reported/);

    const waiting = s.run('clusteroperators.config.openshift.io');
    await waiting.shows(/storage/);
    for (const operator of operators) await s.api.setStatus(operator, statusWith());
    assert.equal((await waiting).code, 0);
  });

  it('calls a DaemonSet that matches no node ready, but only once its generation is seen', async () => {
    const agent = await s.create(workload('DaemonSet', 'agent', { pod: { nodeSelector: { gpu: 'yes' } } }));
    const waiting = s.run('ds/agent');
    await waiting.shows(/generation 1 not seen/);
    const counts = { currentNumberScheduled: 0, desiredNumberScheduled: 0, numberMisscheduled: 0, numberReady: 0 };
    await s.api.setStatus(agent, { ...counts, observedGeneration: 1 });
    const { code, stdout } = await waiting;
    assert.equal(code, 0);
    assert.match(stdout, /daemonset\/agent: No node matches/);
  });
});
