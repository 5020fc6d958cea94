import assert from 'node:assert/strict';
import { liveCluster, uniqueName, until } from '../sandbox/shared.mjs';
import { startProxy } from '../sandbox/proxy.mjs';
import { folderWith, savedForms } from '../support/files.mjs';
import { object, rolledOut, workload } from '../support/objects.mjs';
import { scene, statesOf } from '../support/scene.mjs';

const configMap = (name) => `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\n`;
const app = `# The café's settings
${configMap('settings')}data:
  LOG_LEVEL: info
  alert: "{{ $labels.instance }} is down"
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: api
spec:
  selector: { matchLabels: { app: api } }
  template:
    metadata: { labels: { app: api } }
    spec:
      containers:
        - name: app
          image: app:1
          env:
            - name: LEVEL
              valueFrom:
                configMapKeyRef:
                  name: settings
                  key: LOG_LEVL
      volumes: [{ name: data, persistentVolumeClaim: { claimName: data } }]
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data
spec:
  storageClassName: fast-sd
  accessModes: [ReadWriteOnce]
  resources: { requests: { storage: 1Gi } }
`;
const lineOf = (text) => app.split('\n').findIndex((line) => line.includes(text)) + 1;

describe('manifests', () => {
  let s;
  beforeEach(async () => (s = await scene()));
  const names = async (line, options) => Object.keys(statesOf((await s.run(`status ${line} -o json`, options)).json));

  it('reads files, folders, documents and Lists, and notes what it skips', async () => {
    const list = {
      apiVersion: 'v1',
      kind: 'List',
      items: [object('v1', 'ConfigMap', 'c'), object('v1', 'ConfigMap', 'a')],
    };
    const cwd = folderWith({
      'k8s/a.yaml': `---\n${configMap('a')}---\n# empty\n---\n${configMap('b')}---\n`,
      'k8s/list.json': JSON.stringify(list, null, '\t'),
      'k8s/values.yaml': 'replicas: !Ref Count\n',
      'k8s/README.md': '# Notes',
      'k8s/more/d.yml': configMap('d'),
    });
    assert.deepEqual(await names('-f k8s', { cwd }), ['a', 'b', 'c']);
    assert.deepEqual(await names('-f k8s -R --exclude cm/b', { cwd }), ['a', 'c', 'd']);
    assert.deepEqual(await names('-f k8s/a.yaml -f k8s/more --only cm/b,cm/d', { cwd }), ['b', 'd']);
    assert.match((await s.run('status -f k8s', { cwd })).stdout, /note {2}Skipped.*README.md and k8s\/values.yaml/);
  });

  it('keeps the namespace that a resource states', async () => {
    const { json } = await s.run('status -f - -o json', {
      input: `${configMap('a')}  namespace: elsewhere\n---\n${configMap('b')}`,
    });
    assert.deepEqual(
      json.resources.map(({ namespace }) => namespace),
      ['elsewhere', s.namespace],
    );
  });

  it('waits for a kind that a manifest names, and takes its absence for deletion', async () => {
    const input = `apiVersion: ${uniqueName('none')}.example.com/v1\nkind: Widget\nmetadata: { name: w }\n`;
    assert.equal((await s.run('status -f -', { input })).code, 1);
    assert.equal((await s.run('-f - --for delete', { input })).code, 0);
  });

  it('holds while the cluster differs from the file, unless matching is turned off', async () => {
    await s.create(workload('Deployment', 'web', { status: rolledOut() }));
    const edited = workload('Deployment', 'web', { pod: { containers: [{ name: 'app', image: 'app:2' }] } });
    const input = JSON.stringify(edited);
    const { code, stdout } = await s.run('status -f -', { input });
    assert.equal(code, 1);
    assert.match(stdout, /not applied.*app:2/is);
    assert.equal((await s.run('status -f - --no-match', { input })).code, 0);
  });

  it('reads a kustomization through kubectl', async () => {
    const cwd = folderWith({
      'dev/kustomization.yaml': 'namePrefix: dev-\nresources: [a.yaml]\n',
      'dev/a.yaml': configMap('a'),
    });
    assert.deepEqual(await names('-k dev', { cwd }), ['dev-a']);
  });

  it('reads JSON objects that follow each other, and refuses a name that YAML reads as a number', async () => {
    const objects = ['a', 'b'].map((name) => object('v1', 'ConfigMap', name));
    await s.create(objects[0]);
    for (const indent of [0, 2]) {
      const input = objects.map((each) => JSON.stringify(each, null, indent)).join('\r\n');
      assert.deepEqual(statesOf((await s.run('status -f - -o json', { input })).json), { a: 'ready', b: 'missing' });
      assert.match((await s.run('inspect -', { input })).stdout, /2 of 2 ready/);
    }
    assert.match(
      (await s.run('status -f -', { input: configMap('1.10') })).stderr,
      /:4: metadata.name reads as a number/,
    );
  });

  it('makes a few requests for many Deployments, and reads only its own Pods for one', async () => {
    const all = Array.from({ length: 30 }, (_, index) =>
      workload('Deployment', `web-${index}`, { status: rolledOut() }),
    );
    await s.createMany(all);
    const proxy = await startProxy(s.cluster);
    try {
      const paths = async (line, input) => {
        assert.equal(
          (await s.run(`${line} -n ${s.namespace} --timeout 0`, { kubeconfig: proxy.kubeconfig, input })).code,
          0,
        );
        return proxy.requests.splice(0).map(({ path }) => decodeURIComponent(path));
      };
      assert.equal((await paths('-f -', JSON.stringify({ apiVersion: 'v1', kind: 'List', items: all }))).length, 2);
      assert.deepEqual(
        (await paths('deploy/web-7')).map((path) => /Selector=([^&]*)/.exec(path)[1]),
        ['metadata.name=web-7', 'app=web-7'],
      );
    } finally {
      await proxy.stop();
    }
  });
});

