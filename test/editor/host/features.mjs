import assert from 'node:assert/strict';
import { readFileSync, rmSync } from 'node:fs';
import { until } from '../../sandbox/until.mjs';
import { condition, object, pod, podStatus } from '../../support/objects.mjs';
import { api, cluster, extension, scene, vscode, write } from './scene.mjs';

const { commands, languages, lm, window, workspace } = vscode;

async function withSetting(key, value, work) {
  await workspace.getConfiguration('kubeready').update(key, value, true);
  try {
    await work();
  } finally {
    await workspace.getConfiguration('kubeready').update(key, undefined, true);
  }
}

async function lensesOf(uri) {
  await window.showTextDocument(uri);
  return commands.executeCommand('vscode.executeCodeLensProvider', uri);
}

const click = ({ command }) => commands.executeCommand(command.command, ...command.arguments);

describe('the extension', () => {
  let s;
  beforeEach(async () => {
    s = await scene();
    await s.create(object('v1', 'ConfigMap', 'here'));
  });
  afterEach(async () => {
    await commands.executeCommand('kubeready.cancelAll');
    await commands.executeCommand('kubeready.clearEnded');
    rmSync(write('kubeready.yaml', '').fsPath);
  });

  it('registers every command that it declares', async () => {
    await extension.activate();
    const registered = await commands.getCommands();
    const declared = extension.packageJSON.contributes.commands.map(({ command }) => command);
    assert.deepEqual(
      declared.filter((command) => !registered.includes(command)),
      [],
    );
  });

  it("rejects bad input with the command line's one line", async () => {
    await assert.rejects(s.wait({ timeuot: 1 }), {
      message: 'Bad wait definition: unknown key "timeuot". Did you mean "timeout"?',
    });
    await assert.rejects(s.wait({ kubeconfig: 'mine' }), /unknown key "kubeconfig"/);
    await assert.rejects(s.wait({ context: 'absent' }), /No context "absent"/);
    await assert.rejects(s.wait({ targets: ['nosuchkind/a'], for: 'delete' }), /nosuchkind/);
    await assert.rejects(commands.executeCommand('kubeready.monitor', 'pods'), /Bad wait definition/);
  });

  it('takes its timeout and its kubeconfig from the settings', async () => {
    await withSetting('timeout', '0', async () =>
      assert.equal((await s.wait({ targets: ['cm/absent'] })).outcome, 'timeout'),
    );
    await withSetting('timeout', 'soon', () => assert.rejects(s.wait({}), /the setting kubeready.timeout/));
    await withSetting('kubeconfig', '~/absent-kubeconfig', () =>
      assert.rejects(s.wait({}), /Cannot read .*absent-kubeconfig/),
    );
  });

  it('returns the state so far when a wait is cancelled', async () => {
    const controller = new AbortController();
    const waiting = await s.follow({ targets: ['cm/here', 'cm/absent'] }, { signal: controller.signal });
    await waiting.shows(/"missing"/);
    controller.abort();
    const { outcome, ready, total } = await waiting.done;
    assert.deepEqual([outcome, ready, total], ['cancelled', 1, 2]);
  });

  it('serves version 1 of its API, and refuses another', async () => {
    const { getApi } = await extension.activate();
    assert.equal((await getApi(1).query({ namespace: s.namespace, targets: ['cm/absent'] })).outcome, 'timeout');
    assert.throws(() => getApi(2), /no API of version 2/);
  });

  it("judges by the rules of the workspace's kubeready.yaml", async () => {
    const { apiVersion, kind } = await api.defineKind({ group: 'rules.example', kind: 'Cake' });
    await s.create(
      object(apiVersion, kind, 'one', { status: { baked: 7, conditions: [condition('Ready', 'False')] } }),
    );
    write('kubeready.yaml', JSON.stringify({ rules: [{ apiVersion, kind, current: 'status.baked == 7' }] }));
    assert.equal((await s.wait({ targets: ['cake/one'], timeout: 0 })).outcome, 'ready');
  });

  it('drops the problems of a file that is renamed', async () => {
    const uri = write('before.json', JSON.stringify(object('v1', 'ConfigMap', 'absent')));
    await s.wait({ targets: [{ manifest: 'before.json' }], timeout: 0 });
    await until(() => languages.getDiagnostics(uri).length > 0, 'a problem');
    const edit = new vscode.WorkspaceEdit();
    edit.renameFile(uri, vscode.Uri.joinPath(uri, '../after.json'));
    await workspace.applyEdit(edit);
    await until(() => languages.getDiagnostics(uri).length === 0, 'no problem');
  });

  it('puts a lens on a manifest, and the cause on the line at fault', async () => {
    const status = podStatus.waiting('ErrImagePull', 'not found');
    await s.create(pod('web', { status }));
    const text = `apiVersion: v1\nkind: Pod\nmetadata:\n  name: web\n  namespace: ${s.namespace}\nspec:\n  containers:\n    - name: app\n      image: app:1\n`;
    const uri = write('web.yaml', Buffer.from(`\ufeff${text}`, 'utf16le'));
    await click((await lensesOf(uri))[0]);
    const [problem] = await until(() => languages.getDiagnostics(uri).length > 0 && languages.getDiagnostics(uri));
    assert.equal(window.activeTextEditor.document.getText(problem.range), 'app:1');
    assert.match((await lensesOf(uri))[0].command.title, /blocked/);
    await withSetting('codeLens', false, async () => assert.deepEqual(await lensesOf(uri), []));
  });

  it('does not take a fix that was saved and applied during a wait for a file that was not applied', async () => {
    const web = await s.create(pod('web', { status: podStatus.unready() }));
    const uri = write('fixed.json', JSON.stringify(pod('web')));
    const waiting = await s.follow({ targets: [{ manifest: 'fixed.json' }] });
    await waiting.shows(/"progressing"/);
    const editor = await window.showTextDocument(uri);
    await editor.edit((edit) =>
      edit.replace(editor.document.lineAt(0).range, editor.document.getText().replace('app:1', 'app:2')),
    );
    await editor.document.save();
    await api.patch(web, { spec: { containers: [{ name: 'app', image: 'app:2' }] } }, { type: 'strategic' });
    await api.setStatus(web, podStatus.ready());
    assert.deepEqual((await waiting.done).resources[0].notes, []);
  });

  it("runs a playbook's query with its own kubeconfig, and prints the objects", async () => {
    write('theirs', readFileSync(cluster.kubeconfig, 'utf8').replaceAll('"sandbox"', '"theirs"'));
    const uri = write('play.yaml', `- k8s_info: { kind: ConfigMap, kubeconfig: theirs, namespace: ${s.namespace} }\n`);
    await click((await lensesOf(uri))[0]);
    await until(
      () => workspace.textDocuments.some((document) => /\(context theirs\)[^]*name: here/.test(document.getText())),
      'the objects',
    );
  });

  it('creates kubeready.yaml to save the first wait', async () => {
    await s.wait({ targets: ['cm/here'] });
    let isDone = false;
    void commands.executeCommand('kubeready.save').then(() => (isDone = true));
    await until(
      async () => isDone || void (await commands.executeCommand('workbench.action.acceptSelectedQuickOpenItem')),
      'the name to be taken',
    );
    assert.match(window.activeTextEditor.document.getText(), /^version: 1\nwaits:\n {2}cm-here:\n/);
  });

  it('gives a language model the report, and runs no program for it', async () => {
    const invoke = (input) => lm.invokeTool('kubeready_wait', { input: { namespace: s.namespace, ...input } });
    const { content } = await invoke({ targets: ['cm/here', 'cm/absent'], timeout: 0 });
    assert.match(content[0].value, /^Not ready: 1 of 2 ready[^]*missing {2}configmap\/absent/);
    await assert.rejects(invoke({ targets: [{ kustomize: '.' }] }), /runs no program/);
    const kustomization = write('kustomization.yaml', 'resources: []\n');
    await assert
      .rejects(invoke({ targets: [{ manifest: '.' }] }), /runs no program/)
      .finally(() => rmSync(kustomization.fsPath));
  });
});
