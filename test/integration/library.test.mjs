import assert from 'node:assert/strict';
import { InputError, query, wait } from '../../dist/index.js';
import { until } from '../sandbox/shared.mjs';
import { pod, podStatus } from '../support/objects.mjs';
import { scene } from '../support/scene.mjs';

describe('the library', () => {
  let s;
  beforeEach(async () => (s = await scene()));

  it('tells of changes, and resolves to the result', async () => {
    const updates = [];
    const waiting = wait(
      { targets: ['pod/web'] },
      { kubeconfig: s.kubeconfig, objects: true, onUpdate: (update) => updates.push(update) },
    );
    await until(() => updates.at(-1)?.resources[0]?.state === 'missing', 'an update');
    await s.create(pod('web', { status: podStatus.ready() }));
    const { outcome, resources } = await waiting;
    assert.deepEqual([outcome, resources[0].object.status.phase], ['ready', 'Running']);
  });

  it('reads afresh for every query', async () => {
    const web = await s.create(pod('web'));
    for (let round = 0; round < 20; round++) {
      await s.api.setStatus(web, round % 2 ? podStatus.ready() : podStatus.unready());
      assert.equal(
        (await query({ targets: ['pod/web'] }, { kubeconfig: s.kubeconfig })).outcome,
        round % 2 ? 'ready' : 'timeout',
      );
    }
  });

  it('resolves as cancelled, also when the signal has aborted already', async () => {
    for (const signal of [AbortSignal.timeout(200), AbortSignal.abort()]) {
      assert.equal((await wait({ targets: ['pod/web'] }, { kubeconfig: s.kubeconfig, signal })).outcome, 'cancelled');
    }
  });

  it('rejects bad options with an InputError that quotes no kubeconfig', async () => {
    for (const [options, message] of [
      [{ signal: new AbortController() }, /signal must be an AbortSignal/],
      [{ kubeconfig: { users: [{ user: { token: 'swordfish' } }] } }, /kubeconfig must be a path/],
      [{ kubeconfig: 'users:\n- user: { token: swordfish }' }, /not as its contents/],
    ]) {
      const isClear = (error) =>
        error instanceof InputError && message.test(error.message) && !/swordfish/.test(error.stack);
      await assert.rejects(query({}, options), isClear);
    }
  });

  it('rejects bad input with an InputError', async () => {
    await assert.rejects(
      wait({ timout: 5 }),
      (error) => error instanceof InputError && /unknown key "timout"\. Did you mean "timeout"\?/.test(error.message),
    );
  });
});
