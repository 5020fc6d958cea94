import { behaviour } from '../../sandbox/node/behaviour.mjs';
import { pod, workload } from '../../support/objects.mjs';

// With a probe, a Pod is ready as soon as it says so, and need not run for some seconds first.
export const probed = (more) => ({
  containers: [{ name: 'app', image: 'app:1', readinessProbe: { tcpSocket: { port: 80 } }, ...more }],
});

/** A Pod for the simulated node. */
export const simulatedPod = (name, settings = {}, container = {}) =>
  pod(name, { labels: { app: name }, metadata: { annotations: behaviour(settings) }, spec: probed(container) });

export function simulatedDeployment(name, replicas, settings = {}) {
  const deployment = workload('Deployment', name, { spec: { replicas }, pod: probed() });
  deployment.spec.template.metadata.annotations = behaviour(settings);
  return deployment;
}

/** Changes how a running Pod behaves. */
export const behave = (api, target, settings) => api.patch(target, { metadata: { annotations: behaviour(settings) } });
