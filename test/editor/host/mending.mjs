// From a cause to the mended file: underlines, Quick Fixes and lenses, for plain files, Kustomize and Helm.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { mkdirSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import { dump } from 'js-yaml';
import { tool } from '../../sandbox/tools.mjs';
import { until } from '../../sandbox/until.mjs';
import { object, pod, podStatus, secret } from '../../support/objects.mjs';
import { api, extension, scene, vscode } from './scene.mjs';

const { commands, languages, Range, Uri, window, workspace, WorkspaceEdit } = vscode;

const yaml = (...objects) => objects.map((each) => dump(JSON.parse(JSON.stringify(each)))).join('---\n');
const run = promisify(execFile);
const fromSecret = (variable, name, key = 'password') => ({
  name: variable,
  valueFrom: { secretKeyRef: { name, key } },
});
const podWith = (name, container) =>
  pod(name, { spec: { containers: [{ name: 'app', image: 'app:1', ...container }] } });
const lacks = (what) => podStatus.waiting('CreateContainerConfigError', what);

/** Resolves once `read` gives what is expected, and otherwise fails with the difference. */
async function eventually(read, expected) {
  let last;
  const holds = async () => {
    last = await read();
    return expected instanceof RegExp ? expected.test(last) : JSON.stringify(last) === JSON.stringify(expected);
  };
  await until(holds, () => `${expected} in place of ${JSON.stringify(last)}`);
}

async function lensesOf(uri) {
  await window.showTextDocument(uri);
  return commands.executeCommand('vscode.executeCodeLensProvider', uri);
}
const titlesOf = async (uri) => (await lensesOf(uri)).map(({ command }) => command.title).join(' | ');

async function click(uri, title) {
  const { command } = await until(async () => (await lensesOf(uri)).find((lens) => title.test(lens.command.title)));
  return commands.executeCommand(command.command, ...command.arguments);
}

/** Takes the first choice of the quick pick that `work` opens. */
async function accepting(work) {
  let isDone = false;
  const done = work.finally(() => (isDone = true));
  await until(
    async () => isDone || void (await commands.executeCommand('workbench.action.acceptSelectedQuickOpenItem')),
  );
  return done;
}

async function fixesAt(uri) {
  const { lineCount } = await workspace.openTextDocument(uri);
  const range = new Range(0, 0, lineCount, 0);
  const actions = await commands.executeCommand('vscode.executeCodeActionProvider', uri, range, 'quickfix');
  return actions.filter(({ edit }) => edit);
}

async function takeFix(uri, title) {
  const [fix] = await fixesAt(uri);
  assert.equal(fix?.title, title);
  await workspace.applyEdit(fix.edit);
  await workspace.saveAll();
}

