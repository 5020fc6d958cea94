import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { uniqueName } from '../sandbox/shared.mjs';
import { folderWith, savedForms } from '../support/files.mjs';
import { condition, node, object, pod, podStatus, rolledOut, secret, workload } from '../support/objects.mjs';
import { scene, statesOf } from '../support/scene.mjs';

describe('saved waits', () => {
  const files = (save = (text) => text) => ({
    'kubeready.yaml': save(
      'version: 1\nwaits:\n  app:\n    timeout: 10m\n    targets:\n      - manifest: k8s/\n      - { kind: pods, selector: app=web, for: create, min: "1" }\n',
    ),
    'k8s/settings.yaml': 'apiVersion: v1\nkind: ConfigMap\nmetadata: { name: settings }\n',
  });

  for (const [form, save] of Object.entries({ 'plain UTF-8': undefined, ...savedForms })) {
    it(`run from any folder below their file, with flags on top, in ${form}`, async () => {
      const s = await scene();
      await s.create(pod('web', { labels: { app: 'web' } }));
      const { code, json } = await s.run('run app --timeout 0 -o json', { cwd: join(folderWith(files(save)), 'k8s') });
      assert.deepEqual([code, statesOf(json)], [1, { settings: 'missing', web: 'ready' }]);
    });
  }
});

