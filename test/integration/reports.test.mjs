import assert from 'node:assert/strict';
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { XMLParser, XMLValidator } from 'fast-xml-parser';
import { loadAll } from 'js-yaml';
import { run } from '../sandbox/tools.mjs';
import { cliPath, kubeready, userNode } from '../support/cli.mjs';
import { folderWith } from '../support/files.mjs';
import { object, pod, podStatus } from '../support/objects.mjs';
import { scene } from '../support/scene.mjs';

const hostile =
  '::error::x ##[add-mask]y ##vso[task.complete] 100% ``` </failure>]]> <img src=x> [a](b) | @me \uffff\n::stop-commands::z';
const manifest = (name) =>
  `apiVersion: v1\nkind: Pod\nmetadata:\n  name: ${name}\nspec:\n  containers:\n    - name: app\n      image: app:1\n`;

function suitesIn(xml) {
  assert.equal(XMLValidator.validate(xml), true);
  const isArray = (name) => name === 'testsuite' || name === 'testcase';
  return new XMLParser({ ignoreAttributes: false, attributeNamePrefix: '', isArray }).parse(xml).testsuites.testsuite;
}

/** The lines that a runner of GitHub Actions or Azure Pipelines would obey. */
const ordersIn = (text) => text.split(/[\r\n]/).filter((line) => /^\s*::|##(vso)?\[/.test(line));

describe('reports for a pipeline', () => {
  let s, cwd;
  const read = (name) => readFileSync(join(cwd, name), 'utf8');
  const shell = (line) =>
    run('bash', ['-c', `kubeready() { "$0" "$CLI" "$@"; }; ${line}`, userNode], {
      cwd,
      env: { PATH: process.env.PATH, KUBECONFIG: s.kubeconfig, CLI: cliPath },
    }).catch((error) => error);

  before(async () => {
    s = await scene();
    const failed = { phase: 'Failed', reason: 'Evicted', message: hostile };
    await s.createMany([
      pod('good', { status: podStatus.ready() }),
      pod('pull', { status: podStatus.waiting('ErrImagePull', 'app:1: not found') }),
      pod('hostile', { status: failed }),
      object('v1', 'ConfigMap', 'script', { data: { run: 'a\n::error::forged\n##[error]forged\n' } }),
    ]);
  });
  beforeEach(() => {
    cwd = folderWith({ 'app/k8s/a,b.yaml': `${manifest('good')}---\n${manifest('pull')}`, 'summary.md': 'Earlier\n' });
  });

  it('writes JSON, JUnit and Markdown at once, in folders that it makes', async () => {
    const { code, json } = await s.run(
      'status -f app/k8s -o json --report out/r.json --report out/r.xml --report out/r.MD',
      { cwd },
    );
    assert.equal(code, 1);
    assert.deepEqual(JSON.parse(read('out/r.json')), json);
    const [suite] = suitesIn(read('out/r.xml'));
    assert.deepEqual([suite.tests, suite.failures, suite.errors], ['2', '1', '0']);
    const [good, pull] = suite.testcase;
    assert.deepEqual([good.name, good.failure, pull.name, pull.line], ['pod/good', undefined, 'pod/pull', '17']);
    assert.match(pull.failure.message, /app:1/);
    assert.match(
      read('out/r.MD'),
      /^### Not ready: 1 of 2 ready.*`pod\/pull` \| blocked \| not after.*`pod\/good` \| ready \| at once/s,
    );
  });

  it('gives the time that a resource took', async () => {
    const late = await s.create(pod('late', { status: podStatus.unready() }));
    const waiting = s.run('pod/late --report r.md --report r.xml', { cwd });
    await waiting.shows(/pod\/late/);
    await s.api.setStatus(late, podStatus.ready());
    assert.equal((await waiting).code, 0);
    assert.match(read('r.md'), /`pod\/late` \| ready \| after [\d.]+m?s/);
    assert.ok(Number(suitesIn(read('r.xml'))[0].testcase[0].time) > 0);
  });

  it("replaces an earlier run's success when the input is bad or the cluster is away", async () => {
    for (const [flags, code] of [
      ['-f absent.yaml', 2],
      ['pod/good --token wrong', 4],
    ]) {
      assert.equal((await s.run('pod/good --report r.xml', { cwd })).code, 0);
      assert.equal(suitesIn(read('r.xml'))[0].errors, '0');
      assert.equal((await s.run(`${flags} --report r.xml`, { cwd })).code, code);
      assert.equal(suitesIn(read('r.xml'))[0].errors, '1');
    }
  });

  it('gives each task of a playbook its own suite and result', async () => {
    const task = (name, more) => ({
      name,
      'kubernetes.core.k8s_info': { kind: 'Pod', name, namespace: s.namespace, ...more },
    });
    const input = JSON.stringify([task('pull'), task('good', { wait: true })]);
    assert.equal((await s.run('ansible - --report r.xml --report r.json', { cwd, input })).code, 0);
    assert.deepEqual(
      suitesIn(read('r.xml')).map(({ name, failures }) => [name, failures]),
      [
        ['pull', '0'],
        ['good', '0'],
      ],
    );
    assert.deepEqual(
      JSON.parse(read('r.json')).map(({ ready }) => ready),
      [0, 1],
    );
  });

  it('annotates the line at fault by its path in the repository, and adds to the step summary', async () => {
    const env = { GITHUB_ACTIONS: 'true', GITHUB_WORKSPACE: cwd, GITHUB_STEP_SUMMARY: join(cwd, 'summary.md') };
    const text = await s.run('status -f k8s', { cwd: join(cwd, 'app'), env });
    const [order, ...more] = ordersIn(text.stdout);
    assert.match(order, /^::error file=app\/k8s\/a%2Cb.yaml,line=17,title=pod\/pull%3A blocked::.*app:1/);
    assert.deepEqual(more, []);
    assert.match(read('summary.md'), /^Earlier\n\n### Not ready/);
    const { json, stderr } = await s.run('status -f k8s -o json', { cwd: join(cwd, 'app'), env });
    assert.deepEqual([json.ready, ordersIn(stderr)], [1, [order]]);
    assert.deepEqual(ordersIn((await s.run('pod/good', { env })).stdout), []);
  });

  it('keeps text from the cluster text, in every form', async () => {
    const env = { GITHUB_ACTIONS: 'true' };
    const text = await s.run('pod/hostile cm/script --objects --report r.xml --report r.md', { cwd, env });
    const [order, ...more] = ordersIn(`${text.stdout}\n${text.stderr}`);
    assert.match(order, /^::error title=pod\/hostile%3A failed::.*100%25/);
    assert.deepEqual(more, []);
    const script = loadAll(text.stdout.slice(text.stdout.indexOf('\n---\n'), text.stdout.indexOf(order))).at(-1);
    assert.equal(script.data.run, 'a\n::error::forged\n##[error]forged\n');

    const asJson = await s.run('pod/hostile -o json --objects');
    assert.deepEqual(ordersIn(asJson.stdout + asJson.stderr), []);
    assert.equal(asJson.json.resources[0].object.status.message, hostile);

    assert.match(suitesIn(read('r.xml'))[0].testcase[0].failure['#text'], /<\/failure>]]> <img src=x>/);
    assert.doesNotMatch(read('r.xml'), /\uffff/);
    const outsideCode = read('r.md').replace(/(`+)(?!`).*?(?<!`)\1(?!`)/gs, '');
    assert.match(read('r.md'), /<img src=x>/);
    assert.doesNotMatch(outsideCode, /<img|\[a\]|@me|`/);
  });

  it('refuses, before it waits, a report that has no known form, cannot be made or is an input', async () => {
    const cases = {
      'pod/good --report r.txt': /ends in \.json, \.xml \(JUnit\) or \.md/,
      'pod/good --report summary.md/r.xml': /Cannot write summary.md\/r.xml/,
      'inspect summary.md --report ./summary.md': /would overwrite/,
    };
    for (const [line, pattern] of Object.entries(cases)) {
      const { code, stdout, stderr } = await kubeready(line, { cwd });
      assert.deepEqual([code, stdout], [2, '']);
      assert.match(stderr, pattern);
    }
    assert.equal(read('summary.md'), 'Earlier\n');
  });

  it('does not exit with 0 when a report is lost, and still writes the others', async function () {
    if (process.platform !== 'linux') this.skip();
    symlinkSync('/dev/full', join(cwd, 'full.xml'));
    const lines = [
      'kubeready pod/good > /dev/full',
      'kubeready pod/good --report full.xml --report r.json',
      'trap "" XFSZ; ulimit -f 1; kubeready pod/good -o json --objects > cut.json',
    ];
    for (const { code, stderr } of await Promise.all(lines.map(shell))) {
      assert.equal(code, 2);
      assert.match(stderr, /Cannot write .*: (no space left|file too large)/);
    }
    assert.equal(JSON.parse(read('r.json')).outcome, 'ready');
  });

  it('keeps the exit code when the reader leaves', async () => {
    const { stdout } = await shell('for pod in good pull; do kubeready status pod/$pod | true; echo $PIPESTATUS; done');
    assert.equal(stdout, '0\n1\n');
  });

  it('ends a watch whose reader has left, though nothing changes', async () => {
    const lines = ['kubeready watch pod/good | head -1', 'kubeready watch pod/good 2>&1 | head -1'];
    const throughSocket = s.run('watch pod/good');
    await throughSocket.shows(/1 of 1 ready/);
    throughSocket.child.stdout.destroy();
    for (const { stdout } of await Promise.all(lines.map(shell))) assert.match(stdout, /Monitoring: 1 of 1 ready.*\n$/);
    assert.equal((await throughSocket).code, 130);
  });

  it('warns of a deletion in a namespace that does not exist, even when quiet', async () => {
    const { code, stdout, stderr } = await s.run('pod/good -n no-such-place --for delete --quiet');
    assert.deepEqual([code, stdout], [0, '']);
    assert.match(stderr, /no-such-place/);
  });
});
