import assert from 'node:assert/strict';
import { join } from 'node:path';
import { chartOf, isChartTemplate } from '../../src/definition/chart/folders.ts';
import { readRelease } from '../../src/definition/helm.ts';
import { planWait } from '../../src/definition/plan.ts';
import { reference } from '../sandbox/shared.mjs';
import { run, tool } from '../sandbox/tools.mjs';
import { folderWith, shownAt } from '../support/files.mjs';
import { scene } from '../support/scene.mjs';

const files = {
  'charts/shop/Chart.yaml':
    'apiVersion: v2\nname: shop\nversion: 1.0.0\ndependencies:\n  - { name: db, version: 1.0.0 }\n',
  'charts/shop/values.yaml': `replicas: 1
port: 8080
image:
  repository: example/web
  tag: '1.0'
proxy:
  image: { repository: example/proxy, tag: '1.0' }
  secret: proxy-tls
resources:
  limits:
    memory: 64Mi
nodeSelector:
  disk: sdd
extraEnv:
  - { name: LEVEL, value: info }
  - { name: AUDIT, value: info }
workers:
  mail: { queue: mails }
  print: { queue: pages }
db:
  storage: 2Gi
`,
  'charts/shop/templates/_helpers.tpl': `{{- define "shop.proxyImage" -}}
{{ .Values.proxy.image.repository }}:{{ .Values.proxy.image.tag }}
{{- end }}
`,
  'charts/shop/templates/web.yaml': `{{- /* The shop: its
front. */ -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}-web
spec:
  {{- if .Values.replicas }}
  replicas: {{ .Values.replicas }}
  {{- end }}
  selector:
    matchLabels: { app: web }
  template:
    metadata:
      labels: { app: web }
    spec:
      containers:
      - name: app
        image: "{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}"
        ports:
          - containerPort: {{ .Values.port }}
        env:
          - name: PASSWORD
            valueFrom:
              secretKeyRef:
                name: db-credentals
                key: password
          {{- toYaml .Values.extraEnv | nindent 10 }}
        resources:
          {{- toYaml .Values.resources | nindent 10 }}
      - name: proxy
        image: {{ include "shop.proxyImage" . }}
        envFrom:
          {{- with .Values.proxy }}
          - secretRef:
              name: {{ .secret | quote }}
          {{- end }}
        resources:
          limits:
            memory: 64Mi
      {{- with .Values.nodeSelector }}
      nodeSelector:
        {{- toYaml . | nindent 8 }}
      {{- end }}
{{- range $name, $worker := .Values.workers }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: worker-{{ $name }}
data:
  queue: {{ $worker.queue }}
{{- end }}
`,
  'charts/shop/charts/db/Chart.yaml': 'apiVersion: v2\nname: db\nversion: 1.0.0\n',
  'charts/shop/charts/db/values.yaml': 'storage: 1Gi\nclass: fast-sd\n',
  'charts/shop/charts/db/templates/claim.yaml': `apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: db
spec:
  accessModes: [ReadWriteOnce]
  storageClassName: {{ .Values.class }}
  resources:
    requests:
      storage: {{ .Values.storage }}
`,
  'env/prod.yaml': "replicas: 3\nimage:\n  tag: '2.0'\n",
  'env/staging.yaml': "replicas: 2\nimage:\n  tag: '2.0'\n",
};

