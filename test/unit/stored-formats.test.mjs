// The files in a formats-N fixture are what users have stored, so they never change.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { load } from 'js-yaml';
import { compileRules, readSaved } from '../../src/definition/saved.ts';
import { fromStorage, toStorage } from '../../src/editor/waits/stored.ts';

const folder = join(import.meta.dirname, '../fixtures/formats-1');
const read = (file) => load(readFileSync(join(folder, file), 'utf8'));

describe('version 1 of what users store', () => {
  it('opens whole from kubeready.yaml', async () => {
    const { waits, rules } = readSaved(folder);
    assert.deepEqual({ version: 1, waits: Object.fromEntries(waits), rules }, read('kubeready.yaml'));
    assert.deepEqual([...(await compileRules(rules)).keys()], ['Widget.example.com']);
  });

  it("opens whole from a workspace's storage, and is written back the same", () => {
    const stored = read('workspace-state.json');
    assert.deepEqual(toStorage(fromStorage(stored)), stored);
  });

  it("is not mistaken for a later version's", () => {
    assert.deepEqual(fromStorage({ ...read('workspace-state.json'), version: 2 }), { recent: [], monitors: [] });
  });
});
