import assert from 'node:assert/strict';
import { delimiter, dirname, join, relative } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { builtFrom, overlaysUsing, SeveralOverlays } from '../../src/definition/kustomize/overlays.ts';
import { planWait } from '../../src/definition/plan.ts';
import { tool } from '../sandbox/tools.mjs';
import { folderWith, shownAt } from '../support/files.mjs';

const configMap = (name, value = 'a') =>
  `apiVersion: v1\nkind: ConfigMap\nmetadata: { name: ${name} }\ndata: { value: ${value} }\n`;

const files = {
  'k8s/base/kustomization.yaml': `resources: [web.yaml]
configMapGenerator:
  - name: settings
    literals:
      - MODE=base
      - COLOUR=red
    envs: [settings.env]
    files: [motd=motd.txt]
images:
  - name: proxy
    newName: mirror/proxy
`,
  'k8s/base/settings.env': '# Tuned\nWORKERS=4\n',
  'k8s/base/motd.txt': 'Welcome\n',
  'k8s/base/web.yaml': `apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  ports:
    - port: 80
      targetPort: htp
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 1
  template:
    spec:
      serviceAccountName: unset
      containers:
        - name: app
          image: web:1
          envFrom:
            - configMapRef: { name: settings }
          env:
            - { name: LEVEL, value: info }
            - { name: REGION, value: north }
          resources:
            limits: { cpu: 100m, memory: 64Mi }
        - name: proxy
          image: proxy:1
          resources:
            limits: { memory: 32Mi }
`,
  'k8s/probes/kustomization.yaml': `apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target: { kind: Deployment, name: w.* }
    patch: |-

      - op: add
        path: /spec/template/spec/containers/0/readinessProbe
        value:
          httpGet: { path: /helth, port: 80 }
`,
  'k8s/prod/kustomization.yaml': `namePrefix: prod-
namespace: shop
resources: [../base]
components: [../probes]
labels:
  - pairs: { tier: gold }
replicas:
  - { name: web, count: 3 }
images:
  - name: web
    newTag: '1.2'
configMapGenerator:
  - { name: settings, behavior: merge, literals: [MODE=prod] }
patches:
  - path: memory.yaml
  - path: token.json
    target: { kind: Deployment }
  - patch: |-
      apiVersion: apps/v1
      kind: Deployment
      metadata: { name: web }
      spec:
        template:
          spec:
            nodeSelector:
              disk: sdd
replacements:
  - source: { kind: ConfigMap, name: settings, fieldPath: data.COLOUR }
    targets:
      - select: { kind: Deployment }
        fieldPaths: [spec.template.spec.serviceAccountName]
`,
  'k8s/prod/memory.yaml': `# More room
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  template:
    spec:
      containers:
        - name: sidecar
          image: sidecar:3
        - name: app
          env:
            - { name: REGION, value: south }
          resources:
            limits: { memory: 32Mi }
`,
  'k8s/prod/token.json': `[
  { "op": "add", "path": "/spec/template/spec/containers/1/env/-", "value": { "name": "TOKEN", "value": "none" } }
]`,
  'k8s/dev/kustomization.yaml': 'namePrefix: dev-\nresources: [../base]\n',
  'apps/a/kustomization.yaml': 'namePrefix: a-\nresources: [../shared]\npatches: [{ path: patch.yaml }]\n',
  'apps/a/patch.yaml': configMap('one', 'b'),
  'apps/a/unused.yaml': configMap('unused'),
  'apps/shared/kustomization.yaml': 'resources: [one.yaml]\n',
  'apps/shared/one.yaml': configMap('one'),
  'apps/b/kustomization.yaml': 'resources: [two.yaml]\n',
  'apps/b/two.yaml': configMap('two'),
  'apps/plain.yaml': configMap('plain'),
  'copies/dev/kustomization.yaml': 'resources: [one.yaml]\n',
  'copies/dev/one.yaml': configMap('one', 'dev'),
  'copies/prod/kustomization.yaml': 'resources: [one.yaml]\n',
  'copies/prod/one.yaml': configMap('one', 'prod'),
};

