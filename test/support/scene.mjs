import { bareCluster } from '../sandbox/shared.mjs';
import { kubeready } from './cli.mjs';

/** A namespace of its own on a shared cluster, with the command line pointed at it. */
export async function scene(started = bareCluster()) {
  const cluster = await started;
  const { api } = cluster;
  const namespace = await api.namespace();
  const kubeconfig = cluster.writeKubeconfig({ namespace });
  const placed = (object) => ({
    ...object,
    metadata: { ...object.metadata, namespace: object.metadata.namespace ?? namespace },
  });
  return {
    cluster,
    api,
    namespace,
    kubeconfig,
    create: (object) => api.create(placed(object)),
    createMany: (objects) => api.createMany(objects.map(placed)),
    run: (args, options) =>
      kubeready(args, { kubeconfig, ...options, env: { PATH: cluster.env.PATH, ...options?.env } }),
  };
}

/** The states in a result, by name. */
export const statesOf = ({ resources }) => Object.fromEntries(resources.map(({ name, state }) => [name, state]));
