import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { News } from '../../src/editor/notifications/news.ts';
import { fakeClock } from '../support/fake-clock.mjs';
import { object, ownedBy, pod, podStatus, rolledOut, workload } from '../support/objects.mjs';
import { scriptedTransport, sessionOn, unreachable } from '../support/scripted-transport.mjs';

const inShop = (given, more) => ({
  ...given,
  metadata: { ...given.metadata, namespace: 'shop', uid: given.metadata.name, generation: 1, ...more },
});

/** Runs a wait on a fake clock. `pass` lets some seconds go by, and gives what was told in them. */
async function follow(definition, objects, { mode = 'monitor', start = Date.now(), namespace } = {}) {
  const clock = fakeClock(start);
  const script = scriptedTransport(clock);
  objects.forEach(script.put);
  const news = new News({ patienceMs: 300_000, hasSelector: 'selector' in definition });
  const session = await sessionOn(script, clock, definition, {
    mode,
    namespace,
    updateMs: 250,
    onUpdate: (each) => news.note(each),
  });
  let ms = 0;
  async function pass(seconds) {
    const told = [];
    for (const end = ms + seconds * 1000; ms < end;) {
      await clock.runTo((ms += 500));
      const { sentences, isBad } = news.take(ms);
      if (sentences.length > 0) told.push(`${isBad ? 'Warning' : 'Note'}: ${sentences.join(' ')}`);
    }
    return told.join('\n');
  }
  return { script, clock, session, pass };
}

/** What a monitor tells of a recorded rollout, from its first event on. */
async function toldOf(name, definition) {
  const path = new URL(`../fixtures/recordings/${name}.json`, import.meta.url);
  const { timeline, namespace, startedAt, endedAtMs, wait } = JSON.parse(readFileSync(path, 'utf8'));
  const options = { start: Date.parse(startedAt), namespace };
  const { script, clock, pass } = await follow(definition ?? { targets: [wait] }, [], options);
  for (const { ms, type, object: changed } of timeline)
    clock.after(ms, () => script[type === 'DELETED' ? 'remove' : 'put'](changed));
  return pass(Math.ceil(endedAtMs / 1000) + 3);
}

const podIn = (status, name = 'web', more) => inShop(pod(name, { status }), more);
const deployment = (status, more) => inShop(workload('Deployment', 'web', { spec: { replicas: 2 }, status }), more);