describe('mending', () => {
  let s, folder, root;
  const uriOf = (file) => Uri.file(join(root, file));
  const textOf = async (file) => (await workspace.openTextDocument(uriOf(file))).getText();
  function write(files) {
    for (const [file, text] of Object.entries(files)) {
      mkdirSync(dirname(join(root, file)), { recursive: true });
      writeFileSync(join(root, file), text);
    }
  }
  const monitor = (...targets) => commands.executeCommand('kubeready.monitor', { namespace: s.namespace, targets });
  const kubectl = (...args) => run('kubectl', [...args, '-n', s.namespace], { cwd: root });
  const setStatus = (name, status) => api.setStatus(object('v1', 'Pod', name, { namespace: s.namespace }), status);

  /** `FILE: TEXT` for each underline in this test's folder. */
  async function underlined() {
    const files = languages.getDiagnostics().filter(([{ fsPath }]) => fsPath.startsWith(root));
    const of = async ([uri, all]) => {
      const document = all.length > 0 && (await workspace.openTextDocument(uri));
      return all.map(({ range }) => `${basename(uri.fsPath)}: ${document.getText(range)}`);
    };
    return (await Promise.all(files.map(of))).flat().sort();
  }

  beforeEach(async () => {
    await extension.activate();
    s = await scene();
    folder = s.namespace;
    root = join(workspace.workspaceFolders[0].uri.fsPath, folder);
  });
  afterEach(async () => {
    await workspace.saveAll();
    for (const step of ['kubeready.cancelAll', 'kubeready.clearEnded', 'workbench.action.closeAllEditors'])
      await commands.executeCommand(step);
    rmSync(root, { recursive: true, force: true });
  });

  it('underlines every place of a misspelt Secret, and mends them all with one Quick Fix', async () => {
    await s.create(secret('db-login', { password: 'hunter2222' }));
    const web = podWith('web', { env: [fromSecret('A', 'db-logn'), fromSecret('B', 'db-logn')] });
    const worker = podWith('worker', { envFrom: [{ secretRef: { name: 'db-logn' } }] });
    write({ 'web.yaml': `\ufeff${yaml(web).replaceAll('\n', '\r\n')}`, 'worker.json': JSON.stringify(worker) });
    for (const each of [web, worker]) await s.create({ ...each, status: lacks('secret "db-logn" not found') });
    await s.wait({ targets: [{ manifest: folder }], timeout: 0 });
    await eventually(underlined, ['web.yaml: db-logn', 'web.yaml: db-logn', 'worker.json: db-logn']);

    const edit = new WorkspaceEdit();
    edit.insert(uriOf('web.yaml'), new vscode.Position(0, 0), '# db-logn\n');
    await workspace.applyEdit(edit);
    await eventually(underlined, ['web.yaml: db-logn', 'web.yaml: db-logn', 'worker.json: db-logn']);
    await takeFix(uriOf('web.yaml'), 'Change to "db-login" in all 3 places');
    assert.equal(await textOf('worker.json'), JSON.stringify(worker).replace('db-logn', 'db-login'));
    assert.deepEqual((await textOf('web.yaml')).match(/db-logi?n/g), ['db-logn', 'db-login', 'db-login']);
    await eventually(underlined, []);
  });

  it('has a Quick Fix for a key, a ConfigMap, a StorageClass, a Service and a port', async () => {
    await api.apply(object('storage.k8s.io/v1', 'StorageClass', 'mending-disks', { provisioner: 'example.com/none' }));
    await s.create(secret('login', { password: 'hunter2222' }));
    await s.create(object('v1', 'ConfigMap', 'settings'));
    await s.create(object('v1', 'Service', 'frontend', { spec: { ports: [{ port: 8080 }] } }));
    const ingress = (name, service, number) =>
      object('networking.k8s.io/v1', 'Ingress', name, {
        spec: { defaultBackend: { service: { name: service, port: { number } } } },
      });
    const size = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };
    const faults = {
      password: [
        podWith('key', { env: [fromSecret('A', 'login', 'pasword')] }),
        lacks(`couldn't find key pasword in Secret ${s.namespace}/login`),
      ],
      settings: [
        podWith('map', { envFrom: [{ configMapRef: { name: 'setings' } }] }),
        lacks('configmap "setings" not found'),
      ],
      'mending-disks': [
        object('v1', 'PersistentVolumeClaim', 'data', { spec: { ...size, storageClassName: 'mending-disk' } }),
      ],
      frontend: [ingress('name', 'frontnd', 8080)],
      8080: [ingress('port', 'frontend', 8008)],
    };
    for (const [right, [each, status]] of Object.entries(faults)) {
      write({ [`${right}.yaml`]: yaml(each) });
      await s.create({ ...each, status });
    }
    await s.wait({ targets: [{ manifest: folder }], timeout: 0 });
    await until(async () => (await underlined()).length >= 5, underlined);
    for (const right of Object.keys(faults)) {
      const uri = uriOf(`${right}.yaml`);
      await takeFix(uri, `Change to "${right}"`);
      assert.match(await textOf(`${right}.yaml`), new RegExp(`: ${right}\n`));
    }
  });

  it('follows an edit on disk to "not applied", and the apply to ready, with no click', async () => {
    const settings = (level) => yaml(object('v1', 'ConfigMap', 'settings', { data: { level } }));
    write({ 'settings.yaml': settings('info') });
    await kubectl('apply', '-f', '.');
    await monitor({ manifest: folder });
    const lens = () => titlesOf(uriOf('settings.yaml'));
    await eventually(lens, /^\$\(pass\)\sready/);
    write({ 'settings.yaml': settings('debug') });
    await eventually(lens, /not applied/i);
    await kubectl('apply', '-f', '.');
    await eventually(lens, /^\$\(pass\)\sready/);

    write({ 'added.yaml': yaml(object('v1', 'ConfigMap', 'added')) });
    await eventually(() => titlesOf(uriOf('added.yaml')), /missing/);
    write({ 'added.yaml': 'kind: [' });
    await eventually(lens, /not following .*added\.yaml/);
    rmSync(uriOf('added.yaml').fsPath);
    await eventually(lens, /^\$\(pass\)\sready/);
  });

  it("puts an ended wait's lens in the past, and drops its verdict once the file is edited", async () => {
    const flag = object('v1', 'ConfigMap', 'flag', { namespace: s.namespace });
    write({ 'flag.yaml': yaml(await s.create(flag).then(() => flag)) });
    const uri = uriOf('flag.yaml');
    await click(uri, /Wait until ready/);
    await eventually(() => titlesOf(uri), /^\$\(history\)\sat \d\d:\d\d: was ready.* \| Wait until ready$/);
    await window.activeTextEditor.edit((edit) => edit.insert(new vscode.Position(99, 0), 'data: { a: b }\n'));
    await eventually(() => titlesOf(uri), /^\$\(history\)\sedited since the wait of \d\d:\d\d \| Wait until ready$/);
  });

  describe('a kustomization', () => {
    const overlay = (name, more) =>
      dump({ namespace: s.namespace, namePrefix: `${name}-`, resources: ['../base'], ...more });
    const base = (container) => ({
      'base/kustomization.yaml': dump({ resources: ['web.yaml', 'login.yaml'] }),
      'base/web.yaml': yaml(podWith('web', container)),
      'base/login.yaml': yaml(secret('login', { password: 'hunter2222' })),
    });

    it('waits from a base or a patch for what an overlay makes of it, and asks once which', async () => {
      write({
        ...base(),
        'prod/kustomization.yaml': overlay('prod', {
          images: [{ name: 'app', newTag: 'v2' }],
          patches: [{ path: 'patch.yaml' }],
        }),
        'prod/patch.yaml': yaml(object('v1', 'Pod', 'web', { metadata: { labels: { tier: 'gold' } } })),
        'staging/kustomization.yaml': overlay('staging'),
      });
      await s.create(pod('web', { status: podStatus.ready() }));
      await kubectl('apply', '-k', 'prod');
      const failure = podStatus.waiting('ErrImagePull', 'app:v2: not found');
      await setStatus('prod-web', {
        ...failure,
        containerStatuses: [{ ...failure.containerStatuses[0], image: 'app:v2' }],
      });

      const [web, login] = [uriOf('base/web.yaml'), uriOf('base/login.yaml')];
      await accepting(click(web, /^Wait until ready in an overlay…$/));
      await eventually(() => titlesOf(web), /prod · blocked/);
      await eventually(underlined, ['kustomization.yaml: v2']);
      await eventually(() => titlesOf(uriOf('prod/patch.yaml')), /prod · blocked/);
      await click(login, /^Wait until ready in prod$/);
      await eventually(() => titlesOf(login), /prod · at .*was ready.*Other overlay…/);
    });

    it("mends a base's references to the names that its files use, with no prefix or hash", async () => {
      const secretGenerator = [{ name: 'queue', literals: ['password=hunter2222'] }];
      const env = [fromSecret('A', 'prod-logn'), fromSecret('B', 'queu')];
      write({ ...base({ env }), 'prod/kustomization.yaml': overlay('prod', { secretGenerator }) });
      await kubectl('apply', '-k', 'prod');
      await setStatus('prod-web', lacks('secret "prod-logn" not found'));
      await commands.executeCommand('kubeready.monitorFiles', uriOf('prod'));
      await eventually(underlined, ['web.yaml: prod-logn', 'web.yaml: queu']);
      const titles = (await fixesAt(uriOf('base/web.yaml'))).map(({ title }) => title);
      assert.deepEqual(titles.sort(), ['Change to "login"', 'Change to "queue"']);
    });
  });

  it("offers a chart's releases, lands on its values, and judges no raw template", async () => {
    const web = podWith('web', { envFrom: [{ secretRef: { name: 'SECRET' } }] });
    write({
      'chart/Chart.yaml': dump({ apiVersion: 'v2', name: folder, version: '1.0.0' }),
      'chart/values.yaml': 'replicas: 1\nsecretName: db-logn\n',
      'chart/templates/web.yaml': yaml(web).replace('SECRET', '{{ .Values.secretName }}'),
      'chart/templates/flag.yaml': yaml(object('v1', 'ConfigMap', 'flag')),
    });
    const offer = `Wait for a release of ${folder}…`;
    for (const file of ['Chart.yaml', 'templates/web.yaml', 'templates/flag.yaml'])
      assert.equal(await titlesOf(uriOf(`chart/${file}`)), offer);

    await s.create(secret('db-login', { password: 'hunter2222' }));
    await run(await tool('helm'), ['install', 'shop', 'chart', '-n', s.namespace], { cwd: root });
    await setStatus('web', lacks('secret "db-logn" not found'));
    await accepting(commands.executeCommand('kubeready.monitorFiles', uriOf('chart')));
    // The file stays closed until it has changed: whether an open one is read again is up to the editor.
    const faultLine = () => languages.getDiagnostics(uriOf('chart/values.yaml'))[0]?.range.start.line;
    await eventually(faultLine, 1);
    write({ 'chart/values.yaml': '# Moved.\nreplicas: 1\nsecretName: db-logn\n' });
    await eventually(() => {
      // A watcher does not tell when it has started.
      utimesSync(uriOf('chart/values.yaml').fsPath, new Date(), new Date());
      return setTimeout(200).then(faultLine);
    }, 2);
    await eventually(underlined, ['values.yaml: db-logn']);
    await eventually(() => titlesOf(uriOf('chart/templates/web.yaml')), /web · blocked/);
    await takeFix(uriOf('chart/values.yaml'), 'Change to "db-login"');
    assert.equal(await textOf('chart/values.yaml'), '# Moved.\nreplicas: 1\nsecretName: db-login\n');
  });

  it('puts each mistake of kubeready.yaml on its line, as it is typed', async () => {
    const waits = { one: { timeuot: '1m' }, two: { timeout: 'soon' }, fine: { targets: ['deployment/web'] } };
    write({ 'kubeready.yaml': dump({ waits }) });
    const editor = await window.showTextDocument(uriOf('kubeready.yaml'));
    await eventually(underlined, ['kubeready.yaml: soon', 'kubeready.yaml: timeuot']);
    await takeFix(uriOf('kubeready.yaml'), 'Change to "timeout"');
    await eventually(underlined, ['kubeready.yaml: soon']);
    await editor.edit((edit) => edit.delete(new Range(3, 0, 5, 0)));
    await eventually(underlined, []);
  });
});
