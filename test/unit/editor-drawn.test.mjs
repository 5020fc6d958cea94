import assert from 'node:assert/strict';
import { Drawn } from '../../src/editor/tree/drawn.ts';

const row = (id, label, children) => ({
  id,
  item: () => ({ label }),
  content: () => ({ children }),
  become(later) {
    return Object.assign(this, later);
  },
});

describe('redrawing a wait in the tree', () => {
  let pods, drawn, wait, workload;
  const outdated = () => drawn.outdated(wait).map(({ id }) => id);
  beforeEach(() => {
    pods = { a: 'Pending', b: 'Pending' };
    wait = row('wait', 'shop', () => [row('web', 'web', () => Object.entries(pods).map((each) => row(...each)))]);
    drawn = new Drawn();
    drawn.item(wait);
    [workload] = drawn.children(wait);
    drawn.item(workload);
    for (const pod of drawn.children(workload)) drawn.item(pod);
  });

  it('touches only the rows that look different', () => {
    assert.deepEqual(outdated(), []);
    pods.b = 'Ready';
    assert.deepEqual(outdated(), ['b']);
  });

  it('redraws a row that has gained or lost a child', () => {
    delete pods.a;
    assert.deepEqual(outdated(), ['web']);
  });

  it('stops looking beneath a row that was folded', () => {
    drawn.forget(workload);
    assert.deepEqual(outdated(), ['web']);
    drawn.item(workload);
    pods.b = 'Ready';
    assert.deepEqual(outdated(), []);
  });
});