describe("a monitor's news", () => {
  for (const targets of [['deployment/web'], ['pods'], undefined]) {
    it(`holds no warning for a healthy rollout, watching ${targets ?? 'everything'}`, async () =>
      assert.doesNotMatch(await toldOf('healthy-rollout', targets ? { targets } : {}), /Warning/));
  }

  it('names the cause of a bad rollout, once', async () => {
    const warnings = (await toldOf('bad-rollout')).split('\n').filter((line) => line.startsWith('Warning'));
    assert.equal(warnings.length, 1, warnings.join('\n'));
    assert.match(warnings[0], /is blocked: .*image/);
  });

  it('tells of a crash loop once, however its Pod flaps', async () =>
    assert.match(await toldOf('crash-loop'), /^Warning: .* is blocked: [^\n]*$/));

  it('tells of lost availability and of its recovery once each, but not of a scale-up', async () => {
    const { script, pass } = await follow({ targets: ['deployment/web'] }, [deployment(rolledOut(2))]);
    assert.doesNotMatch(await pass(10), /Warning/);
    script.put(deployment(rolledOut(2, 1)));
    assert.match(await pass(30), /^Warning: deployment\/web stopped being ready: [^\n]*$/);
    script.put(deployment(rolledOut(2)));
    assert.equal(await pass(30), 'Note: deployment/web recovered.');
    script.put(deployment(rolledOut(2, 1, { observedGeneration: 2 }), { generation: 2 }));
    assert.equal(await pass(290), '');
    assert.match(await pass(400), /^Warning: deployment\/web is still not ready after 5m[^\n]*$/);
  });

  it('tells of the recovery of what was broken at the start', async () => {
    const { script, pass } = await follow({ targets: ['pod/web', 'cm/flag'] }, [podIn(podStatus.crashing())]);
    assert.match(await pass(10), /^Warning: pod\/web is blocked: [^\n]*$/);
    script.put(podIn(podStatus.ready()));
    assert.equal(await pass(10), 'Note: pod/web recovered.');
    script.put(inShop(object('v1', 'ConfigMap', 'flag')));
    assert.equal(await pass(10), 'Note: configmap/flag is ready.');
  });

  it('tells of a deletion, by name or from a set, but not of a finished Pod that is cleared away', async () => {
    const [flag, web, done] = [
      inShop(object('v1', 'ConfigMap', 'flag')),
      podIn(podStatus.ready()),
      podIn(podStatus.succeeded(), 'done'),
    ];
    const objects = [flag, web, done, podIn(podStatus.ready(), 'other')];
    const { script, pass } = await follow({ targets: ['cm/flag', 'pods'] }, objects);
    assert.equal(await pass(5), '');
    for (const [gone, told] of [
      [flag, 'Warning: configmap/flag was deleted.'],
      [web, 'Warning: pod/web was deleted.'],
      [done, ''],
    ]) {
      script.remove(gone);
      assert.equal(await pass(10), told);
    }
  });

  it('tells when a blocked Pod has been replaced', async () => {
    const owner = inShop(workload('ReplicaSet', 'web'));
    const [old, next] = [
      podIn(podStatus.crashing(), 'old', ownedBy(owner)),
      podIn(podStatus.ready(), 'next', ownedBy(owner)),
    ];
    const { script, pass } = await follow({ targets: ['pods'] }, [old]);
    assert.match(await pass(5), /pod\/old is blocked/);
    script.put(next);
    script.remove(old);
    assert.equal(await pass(20), 'Note: All is ready again.');
  });

  it('does not warn again, nor of a deletion, when the wait reads its files again', async () => {
    const objects = [podIn(podStatus.crashing()), podIn(podStatus.ready(), 'other')];
    const { script, session, pass } = await follow({ targets: ['pods'] }, objects);
    assert.match(await pass(5), /pod\/web is blocked/);
    script.latencyMs = 600;
    await session.reload();
    assert.equal(await pass(20), '');
    script.put(podIn(podStatus.ready()));
    assert.equal(await pass(20), 'Note: pod/web recovered.');
  });

  it('puts many into one sentence', async () => {
    const all = [...'abcdefg'].map((name) => podIn(podStatus.unschedulable(), name));
    const { pass } = await follow({ targets: ['pods'] }, all);
    assert.match(await pass(20), /^Warning: pod\/a, pod\/b, pod\/c and 4 more are blocked\. pod\/a: [^\n]*$/);
  });

  it('tells of a cluster that stays lost and of its return, but not of a short outage', async () => {
    const { script, pass } = await follow({ targets: ['pod/web'] }, [podIn(podStatus.ready())]);
    async function outage(seconds) {
      script.fault = unreachable;
      script.cut();
      const during = await pass(seconds);
      script.fault = undefined;
      return [during, await pass(40)];
    }
    await pass(5);
    assert.deepEqual(await outage(4), ['', '']);
    const [during, after] = await outage(60);
    assert.match(during, /^Warning: [^\n]*last seen[^\n]*$/);
    assert.equal(after, 'Note: Connected again.');
  });
});

describe("a running wait's news", () => {
  it('is that a resource is blocked, once, and nothing else', async () => {
    const { script, pass } = await follow({ targets: ['pod/web', 'cm/never'] }, [podIn(podStatus.ready())], {
      mode: 'wait',
    });
    const told = [];
    for (const status of [podStatus.unschedulable(), podStatus.ready(), podStatus.crashing()]) {
      script.put(podIn(status));
      told.push(await pass(10));
    }
    assert.match(told[0], /^Warning: pod\/web is blocked: .*cpu/i);
    assert.deepEqual(told.slice(1), ['', '']);
  });
});