describe('k8s_info tasks', () => {
  let s;
  beforeEach(async () => (s = await scene()));
  const play = (tasks, { flags = '', save = (text) => text, more, ...options } = {}) =>
    s.run(`ansible play.yml ${flags}`.trim(), { cwd: folderWith({ 'play.yml': save(tasks), ...more }), ...options });

  it('name the Nodes that lack a condition and its reason', async () => {
    const pool = uniqueName('pool');
    const states = {
      up: ['True', 'KubeletReady'],
      down: ['False', 'KubeletNotReady'],
      lost: ['Unknown', 'NodeStatusUnknown'],
    };
    await s.api.createMany(
      Object.entries(states).map(([name, state]) => node(`${pool}-${name}`, ...state, 'as reported', { pool })),
    );
    const { code, stdout } = await play(`
- hosts: localhost
  vars: { password: !vault "abc" }
  tasks:
    - name: Nodes are up
      kubernetes.core.k8s_info:
        kind: Node
        label_selectors: ["pool = ${pool}"]
        wait: yes
        wait_sleep: 10
        wait_timeout: 1
        wait_condition: { type: Ready, status: True, reason: KubeletReady }
`);
    assert.equal(code, 1);
    assert.match(stdout, /^TASK \[Nodes are up\]\nTimed out after 1s: 1 of 3 ready/);
    assert.deepEqual(stdout.match(/(?<=node\/pool-\w+-)\w+/g), ['down', 'lost']);
  });

  it('run in order, wait through absence, and stop at the first that does not pass', async () => {
    const where = `namespace=${s.namespace} wait=yes`;
    const waiting = play(`
- k8s_info: kind=Pod name=web ${where}
- block:
    - community.kubernetes.k8s_info: kind=Secret name=token ${where}
    - k8s_info: kind=Pod name=never wait_timeout=1 ${where}
- name: not reached
  k8s_info: kind=Pod
`);
    await waiting.shows(/missing {2}pod\/web/);
    await s.create(pod('web', { status: podStatus.ready() }));
    await waiting.shows(/missing {2}secret\/token/);
    await s.create(secret('token', { key: 'swordfish' }));
    const { code, stdout } = await waiting;
    assert.equal(code, 1);
    assert.deepEqual(stdout.match(/^(Ready|Timed out|TASK \[not)/gm), ['Ready', 'Ready', 'Timed out']);
  });

  it('find a kind that is not in the stated api_version, with a note, and judge it by its own rule', async () => {
    const { apiVersion, kind } = await s.api.defineKind({ group: `${uniqueName('g')}.example.com`, kind: 'Sprocket' });
    await s.create(
      object(apiVersion, kind, 's', {
        status: { conditions: [condition('Ready'), condition('Degraded', 'True', 'Worn')] },
      }),
    );
    await s.create(workload('Deployment', 'web', { status: rolledOut() }));
    const task = (name) => `- k8s_info: { kind: ${name}, namespace: ${s.namespace}, wait: true, wait_timeout: 1 }\n`;
    const { code, stdout } = await play(task('Deployment') + task('Sprocket'));
    assert.equal(code, 1);
    assert.match(stdout, /Deployment is not in v1, so it was read from apps\/v1.*Degraded=True \(Worn\)/s);
  });

  for (const [form, save] of Object.entries({ 'plain UTF-8': undefined, ...savedForms })) {
    it(`without wait print the objects once, less hidden fields and Secret values, in ${form}`, async () => {
      await s.create(
        secret('token', { key: 'swordfish' }, { metadata: { annotations: { 'example.com/drop': 'a', keep: 'b' } } }),
      );
      const tasks = `- k8s_info:\n    kind: Secret\n    field_selectors: metadata.namespace=${s.namespace}\n    hidden_fields:\n      - metadata.annotations[example.com/drop]\n`;
      const { code, json } = await play(tasks, { flags: '-o json', save });
      const { metadata, data } = json.resources[0].object;
      assert.deepEqual([code, metadata.annotations, data], [0, { keep: 'b' }, { key: '[hidden]' }]);
    });
  }

  it('may be written with action and local_action, and say that an include is not followed', async () => {
    const { code, stdout } = await play(`
- include_tasks: more.yml
- action: k8s_info kind=Pod name=a namespace=${s.namespace}
- action: { module: kubernetes.core.k8s_info kind=Pod, args: { name: b }, namespace: ${s.namespace} }
- local_action: { module: k8s_info, kind: Pod, name: c, namespace: ${s.namespace}, wait: true, wait_timeout: 0 }
- action: debug msg=k8s_info
`);
    assert.equal(code, 1);
    assert.match(stdout, /no "wait".*pod\/b.*missing {2}pod\/c.*"include_tasks" of line 2 is not followed/s);
    assert.equal(stdout.match(/^TASK/gm).length, 3);
  });

  it('without wait pass on what has failed, and do not call it ready, but not on an unknown kind', async () => {
    await s.create(pod('web', { status: podStatus.failed() }));
    const { code, stdout } = await play(`- k8s_info: { kind: Pod, namespace: ${s.namespace} }`);
    assert.equal(code, 0);
    assert.match(stdout, /failed {2}pod\/web.*name: web/s);
    assert.equal((await play('- k8s_info: { kind: Pdo }')).code, 1);
  });

  it('connect as their options and K8S_AUTH_ variables say, with no kubeconfig', async () => {
    await s.create(pod('web', { status: podStatus.ready() }));
    const { server, token, caFile } = s.cluster;
    const tasks = `
- hosts: localhost
  environment: { K8S_AUTH_HOST: "${server}" }
  tasks:
    - k8s_info: { kind: Pod, namespace: ${s.namespace}, ssl_ca_cert: "${caFile}", wait: true }
    - kubeready.core.wait: { targets: pod/web, namespace: ${s.namespace}, validate_certs: no }
`;
    const { code, stdout } = await play(tasks, { kubeconfig: '/nonexistent', env: { K8S_AUTH_API_KEY: token } });
    assert.deepEqual([code, stdout.match(/1 of 1 ready/g).length], [0, 2]);
  });

  it('are refused before any has run if one waits by until', async () => {
    const { code, stdout, stderr } = await play(
      '- k8s_info: { kind: Pod }\n- k8s_info: { kind: Pod }\n  until: result.resources\n',
    );
    assert.deepEqual([code, stdout], [2, '']);
    assert.match(stderr, /play\.yml:2: .*"until".*kubeready\.core\.k8s_info/);
  });

  it("without wait pass on nothing, and use the task's own kubeconfig", async () => {
    const more = { 'own.kubeconfig': readFileSync(s.kubeconfig) };
    const tasks = `- k8s_info: { kind: Pod, name: none, namespace: ${s.namespace}, kubeconfig: own.kubeconfig }`;
    assert.equal((await play(tasks, { more, kubeconfig: '/nonexistent' })).code, 0);
  });
});
