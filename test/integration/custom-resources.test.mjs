import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryFolder } from '../sandbox/processes.mjs';
import { bareCluster, uniqueName } from '../sandbox/shared.mjs';
import { condition, object } from '../support/objects.mjs';
import { scene } from '../support/scene.mjs';

describe('custom resources', () => {
  const group = `${uniqueName('widgets')}.example.com`;
  let s;
  before(async () => (await bareCluster()).api.defineKind({ group, kind: 'Widget', shortNames: ['wdg'] }));
  beforeEach(async () => (s = await scene()));
  const widget = (status) => s.create(object(`${group}/v1`, 'Widget', 'w', { spec: { size: 1 }, status }));
  const target = `widgets.${group}/w`;

  for (const [where, readyAt] of Object.entries({
    status: (observedGeneration) => ({ observedGeneration, conditions: [condition('Ready')] }),
    condition: (observedGeneration) => ({ conditions: [{ ...condition('Ready'), observedGeneration }] }),
  })) {
    it(`is not ready after an edit until its ${where} has seen the new generation`, async () => {
      const w = await widget(readyAt(1));
      await s.api.patch(w, { spec: { size: 2 } });
      const waits = [s.run(target), s.run(`${target} --for condition=Ready`)];
      for (const waiting of waits) await waiting.shows(/has not seen generation 2/);
      await s.api.setStatus(w, readyAt(2));
      for (const waiting of waits) assert.equal((await waiting).code, 0);
    });
  }

  it('goes from no status, through null conditions and an error, to ready', async () => {
    const w = await widget();
    const waiting = s.run(`wdg.${group}/w`);
    await waiting.shows(/progressing/);
    await s.api.setStatus(w, { conditions: null });
    await s.api.setStatus(w, { conditions: [condition('Ready', 'False', 'ReconcileError', 'cannot reach the vault')] });
    await waiting.shows(/cannot reach the vault/);
    await s.api.setStatus(w, { conditions: [condition('Ready')] });
    assert.equal((await waiting).code, 0);
    assert.doesNotMatch(waiting.output.stderr, /unknown|failed/);
  });

  it('keeps the error in the report while its controller tries again', async () => {
    const w = await widget({ conditions: [condition('Ready', 'False', 'InstallFailed', 'chart not found')] });
    const waiting = s.run(target);
    await waiting.shows(/blocked/);
    await s.api.setStatus(w, { conditions: [condition('Ready', 'Unknown', 'Progressing', 'reconciling')] });
    await waiting.shows(/reconciling/);
    waiting.child.kill('SIGINT');
    assert.match((await waiting).stdout, /progressing.*earlier: .*chart not found/s);
  });

  it('waits for a kind that is defined later', async () => {
    const waiting = s.run(`gadgets.${group}/g`);
    await waiting.shows(/serves no kind/);
    const { apiVersion, kind } = await s.api.defineKind({ group, kind: 'Gadget' });
    await s.create(object(apiVersion, kind, 'g', { status: { conditions: [condition('Ready')] } }));
    assert.equal((await waiting).code, 0);
  });

  it('is ready by existing when its kind has no status subresource', async () => {
    const { apiVersion, kind } = await s.api.defineKind({ group, kind: 'Setting', status: false });
    await s.create(object(apiVersion, kind, 'one'));
    assert.equal((await s.run(`status setting.${group}/one`)).code, 0);
  });

  it('is unknown with a status that says nothing we know, until kubeready.yaml has a rule for it', async () => {
    const w = await widget({ mood: 'sleepy' });
    assert.match((await s.run(`status ${target}`)).stdout, /unknown .*mood.*--for/s);
    const cwd = temporaryFolder('rules');
    const rule = {
      apiVersion: `${group}/v1`,
      kind: 'Widget',
      inProgress: 'status.mood == "sleepy"',
      failed: 'status.mood == "angry"',
      current: 'status.mood != ""',
    };
    writeFileSync(join(cwd, 'kubeready.yaml'), JSON.stringify({ version: 1, rules: [rule] }));
    for (const [mood, code] of [
      ['sleepy', 1],
      ['angry', 3],
      ['happy', 0],
    ]) {
      await s.api.setStatus(w, { mood });
      assert.equal((await s.run(`status ${target}`, { cwd })).code, code, mood);
    }
  });
});
