import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { userNode } from '../support/cli.mjs';
import { folderWith } from '../support/files.mjs';
import { kubectl, ours, peakMemory, printFigure, printRace, program, race, rawList } from './measure.mjs';

const hasAnsible = spawnSync('ansible-playbook', ['--version'], { stdio: 'ignore' }).status === 0;

function ansible(cluster, namespace) {
  const task = { kind: 'Pod', namespace, wait: true, wait_condition: { type: 'Ready' } };
  const play = [{ hosts: 'localhost', gather_facts: false, tasks: [{ 'kubernetes.core.k8s_info': task }] }];
  const folder = folderWith({ 'play.json': JSON.stringify(play) });
  return () =>
    program(cluster, ['ansible-playbook', join(folder, 'play.json')], { env: { ANSIBLE_LOCAL_TEMP: folder } });
}

const listOf = (cluster, namespace) => rawList(cluster, `/api/v1/namespaces/${namespace}/pods`);

export async function benchPods(cluster, load) {
  for (const count of [1, 100, 1000]) {
    const namespace = await load.pods(count);
    const line = `wait -n ${namespace} ${count === 1 ? 'pod/pod-0' : 'pods --all'} --timeout=10m`;
    // kubectl wait takes over three minutes on 1,000 Pods, so there it runs only if no other peer can.
    const times = await race(
      {
        kubeready: ours(cluster, line),
        ...((count < 1000 || !hasAnsible) && { 'kubectl wait': kubectl(cluster, `${line} --for=condition=Ready`) }),
        'one raw list': listOf(cluster, namespace),
        ...(count === 1 && { 'Node doing nothing': () => program(cluster, [userNode, '-e', '']) }),
      },
      { runs: count === 1 ? 31 : 9 },
    );
    const slow = hasAnsible && (await race({ k8s_info: ansible(cluster, namespace) }, { runs: 3 }));
    printRace(`${count.toLocaleString('en')} ready Pod${count > 1 ? 's' : ''}`, { ...times, ...slow });
  }
}

export const benchMany = (count) => async (cluster, load) => {
  const namespace = await load.pods(count);
  const line = `pods -n ${namespace}`;
  const contenders = {
    kubeready: ours(cluster, line),
    'kubectl get -o name': kubectl(cluster, `get ${line} -o name`),
    'one raw list': listOf(cluster, namespace),
  };
  printRace(`${count.toLocaleString('en')} ready Pods`, await race(contenders, { runs: 7 }));
  printFigure('peak memory', await peakMemory(cluster, line), 'MB');
};
