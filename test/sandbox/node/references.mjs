import { reference } from '../api.mjs';

/** The kubelet's words for the first ConfigMap, Secret or key that a container's environment lacks. */
export async function environmentProblem(api, pod, { env = [], envFrom = [] }) {
  for (const source of [...envFrom, ...env.map(({ valueFrom }) => valueFrom ?? {})]) {
    const problem =
      (await missing(api, pod, 'ConfigMap', source.configMapRef ?? source.configMapKeyRef)) ??
      (await missing(api, pod, 'Secret', source.secretRef ?? source.secretKeyRef));
    if (problem) return problem;
  }
}

/** The kubelet's words for the first volume whose ConfigMap or Secret does not exist. */
export async function volumeProblem(api, pod) {
  for (const { name, configMap, secret } of pod.spec.volumes ?? []) {
    const problem =
      (await missing(api, pod, 'ConfigMap', configMap)) ??
      (await missing(api, pod, 'Secret', secret && { ...secret, name: secret.secretName }));
    if (problem) return `MountVolume.SetUp failed for volume "${name}" : ${problem}`;
  }
}

async function missing(api, { metadata: { namespace } }, kind, source) {
  if (!source || source.optional) return;
  const { name, key } = source;
  const found = await api.get(reference('v1', kind, name, namespace));
  if (!found) return `${kind.toLowerCase()} "${name}" not found`;
  if (key && found.data?.[key] === undefined) return `couldn't find key ${key} in ${kind} ${namespace}/${name}`;
}
