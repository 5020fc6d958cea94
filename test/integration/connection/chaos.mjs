// One random wait: its objects change and its connection fails by a seeded script, and what happened is written down.
import { setTimeout as sleep } from 'node:timers/promises';
import { startProxy } from '../../sandbox/proxy.mjs';
import { pod, podStatus, rolledOut, workload } from '../../support/objects.mjs';
import { library } from './rig.mjs';

const timeoutMs = 4000;

const kinds = {
  pod: { build: pod, status: (isReady) => (isReady ? podStatus.ready() : podStatus.unready()) },
  deployment: {
    build: (name, more) => workload('Deployment', name, more),
    status: (isReady) => rolledOut(1, isReady ? 1 : 0),
  },
};

const failing = (status, headers) => (proxy, size) => proxy.answer({ status, headers, times: 1 + (size % 3) });
const faults = {
  reset: (proxy) => proxy.reset(),
  410: (proxy) => proxy.expireWatches(),
  429: (proxy, size) => [failing(429, { 'retry-after': '1' })(proxy, size), proxy.endWatches()],
  500: (proxy, size) => [failing(500)(proxy, size), proxy.reset()],
  503: failing(503),
  stall: (proxy) => proxy.stall(),
  blackout: (proxy) => proxy.stall({ newConnections: true }),
  resume: (proxy) => proxy.resume(),
};

/** `random` gives numbers from 0 up to 1. */
export function script(random) {
  const below = (limit) => Math.floor(random() * limit);
  const oneOf = (choices) => choices[below(choices.length)];
  const [goal, isSet, stableForMs] = [oneOf(['ready', 'ready', 'delete']), oneOf([true, false]), oneOf([0, 0, 1500])];
  const slots = oneOf([
    ['pod'],
    ['deployment'],
    ['pod', 'pod'],
    ['pod', 'deployment'],
    ['pod', 'deployment', 'pod'],
  ]).map((kind) => ({ kind, byAbsence: goal === 'delete', isMet: random() < 0.3 }));
  // A visitor joins the set, never ready, and leaves it again.
  if (isSet && goal === 'ready') slots.push({ kind: slots[0].kind, byAbsence: true, isMet: true });
  // A named object that comes back has another uid, which meets the goal too.
  const mayRelapse = isSet || goal === 'ready';
  const changes = Array.from({ length: below(4 * slots.length + 1) }, () => ({
    atMs: below(timeoutMs),
    slot: below(slots.length),
    isMet: !mayRelapse || random() < 0.7,
  }));
  const troubles = Array.from({ length: below(5) }, () => ({
    atMs: below(timeoutMs + 300),
    fault: oneOf(Object.keys(faults)),
    size: below(100),
  }));
  // Most blackouts end in time for the last read.
  if (random() < 0.8) troubles.push({ atMs: timeoutMs + below(1500), fault: 'resume' });
  const inOrder = (steps) => steps.sort((a, b) => a.atMs - b.atMs);
  return { goal, isSet, stableForMs, slots, changes: inOrder(changes), troubles: inOrder(troubles) };
}

/** Plays a script. Each slot's history is a list of `{ isMet, from, to }`: its write took effect between the two. */
export async function play({ cluster, api, namespace }, id, { goal, isSet, stableForMs, slots, changes, troubles }) {
  const objects = slots.map(({ kind }, index) =>
    kinds[kind].build(`${id}-${index}`, { namespace, labels: { run: id, app: `${id}-${index}` } }),
  );
  const histories = slots.map(() => []);
  async function set(index, isMet) {
    const [{ kind, byAbsence }, object, last] = [slots[index], objects[index], histories[index].at(-1)];
    if (last?.isMet === isMet) return;
    const write = { isMet, from: Date.now() };
    if (byAbsence) await (isMet ? api.remove(object) : api.create(object));
    else if (last) await api.setStatus(object, kinds[kind].status(isMet));
    else await api.create({ ...object, status: kinds[kind].status(isMet) });
    histories[index].push({ ...write, to: Date.now() });
  }
  for (const [index, { isMet }] of slots.entries()) await set(index, isMet);

  const proxy = await startProxy(cluster);
  const targets = isSet
    ? [...new Set(slots.map(({ kind }) => kind))].map((kind) => ({ kind, selector: `run=${id}` }))
    : slots.map(({ kind }, index) => `${kind}/${id}-${index}`);
  const definition = { namespace, targets, for: goal, timeout: `${timeoutMs}ms`, stableFor: `${stableForMs}ms` };
  const startedAt = Date.now();
  const ended = new AbortController();
  async function follow(steps, act) {
    for (const step of steps) {
      await sleep(Math.max(0, startedAt + step.atMs - Date.now()), undefined, ended).catch(() => {});
      if (!ended.signal.aborted) await act(step);
    }
  }
  const injected = [];
  const playing = Promise.all([
    follow(changes, ({ slot, isMet }) => set(slot, isMet)),
    follow(troubles, ({ fault, size }) => [injected.push(fault), faults[fault](proxy, size)]),
  ]);
  const result = await library.wait(definition, { kubeconfig: proxy.kubeconfig });
  const endedAt = Date.now();
  ended.abort();
  await playing;
  await proxy.stop();
  await Promise.all(objects.map((object) => api.remove(object)));
  const deadline = endedAt - result.elapsedMs + timeoutMs;
  const isAway = injected.lastIndexOf('blackout') > injected.lastIndexOf('resume');
  const wasRefused = proxy.requests.some(({ status, at }) => status >= 429 && at >= startedAt + timeoutMs);
  const wasTroubled = injected.some((fault) => fault !== 'resume');
  return { result, histories, startedAt, deadline, endedAt, wasTroubled, wasAwayAtEnd: isAway || wasRefused };
}
