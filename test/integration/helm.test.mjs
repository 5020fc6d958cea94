import assert from 'node:assert/strict';
import { reference, until } from '../sandbox/shared.mjs';
import { run, tool } from '../sandbox/tools.mjs';
import { folderWith } from '../support/files.mjs';
import { job, jobStatus, object, ownedBy, pod, podStatus, secret } from '../support/objects.mjs';
import { statesOf } from '../support/scene.mjs';
import { exits, sideBySide } from './connection/rig.mjs';

const when = (value, resource) => `{{ if .Values.${value} }}\n${JSON.stringify(resource)}\n{{ end }}`;
const jobSpec = { restartPolicy: 'Never', containers: [{ name: 'app', image: '{{ .Values.image }}' }] };
const chart = folderWith({
  'Chart.yaml': 'apiVersion: v2\nname: shop\nversion: 1.0.0\n',
  'templates/a.yaml': when('name', object('v1', 'ConfigMap', '{{ .Values.name }}', { data: { mode: 'plain' } })),
  'templates/kept.yaml': when(
    'kept',
    secret('kept', {}, { metadata: { annotations: { 'helm.sh/resource-policy': 'keep' } } }),
  ),
  'templates/hook.yaml': when(
    'hook',
    job('migrate', { metadata: { annotations: { 'helm.sh/hook': '{{ .Values.hook }}' } } }),
  ),
  'templates/pod.yaml': when('pod', pod('web')),
  'templates/job.yaml': when('image', job('once', { spec: { template: { spec: jobSpec } } })),
  'templates/secret.yaml': when('phrase', secret('keys', { phrase: '{{ .Values.phrase }}' })),
  'templates/refused.yaml': when('refused', pod('refused', { spec: { restartPolicy: '{{ .Values.phrase }}' } })),
});

