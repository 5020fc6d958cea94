import { setTimeout as sleep } from 'node:timers/promises';
import { startProxy } from '../sandbox/proxy.mjs';
import { reference, until } from '../sandbox/shared.mjs';
import { tool } from '../sandbox/tools.mjs';
import { podStatus, rolledOut } from '../support/objects.mjs';
import { available } from './load.mjs';
import { elapsed, kubectl, ours, printFigure, printRace, program, race } from './measure.mjs';

/** Long enough for any contender to have started and gone quiet. */
const settleMs = 1500;

export async function benchManifest(cluster, load) {
  const { namespace, manifest } = await load.deployments(100);
  const line = `-n ${namespace} -f ${manifest}`;
  printRace(
    'A manifest of 100 ready Deployments',
    await race({
      kubeready: ours(cluster, line),
      'kubeready --no-match': ours(cluster, `${line} --no-match`),
      'kubectl rollout status': kubectl(cluster, `rollout status ${line}`),
    }),
  );
  const proxy = await startProxy(cluster);
  await ours(cluster, `${line} --kubeconfig ${proxy.kubeconfig}`)();
  printFigure('requests', proxy.requests.length, '');
  await proxy.stop();
}

/** The time from sending the last write until a waiting program has exited. */
async function afterWrite(waiting, write) {
  await sleep(settleMs);
  return elapsed(() => Promise.all([write(), waiting]));
}

export async function benchReaction(cluster, load) {
  const { api } = cluster;
  const subjects = {
    Pod: [reference('v1', 'Pod', 'pod-0', await load.pods(1)), podStatus.unready(), podStatus.ready(), 'Ready'],
    Deployment: [
      reference('apps/v1', 'Deployment', 'web-0', (await load.deployments(1)).namespace),
      rolledOut(1, 0),
      available(),
      'Available',
    ],
  };
  for (const [kind, [object, before, after, condition]] of Object.entries(subjects)) {
    const line = `wait -n ${object.metadata.namespace} ${kind}/${object.metadata.name}`;
    const timed = async (start) => {
      await api.setStatus(object, before);
      return afterWrite(start(), () => api.setStatus(object, after));
    };
    const contenders = {
      kubeready: ours(cluster, line),
      'kubectl wait': kubectl(cluster, `${line} --for=condition=${condition}`),
    };
    printRace(`From a ${kind}'s status write to exit`, await race(contenders, { runs: 7, timed }));
  }

  const { chart, manifest, names } = await load.deployments(100);
  const helm = await tool('helm');
  const timed = async (start) => {
    const namespace = await api.namespace();
    const waiting = start(namespace);
    await until(
      async () => (await api.list(reference('apps/v1', 'Deployment', undefined, namespace))).length === names.length,
      'the Deployments',
      { interval: 200, timeout: 120_000 },
    );
    await sleep(settleMs);
    const write = (name) => api.setStatus(reference('apps/v1', 'Deployment', name, namespace), available());
    for (const name of names.slice(1)) await write(name);
    return elapsed(() => Promise.all([write(names[0]), waiting]));
  };
  const contenders = {
    kubeready: (namespace) =>
      kubectl(cluster, `create -n ${namespace} -f ${manifest}`)().then(ours(cluster, `-n ${namespace} -f ${manifest}`)),
    'helm --wait': (namespace) => program(cluster, [helm, 'install', 'shop', chart, '-n', namespace, '--wait']),
  };
  printRace('From the last of 100 status writes to exit', await race(contenders, { runs: 3, timed }));
}
