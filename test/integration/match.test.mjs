import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { until } from '../sandbox/shared.mjs';
import { folderWith } from '../support/files.mjs';
import { object, secret, workload } from '../support/objects.mjs';
import { scene } from '../support/scene.mjs';

const ways = { 'client-side apply': ['apply'], 'server-side apply': ['apply', '--server-side'], create: ['create'] };

const asText = (objects) => objects.map((each) => JSON.stringify(each)).join('\n---\n');

/** A namespace to send manifests to, and to compare them with. */
async function stage() {
  const s = await scene();
  const fileOf = (manifest) =>
    join(folderWith({ 'app.yaml': Array.isArray(manifest) ? asText(manifest) : manifest }), 'app.yaml');
  const kubectl = (...args) => s.cluster.kubectl('--kubeconfig', s.kubeconfig, ...args);
  const status = async (manifest, ...flags) => {
    const { stdout, stderr } = await s.run(['status', '-f', fileOf(manifest), '-o', 'json', ...flags]);
    assert.ok(stdout, stderr);
    return JSON.parse(stdout).resources;
  };
  return {
    ...s,
    fileOf,
    kubectl,
    status,
    send: (way, manifest, ...flags) => kubectl(...way, '-f', fileOf(manifest), ...flags),
    /** What is said of each resource that is not applied. */
    unapplied: async (manifest, ...flags) =>
      (await status(manifest, ...flags)).flatMap(({ kind, name, causes }) =>
        causes.filter(({ reason }) => reason === 'NotApplied').map(({ message }) => `${kind}/${name}: ${message}`),
      ),
  };
}

const web = (container, spec, pod) =>
  workload('Deployment', 'web', { spec, pod: { containers: [{ name: 'app', image: 'app:1', ...container }], ...pod } });

