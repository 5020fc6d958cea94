import assert from 'node:assert/strict';
import { LiveStore } from '../../src/cluster/live/live-store.ts';
import { Reader } from '../../src/cluster/reader.ts';
import { wellKnownType } from '../../src/kubernetes/kinds.ts';
import { fakeClock } from '../support/fake-clock.mjs';
import { refusal, scriptedTransport, unreachable } from '../support/scripted-transport.mjs';

const thing = (name, kind = 'Pod', namespace = 'shop') => ({ apiVersion: 'v1', kind, metadata: { name, namespace } });

function rig() {
  const clock = fakeClock();
  const script = scriptedTransport(clock);
  const told = { lostEvents: 0 };
  const store = new LiveStore({
    transport: script.transport,
    clock,
    follows: true,
    deadline: Infinity,
    onChange() {},
    onLostEvents: () => told.lostEvents++,
    onError: assert.ifError,
  });
  const reader = new Reader(() => {});
  const read = (query, need = 'target') =>
    store.indexer({ type: wellKnownType('Pod'), namespace: 'shop', ...query }, need, reader);
  const pass = (ms) => {
    store.reconcile();
    return clock.runTo(clock.now() - clock.start + ms);
  };
  const verbs = () => script.requests.map(({ verb }) => verb).join(' ');
  return { clock, script, store, reader, told, read, pass, verbs };
}

async function watching() {
  const own = rig();
  own.script.put(thing('web'));
  const pods = own.read();
  await own.pass(1_000);
  return { ...own, names: () => [...pods.all(own.reader).values()].map(({ metadata }) => metadata.name) };
}

describe('a reflector', () => {
  it('lists once, and then watches for an hour with no other list', async () => {
    const { script, pass, names, told } = await watching();
    await pass(3_600_000);
    script.put(thing('api'));
    await pass(0);
    assert.deepEqual(names(), ['web', 'api']);
    assert.equal(script.requests.filter(({ verb }) => verb === 'list').length, 1);
    assert.equal(told.lostEvents, 0);
  });

  it('resumes a stream that is cut from its last version, and loses no event', async () => {
    const { script, pass, names, told, verbs } = await watching();
    script.put(thing('api'));
    await pass(1_000);
    script.cut();
    script.remove(thing('web'));
    await pass(1_000);
    assert.deepEqual([verbs(), script.requests.at(-1).version], ['list watch watch', '2']);
    assert.deepEqual([names(), told.lostEvents], [['api'], 0]);
  });

  it('lists again when its version is too old, and tells that events were lost', async () => {
    const { script, pass, told, verbs } = await watching();
    script.cut(refusal(410));
    await pass(1_000);
    assert.deepEqual([verbs(), told.lostEvents], ['list watch list watch', 1]);
  });

  it('is stale through an outage, backs off to at most 5 s, and then lists again', async () => {
    const { script, store, pass, names } = await watching();
    script.fault = unreachable;
    script.cut();
    script.remove(thing('web'));
    await pass(60_000);
    assert.deepEqual([store.reads[0].sync.is, names()], ['stale', ['web']]);
    const times = script.requests.slice(3).map(({ ms }) => ms);
    const pauses = times.slice(1).map((ms, index) => ms - times[index]);
    assert.ok(Math.max(...pauses) <= 5_000 && pauses.at(-1) >= 2_500, String(pauses));
    script.fault = undefined;
    await pass(5_000);
    assert.deepEqual([store.reads[0].sync.is, names()], ['current', []]);
  });

  it('notices a stream that has gone silent', async () => {
    const { script, pass, names, told } = await watching();
    script.stall();
    script.put(thing('api'));
    await pass(36_000);
    assert.deepEqual([names(), told.lostEvents], [['web', 'api'], 1]);
  });

  it('waits as long as Retry-After asks', async () => {
    const { script, read, pass } = rig();
    script.fault = ({ ms }) => (ms === 0 ? refusal(429, { retryAfterMs: 8_000 }) : undefined);
    read();
    await pass(10_000);
    assert.equal(script.requests[1].ms, 8_000);
  });

  it('falls back from watch to list to get, as each is denied', async () => {
    for (const [denied, polled] of [
      [['watch'], 'list'],
      [['watch', 'list'], 'get'],
    ]) {
      const { script, store, read, pass } = rig();
      script.fault = ({ verb }) => (denied.includes(verb) ? refusal(403) : undefined);
      const pods = read({ narrow: { name: 'web' } });
      await pass(3_000);
      script.put(thing('web'));
      await pass(1_000);
      assert.deepEqual([pods.size, script.requests.at(-1).verb], [1, polled]);
      assert.match(store.notes[0], /No permission/);
    }
  });

  it('doubts a 403 from a server that has just come back, and believes one that lasts', async () => {
    for (const [refusedMs, state] of [
      [1_000, 'loaded'],
      [20_000, 'unreadable'],
    ]) {
      const { clock, script, read, pass } = await watching();
      const until = clock.now() + refusedMs;
      const states = new Set();
      script.fault = () => (clock.now() < until ? refusal(403) : undefined);
      script.cut();
      for (let second = 0; second < 15; second++) states.add(await pass(1_000).then(() => read().state.is));
      assert.equal([...states].at(-1), state);
    }
  });
});

describe("a wait's reflectors", () => {
  it('are shared by their readers, and end when the last has gone', async () => {
    const { clock, script, store, reader, pass } = await watching();
    const other = new Reader(() => {});
    store.indexer({ type: wellKnownType('Pod'), namespace: 'shop' }, 'evidence', other);
    reader.unsubscribe();
    for (let second = 0; second < 5; second++) await pass(1_000);
    assert.deepEqual([script.openWatches().length, store.reads[0].need], [1, 'evidence']);
    other.unsubscribe();
    for (let second = 0; second < 5; second++) await pass(1_000);
    assert.deepEqual([script.openWatches(), store.reads, clock.timers()], [[], [], 0]);
  });

  it('leave none that lingers out of a fresh read', async () => {
    const { script, store, reader, read, pass } = await watching();
    reader.unsubscribe();
    script.stall();
    script.put(thing('api'));
    store.refresh('all');
    const pods = read();
    await pass(10);
    assert.equal(pods.size, 2);
  });

  it('read many names with one list, but Secrets that are evidence by name however many they are', async () => {
    for (const [kind, lists] of [
      ['Pod', 1],
      ['Secret', 50],
    ]) {
      const { script, reader, read, pass } = rig();
      const readAll = () => {
        reader.unsubscribe();
        for (let index = 0; index < 50; index++)
          read({ type: wellKnownType(kind), narrow: { name: `n${index}` } }, 'evidence');
      };
      readAll();
      readAll();
      await pass(10);
      assert.equal(script.requests.length, lists);
      assert.equal(
        script.requests.every(({ fields }) => fields),
        kind === 'Secret',
      );
    }
  });

  it('poll what they have no socket to watch, and keep it current', async () => {
    const { script, read, pass } = rig();
    const secrets = Array.from({ length: 200 }, (_, index) =>
      read({ type: wellKnownType('Secret'), namespace: `n${index}` }),
    );
    await pass(1_000);
    secrets.forEach((_, index) => script.put(thing('key', 'Secret', `n${index}`)));
    await pass(5_000);
    assert.ok(script.openWatches().length < 40);
    assert.ok(secrets.every(({ size }) => size === 1));
  });
});
