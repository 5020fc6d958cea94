import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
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
};
