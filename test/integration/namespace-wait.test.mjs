import assert from 'node:assert/strict';
import {
  condition,
  job,
  jobStatus,
  object,
  ownedBy,
  pod,
  podStatus,
  rolledOut,
  workload,
} from '../support/objects.mjs';
import { folderWith } from '../support/files.mjs';
import { statesOf } from '../support/scene.mjs';
import { exits, sideBySide } from './connection/rig.mjs';

const says = (status) => ({ conditions: [condition('Ready', status)] });
const states = async (running, code) => statesOf((await exits(running, code)).json);

/** A custom resource that owns another, which owns a Pod. */
async function operated({ api, namespace, create }, status, statusOfPod) {
  const { apiVersion, kind } = await api.defineKind({ group: `${namespace}.owners.test`, kind: 'Store' });
  const top = await create(object(apiVersion, kind, 'top', { status }));
  const part = await create(object(apiVersion, kind, 'part', { metadata: ownedBy(top), status: says('True') }));
  return [top, part, await create(pod('part-0', { metadata: ownedBy(part), status: statusOfPod }))];
}

async function deployed({ create }, metadata) {
  const web = await create(workload('Deployment', 'web', { metadata, status: rolledOut() }));
  const set = await create(
    workload('ReplicaSet', 'web-1', { labels: { app: 'web' }, metadata: ownedBy(web), status: rolledOut() }),
  );
  await create(
    pod('web-1-a', { labels: { app: 'web', own: 'yes' }, metadata: ownedBy(set), status: podStatus.ready() }),
  );
}

sideBySide('a wait for a namespace', (test) => {
  test("leaves out what a workload's or a CronJob's verdict covers, but not a run by hand that is at work", async (rig) => {
    await deployed(rig);
    const spec = { schedule: '0 0 * * *', jobTemplate: { spec: job('any').spec } };
    const nightly = await rig.create(object('batch/v1', 'CronJob', 'nightly', { spec }));
    await rig.create(job('nightly-1', { metadata: ownedBy(nightly), status: jobStatus.failed() }));
    assert.deepEqual(await states(rig.run('status -o json'), 0), { web: 'ready', nightly: 'ready' });

    const annotations = { 'cronjob.kubernetes.io/instantiate': 'manual' };
    const byHand = await rig.create(job('by-hand', { metadata: { ...ownedBy(nightly), annotations } }));
    const running = rig.run([]);
    await running.shows(/job\/by-hand/);
    await rig.api.setStatus(byHand, jobStatus.failed());
    await exits(running, 3);
    await exits(rig.run('status'), 0);
  });

  test('judges a Pod whose owner the selector leaves out', async (rig) => {
    await deployed(rig);
    assert.deepEqual(await states(rig.run('status -l own=yes -o json'), 0), { 'web-1-a': 'ready' });
  });

  test('judges what a custom resource owns, whatever that says of itself, and so does inspect', async (rig) => {
    const items = await operated(rig, says('True'), podStatus.crashing());
    const expected = { top: 'ready', part: 'ready', 'part-0': 'blocked' };
    assert.deepEqual(await states(rig.run('status -o json'), 1), expected);
    const input = JSON.stringify({ apiVersion: 'v1', kind: 'List', items });
    assert.deepEqual(await states(rig.run('inspect - -o json', { input }), 1), expected);
  });

  test('waits for those owners, at any height, until they are ready or gone', async (rig) => {
    const [top] = await operated(rig, says('False'), podStatus.ready());
    for (const mend of [() => rig.api.setStatus(top, says('True')), () => rig.api.remove(top)]) {
      await rig.api.setStatus(top, says('False'));
      const running = rig.run([]);
      await running.shows(/store\/top/);
      await mend();
      await exits(running, 0);
    }
  });

  test('says which owners the user may not read', async (rig) => {
    await operated(rig, says('False'), podStatus.ready());
    const rules = [
      { apiGroups: ['', 'apps', 'batch', 'networking.k8s.io'], resources: ['*'], verbs: ['list', 'watch'] },
    ];
    await exits(rig.run('status', await rig.cluster.userWith(rules, rig.namespace)), 0, /No permission to get stores/);
  });

  test('for deletion passes where there is no such namespace, and says so even when quiet', async (rig) => {
    const absent = await exits(rig.run('pods --for delete -n no-such-place --quiet'), 0);
    assert.match(absent.stderr + absent.stdout, /Namespace "no-such-place" does not exist/);
    const empty = await exits(rig.run('pods --for delete --quiet'), 0);
    assert.equal(empty.stderr + empty.stdout, '');
  });
});

