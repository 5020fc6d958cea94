import assert from 'node:assert/strict';
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { until } from '../../sandbox/until.mjs';
import { object, pod, podStatus } from '../../support/objects.mjs';
import { cluster, scene, vscode, write } from './scene.mjs';

const { commands, env, tasks, window, workspace } = vscode;
const root = workspace.workspaceFolders[0].uri.fsPath;

function exitCodeOf(task) {
  return new Promise((resolve) => {
    const listener = tasks.onDidEndTaskProcess(({ exitCode }) => resolve(exitCode, listener.dispose()));
    void tasks.executeTask(task);
  });
}

/** Writes tasks.json, and gives a function that finds a task by its label. */
async function configure(written, options) {
  await workspace.getConfiguration('tasks').update('options', options);
  await workspace.getConfiguration('tasks').update('tasks', written);
  return (label) =>
    until(async () => (await tasks.fetchTasks()).find(({ name }) => name === label), `the task ${label}`);
}

const chain = (label, ...dependsOn) => ({
  label,
  type: 'process',
  command: 'touch',
  args: [join(root, `${label}.ran`)],
  dependsOrder: 'sequence',
  dependsOn,
  problemMatcher: [],
});

/** The exit codes of all that a chain runs, up to its end or the first failure. */
function codesOf(task) {
  const codes = [];
  return new Promise((resolve) => {
    const listener = tasks.onDidEndTaskProcess(({ execution, exitCode }) => {
      codes.push(exitCode);
      if (exitCode !== 0 || execution.task.name === task.name) resolve(codes, listener.dispose());
    });
    // The editor rejects this when a chain stops before its last task has begun.
    tasks.executeTask(task).then(undefined, () => {});
  });
}