/** Serves a mutating webhook for the Deployments of one namespace, until the function that it gives is called. */
async function mutate(s, patch) {
  const server = createServer(s.cluster.serving, async (request, response) => {
    const review = await json(request);
    const encoded = Buffer.from(JSON.stringify(patch(review.request.object))).toString('base64');
    const answer = { uid: review.request.uid, allowed: true, patchType: 'JSONPatch', patch: encoded };
    response.setHeader('content-type', 'application/json');
    response.end(JSON.stringify({ apiVersion: review.apiVersion, kind: review.kind, response: answer }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const webhook = {
    name: 'policy.example.com',
    admissionReviewVersions: ['v1'],
    sideEffects: 'None',
    clientConfig: {
      url: `https://127.0.0.1:${server.address().port}`,
      caBundle: Buffer.from(s.cluster.ca).toString('base64'),
    },
    namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': s.namespace } },
    rules: [{ apiGroups: ['apps'], apiVersions: ['v1'], resources: ['deployments'], operations: ['CREATE', 'UPDATE'] }],
  };
  const configuration = await s.api.create(
    object('admissionregistration.k8s.io/v1', 'MutatingWebhookConfiguration', s.namespace, { webhooks: [webhook] }),
  );
  const path = `/apis/apps/v1/namespaces/${s.namespace}/deployments?dryRun=All`;
  await until(async () => (await s.api.request('POST', path, { body: web() })).metadata.labels.admitted, 'the webhook');
  return async () => {
    await s.api.remove(configuration);
    server.closeAllConnections();
    server.close();
  };
}

/** Rewrites, adds and removes, as policy engines and injectors do. */
function policy({ spec }) {
  const { containers } = spec.template.spec;
  const app = containers.find(({ name }) => name === 'app');
  const rewritten = {
    ...app,
    image: app.image.replace(/^(.*\/)?/, 'mirror.example.com/cache/'),
    imagePullPolicy: 'Always',
    resources: { limits: { memory: '256Mi' } },
    args: [...(app.args ?? []).filter((each) => each !== '--traced'), '--traced'],
    env: [
      { name: 'INJECTED', value: 'yes' },
      { name: 'PROXY', value: 'corporate' },
      ...(app.env ?? []).filter(({ name }) => name === 'MODE'),
    ],
  };
  return [
    { op: 'add', path: '/metadata/labels/admitted', value: 'true' },
    { op: 'replace', path: '/spec/replicas', value: 2 },
    { op: 'add', path: '/spec/template/spec/nodeSelector', value: { pool: 'shared' } },
    { op: 'replace', path: '/spec/template/spec/containers', value: [{ name: 'proxy', image: 'proxy:1' }, rewritten] },
  ];
}

describe('a manifest that is compared with the cluster', () => {
  const forms = readFileSync(new URL('../fixtures/match/rewritten-by-the-server.yaml', import.meta.url), 'utf8');

  for (const [name, way] of Object.entries(ways)) {
    it(`is applied after ${name}, whatever the server makes of its values`, async () => {
      const s = await stage();
      const manifest = forms.replaceAll(/\bNS\b/g, s.namespace);
      await s.send(way, manifest);
      const resources = await s.status(manifest);
      assert.deepEqual(
        resources.filter(({ state }) => state === 'missing'),
        [],
      );
      assert.deepEqual(await s.unapplied(manifest), []);
    });

    it(`is applied after ${name} through a webhook, and a new image is not`, async () => {
      const s = await stage();
      const stop = await mutate(s, policy);
      try {
        const container = {
          image: 'example.com/team/app:1',
          imagePullPolicy: 'Never',
          resources: { limits: { memory: '8Gi', cpu: 4 } },
          args: ['serve'],
          env: [
            { name: 'PROXY', value: 'none' },
            { name: 'DEBUG', value: '1' },
            { name: 'MODE', value: 'a' },
          ],
        };
        const manifest = (changes) => [
          web({ ...container, ...changes }, { replicas: 1 }, { nodeSelector: { pool: 'own', disk: 'ssd' } }),
        ];
        await s.send(way, manifest());
        assert.deepEqual(await s.unapplied(manifest()), []);
        assert.match((await s.unapplied(manifest({ image: 'example.com/team/app:2' }))).join(), /app:2" in the file/);
        assert.match((await s.unapplied(manifest({ workingDir: '/srv' }))).join(), /workingDir/);
        await s.kubectl('set', 'env', 'deployment/web', '-c', 'app', 'MODE=b');
        assert.match((await s.unapplied(manifest())).join(), /env\[MODE\]\.value is "a" in the file, but "b"/);
      } finally {
        await stop();
      }
    });

    it(`names each field that has changed in the file since ${name}`, async () => {
      const s = await stage();
      const old = { args: [], env: [{ name: 'A', value: '' }], resources: {}, ports: [{ containerPort: 80 }] };
      await s.send(way, [web(old, { paused: false, replicas: 2 }, { tolerations: [] })]);
      const changes = [
        [web({ image: 'app:2' }), /containers\[app\]\.image is "app:2" in the file, but "app:1" in the cluster/],
        [web({ image: 'other.example.com/app:1' }), /other\.example\.com/],
        [web({ args: ['-v'] }), /args is \["-v"\] in the file, but not in the cluster/],
        [web({ env: [{ name: 'A', value: 'x' }] }), /env\[A\]\.value is "x"/],
        [web({ env: [{ name: 'B', value: 'x' }] }), /env\[B\] is in the file, but not in the cluster/],
        [web({ resources: { limits: { cpu: 1 } } }), /limits\.cpu is 1/],
        [web({ ports: [{ containerPort: 81 }] }), /ports\[81\]/],
        [web({ securityContext: { allowPrivilegeEscalation: false } }), /allowPrivilegeEscalation/],
        [web({}, { paused: true }), /paused is true/],
        [web({}, { replicas: 0 }), /replicas is 0 in the file, but 2/],
        [web({}, {}, { tolerations: [{ key: 'gpu', operator: 'Exists' }] }), /tolerations\[0\]/],
      ];
      await Promise.all(
        changes.map(async ([changed, said]) => assert.match((await s.unapplied([changed])).join(), said)),
      );
    });
  }

  it('is not applied once someone has changed or removed what it sets', async () => {
    const s = await stage();
    const manifest = [
      web({ resources: { limits: { cpu: 1 } }, readinessProbe: { tcpSocket: { port: 80 } } }),
      object('v1', 'ConfigMap', 'edited', { data: { mode: 'a' } }),
      object('v1', 'ConfigMap', 'emptied', { data: { mode: 'a' } }),
    ];
    await s.send(['apply'], manifest);
    const remove = (...paths) => ['--type=json', '-p', JSON.stringify(paths.map((path) => ({ op: 'remove', path })))];
    await s.kubectl('patch', 'configmap/edited', '-p', '{"data":{"mode":"b"}}');
    await s.kubectl('patch', 'configmap/emptied', ...remove('/data/mode'));
    await s.kubectl(
      'patch',
      'deployment/web',
      ...remove(...['resources/limits', 'readinessProbe'].map((each) => `/spec/template/spec/containers/0/${each}`)),
    );
    const said = (await s.unapplied(manifest)).join('\n');
    for (const pattern of [
      /edited: .*mode is "a" in the file, but "b"/,
      /emptied: .*mode/,
      /limits\.cpu/,
      /readinessProbe/,
    ])
      assert.match(said, pattern);
    assert.deepEqual(await s.unapplied(manifest, '--no-match'), []);
  });

  it('is not applied if it sets a zero where the server had chosen a default', async () => {
    const s = await stage();
    await s.send(['apply'], [web()]);
    const said = await s.unapplied([web({}, { replicas: 0, strategy: { rollingUpdate: { maxUnavailable: 0 } } })]);
    assert.match(said.join(), /replicas is 0 .*maxUnavailable is 0 /);
  });

  it('notes a variable or a key that the last apply set and the file does not, but none that others added', async () => {
    const s = await stage();
    const manifest = (...names) => [
      web({ env: names.map((name) => ({ name, value: 'x' })) }),
      object('v1', 'ConfigMap', 'settings', { data: Object.fromEntries(names.map((name) => [name, 'x'])) }),
    ];
    await s.send(['apply'], manifest('KEPT', 'DROPPED'));
    await s.kubectl('set', 'env', 'deployment/web', 'ADDED=x');
    const said = (await s.status(manifest('KEPT'))).flatMap(({ notes }) => notes).join('\n');
    for (const pattern of [/set \S+env\[DROPPED\], and/, /set data\.DROPPED, and/]) assert.match(said, pattern);
  });

  it('is applied though the server dropped a field that it does not know, or one of two variables of a name', async () => {
    const s = await stage();
    const manifest = [
      web({
        restartOnChange: true,
        env: [
          { name: 'A', value: '1' },
          { name: 'A', value: '2' },
        ],
      }),
    ];
    await s.send(['apply'], manifest, '--validate=false');
    assert.deepEqual(await s.unapplied(manifest), []);
  });

  it('leaves the replicas to an autoscaler of its own group and name only', async () => {
    const s = await stage();
    const manifest = [web({}, { replicas: 1 })];
    await s.send(['apply'], manifest);
    await s.kubectl('scale', 'deployment/web', '--replicas=3');
    const autoscaler = (name, apiVersion) =>
      object('autoscaling/v2', 'HorizontalPodAutoscaler', name, {
        spec: { maxReplicas: 5, scaleTargetRef: { apiVersion, kind: 'Deployment', name: 'web' } },
      });
    await s.create(autoscaler('foreign', 'example.com/v1'));
    assert.match((await s.unapplied(manifest)).join(), /replicas is 1 in the file, but 3/);
    await s.create(autoscaler('own', 'apps/v1'));
    assert.deepEqual(await s.unapplied(manifest), []);
  });

  it("holds a wait until the change arrives, and shows neither a Secret's values nor a password", async () => {
    const s = await stage();
    const manifest = (word) => [
      secret('db', { login: `${word}-walrus` }),
      object('v1', 'ConfigMap', 'db', { data: { DB_PASSWORD: `${word}-otter` } }),
    ];
    await s.send(['apply'], manifest('old'));
    const waiting = s.run(['-f', s.fileOf(manifest('new'))]);
    await waiting.shows(/stringData\.login differs/);
    const said = JSON.stringify((await s.status(manifest('new'))).map(({ causes }) => causes));
    await s.send(['apply'], manifest('new'));
    const { code, stdout, stderr } = await waiting;
    assert.equal(code, 0);
    assert.match(said, /DB_PASSWORD differs/);
    assert.doesNotMatch(said + stdout + stderr, /walrus|otter|d2Fscn/);
  });
});
