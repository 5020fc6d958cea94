import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { timeline } from '../../src/report/timeline.ts';
import { replay } from '../support/replay.mjs';

const epoch = Date.parse('2026-01-01T00:00:00Z');
const at = (seconds) => new Date(epoch + seconds * 1000).toISOString();
const since = (type, seconds) => ({ type, status: 'True', lastTransitionTime: at(seconds) });
const running = (name, seconds, more) => ({ name, state: { running: { startedAt: at(seconds) } }, ...more });
const finished = (name, from, to) => ({ name, state: { terminated: { startedAt: at(from), finishedAt: at(to) } } });

/** A ready Pod. Its times are seconds after its creation. */
function podOf(name, { created = 0, scheduled = 0, started, ready, inits = [], restartCount = 0, hash = 'new' }) {
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name, creationTimestamp: at(created), labels: { 'pod-template-hash': hash } },
    spec: { initContainers: [{ name: 'proxy', restartPolicy: 'Always' }] },
    status: {
      conditions: [since('PodScheduled', created + scheduled), since('Ready', created + ready)],
      initContainerStatuses: inits,
      containerStatuses: [running('app', created + started, { restartCount })],
    },
  };
}

const workloadOf = (name, ...pods) => ({
  kind: 'Deployment',
  name,
  state: 'ready',
  causes: [],
  history: [{ state: 'ready', atMs: 0 }],
  pods,
});

/** Of a wait that began, and passed at once, this many seconds after the epoch. */
const timelineAt = (seconds, ...resources) =>
  timeline({
    mode: 'wait',
    outcome: 'ready',
    context: '',
    connection: {},
    elapsedMs: 50,
    clusterTime: epoch + seconds * 1000,
    resources,
  });

const labels = ({ spans }) => spans.map(({ label }) => label);

const recordingOf = (name) =>
  JSON.parse(readFileSync(new URL(`../fixtures/recordings/${name}.json`, import.meta.url), 'utf8'));

describe('a timeline', () => {
  it('explains a rollout that ended an hour before the wait began', () => {
    const inits = [running('proxy', 15), finished('migrate', 15, 45), finished('warm', 47, 50)];
    const { answer, charts } = timelineAt(
      3600,
      workloadOf('web', podOf('a', { scheduled: 3, inits, started: 52, ready: 60 })),
    );
    assert.equal(answer, 'deployment/web took longest: ready after 1m. The largest part is 30s: init: migrate.');
    assert.deepEqual(labels(charts[0].bars[0]), [
      'scheduling (3s)',
      'image pull (12s)',
      'init: migrate (30s)',
      'image pull (2s)',
      'init: warm (3s)',
      'image pull (2s)',
      'start until ready (8s)',
    ]);
    assert.equal(charts[0].bars[0].spans.at(-1).to, 1);
  });

  it('shows the Pods of the latest revision one after another, and leaves out an older one', () => {
    const times = { started: 4, ready: 10 };
    const pods = [
      podOf('old', { ...times, hash: 'old' }),
      podOf('a', { ...times, created: 20 }),
      podOf('b', { ...times, created: 30 }),
    ];
    const [{ bars }] = timelineAt(50, workloadOf('web', ...pods)).charts;
    assert.deepEqual(
      bars.map(({ name, spans }) => `${name} ${spans[0].from}`),
      ['deployment/web 0', 'pod/a 0', 'pod/b 0.5'],
    );
    assert.equal(bars[0].totals, 'start until ready (12s) · image pull (8s)');
  });

  it("does not let last week's rollout squeeze today's", () => {
    const week = 7 * 86400;
    const [old, fresh] = [podOf('a', { started: 5, ready: 90 }), podOf('b', { created: week, started: 5, ready: 10 })];
    const { charts } = timelineAt(week + 20, workloadOf('db', old), workloadOf('web', old, fresh));
    assert.deepEqual(
      charts.map(({ bars }) => bars.map(({ name, result }) => `${name} ${result}`)),
      [['deployment/web ready after 10s'], ['deployment/db ready after 1m30s']],
    );
  });

  it('takes neither a restart for an image pull, nor a day of good running for a start', () => {
    const barOf = (times) => labels(timelineAt(100_000, workloadOf('web', podOf('a', times))).charts[0].bars[0]);
    assert.deepEqual(barOf({ started: 18, ready: 19, restartCount: 2 }), [
      '2 restarts (18s)',
      'start until ready (1s)',
    ]);
    assert.deepEqual(barOf({ started: 86400, ready: 86405, restartCount: 1 }), ['start until ready (5s)']);
    assert.deepEqual(barOf({ started: 2, ready: 86400 }), ['image pull (2s)']);
  });

  it('shows only the latest rollout of a resource that a monitor saw ready in between', () => {
    const states = [
      ['progressing', 0],
      ['ready', 10],
      ['progressing', 60],
      ['ready', 70],
    ];
    const history = states.map(([state, seconds]) => ({ state, atMs: seconds * 1000 }));
    const pods = [podOf('a', { started: 2, ready: 10 }), podOf('b', { created: 60, started: 3, ready: 10 })];
    const resources = [{ ...workloadOf('web', ...pods), history }];
    const { charts } = timeline({
      context: '',
      connection: {},
      elapsedMs: 80_000,
      clusterTime: epoch + 80_000,
      resources,
    });
    assert.deepEqual(charts[0].bars.map(labels), [['image pull (3s)', 'start until ready (7s)']]);
  });

  it('lays the time before the wait at the door of a cause that held when it began', async () => {
    const recording = recordingOf('configmap-missing');
    const late = { ...recording, waitStartsAtMs: recording.endedAtMs - 3000 };
    const { answer, charts } = timeline((await replay(late)).result);
    assert.match(answer, /largest part is \w+: ConfigMap not found/);
    for (const bar of charts[0].bars) assert.doesNotMatch(labels(bar).join(), /image pull/);
  });

  it('labels a blocked stretch with its cause, also once it is over', async () => {
    const [bar] = timeline((await replay(recordingOf('configmap-arrives-late'))).result).charts[0].bars;
    assert.match(bar.result, /^ready after/);
    assert.match(bar.spans.find(({ kind }) => kind === 'blocked').label, /^ConfigMap not found: \S+ \(\d/);
  });

  it('keeps what is not ready when there are too many for a bar each', () => {
    const many = Array.from({ length: 5000 }, (_, index) => workloadOf(`w${index}`));
    const stuck = { ...workloadOf('stuck'), state: 'blocked', history: [{ state: 'blocked', atMs: 0 }] };
    const { charts, omitted } = timelineAt(0, ...many, stuck);
    assert.deepEqual([charts[0].bars[0].name, charts[0].bars.length + omitted], ['deployment/stuck', 5001]);
  });
});
