import assert from 'node:assert/strict';
import { cpSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { projectRoot } from '../sandbox/editor.mjs';
import { run } from '../sandbox/tools.mjs';
import { cliPath, kubeready, userNode } from '../support/cli.mjs';
import { folderWith } from '../support/files.mjs';

describe("the command line's compiled code", () => {
  it('is taken by the Node that built it', async () => {
    const script = `
      const [launcher, dist] = process.argv.slice(1);
      const { cachePath, compile } = require(launcher);
      compile(dist, fs.readFileSync(cachePath(dist))).cachedDataRejected`;
    const launcher = join(projectRoot, 'scripts/launcher/compiled.cjs');
    assert.equal((await run(userNode, ['-p', script, launcher, dirname(cliPath)])).stdout, 'false\n');
  });

  it('is not needed', async () => {
    const dist = folderWith({});
    cpSync(dirname(cliPath), dist, { recursive: true });
    const cache = join(
      dist,
      readdirSync(dist).find((name) => name.endsWith('.cache')),
    );
    for (const spoil of [() => writeFileSync(cache, 'something else'), () => rmSync(cache)]) {
      spoil();
      assert.match((await kubeready('--help', { program: join(dist, 'cli.js') })).stdout, /^Wait until/);
    }
  });
});
