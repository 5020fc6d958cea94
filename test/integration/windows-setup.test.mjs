import assert from 'node:assert/strict';
import { X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { projectRoot } from '../sandbox/editor.mjs';
import { installWindows, windowsNode, windowsPath } from '../sandbox/windows.mjs';
import { cliPath } from '../support/cli.mjs';
import { folderWith } from '../support/files.mjs';
import { scene } from '../support/scene.mjs';

describe('on Windows', () => {
  before(async function () {
    if (!(await installWindows())) this.skip();
  });

  it("a Node that cannot read the system's certificates trusts those of the root store", async () => {
    const { cluster } = await scene();
    const { raw, fingerprint } = new X509Certificate(cluster.ca);
    const blob = Buffer.concat([Buffer.from(Uint32Array.of(32, 1, raw.length).buffer), raw]).toString('hex');
    const key = `HKCU\\Software\\Microsoft\\SystemCertificates\\Root\\Certificates\\${fingerprint.replaceAll(':', '')}`;
    const reg = (...args) =>
      windowsNode(['-e', `require('child_process').execFileSync('reg', ${JSON.stringify([...args, '/f'])})`]);
    const kubeconfig = windowsPath(cluster.writeKubeconfig({ cluster: { 'certificate-authority-data': undefined } }));
    const asNode20 = "delete require('tls').getCACertificates; require(process.argv[1])";
    const status = () =>
      windowsNode(['-e', asNode20, '--', windowsPath(cliPath), 'status', 'ns/default', '--kubeconfig', kubeconfig]);

    assert.match((await status()).stdout, /TLS with .* failed/);
    await reg('add', key, '/v', 'Blob', '/t', 'REG_BINARY', '/d', blob);
    const { code, stdout, stderr } = await status().finally(() => reg('delete', key));
    assert.equal(code, 0, stdout + stderr);
  });

  it('a fresh clone starts npm, which is a batch file there, before it packages', async () => {
    const own = (path) => ({ [path]: readFileSync(join(projectRoot, path)) });
    const cwd = folderWith({
      ...own('scripts/run.mjs'),
      ...own('test/sandbox/tools.mjs'),
      'package-lock.json': '{}',
      'bin/npm.cmd': '@echo npm %*\r\n',
      'scripts/build.mjs': '',
      'scripts/package.mjs': "console.log('packaged')",
      'path.cjs': "process.env.Path = require('path').join(__dirname, 'bin')",
    });
    const { code, stdout, stderr } = await windowsNode(['-r', './path.cjs', 'scripts/run.mjs', 'scripts/package.mjs'], {
      cwd,
    });
    assert.deepEqual([code, stdout.trim().split(/\r?\n/)], [0, ['npm ci', 'packaged']], stderr);
  });
});
