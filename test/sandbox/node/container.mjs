import { createHash, randomBytes } from 'node:crypto';
import { containerBehaviour } from './behaviour.mjs';
import { environmentProblem } from './references.mjs';
import { timestamp } from './time.mjs';

const pullRetrySeconds = 0.5;
/** A healthy container is said to have started this long ago, which spares each test the time that it must run. */
const settledSeconds = 90;

/** One simulated container. Each `advance` takes its `status` at most one step along the kubelet's path. */
export function createContainer(name, { init, api, logs, record }) {
  const status = { name, state: {}, lastState: {}, ready: false, started: false, restartCount: 0, imageID: '' };
  const event = (type, reason, message) =>
    record(type, reason, message, `spec.${init ? 'initContainers' : 'containers'}{${name}}`);
  let since = performance.now();
  const secondsInState = () => (performance.now() - since) / 1000;
  const backOffSeconds = () => Math.min(300, 10 * 2 ** (status.restartCount - 1));
  let log = '';

  function enter(state) {
    since = performance.now();
    Object.assign(status, { state, started: Boolean(state.running), ready: false });
  }

  function wait(reason, message) {
    enter({ waiting: { reason, message } });
  }

  function exit(exitCode, reason = exitCode === 0 ? 'Completed' : 'Error') {
    const { startedAt } = status.state.running;
    enter({ terminated: { exitCode, reason, startedAt, finishedAt: timestamp(), containerID: status.containerID } });
    status.ready = init && exitCode === 0;
  }

  function failToPull(image) {
    const error = `rpc error: code = NotFound desc = failed to pull and unpack image "${image}": failed to resolve reference "${image}": ${image}: not found`;
    const { reason } = status.state.waiting;
    if (reason !== 'ErrImagePull' && reason !== 'ImagePullBackOff') {
      event('Normal', 'Pulling', `Pulling image "${image}"`);
      event('Warning', 'Failed', `Failed to pull image "${image}": ${error}`);
      event('Warning', 'Failed', 'Error: ErrImagePull');
      wait('ErrImagePull', error);
    } else if (reason === 'ErrImagePull' && secondsInState() >= pullRetrySeconds) {
      event('Normal', 'BackOff', `Back-off pulling image "${image}"`);
      event('Warning', 'Failed', 'Error: ImagePullBackOff');
      wait('ImagePullBackOff', `Back-off pulling image "${image}": ErrImagePull: ${error}`);
    }
  }

  async function start(pod, spec, { age, exitCode, notReady, notLive }) {
    if (/:(missing|[^/]*typo[^/]*)$/.test(spec.image)) return failToPull(spec.image);
    const problem = await environmentProblem(api, pod, spec);
    if (problem) {
      if (problem !== status.state.waiting.message) event('Warning', 'Failed', `Error: ${problem}`);
      return wait('CreateContainerConfigError', problem);
    }
    event('Normal', 'Pulled', `Container image "${spec.image}" already present on machine`);
    event('Normal', 'Created', `Created container: ${name}`);
    event('Normal', 'Started', `Started container ${name}`);
    if (status.containerID) status.restartCount++;
    status.containerID = `containerd://${randomBytes(32).toString('hex')}`;
    status.imageID = `sha256:${createHash('sha256').update(spec.image).digest('hex')}`;
    const isHealthy = status.restartCount === 0 && [exitCode, notReady, notLive].every((each) => each === undefined);
    enter({ running: { startedAt: timestamp(age ?? (isHealthy ? settledSeconds : 0)) } });
  }

  function run(pod, settings, completes) {
    const { exitCode = completes ? 0 : undefined, exitReason, runFor = 0, notReady, notLive } = settings;
    log = (settings.log ?? '').replace(/[^\n]$/, '$&\n');
    logs.setLog(pod, log, { container: name });
    if (exitCode !== undefined && secondsInState() >= runFor) return exit(Number(exitCode), exitReason);
    if (notReady !== undefined) event('Warning', 'Unhealthy', `Readiness probe failed: ${notReady}`);
    if (notLive !== undefined) event('Warning', 'Unhealthy', `Liveness probe failed: ${notLive}`);
    status.ready = notReady === undefined && !completes;
  }

  function backOff(pod) {
    const id = `${pod.metadata.name}_${pod.metadata.namespace}(${pod.metadata.uid})`;
    status.lastState = status.state;
    logs.setLog(pod, log, { container: name, previous: true });
    // The first restart comes at once.
    if (status.restartCount === 0) return wait('ContainerCreating');
    event('Warning', 'BackOff', `Back-off restarting failed container ${name} in pod ${id}`);
    wait('CrashLoopBackOff', `back-off ${backOffSeconds()}s restarting failed container=${name} pod=${id}`);
  }

  const specOf = (pod) => pod.spec[init ? 'initContainers' : 'containers'].find((spec) => spec.name === name);
  const isSidecar = (pod) => init && specOf(pod).restartPolicy === 'Always';

  /** Whether it has exited and will not run again. */
  function finished(pod) {
    const { terminated } = status.state;
    const { restartPolicy } = pod.spec;
    if (!terminated || isSidecar(pod)) return false;
    return restartPolicy === 'Never' || (terminated.exitCode === 0 && (init || restartPolicy === 'OnFailure'));
  }

  return {
    status,
    finished,
    /** Whether the containers after this init container may start. */
    initialized: (pod) => (isSidecar(pod) ? Boolean(status.containerID) : status.state.terminated?.exitCode === 0),

    hold(pod, reason) {
      status.image = specOf(pod).image;
      wait(reason);
    },

    async advance(pod) {
      const spec = specOf(pod);
      const settings = containerBehaviour(pod, name);
      status.image = spec.image;
      if (status.state.terminated && !finished(pod)) backOff(pod);
      // A mended Pod skips the rest of its back-off, which would only make tests slow.
      const crashing = status.state.waiting?.reason === 'CrashLoopBackOff' && settings.exitCode !== undefined;
      if (crashing && secondsInState() < backOffSeconds()) return;
      if (status.state.waiting) await start(pod, spec, settings);
      if (status.state.running) run(pod, settings, init && !isSidecar(pod));
    },

    kill() {
      if (status.state.running) exit(137);
    },
  };
}
