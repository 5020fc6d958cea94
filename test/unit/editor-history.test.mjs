import assert from 'node:assert/strict';
import { News } from '../../src/editor/notifications/news.ts';
import { timeline } from '../../src/report/timeline.ts';

/** A Pod that has been in these states, a second each. */
const pod = (name, ...states) => ({
  id: name,
  kind: 'Pod',
  name,
  state: states.at(-1),
  causes: [],
  history: states.map((state, index) => ({ state, atMs: index * 1000 })),
});

const snapshot = (...resources) => ({
  mode: 'monitor',
  loaded: true,
  context: '',
  connection: { state: 'live' },
  elapsedMs: 4000,
  resources,
  ready: resources.filter(({ state }) => state === 'ready').length,
  total: resources.length,
});

describe("a monitor's news", () => {
  /** What is told after each snapshot but the first. */
  function told(...snapshots) {
    const news = new News();
    return snapshots
      .slice(1)
      .map((next, index) => (news.note(snapshots[index], next) ? news.take(next).sentences.join(' ') : ''));
  }

  it('tells a drop and a recovery once each', () => {
    const states = ['ready', 'progressing', 'blocked', 'ready'];
    const steps = [1, 2, 3, 4, 4].map((length) => snapshot(pod('a', ...states.slice(0, length))));
    assert.deepEqual(told(...steps), ['pod/a stopped being ready.', '', 'pod/a recovered.', '']);
  });

  it('tells a drop that was over before the next snapshot', () => {
    assert.deepEqual(told(snapshot(pod('a', 'ready')), snapshot(pod('a', 'ready', 'blocked', 'ready'))), [
      'pod/a stopped being ready. pod/a recovered.',
    ]);
  });

  it('says nothing of one that starts well, but tells of one that gets stuck', () => {
    const steps = [[pod('a', 'progressing')], [pod('a', 'progressing', 'ready'), pod('b', 'blocked')]];
    assert.deepEqual(told(snapshot(), ...steps.map((pods) => snapshot(...pods))), ['', 'pod/b became stuck.']);
  });

  it('tells when a Pod that went has been replaced', () => {
    const steps = [
      pod('a', 'ready'),
      pod('a', 'ready', 'terminating'),
      pod('b', 'progressing'),
      pod('b', 'progressing', 'ready'),
    ];
    assert.deepEqual(told(...steps.map((each) => snapshot(each))), [
      'pod/a stopped being ready.',
      '',
      'All is ready again.',
    ]);
  });

  it('puts many into one sentence', () => {
    const all = (...states) => snapshot(...[...'abcdefg'].map((name) => pod(name, ...states)));
    assert.deepEqual(told(all('ready'), all('ready', 'blocked')), [
      'pod/a, pod/b, pod/c and 4 more stopped being ready.',
    ]);
  });
});

describe('a timeline', () => {
  it('puts the slowest first, and names it', () => {
    const { answer, bars } = timeline(snapshot(pod('quick', 'ready'), pod('slow', 'missing', 'blocked', 'ready')));
    assert.equal(answer, 'pod/slow took longest: ready after 2s.');
    assert.deepEqual(
      bars[0].spans.map(({ state, from, to }) => `${state} ${from} ${to}`),
      ['missing 0 0.25', 'blocked 0.25 0.5', 'ready 0.5 1'],
    );
  });

  it('keeps what is not ready when there are too many for a bar each', () => {
    const many = Array.from({ length: 5000 }, (_, index) => pod(`p${index}`, 'progressing', 'ready'));
    const { bars, omitted } = timeline(snapshot(...many, pod('stuck', 'blocked')));
    assert.deepEqual([bars[0].name, bars.length + omitted], ['pod/stuck', 5001]);
  });
});