describe('a kustomization', () => {
  let cwd, prod;
  const ownPath = process.env.PATH;
  const plan = (target, options) => planWait({ targets: [target] }, { cwd, ...options });
  const names = async (target) => (await plan(target)).targets.map(({ name }) => name);
  const nearby = (paths) => paths.map((path) => relative(cwd, path)).sort();

  before(async () => {
    process.env.PATH = dirname(await tool('kubectl')) + delimiter + ownPath;
    cwd = folderWith(files);
    prod = await plan({ kustomize: 'k8s/prod' });
  });
  after(() => (process.env.PATH = ownPath));

  const sourceOf = (kind) => prod.targets.find(({ declared }) => declared.kind === kind).declared.source;
  const pod = ['spec', 'template', 'spec'];
  const container = (name, ...rest) => [...pod, 'containers', { name }, ...rest];

  for (const [what, kind, path, expected] of [
    ['a tag', 'Deployment', container('app', 'image'), 'k8s/prod/kustomization.yaml:11 1.2'],
    ["a base's new name", 'Deployment', container('proxy', 'image'), 'k8s/base/kustomization.yaml:11 mirror/proxy'],
    ['an added container', 'Deployment', container('sidecar', 'image'), 'k8s/prod/memory.yaml:11 sidecar:3'],
    [
      'a patched limit',
      'Deployment',
      container('app', 'resources', 'limits', 'memory'),
      'k8s/prod/memory.yaml:16 32Mi',
    ],
    ['the limit beside it', 'Deployment', container('app', 'resources', 'limits', 'cpu'), 'k8s/base/web.yaml:28 100m'],
    ['an equal limit', 'Deployment', container('proxy', 'resources', 'limits', 'memory'), 'k8s/base/web.yaml:32 32Mi'],
    ['a variable that moved', 'Deployment', container('app', 'env', 1, 'value'), 'k8s/base/web.yaml:25 info'],
    ['a JSON patch', 'Deployment', container('app', 'env', { name: 'TOKEN' }, 'value'), 'k8s/prod/token.json:2 none'],
    [
      'a hashed name',
      'Deployment',
      container('app', 'envFrom', 0, 'configMapRef', 'name'),
      'k8s/base/web.yaml:23 settings',
    ],
    [
      'a component',
      'Deployment',
      container('app', 'readinessProbe', 'httpGet', 'path'),
      'k8s/probes/kustomization.yaml:10 /helth',
    ],
    ['an inline patch', 'Deployment', [...pod, 'nodeSelector', 'disk'], 'k8s/prod/kustomization.yaml:26 sdd'],
    ['a whole mapping', 'Deployment', [...pod, 'nodeSelector'], 'k8s/prod/kustomization.yaml:25 nodeSelector'],
    ['a replacement', 'Deployment', [...pod, 'serviceAccountName'], 'k8s/base/kustomization.yaml:6 COLOUR=red'],
    ['replicas', 'Deployment', ['spec', 'replicas'], 'k8s/prod/kustomization.yaml:8 3'],
    ['a label', 'Deployment', ['metadata', 'labels', 'tier'], 'k8s/prod/kustomization.yaml:6 gold'],
    ['the namespace', 'Service', ['metadata', 'namespace'], 'k8s/prod/kustomization.yaml:2 shop'],
    ['a port', 'Service', ['spec', 'ports', { port: 80 }, 'targetPort'], 'k8s/base/web.yaml:8 htp'],
    ['a merged literal', 'ConfigMap', ['data', 'MODE'], 'k8s/prod/kustomization.yaml:13 MODE=prod'],
    ['an env file', 'ConfigMap', ['data', 'WORKERS'], 'k8s/base/settings.env:2 4'],
    ["a generator's file", 'ConfigMap', ['data', 'motd'], 'k8s/base/motd.txt:1 Welcome'],
  ])
    it(`tells the line that sets ${what}`, () => assert.equal(shownAt(sourceOf(kind).find(path)), expected));

  it('tells where a resource is declared, and no line for a field that nothing sets', () => {
    assert.equal(shownAt(sourceOf('Deployment').name), 'k8s/base/web.yaml:13 web');
    assert.equal(shownAt(sourceOf('ConfigMap').name), 'k8s/base/kustomization.yaml:3 settings');
    assert.equal(sourceOf('Deployment').find([...pod, 'hostname']), undefined);
  });

  it('lists every file and folder that it is read from', () => {
    const used = Object.keys(files).filter((path) => /^k8s\/(base|prod|probes)/.test(path));
    assert.deepEqual(nearby(prod.paths), [...used, 'k8s/base', 'k8s/probes', 'k8s/prod'].sort());
  });

  it('is found from its bases and patches, with what it makes of them', async () => {
    const users = async (file) => nearby(await overlaysUsing(join(cwd, file), cwd));
    assert.deepEqual(await users('k8s/base/web.yaml'), ['k8s/dev', 'k8s/prod']);
    assert.deepEqual(await users('k8s/probes/kustomization.yaml'), ['k8s/prod']);
    assert.deepEqual(await users('apps/b/two.yaml'), ['apps/b']);
    assert.deepEqual(await users('apps/plain.yaml'), []);
    const made = async (file) =>
      (await builtFrom(join(cwd, 'k8s/prod'), join(cwd, file))).map(
        ({ declared, line }) => `${line} ${declared.kind}/${declared.name}`,
      );
    assert.deepEqual(await made('k8s/base/web.yaml'), ['1 Service/prod-web', '10 Deployment/prod-web']);
    assert.deepEqual(await made('k8s/prod/memory.yaml'), ['2 Deployment/prod-web']);
  });

  it('lets other work run while it is searched for', async () => {
    const search = overlaysUsing(join(cwd, 'k8s/base/web.yaml'), cwd);
    assert.equal(await Promise.race([search, setImmediate('other work')]), 'other work');
    await search;
  });

  it('is built when its folder or its file is given as a manifest', async () => {
    assert.deepEqual(await names({ manifest: 'apps/a' }), ['a-one']);
    assert.deepEqual(await names({ manifest: 'apps/a/kustomization.yaml' }), ['a-one']);
  });

  it('is built in a recursive read, in which no base or patch is read raw', async () =>
    assert.deepEqual(await names({ manifest: 'apps', recursive: true }), ['plain', 'a-one', 'two']));

  it('must be named where several overlays would do', async () => {
    for (const folder of ['k8s', 'copies']) {
      const error = await plan({ manifest: folder, recursive: true }).catch((error) => error);
      assert.ok(error instanceof SeveralOverlays);
      assert.match(error.message, new RegExp(`${folder}/dev and ${folder}/prod. Name one`));
    }
  });

  it('starts no program where none may be started', async () => {
    for (const target of [{ manifest: 'apps/a' }, { manifest: 'apps', recursive: true }, { kustomize: 'apps/a' }])
      await assert.rejects(plan(target, { mayRunPrograms: false }), /needs a trusted workspace/);
  });
});