sideBySide('a wait', (test) => {
  test('for a category covers each of its kinds', async ({ api, namespace, ...rig }) => {
    for (const [kind, status] of Object.entries({ Bucket: 'True', Queue: 'False' })) {
      const { apiVersion } = await api.defineKind({ group: `${namespace}.cloud.test`, kind, categories: [namespace] });
      await rig.create(object(apiVersion, kind, kind.toLowerCase(), { status: says(status) }));
    }
    await exits(rig.run(`${namespace} --timeout 3s`), 1, /1 of 2 ready/, /queue\/queue/);
  });

  test('for Pods around a command holds until their workload has acted on it', async (rig) => {
    await deployed(rig);
    const around = (...command) => rig.run(['pods', '--timeout', '4s', '--', ...command]);
    await exits(around('true'), 0, /1 of 1 ready/);
    await exits(around('kubectl', 'set', 'image', 'deployment/web', 'app=app:2'), 1, /deployment\/web/);
  });

  test("for deletion with drained lasts until the workload's Pods are gone", async (rig) => {
    await deployed(rig);
    const running = rig.run('deployment/web --for delete --drained');
    await running.shows(/still exists/);
    await rig.api.remove(object('apps/v1', 'Deployment', 'web', { namespace: rig.namespace }));
    await running.shows(/1 of its Pods left/);
    await rig.api.remove(pod('web-1-a', { namespace: rig.namespace }));
    await exits(running, 0);
  });

  test('around a command judges the manifest that the command has written', async (rig) => {
    const settings = (mode) => JSON.stringify(object('v1', 'ConfigMap', 'settings', { data: { mode } }));
    const cwd = folderWith({ 'app.json': settings('old'), 'next.json': settings('new') });
    const around = (script) => rig.run(['-f', 'app.json', '--timeout', '4s', '--', 'sh', '-c', script], { cwd });
    await exits(around('cp next.json app.json && kubectl apply -f app.json'), 0);
    await exits(around('sed -i s/new/newer/ app.json'), 1, /not applied/);
  });

  test('for a StatefulSet holds while a canary that was taken back still runs', async (rig) => {
    const spec = { replicas: 2, updateStrategy: { rollingUpdate: { partition: 1 } } };
    const status = rolledOut(2, 2, { updatedReplicas: 1, updateRevision: 'first' });
    const db = await rig.create(workload('StatefulSet', 'db', { spec, status }));
    const labelled = (revision) => ({ app: 'db', 'controller-revision-hash': revision });
    const make = (name, revision) => rig.readyPod(name, { labels: labelled(revision), metadata: ownedBy(db) });
    const pods = [await make('db-0', 'first'), await make('db-1', 'canary')];
    await exits(rig.run('status statefulset/db'), 1, /1 to update/);
    for (const [index, revision] of ['older', 'first'].entries())
      await rig.api.patch(pods[index], { metadata: { labels: labelled(revision) } });
    await exits(rig.run('status statefulset/db'), 0);
  });

  test('around a command is blocked by a DaemonSet that the command leaves with no node', async (rig) => {
    const counts = [
      'desiredNumberScheduled',
      'currentNumberScheduled',
      'updatedNumberScheduled',
      'numberReady',
      'numberAvailable',
    ];
    const on = (nodes, observedGeneration) => ({
      observedGeneration,
      ...Object.fromEntries(counts.map((key) => [key, nodes])),
    });
    const agent = await rig.create(workload('DaemonSet', 'agent', { status: on(1, 1) }));
    const patch = JSON.stringify({ spec: { template: { spec: { nodeSelector: { disk: 'sdd' } } } } });
    const running = rig.run(['daemonset/agent', '--', 'kubectl', 'patch', 'daemonset/agent', '-p', patch]);
    await running.shows(/generation 2/);
    await rig.api.setStatus(agent, on(0, 2));
    await running.shows(/blocked {2}daemonset\/agent/);
  });

  test('for an image holds while none of its targets runs it', async (rig) => {
    await rig.readyPod();
    await exits(rig.run('status pods --image app:1'), 0);
    await exits(rig.run('status pods --image other:1'), 1, /missing {2}image\/other:1/);
  });
});
