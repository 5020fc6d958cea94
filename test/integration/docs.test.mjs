import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { startCluster } from '../sandbox/cluster.mjs';
import { projectRoot } from '../sandbox/editor.mjs';
import { deploySampleApp, sampleNamespace } from '../sandbox/sample-app.mjs';
import { run } from '../sandbox/tools.mjs';
import { cliPath, userNode } from '../support/cli.mjs';
import { planWait } from '../../src/definition/plan.ts';

const pages = [
  'README.md',
  ...readdirSync(join(projectRoot, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
const textOf = (page) => readFileSync(join(projectRoot, page), 'utf8');
const blocks = (language) =>
  pages.flatMap((page) =>
    [...textOf(page).matchAll(new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\``, 'gms'))].map(([, code]) => code),
  );

describe('the examples in the docs, on the sample app', () => {
  let cluster, cwd, env;
  before(async () => {
    cluster = await startCluster({ controllers: true });
    cwd = await deploySampleApp(cluster);
    // A block whose first line is a file's name is that file.
    for (const code of blocks('yaml')) if (/^# \S+\n/.test(code)) writeFileSync(join(cwd, code.split(/\s/)[1]), code);
    const bin = join(cwd, 'node_modules/.bin');
    mkdirSync(bin, { recursive: true });
    symlinkSync(cliPath, join(bin, 'kubeready'));
    symlinkSync(projectRoot, join(cwd, 'node_modules/kubeready'));
    env = {
      ...process.env,
      ...cluster.env,
      KUBECONFIG: cluster.writeKubeconfig({ namespace: sampleNamespace }),
      PATH: [bin, dirname(userNode), cluster.env.PATH].join(delimiter),
    };
    await run('kubeready', ['--exclude', 'deployment/api'], { cwd, env });
  });
  after(() => cluster?.stop());

  const commands = blocks('sh')
    .flatMap((code) => code.split('\n'))
    .filter((line) => /(^|\| )kubeready /.test(line));
  for (const line of commands) {
    it(line, async () => {
      const { code = 0, stdout, stderr } = await run('sh', ['-c', line], { cwd, env }).catch((error) => error);
      assert.equal(code, Number(/# exits with (\d+)/.exec(line)?.[1] ?? 0), stdout + stderr);
    });
  }

  it('the library', async () => {
    const [code] = blocks('js').filter((each) => each.includes("from 'kubeready'"));
    writeFileSync(join(cwd, 'example.mjs'), `${code}console.log(result.ready);`);
    assert.equal((await run('node', ['example.mjs'], { cwd, env })).stdout, '1\n');
  });

  it("the editor's key binding and task", async () => {
    const examples = blocks('json').map((code) => JSON.parse(code));
    assert.ok(examples.length > 0);
    for (const example of examples) {
      const keys = Object.entries(example.args ?? example).filter(([key]) => key !== 'label' && key !== 'type');
      assert.ok((await planWait(Object.fromEntries(keys), { cwd })).targets.length > 0);
    }
  });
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
