import { flags, type Flag } from './flags.ts';

const usage = `Wait until Kubernetes resources are ready. While they are not, see which ones and why.

  kubeready [wait] [TARGET...]        wait; with no target, for everything in the namespace
  kubeready [TARGET...] -- COMMAND... run a deploy command, and wait for what it changes
  kubeready status [TARGET...]        one fresh query, with causes
  kubeready watch [TARGET...]         follow until stopped
  kubeready inspect FILE [TARGET...]  judge a dump of kubectl get, or a folder of --evidence
  kubeready run NAME                  run a wait saved in kubeready.yaml
  kubeready ansible FILE              run the k8s_info tasks of a playbook

Targets are KIND/NAME..., KIND NAME... or KIND[,KIND].`;

const exitCodes =
  'Exit codes: 0 ready, 1 not ready in time, 2 bad input, 3 failed, 4 no answer from the cluster, 130 cancelled.';

export function helpText(): string {
  const rows = Object.entries<Flag>(flags).flatMap(([name, { short, value, help }]) => {
    const written = `${short ? `-${short},` : '   '} --${name} ${value ?? ''}`;
    return help ? [`  ${written.padEnd(31)}${help}`] : [];
  });
  return [
    usage,
    rows.join('\n'),
    "kubectl's connection flags, such as --server and --token, work too.",
    exitCodes,
  ].join('\n\n');
}