describe('a manifest with two faults', () => {
  let s;
  const places = async (contents) => {
    const { json } = await s.run('status -f app.yaml -o json', { cwd: folderWith({ 'app.yaml': contents }) });
    return json.resources.flatMap(({ name, causes }) =>
      causes.map(({ reason, location }) => `${name} ${reason} ${location.file}:${location.line}`),
    );
  };
  const expected = [
    `api StorageClassNotFound app.yaml:${lineOf('fast-sd')}`,
    `api ConfigMapKeyNotFound app.yaml:${lineOf('LOG_LEVL')}`,
    `data StorageClassNotFound app.yaml:${lineOf('fast-sd')}`,
  ];

  before(async () => {
    s = await scene(liveCluster());
    await s.cluster.kubectl('apply', '-n', s.namespace, '-f', folderWith({ 'app.yaml': app }));
    await until(async () => /pod\/api.*pvc\/data/.test((await s.run('status deploy/api')).stdout), 'the Pod');
  });

  it('shows both on the first run, each on its line and with the near match', async () => {
    assert.deepEqual(await places(app), expected);
    const { stdout } = await s.run('status -f app.yaml', { cwd: folderWith({ 'app.yaml': app }) });
    assert.match(stdout, /StorageClass "fast-sd" not found\. Did you mean "fast-ssd"\?/);
    assert.match(
      stdout,
      new RegExp(`has no key "LOG_LEVL"\\. Did you mean "LOG_LEVEL"\\?  app.yaml:${lineOf('LOG_LEVL')}`),
    );
  });

  for (const [form, save] of Object.entries(savedForms))
    it(`reads the same in ${form}`, async () => assert.deepEqual(await places(save(app)), expected));

  it("shows a kustomization's fault on the line of the patch that set it", async () => {
    const cwd = folderWith({
      'base/kustomization.yaml': 'resources: [app.yaml]\n',
      'base/app.yaml': app.replace('fast-sd', 'standard'),
      'dev/kustomization.yaml': 'resources: [../base]\npatches: [{ path: class.yaml }]\n',
      'dev/class.yaml':
        'apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata: { name: data }\nspec:\n  storageClassName: fast-sd\n',
    });
    const { stdout } = await s.run('status -f . -R', { cwd });
    assert.match(stdout, /dev\/class.yaml:5\s+StorageClass "fast-sd" not found/);
    assert.match(stdout, new RegExp(`"LOG_LEVL".* base/app.yaml:${lineOf('LOG_LEVL')}`));
  });

  it('reads the same from a dump, with no cluster', async () => {
    const input = await s.cluster.kubectl(
      'get',
      '-n',
      s.namespace,
      'deploy,rs,pods,pvc,cm,events,storageclasses',
      '-o',
      'yaml',
    );
    const causesOf = async (line, options) =>
      (await s.run(`${line} deploy/api pvc/data -o json`, options)).json.resources.map(({ state, causes }) => [
        state,
        causes,
      ]);
    assert.deepEqual(await causesOf('inspect -', { input, kubeconfig: '/nonexistent' }), await causesOf('status'));
  });
});
