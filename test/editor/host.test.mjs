// Runs host/suite.cjs inside real extension hosts, and reports each of its tests as one of these.
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Mocha from 'mocha';
import { startCluster } from '../sandbox/cluster.mjs';
import { runInExtensionHost } from '../sandbox/editor.mjs';
import { temporaryFolder } from '../sandbox/processes.mjs';
import { editors } from './support/editors.mjs';

for (const [name, version] of editors) {
  describe(`the extension host of ${name}`, function () {
    this.timeout(400_000);
    const log = [];
    let exitCode;

    before(async () => {
      // Its tests make Nodes and kinds of fixed names, so each run has a cluster to itself.
      const cluster = await startCluster();
      const results = join(temporaryFolder(), 'results.json');
      const { server, ca, token, kubeconfig } = cluster;
      exitCode = await runInExtensionHost({
        suite: join(import.meta.dirname, 'host/suite.cjs'),
        version,
        env: { ...cluster.env, KUBEREADY_TEST: JSON.stringify({ server, ca, token, kubeconfig, results }) },
        log: (line) => log.push(line),
      }).finally(() => cluster.stop());
      for (const { title, failure } of existsSync(results) ? JSON.parse(readFileSync(results, 'utf8')) : []) {
        this.addTest(new Mocha.Test(title, () => assert.ifError(failure)));
      }
    });

    it('runs the suite to its end', () => {
      assert.equal(exitCode, 0, log.join('\n'));
      assert.ok(this.tests.length > 1);
    });
  });
}
