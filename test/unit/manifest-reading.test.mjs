import assert from 'node:assert/strict';
import { join, relative } from 'node:path';
import { parseDump, readDump } from '../../src/definition/dump.ts';
import { parseGoal } from '../../src/definition/goals/parse.ts';
import { parseManifest } from '../../src/definition/manifest.ts';
import { planWait } from '../../src/definition/plan.ts';
import { fromStorage } from '../../src/editor/waits/stored.ts';
import { folderWith, shownAt } from '../support/files.mjs';

const configMap = (name, more = '') => `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\n${more}`;
const namesIn = (source) => parseManifest(source, 'a.yaml').resources.map(({ name }) => name);

function lineOf(source, path, index = 0) {
  const { resources } = parseManifest(source, 'a', join(folderWith({ a: source }), 'a'));
  const location = resources.at(index).source.find(path);
  return location && shownAt(location);
}

describe('the line of a field', () => {
  const pod = `${configMap('first')}---
apiVersion: v1
kind: Pod
metadata: &own { name: web }
spec:
  containers:
    - name: a
      args: [
    "x", -,
      'y']
      env: &env
        - { name: A, value: "same" }
      resources: &small
        limits: { memory: 32Mi }
    - name: b
      env: *env
      resources:
        <<: *small
        requests: { memory: 32Mi }
`;
  const of = (name, ...rest) => lineOf(pod, ['spec', 'containers', { name }, ...rest], 1);

  it('is that of the field, though others have the same key and value', () =>
    assert.equal(of('b', 'resources', 'requests', 'memory'), 'a:23 32Mi'));

  it('is that of the anchor, for what an alias or a merge brings in', () => {
    assert.equal(of('b', 'env', 0, 'value'), 'a:16 same');
    assert.equal(of('b', 'resources', 'limits', 'memory'), 'a:18 32Mi');
  });

  it('has its columns as written, in lines that only kubectl would take', () =>
    assert.deepEqual([of('a', 'args', 0), of('a', 'args', 2)], ['a:13 x', 'a:14 y']));

  it('is that of its key for a mapping, and none for a field that is not set', () =>
    assert.deepEqual([of('a', 'resources', 'limits'), of('a', 'image')], ['a:18 limits', undefined]));

  it('is found in JSON, in a List and among objects in a row', () => {
    const object = (name) => ({
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: { name },
      data: { '"}': '[', k: name },
    });
    const list = JSON.stringify({ apiVersion: 'v1', kind: 'List', items: [object('a'), object('b')] }, null, '\t');
    assert.equal(lineOf(list, ['data', 'k'], 1), 'a:24 b');
    assert.equal(lineOf(JSON.stringify(object('a')) + JSON.stringify(object('b')), ['data', 'k'], 1), 'a:1 b');
  });
});

describe('a large List, which is read in parts', () => {
  const item = (index, data = `{ k: v${index} }`) =>
    `- apiVersion: v1\n  kind: ConfigMap\n  metadata: { name: c${index} }\n  padding: ${'x'.repeat(1000)}\n  data: ${data}\n`;
  const list = (dataOf) =>
    `apiVersion: v1\nitems:\n${Array.from({ length: 600 }, (_, index) => item(index, dataOf(index))).join('')}kind: List\n`;
  const all = Array.from({ length: 600 }, (_, index) => `c${index}`);

  it('gives every item once, with its lines', () => {
    assert.deepEqual(namesIn(list(() => undefined)), all);
    assert.equal(
      lineOf(
        list(() => undefined),
        ['data', 'k'],
        -1,
      ),
      'a:3002 v599',
    );
  });

  it('does so too when an alias reaches across the parts', () =>
    assert.deepEqual(namesIn(list((index) => ({ 0: '&first {}', 599: '*first' })[index])), all));

  it('tells the line of a mistake', () =>
    assert.throws(() => namesIn(list((index) => (index === 500 ? 'a: b' : undefined))), /a.yaml:2507: not valid YAML/));

  it('is refused when another is joined to it with no separator', () =>
    assert.throws(() => parseDump(list(() => undefined).repeat(2), 'a.yaml'), /a.yaml:3004: a second resource/));
});

describe('a JSON dump, whose items are parsed one by one', () => {
  const read = (source) => readDump('-', { stdin: () => [Buffer.from(source)] });
  const pod = (name) => ({
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name },
    note: '世界 "items": [}\\',
    items: [{}],
  });
  const list = (...items) => ({ apiVersion: 'v1', metadata: { items: [{}] }, items, kind: 'List' });

  it('gives what its whole text gives', async () => {
    for (const source of [
      JSON.stringify(list(pod('a'), pod('b')), null, 4),
      JSON.stringify({ kind: 'PodList', apiVersion: 'v1', items: [{ metadata: { name: 'a' } }] }),
      JSON.stringify(list(pod('a'), null, list(pod('b')))),
      JSON.stringify(list(pod('a'))) + JSON.stringify(list(pod('b'))),
      JSON.stringify(pod('a')),
      JSON.stringify([pod('a'), pod('b')]),
    ])
      assert.deepEqual(await read(source), parseDump(source, 'standard input'));
  });

  it('is refused if it is cut short or holds something else', async () => {
    await assert.rejects(read(JSON.stringify(list(pod('a'), pod('b'))).slice(0, -30)), /not valid YAML/);
    await assert.rejects(read(JSON.stringify(list(pod('a'), 'b'))), /entry 2 is not a Kubernetes object/);
  });
});

