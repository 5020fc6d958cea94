import assert from 'node:assert/strict';
import { behaviour, liveCluster, reference, until } from '../sandbox/shared.mjs';

describe('the simulated node', () => {
  let cluster, api, namespace;
  before(async () => {
    cluster = await liveCluster();
    api = cluster.api;
    namespace = await api.namespace();
  });

  const specWith = (image) => ({ containers: [{ name: 'app', image }] });
  const createPod = (name, image, annotations) =>
    api.create({ apiVersion: 'v1', kind: 'Pod', metadata: { name, namespace, annotations }, spec: specWith(image) });
  const containerOf = async (pod) => (await api.get(pod)).status.containerStatuses?.[0];
  const untilWaiting = (pod, reason) =>
    until(async () => (await containerOf(pod))?.state.waiting?.reason === reason, reason);

  it('lets the real controllers roll out a Deployment and replace its Pods', async () => {
    const labels = { app: 'web' };
    const deployment = reference('apps/v1', 'Deployment', 'web', namespace);
    for (const image of ['web:1', 'web:2']) {
      const template = { metadata: { labels }, spec: specWith(image) };
      await api.apply({ ...deployment, spec: { replicas: 2, selector: { matchLabels: labels }, template } });
      await cluster.kubectl('rollout', 'status', 'deployment/web', '-n', namespace, '--timeout=30s');
    }
    const pods = () => api.list(reference('v1', 'Pod', undefined, namespace), { labelSelector: 'app=web' });
    await until(async () => (await pods()).length === 2, 'the old Pods to go');
  });

  it('fails to pull a missing image, and recovers when it is corrected', async () => {
    const pod = await createPod('bad-image', 'web:missing');
    await untilWaiting(pod, 'ImagePullBackOff');
    assert.match(await cluster.kubectl('events', '-n', namespace, '--for=pod/bad-image'), /Failed to pull image/);
    await api.patch(pod, { spec: specWith('web:1') }, { type: 'strategic' });
    await until(async () => (await containerOf(pod)).ready, 'the Pod to be ready');
  });

  it('serves the log of a container that crashes', async () => {
    await untilWaiting(await createPod('crash', 'web:1', behaviour({ exitCode: 3, log: 'a\nb' })), 'CrashLoopBackOff');
    assert.equal(await cluster.kubectl('logs', 'crash', '-n', namespace, '--previous', '--tail=1'), 'b\n');
  });
});
