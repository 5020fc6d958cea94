import { newestAnsible } from '../sandbox/ansible.mjs';
import { withCollection } from '../support/ansible.mjs';
import { folderWith } from '../support/files.mjs';
import { printRace, race } from './measure.mjs';

const taskCount = 20;

/** A whole run of ansible-playbook, whose tasks each read or wait for one ready Pod. */
export async function benchAnsible(cluster, load) {
  const namespace = await load.pods(1);
  const ansible = await withCollection(await newestAnsible());
  const playbookOf = (module) => {
    const task = (_, index) => ({ [module]: { kind: 'Pod', name: 'pod-0', namespace, wait: index % 2 === 0 } });
    const tasks = Array.from({ length: taskCount }, task);
    const cwd = folderWith({ 'play.yml': JSON.stringify([{ hosts: 'localhost', gather_facts: false, tasks }]) });
    return () => ansible.program('ansible-playbook', ['play.yml'], { cwd, env: { KUBECONFIG: cluster.kubeconfig } });
  };
  const contenders = {
    kubeready: playbookOf('kubeready.core.k8s_info'),
    k8s_info: playbookOf('kubernetes.core.k8s_info'),
  };
  // Python compiles its files on their first use.
  await contenders.k8s_info();
  printRace(`${taskCount} Ansible tasks, half of which wait`, await race(contenders, { runs: 3 }));
}