describe('tasks', () => {
  let s;
  const gate = (label, more) => ({ label, type: 'kubeready', namespace: s.namespace, timeout: 0, ...more });
  beforeEach(async () => {
    s = await scene();
    await s.create(object('v1', 'ConfigMap', 'here'));
  });
  afterEach(async () => {
    await commands.executeCommand('kubeready.clearEnded');
    await configure(undefined);
    rmSync(write('kubeready.yaml', '').fsPath);
    for (const terminal of window.terminals) terminal.dispose();
  });

  it("offers saved waits as tasks, which end with the command line's exit codes", async () => {
    await s.create(pod('broken', { spec: { restartPolicy: 'Never' }, status: podStatus.failed() }));
    const wait = (target, timeout) => ({ namespace: s.namespace, targets: [target], timeout });
    const waits = {
      ready: wait('cm/here'),
      late: wait('cm/absent', 1),
      bad: wait('cm/here', 'soon'),
      failed: wait('pod/broken'),
      misspelt: { ...wait('cm/here', 2), timeuot: 1 },
    };
    write('kubeready.yaml', JSON.stringify({ waits }));
    const codes = {};
    for (const task of await tasks.fetchTasks({ type: 'kubeready' })) codes[task.name] = await exitCodeOf(task);
    assert.deepEqual(codes, { ready: 0, late: 1, bad: 2, failed: 3, misspelt: 2 });
  });

  it("refuses a task with a key that is neither a definition's nor the editor's", async () => {
    const task = (timeout, more) => ({
      type: 'kubeready',
      namespace: s.namespace,
      targets: ['cm/here'],
      timeout,
      ...more,
    });
    const written = [
      task(1, { label: 'fine', detail: 'Ours', presentation: { reveal: 'silent' }, problemMatcher: [] }),
      task(2, { label: 'misplaced', manifest: 'absent.yaml' }),
      task(3, { kubeconfig: 'mine' }),
    ];
    await workspace.getConfiguration('tasks').update('tasks', written);
    try {
      const fetch = async () => (await tasks.fetchTasks()).filter(({ definition }) => definition.type === 'kubeready');
      await until(async () => (await fetch()).length === 3, 'the tasks');
      const codes = {};
      for (const each of await fetch()) codes[each.definition.timeout] = await exitCodeOf(each);
      assert.deepEqual(codes, { 1: 0, 2: 2, 3: 2 });
    } finally {
      await workspace.getConfiguration('tasks').update('tasks', undefined);
    }
  });

  it('stops a chain whose saved wait cannot be read, is not there or is spelt out in dependsOn', async () => {
    const find = await configure([
      chain('broken', 'kubeready: app'),
      chain('renamed', 'kubeready: old'),
      chain('inline', gate(undefined, { targets: ['cm/absent'] })),
      chain('sound', 'kubeready: app'),
    ]);
    write('kubeready.yaml', 'waits: [unclosed\n');
    assert.deepEqual(await codesOf(await find('broken')), [2]);
    write('kubeready.yaml', JSON.stringify({ waits: { app: { namespace: s.namespace, targets: ['cm/here'] } } }));
    assert.deepEqual(await codesOf(await find('renamed')), [2]);
    assert.deepEqual(await codesOf(await find('inline')), [1]);
    assert.deepEqual(await codesOf(await find('sound')), [0, 0]);
    const ran = ['broken', 'renamed', 'inline', 'sound'].filter((label) => existsSync(join(root, `${label}.ran`)));
    assert.deepEqual(ran, ['sound']);
  });

  it('runs each of several gates that have the same definition', async () => {
    const wait = { namespace: s.namespace, timeout: 0, targets: ['cm/absent'] };
    write('kubeready.yaml', JSON.stringify({ waits: { one: wait, two: wait } }));
    const gates = ['first', 'second', 'kubeready: one', 'kubeready: two'];
    const chains = gates.map((label, index) => chain(`chain${index}`, label));
    const find = await configure([gate('first', wait), gate('second', wait), ...chains]);
    for (const { label } of chains) assert.deepEqual(await codesOf(await find(label)), [1], label);
  });

  it("starts paths from a task's options.cwd, and refuses a KUBECONFIG that it would not use", async () => {
    mkdirSync(join(root, 'service'), { recursive: true });
    write('service/app.json', JSON.stringify(object('v1', 'ConfigMap', 'here')));
    write('app.json', JSON.stringify(object('v1', 'ConfigMap', 'absent')));
    const targets = [{ manifest: 'app.json' }];
    const other = { env: { KUBECONFIG: '${workspaceFolder}/other' } };
    const written = [
      gate('root', { targets }),
      gate('inside', { targets, options: { cwd: '${workspaceFolder}/service' } }),
      gate('own', { targets: ['cm/here'], options: other }),
      gate('platform', { targets: ['cm/here'], linux: { options: other }, osx: { options: other } }),
    ];
    const find = await configure(written);
    const codes = {};
    for (const { label } of written) codes[label] = await exitCodeOf(await find(label));
    assert.deepEqual(codes, { root: 1, inside: 0, own: 2, platform: 2 });

    await configure(written, other);
    assert.equal(await exitCodeOf(await find('inside')), 2);
    await configure(written, { env: { KUBECONFIG: cluster.kubeconfig } });
    assert.equal(await exitCodeOf(await find('inside')), 0);
  });
});

describe('Copy as a Command Line', () => {
  it("quotes for the user's shell", async () => {
    const settings = workspace.getConfiguration('terminal.integrated');
    const platform = process.platform === 'darwin' ? 'osx' : 'linux';
    const path = write('pwsh', '').fsPath;
    await (await scene()).wait({ targets: ['cm/absent'], for: "cel=data.a == 'b'", timeout: 0 });
    try {
      await settings.update(`profiles.${platform}`, { mine: { path } }, true);
      await settings.update(`defaultProfile.${platform}`, 'mine', true);
      await until(() => env.shell === path, 'the shell');
      await commands.executeCommand('kubeready.copyCommandLine');
      assert.match(await env.clipboard.readText(), / '--for=cel=data\.a == ''b''' /);
    } finally {
      await settings.update(`defaultProfile.${platform}`, undefined, true);
      await commands.executeCommand('kubeready.clearEnded');
    }
  });
});