describe('what has no name to wait for', () => {
  const plan = (files, manifest = '.') => planWait({ targets: [{ manifest }] }, { cwd: folderWith(files) });

  it('is left out with a note, and the rest is waited for', async () => {
    const { targets, notes } = await plan({
      'a.yaml': configMap('a') + '---\n' + configMap('test', '  annotations: { helm.sh/hook: test }\n'),
      'job.yaml': 'apiVersion: batch/v1\nkind: Job\nmetadata: { generateName: migrate- }\n',
      'later.yaml': configMap('web-${ENV}'),
    });
    assert.deepEqual(
      targets.map(({ name }) => name),
      ['a'],
    );
    assert.deepEqual(notes, [
      'Left out, as a Helm hook: configmap/test.',
      'Left out, as generateName gives no name to wait for: job.yaml:1.',
      'Left out, as its name or namespace holds a placeholder: later.yaml:1.',
    ]);
  });

  it('is told by the placeholders of common tools, and by no real name', () => {
    for (const name of ['${X}', 'a-$X', 'a-$(X)', '"{{ x }}"', '<your-name>', '__NAME__', 'a-%NAME%', '"#{Name}#"'])
      assert.deepEqual(namesIn(configMap(name)), [], name);
    for (const name of ['system:auth-delegator', 'v1.metrics.k8s.io', 'jane@example.com', 'a_b'])
      assert.deepEqual(namesIn(configMap(name)), [name]);
  });

  it('is refused if nothing else is there', () =>
    assert.rejects(plan({ 'a.yaml': configMap('$X') }), /leaves nothing to wait for/));
});

describe('a plan', () => {
  for (const [what, definition, message] of [
    ['an empty list of targets', { targets: [] }, /list of targets is empty/],
    [
      'an undefined name',
      { targets: [{ kind: 'deployment', name: undefined }] },
      /name of a deployment target is undefined/,
    ],
    ['an empty namespace', { namespace: '' }, /namespace is empty/],
    ["a target's empty namespace", { targets: [{ kind: 'pods', namespace: '' }] }, /targets\[0\].namespace is empty/],
    ['an image with no tag', { image: 'localhost:5000/web' }, /Bad image/],
    ['an image with an empty tag', { image: ['web:1', 'web:'] }, /Bad image "web:"/],
    ['a match that is no boolean', { match: 'no' }, /match must be true or false/],
  ])
    it(`is refused for ${what}`, () => assert.rejects(planWait(definition), message));

  it('that is refused does not keep stored state from opening', () => {
    const recent = [[], ['pods']].map((targets) => ({ definition: { targets }, mode: 'wait' }));
    assert.deepEqual(fromStorage({ version: 1, recent, monitors: [] }).recent, recent);
  });

  it("carries match and image, a target's before the wait's", async () => {
    const images = ['localhost:5000/a/web:1.2', `web@sha256:${'a'.repeat(64)}`];
    const { targets } = await planWait({
      image: 'web:1',
      targets: ['pods', { kind: 'jobs', match: false, image: images }],
    });
    assert.deepEqual(
      targets.map(({ match, images }) => [match, images]),
      [
        [true, ['web:1']],
        [false, images],
      ],
    );
  });

  it('lists the files and folders that it was read from', async () => {
    const cwd = folderWith({
      'k8s/a.yaml': configMap('a'),
      'k8s/more/b.yaml': configMap('b'),
      'c.yaml': configMap('c'),
    });
    const { paths } = await planWait(
      { targets: [{ manifest: 'k8s', recursive: true }, { manifest: 'c.yaml' }] },
      { cwd },
    );
    assert.deepEqual(paths.map((path) => relative(cwd, path)).sort(), [
      'c.yaml',
      'k8s',
      'k8s/a.yaml',
      'k8s/more',
      'k8s/more/b.yaml',
    ]);
  });

  it('counts what aliases add over all the documents of a file', () => {
    const tenfold = (name, of) => `${name}: &${name} [${Array(10).fill(of)}]\n`;
    const document = [...'abcde'].map((name, level) => tenfold(name, level ? `*${'abcde'[level - 1]}` : 'x')).join('');
    assert.deepEqual(namesIn(document), []);
    assert.throws(() => namesIn(`${document}---\n`.repeat(10)), /aliases expand past the limit/);
  });
});

describe('the fields that a goal reads', () => {
  for (const [goal, reads, literals = []] of [
    ['jsonpath={.metadata.labels.deletion-protection}=on', ['metadata labels deletion-protection']],
    ["jsonpath={.metadata.annotations['a\\.b/status']}", ['metadata annotations a.b/status']],
    ['jsonpath={..phase}', ['** phase']],
    [
      'jsonpath={.status.conditions[?(@.type=="Ready")].status}',
      ['status conditions * status', 'status conditions * type'],
      ['Ready'],
    ],
    ['cel=has(metadata.deletionTimestamp)', ['metadata deletionTimestamp']],
    ['cel="finalizers" in metadata', ['metadata finalizers'], ['finalizers']],
    ['cel=metadata.labels["status"] == "deletion"', ['metadata labels status'], ['status', 'deletion']],
    ['cel=status.conditions.exists(spec, spec.type == "Ready")', ['status conditions * type'], ['Ready']],
    ['cel=size(spec.ports) > status.?count.orValue(0)', ['spec ports', 'status count']],
  ])
    it(`are known for ${goal}`, async () => {
      const parsed = await parseGoal(goal);
      assert.deepEqual([parsed.reads.map((path) => path.join(' ')), parsed.literals], [reads, literals]);
    });
});
