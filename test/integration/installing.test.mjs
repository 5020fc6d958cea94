import assert from 'node:assert/strict';
import { cpSync, existsSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { projectRoot } from '../sandbox/editor.mjs';
import { run } from '../sandbox/tools.mjs';
import { userNode } from '../support/cli.mjs';
import { folderWith } from '../support/files.mjs';
import { pod, podStatus } from '../support/objects.mjs';
import { scene } from '../support/scene.mjs';

const consumer = `import { wait, type Result } from 'kubeready';
const result: Result = await wait({ targets: [{ kind: 'pod', name: 'web' }] });
console.log(result.outcome);
// @ts-expect-error: a definition has no such key
export const never = () => wait({ timout: 5 });
`;

describe('installed outside the checkout', function () {
  this.timeout(600_000);
  let s, env;
  before(async () => {
    s = await scene();
    await s.create(pod('web', { status: podStatus.ready() }));
    const outsideNpm = Object.entries(process.env).filter(([name]) => !name.startsWith('npm_'));
    env = {
      ...Object.fromEntries(outsideNpm),
      KUBECONFIG: s.kubeconfig,
      PATH: dirname(userNode) + delimiter + s.cluster.env.PATH,
    };
  });

  async function install(source) {
    const cwd = folderWith({
      'package.json': '{ "type": "module" }',
      'use.ts': `${consumer}export const fixed = () => wait({ targets: ['pod/web'], for: ['ready'] } as const);`,
      'use.js': consumer.replace(/, type Result|: Result/g, ''),
    });
    await run('npm', ['install', '--prefer-offline', source], { cwd, env });
    const PATH = join(cwd, 'node_modules/.bin') + delimiter + env.PATH;
    return async (program, ...args) => (await run(program, args, { cwd, env: { ...env, PATH } })).stdout;
  }

  it('from npm pack, it runs a wait as a command, a kubectl plugin and a typed library', async () => {
    const folder = folderWith({});
    const { stdout } = await run('npm', ['pack', '--ignore-scripts', '--json', '--pack-destination', folder], {
      cwd: projectRoot,
      env,
    });
    const exec = await install(join(folder, JSON.parse(stdout.slice(stdout.indexOf('[')))[0].filename));
    assert.match(await exec('kubeready', 'pod/web', '--for', 'cel=kind.matches("^P")'), /^Ready/);
    assert.match(await exec('kubectl', 'ready', 'pod/web'), /^Ready/);
    assert.equal(await exec('node', 'use.js'), 'ready\n');
    const tsc = join(projectRoot, 'node_modules/typescript/bin/tsc');
    assert.equal(await exec('node', tsc, '--noEmit', '--strict', '--module', 'nodenext', 'use.ts'), '');
  });

  it('from a git URL, it builds itself and runs a wait', async () => {
    const repository = folderWith({});
    const { stdout } = await run('git', ['ls-files', '--cached', '--others', '--exclude-standard'], {
      cwd: projectRoot,
    });
    for (const file of stdout.split('\n').filter((each) => each && existsSync(join(projectRoot, each))))
      cpSync(join(projectRoot, file), join(repository, file));
    const git = (...args) =>
      run('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args], { cwd: repository });
    for (const step of [['init'], ['add', '.'], ['commit', '-m', 'All']]) await git(...step);
    const prefix = folderWith({});
    await run('npm', ['install', '--global', '--prefer-offline', '--prefix', prefix, `git+file://${repository}`], {
      cwd: prefix,
      env,
    });
    assert.match((await run(join(prefix, 'bin/kubeready'), ['pod/web'], { cwd: prefix, env })).stdout, /^Ready/);
  });
});
