import assert from 'node:assert/strict';
import { copyFileSync, existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { commandLine } from '../../src/report/command-line.ts';
import { installWindows, windowsNode, windowsPath } from '../sandbox/windows.mjs';
import { cliPath } from '../support/cli.mjs';
import { folderWith } from '../support/files.mjs';
import { pod, podStatus } from '../support/objects.mjs';
import { scene } from '../support/scene.mjs';

const awkward = ['a b', 'say "hi"', 'a&b|c', '<x>', '^', '%OS%', '(a,b);c', 'end\\', 'é'];
const saveArguments = `require('fs').writeFileSync('arguments.json', JSON.stringify(process.argv.slice(2)))`;

describe('on Windows', () => {
  let s, node;
  before(async function () {
    node = await installWindows();
    if (!node) this.skip();
    s = await scene();
    await s.create(pod('web', { status: podStatus.ready() }));
  });

  /** Wine sets the path and the home folders itself, so they are changed from inside. `bin` is the only folder on the path. */
  function kubeready(args, { cwd, kubeconfig = s.kubeconfig, env } = {}) {
    const variables = {
      Path: windowsPath(join(cwd, 'bin')),
      KUBECONFIG: kubeconfig && windowsPath(kubeconfig),
      ...env,
    };
    const start = `Object.assign(process.env, ${JSON.stringify(variables)}); require(process.argv[1])`;
    return windowsNode(
      ['-e', start, '--', windowsPath(cliPath), ...args, ...(args.includes('--') ? [] : ['--timeout=20s'])],
      { cwd },
    );
  }
  const assertReady = ({ code, stdout, stderr }) => assert.equal(code, 0, stdout + stderr);
  const batch = (...lines) => ['@echo off', ...lines, ''].join('\r\n');
  const savingArguments = batch('"%~dp0node.exe" "%~dp0save.js" %*');
  function withNode(files) {
    const cwd = folderWith({ 'bin/save.js': saveArguments, ...files });
    symlinkSync(node, join(cwd, 'bin/node.exe'));
    return cwd;
  }
  const savedArguments = (cwd) => JSON.parse(readFileSync(join(cwd, 'arguments.json'), 'utf8'));

  const apiVersion = 'client.authentication.k8s.io/v1';
  const loggingInWith = (command) =>
    s.cluster.writeKubeconfig({
      namespace: s.namespace,
      user: { exec: { apiVersion, command, interactiveMode: 'Never' } },
    });
  const plugin = () =>
    batch(`echo ${JSON.stringify({ apiVersion, kind: 'ExecCredential', status: { token: s.cluster.token } })}`);
  const planted = batch('echo x> planted');

  for (const ending of ['cmd', 'bat']) {
    it(`runs a .${ending} login plugin by its name, not the one in the current folder`, async () => {
      const cwd = folderWith({ [`bin/login.${ending}`]: plugin(), 'login.cmd': planted, 'login.bat': planted });
      assertReady(await kubeready(['pod/web'], { cwd, kubeconfig: loggingInWith('login') }));
      assert.ok(!existsSync(join(cwd, 'planted')));
    });
  }

  it('runs a login plugin by a path that has spaces and brackets', async () => {
    const cwd = folderWith({ 'Program Files (x86)/login.cmd': plugin() });
    const kubeconfig = loggingInWith(windowsPath(join(cwd, 'Program Files (x86)/login.cmd')));
    assertReady(await kubeready(['pod/web'], { cwd, kubeconfig }));
  });

  it('finds no plugin, kubectl or deploy command that is only in the current folder', async () => {
    const cwd = folderWith({ 'login.cmd': planted, 'kubectl.cmd': planted, 'app/kustomization.yaml': 'resources: []' });
    symlinkSync(node, join(cwd, 'helm.exe'));
    const runs = await Promise.all([
      kubeready(['pod/web'], { cwd, kubeconfig: loggingInWith('login') }),
      kubeready(['-k', 'app'], { cwd }),
      kubeready(['pod/web', '--', 'helm', '--version'], { cwd }),
    ]);
    for (const { code, stdout, stderr } of runs) {
      assert.notEqual(code, 0);
      assert.match(stdout + stderr, /PATH/);
    }
    assert.ok(!existsSync(join(cwd, 'planted')));
  });

  it('builds a kustomization with a kubectl that is a batch file', async () => {
    const cwd = folderWith({
      'bin/kubectl.cmd': batch(`echo ${JSON.stringify(pod('web'))}`),
      'kubectl.cmd': planted,
      'my app/kustomization.yaml': 'resources: []',
    });
    assertReady(await kubeready(['-k', 'my app'], { cwd }));
    assert.ok(!existsSync(join(cwd, 'planted')));
  });

  it('gives a deploy command its arguments as they are, and fails when it does', async () => {
    const cwd = withNode({ 'bin/fail.cmd': batch('exit /b 7') });
    assertReady(await kubeready(['pod/web', '--', 'node', 'bin\\save.js', ...awkward], { cwd }));
    assert.deepEqual(savedArguments(cwd), awkward);
    const { code, stdout } = await kubeready(['pod/web', '--', 'fail'], { cwd });
    assert.equal(code, 3);
    assert.match(stdout, /fail exited with code 7/);
  });

  it('gives a deploy command that is a batch file its arguments as they are', async () => {
    const cwd = withNode({ 'bin/deploy.cmd': savingArguments });
    // Wine's cmd.exe replaces a variable even where its percent signs are escaped.
    const args = awkward.filter((arg) => !arg.includes('%'));
    assertReady(await kubeready(['pod/web', '--', 'deploy', ...args], { cwd }));
    assert.deepEqual(savedArguments(cwd), args);
  });

  it("takes the first home folder that has a kubeconfig, in kubectl's order", async () => {
    const homes = ['home', 'path', 'profile'];
    const chosen = homes.map(async (_, first) => {
      const cwd = folderWith({});
      for (const home of homes.slice(first)) {
        mkdirSync(join(cwd, home, '.kube'), { recursive: true });
        copyFileSync(s.cluster.writeKubeconfig({ namespace: home }), join(cwd, home, '.kube/config'));
      }
      const [HOME, path, USERPROFILE] = homes.map((home) => windowsPath(join(cwd, home)));
      const env = { HOME, HOMEDRIVE: path.slice(0, 2), HOMEPATH: path.slice(2), USERPROFILE };
      const { stdout } = await kubeready(['status', 'pod/web', '-o', 'json'], { cwd, kubeconfig: '', env });
      return JSON.parse(stdout).resources[0].namespace;
    });
    assert.deepEqual(await Promise.all(chosen), homes);
  });

  it("takes paths for the same whatever the drive letter's case", async () => {
    const cwd = folderWith({ 'k8s/web.json': JSON.stringify(pod('absent')) });
    const lowerCase = windowsPath(join(cwd, 'k8s/web.json')).replace('Z', 'z');
    const env = { GITHUB_ACTIONS: 'true', GITHUB_WORKSPACE: windowsPath(cwd) };
    const { stdout } = await kubeready(['status', '-f', lowerCase], { cwd, env });
    assert.match(stdout, /^::error file=k8s\/web.json,line=1,/m);
    assert.match((await kubeready(['-f', lowerCase, '--report', 'k8s/web.json'], { cwd })).stderr, /would overwrite/);
  });

  it('copies a command line that cmd.exe reads back as it was meant', async () => {
    const goal = 'cel=status.phase == "Running" && size(spec.containers) < 3';
    const definition = { targets: [{ manifest: 'C:\\my app\\' }], selector: 'app in (a,b)', for: [goal] };
    const cwd = withNode({ 'bin/kubeready.cmd': savingArguments });
    const line = commandLine(definition, 'wait', undefined, 'cmd');
    const start = `require('child_process').execSync(process.argv[1], { env: { ...process.env, PATH: 'bin' }, stdio: 'inherit' })`;
    assertReady(await windowsNode(['-e', start, line], { cwd }));
    assert.deepEqual(
      savedArguments(cwd).sort(),
      ['wait', '-f', 'C:\\my app\\', '--selector=app in (a,b)', `--for=${goal}`].sort(),
    );
  });
});
