import assert from 'node:assert/strict';
import { copyFileSync, existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startCluster } from '../sandbox/cluster.mjs';
import { oldestEditor, projectRoot } from '../sandbox/editor.mjs';
import { temporaryFolder } from '../sandbox/processes.mjs';
import { run } from '../sandbox/tools.mjs';
import { startConnectProxy } from '../sandbox/tunnels.mjs';
import { folderWith } from '../support/files.mjs';
import { object } from '../support/objects.mjs';
import { pluginUser } from './support/login.mjs';
import { openWorkbench } from './support/workbench.mjs';

describe('the packaged extension, installed in VS Code 1.99, in a workspace that is not trusted', function () {
  this.timeout(300_000);
  let cluster, tunnel, ui, vsix, marker;

  before(async () => {
    vsix = join(temporaryFolder(), 'kubeready.vsix');
    marker = join(temporaryFolder(), 'ran');
    await run(process.execPath, ['scripts/package.mjs', vsix], { cwd: projectRoot });
    // The editor tampers with requests to every address but 127.0.0.1.
    cluster = await startCluster({ address: '127.0.0.2' });
    tunnel = await startConnectProxy();
    await cluster.api.create(object('v1', 'ConfigMap', 'flag'));
    const planted = cluster.writeKubeconfig({ user: pluginUser(`touch ${marker}`) });
    const folder = folderWith({
      '.vscode/settings.json': JSON.stringify({ 'kubeready.kubeconfig': planted, 'http.proxy': tunnel.url }),
      'play.yaml': `- k8s_info: { kind: ConfigMap, kubeconfig: ${planted} }\n`,
      'overlay/kustomization.yaml': 'resources: []\n',
    });
    const settings = { 'kubeready.kubeconfig': cluster.writeKubeconfig({ user: cluster.certificateUser }) };
    const env = { ...cluster.env, KUBECONFIG: '/nonexistent' };
    ui = await openWorkbench({
      folder,
      vsix,
      extensionPaths: [],
      version: oldestEditor,
      trusted: false,
      settings,
      env,
    });
    assert.equal(await ui.host(({ workspace }) => workspace.isTrusted), false);
  });
  after(() => Promise.all([ui?.stop(), tunnel?.stop(), cluster?.stop()]));

  it('is smaller than 1 MB', () => assert.ok(statSync(vsix).size < 1_000_000));

  it("runs a wait with the user's client certificate and private CA, and none of the workspace's settings", async () => {
    await ui.palette('Wait for resources ready');
    await ui.pick('configmaps', 'ConfigMap');
    await ui.asks('Pick a name');
    await ui.pick('flag', /^flag/);
    await ui.row(/^configmap\/flag, 1\/1 · Ready/).waitFor();
    await ui.status(/1\/1 · Ready/).waitFor();
    assert.deepEqual([existsSync(marker), tunnel.tunnels], [false, []]);
  });

  it('holds what it loads on demand, and the files of the timeline', async () => {
    await ui.palette('Show Timeline');
    await ui.page
      .frameLocator('iframe.webview')
      .frameLocator('#active-frame')
      .getByRole('rowheader', { name: 'configmap/flag' })
      .waitFor();
    const result = await ui.run('kubeready.wait', { targets: ['cm/flag'], for: 'cel=metadata.name.matches("^f")' });
    assert.equal(result.outcome, 'ready');
  });

  it('verifies the server', async () => {
    const own = await ui.host(({ workspace }) => workspace.getConfiguration('kubeready').get('kubeconfig'));
    const good = readFileSync(own);
    copyFileSync(
      cluster.writeKubeconfig({ user: cluster.certificateUser, cluster: { 'certificate-authority-data': undefined } }),
      own,
    );
    const result = await ui.run('kubeready.wait', { targets: ['cm/flag'] }).finally(() => writeFileSync(own, good));
    assert.match(result.error, /TLS with https:\/\/127\.0\.0\.2:\d+ failed/);
  });

  it("builds no kustomization, and does not read a playbook's kubeconfig", async () => {
    await assert.rejects(
      ui.run('kubeready.wait', { targets: [{ kustomize: 'overlay' }] }),
      /needs a trusted workspace/,
    );
    await ui.open('play.yaml');
    await ui.lens('Run with Kube Ready').click();
    await ui.toast(/A kubeconfig can run programs/).waitFor();
    assert.equal(existsSync(marker), false);
  });
});
