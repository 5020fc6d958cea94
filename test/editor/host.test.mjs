// Runs host/suite.cjs inside real extension hosts, and reports each of its tests as one of these.
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Mocha from 'mocha';
import { startCluster } from '../sandbox/cluster.mjs';
import { runInExtensionHost } from '../sandbox/editor.mjs';
import { temporaryFolder } from '../sandbox/processes.mjs';
import { chosenEditors, chosenFiles, hostGrep } from './support/selection.mjs';

for (const { name, version } of chosenEditors('oldest', 'current')) {
  describe(`the extension host of ${name}`, function () {
    this.timeout(600_000);
    const log = [];
    let exitCode;

    before(async () => {
      // Its tests make Nodes and kinds of fixed names, so each run has a cluster to itself.
      const cluster = await startCluster();
      const results = join(temporaryFolder(), 'results.json');
      const { server, ca, token, kubeconfig } = cluster;
      const files = chosenFiles('host').map(({ path }) => path);
      const given = { server, ca, token, kubeconfig, results, files, grep: hostGrep };
      exitCode = await runInExtensionHost({
        suite: join(import.meta.dirname, 'host/suite.cjs'),
        version,
        env: { ...cluster.env, KUBEREADY_TEST: JSON.stringify(given) },
        log: (line) => log.push(line),
      }).finally(() => cluster.stop());
      for (const { title, ms, failure } of existsSync(results) ? JSON.parse(readFileSync(results, 'utf8')) : []) {
        this.addTest(new Mocha.Test(ms > 2000 ? `${title} (${ms}ms)` : title, () => assert.ifError(failure)));
      }
    });

    it('runs the suite to its end', () => {
      assert.equal(exitCode, 0, log.join('\n'));
      assert.ok(this.tests.length > 1);
    });
  });
}
