import assert from 'node:assert/strict';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { newestAnsible } from '../sandbox/ansible.mjs';
import { startCluster } from '../sandbox/cluster.mjs';
import { projectRoot } from '../sandbox/editor.mjs';
import { temporaryFolder } from '../sandbox/processes.mjs';
import { deploySampleApp, sampleNamespace } from '../sandbox/sample-app.mjs';
import { run, tool } from '../sandbox/tools.mjs';
import { withCollection } from '../support/ansible.mjs';
import { cliPath, userNode } from '../support/cli.mjs';
import { planWait } from '../../src/definition/plan.ts';

const pages = [
  'README.md',
  ...readdirSync(join(projectRoot, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
const keysOfVsCode = [
  'label',
  'type',
  'key',
  'command',
  'when',
  'dependsOn',
  'dependsOrder',
  'problemMatcher',
  'options',
];
const textOf = (page) => readFileSync(join(projectRoot, page), 'utf8');

/**
 * The code blocks of a page. A comment on the line before a block says what the test does with it: `exits with N`,
 * `not run` or `file: NAME`. A block of `sh` with none must exit with 0.
 */
function blocksOf(page) {
  const text = textOf(page);
  return [...text.matchAll(/(?:^<!-- ([^\n]*) -->\n+)?^```(\w*)\n(.*?)^```/gms)].map((match) => {
    const [, marker = '', language, code] = match;
    const [, exitCode = 0, file] =
      /^(?:|not run|exits with (\d+)|file: (\S+))$/.exec(marker) ?? assert.fail(`${page}: ${marker}`);
    return { language, code, file, exitCode: Number(exitCode), isRun: marker !== 'not run' && !file };
  });
}

describe('the examples in the docs, on the sample app', () => {
  let cluster, app, env;
  before(async () => {
    cluster = await startCluster({ controllers: true });
    app = await deploySampleApp(cluster);
    const bin = temporaryFolder('bin');
    symlinkSync(cliPath, join(bin, 'kubeready'));
    symlinkSync(cliPath, join(bin, 'kubectl-ready'));
    symlinkSync(await tool('helm'), join(bin, 'helm'));
    const programs = await newestAnsible();
    for (const name of ['ansible-doc', 'ansible-playbook']) symlinkSync(join(programs, name), join(bin, name));
    env = {
      ...(await withCollection(programs)).env,
      ...cluster.env,
      KUBECONFIG: cluster.writeKubeconfig({ namespace: sampleNamespace }),
      PATH: [bin, dirname(userNode), cluster.env.PATH].join(delimiter),
      GITHUB_ACTIONS: '',
    };
    await run('kubeready', ['-f', 'k8s', '--exclude', 'deployment/api'], { cwd: app, env });
  });
  after(() => cluster?.stop());

  /** A copy of the sample app's folder, with the page's own files and the library installed. */
  function folderFor(blocks) {
    const cwd = temporaryFolder('page');
    cpSync(app, cwd, { recursive: true });
    mkdirSync(join(cwd, 'node_modules'));
    symlinkSync(projectRoot, join(cwd, 'node_modules/kubeready'));
    for (const { file, code } of blocks.filter((block) => block.file)) {
      mkdirSync(dirname(join(cwd, file)), { recursive: true });
      writeFileSync(join(cwd, file), code);
    }
    return cwd;
  }

  async function assertExits(program, args, cwd, exitCode) {
    const { code = 0, stdout, stderr } = await run(program, args, { cwd, env }).catch((error) => error);
    assert.equal(code, exitCode, stdout + stderr);
  }

  const checks = [
    {
      takes: ({ language }) => language === 'sh',
      check: ({ code, exitCode }, cwd) => assertExits('sh', ['-ec', code], cwd, exitCode),
    },
    {
      takes: ({ language, code }) => language === 'js' && code.includes("from 'kubeready'"),
      check({ code, exitCode }, cwd) {
        writeFileSync(join(cwd, 'example.mjs'), code);
        return assertExits('node', ['example.mjs'], cwd, exitCode);
      },
    },
    {
      // The editor's key bindings and tasks hold a wait definition.
      takes: ({ language, code }) => language === 'json' && /"(type|command)": "kubeready/i.test(code),
      async check({ code }, cwd) {
        const example = JSON.parse(code);
        const waits = (example.tasks ?? [example].flat()).filter(({ type, key }) => type === 'kubeready' || key);
        for (const wait of waits) {
          const keys = Object.entries(wait.args ?? wait).filter(([key]) => !keysOfVsCode.includes(key));
          assert.ok((await planWait(Object.fromEntries(keys), { cwd })).targets.length > 0);
        }
      },
    },
  ];

  for (const page of pages) {
    const blocks = blocksOf(page);
    let cwd;
    for (const block of blocks.filter(({ isRun }) => isRun)) {
      const { check } = checks.find(({ takes }) => takes(block)) ?? {};
      if (check) it(`${page}: ${block.code.split('\n')[0]}`, () => check(block, (cwd ??= folderFor(blocks))));
    }
  }
});

describe('the links in the docs', () => {
  const anchorsOf = (page) =>
    [...textOf(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  it('lead somewhere', () => {
    for (const page of pages) {
      for (const [link, path, anchor] of textOf(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)) {
        const target = path ? join(dirname(page), path) : page;
        assert.ok(
          existsSync(join(projectRoot, target)) && (!anchor || anchorsOf(target).includes(anchor)),
          `${page}: ${link}`,
        );
      }
    }
  });
});
