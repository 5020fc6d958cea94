import { ignoreStatus } from '../client.mjs';
import { podBehaviour } from './behaviour.mjs';
import { podConditions } from './conditions.mjs';
import { createContainer } from './container.mjs';
import { createRecorder } from './events.mjs';
import { volumeProblem } from './references.mjs';
import { timestamp } from './time.mjs';

/** Returns a function that takes the Pod as it now is, moves it one step on and writes its status. */
export function simulatePod(firstSeen, { api, logs, podIP }) {
  const { record, flush } = createRecorder(api, firstSeen);
  const create = (specs = [], init) => specs.map(({ name }) => createContainer(name, { init, api, logs, record }));
  const initContainers = create(firstSeen.spec.initContainers, true);
  const containers = create(firstSeen.spec.containers, false);
  const all = [...initContainers, ...containers];
  for (const container of all)
    container.hold(firstSeen, initContainers.length ? 'PodInitializing' : 'ContainerCreating');

  const startTime = timestamp();
  const admittedAt = performance.now();
  const hasPassed = (seconds, from) => performance.now() - from >= (seconds ?? 0) * 1000;
  let deletedAt;
  let hasNetwork = false;
  let phase = 'Pending';
  let written;

  async function advance(pod) {
    if (!hasNetwork) {
      const problem = await volumeProblem(api, pod);
      if (problem) return record('Warning', 'FailedMount', problem);
      if (!hasPassed(podBehaviour(pod).startDelay, admittedAt)) return;
      hasNetwork = true;
    }
    for (const container of initContainers) {
      await container.advance(pod);
      if (container.finished(pod) && !container.initialized(pod)) phase = 'Failed';
      if (!container.initialized(pod)) return;
    }
    for (const container of containers) await container.advance(pod);
    if (containers.every(({ status }) => status.containerID)) phase = 'Running';
    if (containers.every((container) => container.finished(pod))) end();
  }

  function end() {
    for (const container of all) container.kill();
    phase = containers.every(({ status }) => status.state.terminated?.exitCode === 0) ? 'Succeeded' : 'Failed';
  }

  async function report(pod) {
    const incomplete = initContainers.filter((container) => !container.initialized(pod));
    const unready = all.filter((container) => !container.status.ready && !incomplete.includes(container));
    const status = {
      observedGeneration: pod.metadata.generation,
      phase,
      conditions: podConditions({ pod, phase, hasNetwork, incomplete, unready }, written?.conditions),
      hostIP: '127.0.0.1',
      ...(hasNetwork && { podIP, podIPs: [{ ip: podIP }] }),
      startTime,
      initContainerStatuses: initContainers.map(({ status }) => status),
      containerStatuses: containers.map(({ status }) => status),
    };
    if (JSON.stringify(status) === JSON.stringify(written)) return;
    // The uid keeps the patch off a newer Pod of the same name, as a StatefulSet makes them.
    await api.patch(pod, { metadata: { uid: pod.metadata.uid }, status }, { type: 'strategic', subresource: 'status' });
    written = structuredClone(status);
  }

  async function finishDeletion({ metadata: { namespace, name, uid, deletionGracePeriodSeconds } }) {
    // Only finalizers hold it now.
    if (deletionGracePeriodSeconds === 0) return;
    const body = { gracePeriodSeconds: 0, preconditions: { uid } };
    await api.request('DELETE', `/api/v1/namespaces/${namespace}/pods/${name}`, { body }).catch(ignoreStatus(404, 409));
  }

  return async (pod) => {
    if (pod.metadata.deletionTimestamp) deletedAt ??= performance.now();
    const stopped = deletedAt !== undefined && hasPassed(podBehaviour(pod).stopDelay, deletedAt);
    if (phase === 'Pending' || phase === 'Running') {
      if (stopped) end();
      // The first status is always ContainerCreating.
      else if (written) await advance(pod);
    }
    // Events go first, so that a test that has seen a status can count on the Events that explain it.
    await flush();
    await report(pod);
    if (stopped) await finishDeletion(pod);
  };
}
