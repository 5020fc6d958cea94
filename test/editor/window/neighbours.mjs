import assert from 'node:assert/strict';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { temporaryFolder } from '../../sandbox/processes.mjs';
import { until } from '../../sandbox/shared.mjs';
import { object } from '../../support/objects.mjs';
import { simulatedPod } from '../support/pods.mjs';

/** Starts a launch whose debugger does nothing, and resolves to whether it went ahead. */
async function launch({ debug, workspace, EventEmitter, DebugAdapterInlineImplementation }, preLaunchTask) {
  const sent = new EventEmitter();
  const handleMessage = ({ seq, command }) => sent.fire({ type: 'response', request_seq: seq, command, success: true });
  let hasStarted = false;
  const factory = debug.registerDebugAdapterDescriptorFactory('stand-in', {
    createDebugAdapterDescriptor() {
      hasStarted = true;
      return new DebugAdapterInlineImplementation({ onDidSendMessage: sent.event, handleMessage, dispose() {} });
    },
  });
  await debug.startDebugging(workspace.workspaceFolders[0], {
    type: 'stand-in',
    request: 'launch',
    name: 'App',
    preLaunchTask,
  });
  if (hasStarted) await debug.stopDebugging();
  factory.dispose();
  return hasStarted;
}

export default (s) => {
  it('lets a launch go ahead when its task sees ready, and not when it times out', async () => {
    const { ui } = s;
    const task = (label, more) => ({ label, type: 'kubeready', namespace: s.namespace, ...more });
    const tasks = [
      task('flag', { targets: [{ kind: 'cm', name: 'flag' }] }),
      task('never', { targets: ['cm/never'], timeout: 1 }),
      task('slip', { timout: 1 }),
      { label: 'cluster', dependsOn: ['flag'] },
    ];
    const path = s.write('.vscode/tasks.json', JSON.stringify({ version: '2.0.0', tasks }));
    await ui.set('debug.onTaskErrors', 'abort');
    await ui.set('debug.openDebug', 'neverOpen');
    await until(
      () => ui.host(async ({ workspace }) => workspace.getConfiguration('tasks').get('tasks')?.length),
      'the tasks',
    );

    const launched = ui.host(launch, 'cluster');
    await ui.row(/^flag, 0\/1 · Waiting/).waitFor();
    assert.equal(await ui.host(({ debug }) => debug.activeDebugSession), undefined);
    await s.create(object('v1', 'ConfigMap', 'flag'));
    assert.equal(await launched, true);
    assert.equal(await ui.host(launch, 'never'), false);
    await ui.page.locator('.xterm-rows', { hasText: /Timed out after 1s/ }).waitFor();
    await ui.picture('task');
    assert.equal(await ui.host(launch, 'slip'), false);
    await ui.page.locator('.xterm-rows', { hasText: /unknown key "timout"/ }).waitFor();
    await ui.host(({ window }) => window.terminals.forEach((terminal) => terminal.dispose()));
    rmSync(path);
  });

  it("waits for a resource from the Kubernetes extension's tree", async () => {
    const { ui } = s;
    s.namespace = await s.api.namespace('neighbour');
    await s.create(simulatedPod('listed'));
    await ui.run('extension.vsKubernetesExplorer.focus');
    await ui.menu(ui.row('listed'), 'Wait for resources ready');
    await ui.toast(/pod\/listed: Ready after .* in neighbour/).waitFor();
    await ui.run('extension.vsKubernetesExplorer.focus');
    await ui.menu(ui.row('Pods'), 'Wait for resources ready');
    await ui.row(/^pod, 0\/1 · Waiting/).waitFor();
  });

  describe("with the Kubernetes extension's kubeconfig", () => {
    const resourceKind = { manifestKind: 'ConfigMap', abbreviation: 'configmap' };
    const row = () => ({ nodeType: 'resource', name: 'flag', namespace: s.namespace, resourceKind });
    const setPath = (path) => s.ui.run('standIn.setKubeconfigPath', path);
    /** The same cluster, as the context `theirs`. */
    function theirs() {
      const path = join(temporaryFolder(), 'config');
      writeFileSync(path, readFileSync(s.kubeconfig, 'utf8').replaceAll('"sandbox"', '"theirs"'));
      return path;
    }
    async function saved() {
      await s.ui.host(({ commands }) => void commands.executeCommand('kubeready.save'));
      await s.ui.answer(/Its name/, 'flag');
      const text = await s.ui.text('kubeready.yaml', /flag:/);
      rmSync(join(s.ui.folder, 'kubeready.yaml'));
      return text;
    }
    beforeEach(() => s.create(object('v1', 'ConfigMap', 'flag')));
    afterEach(() => setPath(null));

    it('saves the wait when that is ours too', async () => {
      await s.ui.run('kubeready.waitForClusterItem', row());
      await s.ui.toast(/configmap\/flag: Ready/).waitFor();
      assert.doesNotMatch(await saved(), /context/);
    });

    it('merges several files, and saves the wait with its context', async () => {
      await setPath({ pathType: 'host', hostPath: ['/absent', theirs(), s.kubeconfig].join(delimiter) });
      await s.ui.run('kubeready.waitForClusterItem', row());
      await s.ui.toast(/Ready.*context theirs/).waitFor();
      await s.ui.host(({ commands }) => void commands.executeCommand('kubeready.save'));
      await s.ui.answer(/Its name/, 'other');
      await s.ui.toast(/saved without its kubeconfig/).waitFor();
      const path = join(s.ui.folder, 'kubeready.yaml');
      assert.match(readFileSync(path, 'utf8'), /context: theirs/);
      rmSync(path);
    });

    it('reads the one in WSL, or else refuses, and never takes ours for it', async () => {
      const { ui } = s;
      await setPath({ pathType: 'wsl', wslPath: '/home/dev/.kube/config' });
      await ui.run('kubeready.waitForClusterItem', row());
      await ui.toast(/Reopen the folder in WSL/).waitFor();

      const programs = temporaryFolder();
      const script = `#!/bin/sh\n[ "$*" = '--exec wslpath -w /home/dev/.kube/config' ] && echo ${theirs()}\n`;
      writeFileSync(join(programs, 'wsl.exe'), script, { mode: 0o755 });
      await ui.host((_, folder) => void (process.env.PATH += folder), delimiter + programs);
      await ui.run('kubeready.waitForClusterItem', row());
      await ui.toast(/Ready.*context theirs/).waitFor();
    });
  });
};
