import assert from 'node:assert/strict';
import { dump } from 'js-yaml';
import { startProxy } from '../../sandbox/proxy.mjs';
import { until } from '../../sandbox/shared.mjs';
import { object, pod, workload } from '../../support/objects.mjs';
import { probed } from '../support/pods.mjs';

const yaml = (...objects) => objects.map((each) => dump(JSON.parse(JSON.stringify(each)))).join('---\n');
const lineOf = (text, part) => text.split('\n').findIndex((line) => line.includes(part)) + 1;

const claim = (storageClassName) =>
  object('v1', 'PersistentVolumeClaim', 'data', {
    spec: { storageClassName, accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } },
  });
const settings = object('v1', 'ConfigMap', 'settings', { data: { DATABASE_URL: 'db' } });
const api = (key) =>
  workload('Deployment', 'api', {
    pod: probed({ env: [{ name: 'URL', valueFrom: { configMapKeyRef: { name: 'settings', key } } }] }),
  });

export default (s) => {
  const kubectl = (...args) => s.cluster.kubectl(...args, '-n', s.namespace);
  const problemsAre = (check) => {
    let last;
    return until(
      async () => check((last = await s.ui.problems())) && last,
      () => `other problems than ${JSON.stringify(last)}`,
    );
  };
  /** Edits an open file as typing would. */
  const edit = (path, from, to) =>
    s.ui.host(
      async (vscode, ...[file, old, text]) => {
        const editor = await vscode.window.showTextDocument(vscode.Uri.file(file));
        const { document } = editor;
        const at = document.getText().indexOf(old);
        await editor.edit((it) =>
          it.replace(new vscode.Range(document.positionAt(at), document.positionAt(at + old.length)), text),
        );
        await document.save();
      },
      path,
      from,
      to,
    );

  it('underlines two faults of a folder after one click, and sees ready once they are mended', async () => {
    const { ui } = s;
    const texts = { api: yaml(settings, api('DATABASE_ULR')), data: yaml(claim('fast-sd')) };
    const paths = { api: s.write('shop/api.yaml', texts.api), data: s.write('shop/data.yaml', texts.data) };
    await kubectl('apply', '-f', paths.api, '-f', paths.data);
    await ui.run('workbench.view.explorer');
    await ui.run('workbench.files.action.refreshFilesExplorer');
    await ui.menu(ui.row('shop'), 'Wait Until Ready');

    const expected = [`api.yaml:${lineOf(texts.api, 'DATABASE_ULR')}`, `data.yaml:${lineOf(texts.data, 'fast-sd')}`];
    const problems = await problemsAre(
      (all) => String(all.map(({ file, line }) => `${file}:${line}`).sort()) === String(expected),
    );
    assert.match(problems.find(({ file }) => file === 'data.yaml').message, /Did you mean "fast-ssd"\?/);
    await ui.row(/^StorageClass not found: fast-sd/).click();
    await ui.page.locator('.editor-instance .squiggly-error').waitFor();
    await ui.lens(/blocked/).waitFor();
    await ui.run('workbench.actions.view.problems');
    await ui.page
      .locator('.markers-panel')
      .getByText(/DATABASE_ULR/)
      .waitFor();
    await ui.picture('problems');

    await edit(paths.api, 'DATABASE_ULR', 'DATABASE_URL');
    await edit(paths.data, 'fast-sd', 'fast-ssd');
    await kubectl('apply', '-f', paths.api);
    // A claim's class cannot be changed.
    await kubectl('replace', '--force', '-f', paths.data);
    await ui.row(/^shop, 3\/3 · Ready/).waitFor();
    await problemsAre((all) => all.length === 0);
    await ui.lens(/ready · /).waitFor();
  });

  it('keeps a problem after the wait, moves it with its line, and drops it when mended or cleared', async () => {
    const { ui } = s;
    const text = yaml(claim('slow'), settings);
    const path = s.write('kept.yaml', text);
    await kubectl('create', '-f', s.write('applied.yaml', yaml(claim('slow'))));
    await ui.run('kubeready.wait', { targets: [{ manifest: 'kept.yaml' }], timeout: '1s' });
    const classLine = lineOf(text, 'slow');
    await problemsAre((all) => all.length === 2 && all.some(({ line }) => line === classLine));
    await edit(path, 'apiVersion', '# one\n# two\napiVersion');
    await problemsAre((all) => all.some(({ line }) => line === classLine + 2));
    await edit(path, 'slow', 'fast-ssd');
    await problemsAre((all) => all.length === 1 && /configmap\/settings/.test(all[0].message));
    await ui.palette('Clear Ended Waits');
    await problemsAre((all) => all.length === 0);
  });

  it('offers a lens on each resource without asking the cluster, and waits for that one alone', async () => {
    const { ui } = s;
    const proxy = await startProxy(s.cluster);
    try {
      s.connect({ server: proxy.server });
      await s.create(settings);
      s.write('lenses.yaml', yaml(settings, object('v1', 'ConfigMap', 'absent')));
      await ui.open('lenses.yaml');
      await ui.lens('Wait until ready').nth(1).waitFor();
      await ui.lens('Wait for all 2').waitFor();
      assert.deepEqual(proxy.requests, []);
      await ui.lens('Wait until ready').first().click();
      await ui.row(/^configmap\/settings, 1\/1 · Ready/).waitFor();
      await ui.lens(/at \d\d:\d\d: was ready · exists/).waitFor();
      await ui.picture('lenses');
      await ui.palette('Wait for resources ready');
      await ui.pick('open manifest', 'lenses.yaml');
      await ui.row(/^configmap\/absent, missing/).waitFor();
    } finally {
      await proxy.stop();
    }
  });

  it('says that a file has not been applied, unsaved changes included', async () => {
    const { ui } = s;
    const web = pod('web', { spec: probed() });
    await kubectl('apply', '-f', s.write('drift.yaml', yaml(web)));
    await ui.open('drift.yaml');
    await ui.host(
      async ({ window }, line) => {
        const { document } = window.activeTextEditor;
        await window.activeTextEditor.edit((it) => it.insert(document.lineAt(line - 1).range.end, '.1'));
      },
      lineOf(yaml(web), 'app:1'),
    );
    await ui.lens('Wait until ready').click();
    await ui.lens(/not applied/).waitFor();
    await problemsAre((all) => /app:1\.1/.test(all[0]?.message) && all[0].line === lineOf(yaml(web), 'app:1'));
    await ui.picture('unsaved');
  });
};
