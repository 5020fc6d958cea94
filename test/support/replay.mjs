import { Collection } from '../../src/cluster/collection.ts';
import { DumpStore } from '../../src/cluster/dump-store.ts';
import { planWait } from '../../src/definition/plan.ts';
import { matchesFields, parseFieldSelector } from '../../src/kubernetes/selector.ts';
import { Tracker } from '../../src/wait/tracking/tracker.ts';

/** A store that a recording feeds. Kinds with no namespace were not recorded, so they are unreadable. */
class RecordedStore extends DumpStore {
  #collections = new Map();
  #past = [];
  #logs;

  constructor(logs) {
    super([]);
    this.#logs = logs;
  }

  collection({ type, fields }) {
    const key = `${type.kind} ${fields}`;
    if (!this.#collections.has(key)) {
      const collection = new Collection();
      const requirements = fields ? parseFieldSelector(fields) : [];
      const take = ({ type: change, object }) =>
        object.kind === type.kind &&
        matchesFields(requirements, object) &&
        collection.apply(object, change === 'DELETED');
      if (type.namespaced) collection.replace([]);
      else collection.deny(`The recording holds no ${type.plural}`);
      this.#past.forEach(take);
      this.#collections.set(key, { collection, take });
    }
    return this.#collections.get(key).collection;
  }

  logs({ pod, container, previous }) {
    const log = this.#logs[`${pod.metadata.name}/${container}`]?.[previous ? 'previous' : 'current'];
    return { lines: log?.trim().split('\n') };
  }

  play(event) {
    this.#past.push(event);
    for (const { take } of this.#collections.values()) take(event);
  }
}

/** The snapshot of a wait after each event of a recording, and at each moment when time alone changes it. */
export async function replay({ timeline, logs, namespace, wait, startedAt, waitStartsAtMs, endedAtMs }) {
  const store = new RecordedStore(logs);
  const tracker = new Tracker(await planWait({ targets: [wait] }), store, namespace, {
    mode: 'wait',
    logs: true,
    userRules: new Map(),
  });
  const start = Date.parse(startedAt);
  const snapshots = [];
  const look = (ms) => {
    tracker.update(start + ms, ms - waitStartsAtMs);
    tracker.board.isLoaded = true;
    const own = { mode: 'wait', context: 'recorded', loaded: true, notes: [], connection: { state: 'live' } };
    snapshots.push({ ...own, ...tracker.tally, ms, state: tracker.tally.resources[0].state, clusterTime: start + ms });
  };
  const runUntil = (ms) => {
    if (snapshots.length === 0) look(waitStartsAtMs);
    while (tracker.recheckAt <= start + ms) look(tracker.recheckAt - start);
  };
  for (const event of timeline.filter(({ ms }) => ms <= endedAtMs)) {
    const isDuringWait = event.ms > waitStartsAtMs;
    if (isDuringWait) runUntil(event.ms);
    store.play(event);
    if (isDuringWait) look(event.ms);
  }
  runUntil(endedAtMs);
  look(endedAtMs);
  return snapshots;
}
