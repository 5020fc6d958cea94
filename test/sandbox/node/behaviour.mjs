const prefix = 'sandbox.kubeready.dev/';

/**
 * The annotations that tell the simulated node how a Pod behaves. Times are in seconds. All can change on a running
 * Pod, and `null` removes one in a merge patch.
 *
 *   startDelay  how long it stays in ContainerCreating
 *   stopDelay   how long it keeps terminating
 *   age         how long ago a container seems to have started; by default long enough to count as settled
 *   container   the container or init container that the rest apply to; by default the first container
 *   exitCode    it exits with this code, and restarts or not as the Pod's restartPolicy says
 *   exitReason  in place of Error or Completed, such as OOMKilled
 *   runFor      how long it runs, ready, before that exit; by default it is never seen running
 *   notReady    its readiness probe fails, with this message
 *   notLive     its liveness probe fails, with this message, though it is never killed for that
 *   log         what it prints
 */
export function behaviour(settings) {
  const toAnnotation = ([name, value]) => [
    prefix + name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`),
    value === null ? null : String(value),
  ];
  return Object.fromEntries(Object.entries(settings).map(toAnnotation));
}

export function podBehaviour({ metadata: { annotations = {} } }) {
  const toSetting = ([key, value]) => [key.slice(prefix.length).replace(/-(.)/g, (_, c) => c.toUpperCase()), value];
  return Object.fromEntries(
    Object.entries(annotations)
      .filter(([key]) => key.startsWith(prefix))
      .map(toSetting),
  );
}

export function containerBehaviour(pod, name) {
  const { container = pod.spec.containers[0].name, ...settings } = podBehaviour(pod);
  return container === name ? settings : {};
}