for (const program of ['helm', 'helm3']) {
  /** Runs Helm, and resolves to whether it succeeded. */
  const helm = async ({ cluster, namespace }, ...args) =>
    run(await tool(program), ['-n', namespace, ...args], { env: { ...process.env, ...cluster.env } }).then(
      () => true,
      () => false,
    );
  const upgrade = (rig, values, ...flags) =>
    helm(rig, 'upgrade', '--install', 'shop', chart, '--set', values, ...flags);

  sideBySide(`a release of ${program === 'helm' ? 'Helm 4' : 'Helm 3'}`, (test) => {
    test('is waited for before it exists, and judged by its newest revision', async (rig) => {
      const waiting = rig.run('--helm-release shop -o json');
      await waiting.shows(/missing {2}release\/shop/);
      assert.ok(await upgrade(rig, 'name=first'));
      assert.deepEqual(statesOf((await exits(waiting, 0)).json), { first: 'ready' });
      assert.ok(await upgrade(rig, 'name=second'));
      assert.deepEqual(statesOf((await exits(rig.run('--helm-release shop -o json'), 0)).json), { second: 'ready' });
      await exits(rig.run('status --helm-release shpo'), 1, /no Helm release "shpo".*Did you mean "shop"\?/);
      await exits(rig.run('--helm-release shpo --for delete'), 2, /Did you mean "shop"\?/);
    });

    test('shows the hook that holds it, fails with it, and then blocks a wait until the next revision', async (rig) => {
      assert.ok(await upgrade(rig, 'name=first'));
      const upgrading = upgrade(rig, 'name=first,hook=pre-upgrade');
      const hook = await until(() => rig.api.get(reference('batch/v1', 'Job', 'migrate', rig.namespace)), 'the hook');
      const during = rig.run('--helm-release shop');
      await during.shows(/progressing {2}release\/shop {2}revision 2 pending-upgrade.*hook "migrate"/);
      const labels = hook.spec.selector.matchLabels;
      await rig.create(pod('migrate-a', { labels, metadata: ownedBy(hook), status: podStatus.failed(7) }));
      await rig.api.setStatus(hook, jobStatus.failed());
      assert.equal(await upgrading, false);
      await exits(during, 3, /job\/migrate > pod\/migrate-a: .*exits with code 7/);

      const after = rig.run('--helm-release shop -o json');
      await after.shows(/blocked {2}release\/shop {2}revision 2 failed/);
      assert.ok(await upgrade(rig, 'name=third'));
      assert.deepEqual(statesOf((await exits(after, 0)).json), { third: 'ready' });
    });

    test('shows the hook that holds up its deletion', async (rig) => {
      assert.ok(await upgrade(rig, 'name=first,hook=pre-delete'));
      const waiting = rig.run('--helm-release shop --for delete');
      await waiting.shows(/configmap\/first/);
      const uninstalling = helm(rig, 'uninstall', 'shop');
      await waiting.shows(/release\/shop.*hook "migrate"/);
      const hook = await until(() => rig.api.get(reference('batch/v1', 'Job', 'migrate', rig.namespace)), 'the hook');
      await rig.api.setStatus(hook, jobStatus.complete());
      assert.ok(await uninstalling);
      await exits(waiting, 0);
    });

    test('is not ready while its revision is failed, though its resources are', async (rig) => {
      assert.equal(await upgrade(rig, 'name=first,pod=true', '--wait', '--timeout=1s'), false);
      await rig.makeReady(reference('v1', 'Pod', 'web', rig.namespace));
      await exits(rig.run('--helm-release shop --timeout 1s'), 1, /blocked {2}release\/shop {2}revision 1 failed/);
    });

    test('has failed when it is rolled back during a wait, and is ready when that was before', async (rig) => {
      for (const values of ['name=first', 'name=first,pod=true']) assert.ok(await upgrade(rig, values));
      const waiting = rig.run('--helm-release shop');
      await waiting.shows(/pod\/web/);
      assert.ok(await helm(rig, 'rollback', 'shop'));
      await exits(waiting, 3, /revision 2 was rolled back/);
      await exits(rig.run('--helm-release shop'), 0);
    });

    test('is judged in the namespace that its record names', async (rig) => {
      const elsewhere = { ...rig, namespace: await rig.api.namespace() };
      assert.ok(await upgrade(elsewhere, 'name=first'));
      const [{ metadata, ...record }] = await rig.api.list(reference('v1', 'Secret', undefined, elsewhere.namespace));
      await rig.create({ ...record, metadata: { name: metadata.name, labels: metadata.labels } });
      const { json } = await exits(rig.run('status --helm-release shop -o json'), 0);
      assert.equal(json.resources[0].namespace, elsewhere.namespace);
    });

    test("does not show a Secret's value that Helm's account of a failure quotes", async (rig) => {
      assert.equal(await upgrade(rig, 'name=first,phrase=Quartz7Lantern,refused=true'), false);
      const { stdout, stderr } = await exits(rig.run('status --helm-release shop'), 3, /restartPolicy/);
      assert.doesNotMatch(stdout + stderr, /Quartz7Lantern/);
    });

    test('says why the server refused a change, after the long value that it repeats', async (rig) => {
      assert.ok(await upgrade(rig, 'name=first,image=one'));
      assert.equal(await upgrade(rig, 'name=first,image=two'), false);
      await exits(rig.run('status --helm-release shop'), 3, /spec.template: Invalid value: …: field is immutable/);
    });

    test('is ready with no resources, and has a note on one that was changed by hand', async (rig) => {
      assert.ok(await upgrade(rig, 'none=true'));
      await exits(rig.run('--helm-release shop'), 0, /1 of 1 ready/);
      assert.ok(await upgrade(rig, 'name=first'));
      assert.doesNotMatch((await exits(rig.run('--helm-release shop'), 0)).stdout, /note/);
      await rig.api.patch(reference('v1', 'ConfigMap', 'first', rig.namespace), { data: { mode: 'other' } });
      await exits(rig.run('--helm-release shop'), 0, /differs from its release in data.mode/);
    });

    test('has failed when a wrapped Helm succeeds and makes no revision', async (rig) => {
      assert.ok(await upgrade(rig, 'name=first'));
      const command = ['--helm-release', 'shop', '--', await tool(program), 'upgrade', 'shop', chart];
      await exits(rig.run([...command, '--dry-run=client']), 3, /newest revision here is still 1/);
      await exits(rig.run(['--helm-release', 'shop', '--', 'true']), 0, /made no new revision/);
      assert.doesNotMatch((await exits(rig.run(command), 0)).stdout, /note/);
    });

    test('is followed to the end of its resources by a wait for deletion, bar those that Helm keeps', async (rig) => {
      assert.ok(await upgrade(rig, 'name=first,kept=true'));
      const waiting = rig.run('--helm-release shop --for delete');
      await waiting.shows(/configmap\/first/);
      assert.ok(await helm(rig, 'uninstall', 'shop'));
      await exits(waiting, 0, /1 of 1 deleted/, /Helm keeps these.*secret\/kept/);
    });
  });
}
