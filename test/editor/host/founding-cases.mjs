import assert from 'node:assert/strict';
import { condition, node, object, pod, podStatus, secret, workload } from '../../support/objects.mjs';
import { api, scene } from './scene.mjs';

const unready = ({ resources }) => resources.filter(({ state }) => state !== 'ready');
const whyNot = (result) =>
  Object.fromEntries(unready(result).map(({ name, causes }) => [name, causes.map(({ message }) => message).join()]));

describe('kubeready.wait', () => {
  let s;
  beforeEach(async () => (s = await scene()));

  it('names exactly the Nodes that lack a condition and its reason, and returns all six', async () => {
    await api.createMany([
      ...[...'abcd'].map((name) => node(name, 'True', 'KubeletReady')),
      node('down', 'False', 'KubeletNotReady', 'PLEG is not healthy'),
      node('lost', 'Unknown', 'NodeStatusUnknown', 'Kubelet stopped posting'),
    ]);
    const result = await s.wait(
      { targets: ['nodes'], for: 'condition=Ready', reason: 'KubeletReady', timeout: 1 },
      { objects: true },
    );
    assert.deepEqual([result.version, result.outcome, result.ready], [1, 'timeout', 4]);
    assert.deepEqual(whyNot(result), {
      down: 'Ready=False (KubeletNotReady): PLEG is not healthy',
      lost: 'Ready=Unknown (NodeStatusUnknown): Kubelet stopped posting',
    });
    assert.ok(unready(result).every(({ causes }) => causes[0].since));
    assert.equal(result.resources.filter((resource) => resource.object.kind === 'Node').length, 6);
  });

  for (const [how, target] of Object.entries({ named: 'pod/web', selected: { kind: 'pods', selector: 'app=web' } })) {
    it(`waits for a Pod that is ${how} before it exists, and never passes without it`, async () => {
      const early = await s.wait({ targets: [target], timeout: 1 });
      assert.deepEqual([early.outcome, early.resources[0].state], ['timeout', 'missing']);
      const [result, seen] = [s.wait({ targets: [target] }), await s.follow({ targets: [target] })];
      await seen.shows(/"missing"/);
      const web = await s.create(pod('web', { labels: { app: 'web' } }));
      await seen.shows(/"progressing"/);
      await api.setStatus(web, podStatus.ready());
      assert.equal((await result).outcome, 'ready');
    });
  }

  it('sees a Secret once it exists and in each later query, and hides its values whatever is asked', async () => {
    const targets = ['secret/token'];
    const waiting = await s.follow({ targets }, { objects: true, revealSecrets: true });
    await waiting.shows(/"missing"/);
    await s.create(secret('token', { key: 'swordfish' }));
    for (const result of [
      await waiting.done,
      await s.wait({ targets, timeout: 0 }, { objects: true, revealSecrets: true }),
    ]) {
      assert.deepEqual([result.outcome, result.resources[0].object.data], ['ready', { key: '[hidden]' }]);
    }
  });

  it('names each ClusterOperator that is not healthy with its condition, and passes once all are', async () => {
    const { apiVersion, kind } = await api.defineKind({
      group: 'config.openshift.io',
      kind: 'ClusterOperator',
      scope: 'Cluster',
    });
    const status = (odd) => ({
      conditions: ['Available', 'Progressing', 'Degraded'].map((type) =>
        condition(type, type === 'Available' || type === odd ? 'True' : 'False'),
      ),
    });
    const statuses = { dns: status(), ingress: status('Degraded'), network: status('Progressing'), storage: undefined };
    const operators = await api.createMany(
      Object.entries(statuses).map(([name, own]) => object(apiVersion, kind, name, { status: own })),
    );
    const reasons = whyNot(await s.wait({ targets: ['clusteroperators'], timeout: 1 }));
    assert.deepEqual(Object.keys(reasons), ['ingress', 'network', 'storage']);
    assert.match(Object.values(reasons).join('\n'), /Degraded=True.*\n.*Progressing=True.*\n.*Available/);
    const result = s.wait({ targets: ['clusteroperators'] });
    for (const operator of operators) await api.setStatus(operator, status());
    assert.equal((await result).outcome, 'ready');
  });

  it('calls a DaemonSet that matches no node ready, with a note, once its generation is seen', async () => {
    const agent = await s.create(workload('DaemonSet', 'agent'));
    assert.equal((await s.wait({ targets: ['ds/agent'], timeout: 0 })).outcome, 'timeout');
    const result = s.wait({ targets: ['ds/agent'] });
    const zeros = ['currentNumberScheduled', 'desiredNumberScheduled', 'numberMisscheduled', 'numberReady'];
    await api.setStatus(agent, { observedGeneration: 1, ...Object.fromEntries(zeros.map((key) => [key, 0])) });
    assert.match((await result).resources[0].notes[0], /No node matches/);
  });
});