describe("a Helm release's resources", () => {
  let s, cwd, stored, resources;
  const sourceOf = (name) => resources.find((each) => each.name === name).source;
  const pod = ['spec', 'template', 'spec'];
  const container = (name, ...rest) => [...pod, 'containers', { name }, ...rest];

  before(async () => {
    s = await scene();
    cwd = folderWith(files);
    const flags = ['-f', 'env/prod.yaml', '--set', 'port=9090'];
    const env = { ...process.env, KUBECONFIG: s.kubeconfig };
    await run(await tool('helm'), ['install', 'eu', 'charts/shop', ...flags], { cwd, env });
    stored = { ...(await s.api.list(reference('v1', 'Secret', undefined, s.namespace)))[0], kind: 'Secret' };
    ({ resources } = readRelease('eu', stored, { cwd }));
  });

  const password = container('app', 'env', 0, 'valueFrom', 'secretKeyRef', 'name');
  for (const [what, name, path, expected] of [
    ['a value in the template', 'eu-web', password, 'templates/web.yaml:26 db-credentals'],
    ['a tag in the values file that was used', 'eu-web', container('app', 'image'), 'env/prod.yaml:3 2.0'],
    [
      'a value given with --set',
      'eu-web',
      container('app', 'ports', 0, 'containerPort'),
      'templates/web.yaml:21 {{ .Values.port }}',
    ],
    ['a value in a block', 'eu-web', container('app', 'resources', 'limits', 'memory'), 'shop/values.yaml:11 64Mi'],
    [
      'an equal value in the template',
      'eu-web',
      container('proxy', 'resources', 'limits', 'memory'),
      'templates/web.yaml:40 64Mi',
    ],
    ['an item of a list', 'eu-web', container('app', 'env', { name: 'AUDIT' }, 'value'), 'shop/values.yaml:16 info'],
    ['a value behind an include', 'eu-web', container('proxy', 'image'), 'shop/values.yaml:7 1.0'],
    [
      'a value behind a with',
      'eu-web',
      container('proxy', 'envFrom', 0, 'secretRef', 'name'),
      'shop/values.yaml:8 proxy-tls',
    ],
    ['a whole mapping', 'eu-web', [...pod, 'nodeSelector'], 'shop/values.yaml:12 nodeSelector'],
    ['a value in that mapping', 'eu-web', [...pod, 'nodeSelector', 'disk'], 'shop/values.yaml:13 sdd'],
    ['a value in a range', 'worker-print', ['data', 'queue'], 'shop/values.yaml:19 pages'],
    ["a subchart's value in its parent", 'db', ['spec', 'resources', 'requests', 'storage'], 'shop/values.yaml:21 2Gi'],
    ["a subchart's own value", 'db', ['spec', 'storageClassName'], 'charts/db/values.yaml:2 fast-sd'],
  ])
    it(`tell the line of ${what}`, () =>
      assert.equal(shownAt(sourceOf(name).find(path)).slice(-expected.length), expected));

  it("have those lines in the command line's report", async () => {
    const { stdout } = await s.run('status --helm-release eu', { cwd });
    assert.match(stdout, /charts\/shop\/charts\/db\/values.yaml:2\s+StorageClass "fast-sd" not found/);
  });

  it('stand at their templates', () => {
    assert.equal(shownAt(sourceOf('eu-web').name), 'charts/shop/templates/web.yaml:6 {{ .Release.Name }}-web');
    assert.equal(sourceOf('worker-mail').line, 47);
  });

  it('find their chart from inside it or when told, and have no lines without it', () => {
    const lineFrom = (place) =>
      readRelease('eu', stored, place).resources.find(({ name }) => name === 'eu-web').source?.line;
    const elsewhere = folderWith({});
    assert.equal(lineFrom({ cwd: join(cwd, 'charts/shop/templates') }), 3);
    assert.equal(lineFrom({ cwd: elsewhere, chart: join(cwd, 'charts/shop') }), 3);
    assert.equal(lineFrom({ cwd: elsewhere }), undefined);
  });

  it('are refused a chart folder that is none', () =>
    assert.rejects(
      planWait({ targets: [{ helmRelease: 'eu', chart: 'env' }] }, { cwd }),
      /env is not the folder of a chart/,
    ));

  it('have their lines when helm template is piped in', async () => {
    const { stdout } = await run(await tool('helm'), ['template', 'eu', 'charts/shop'], { cwd });
    const { targets } = await planWait({ targets: [{ manifest: '-' }] }, { cwd, stdin: () => [Buffer.from(stdout)] });
    const { source } = targets.find(({ name }) => name === 'eu-web').declared;
    assert.equal(shownAt(source.find(container('app', 'image'))), 'charts/shop/values.yaml:5 1.0');
  });

  it('come from raw templates, which are told from other files', () => {
    const raw = Object.keys(files).filter((file) => isChartTemplate(join(cwd, file)));
    assert.deepEqual(
      raw,
      Object.keys(files).filter((file) => file.includes('/templates/')),
    );
    assert.equal(chartOf(join(cwd, 'charts/shop/charts/db/values.yaml')).name, 'db');
  });
});
