// A real kubelet needs root and a container runtime, so it is the one part of the cluster that is simulated.
import { setTimeout as sleep } from 'node:timers/promises';
import { reference } from '../api.mjs';
import { startLogServer } from './log-server.mjs';
import { simulatePod } from './pod.mjs';
import { microTimestamp } from './time.mjs';

const nodeName = 'worker-1';
const stepMs = 100;
const leaseRenewalMs = 5000;

/** Registers a Node and plays out the Pods that are scheduled to it, as behaviour.mjs describes. */
export async function startNode(cluster) {
  const { api } = cluster;
  const logs = await startLogServer(cluster, nodeName);
  const stopping = new AbortController();
  const pods = new Map();
  let admitted = 0;

  async function repeat(action, interval, signal) {
    while (!signal.aborted) {
      await action().catch((error) => {
        // A Pod may vanish and the API server may be down; the next round copes. A refused status is our own fault.
        const invalid = error.status === 422 && !error.message.includes('metadata.uid');
        if (invalid || error instanceof TypeError) console.error('The simulated node:', error);
      });
      await sleep(interval, undefined, { signal }).catch(() => {});
    }
  }

  function admit(pod) {
    admitted++;
    const step = simulatePod(pod, { api, logs, podIP: `198.19.${(admitted >> 8) & 255}.${admitted & 255}` });
    const entry = { pod, removal: new AbortController() };
    pods.set(pod.metadata.uid, entry);
    void repeat(() => step(entry.pod), stepMs, AbortSignal.any([stopping.signal, entry.removal.signal]));
  }

  function onPod({ type, object }) {
    const entry = pods.get(object.metadata.uid);
    if (type === 'DELETED') {
      entry?.removal.abort();
      pods.delete(object.metadata.uid);
    } else if (entry) entry.pod = object;
    else admit(object);
  }

  const renewLease = () =>
    api.apply({
      ...reference('coordination.k8s.io/v1', 'Lease', nodeName, 'kube-node-lease'),
      spec: { holderIdentity: nodeName, leaseDurationSeconds: 40, renewTime: microTimestamp() },
    });

  // Admission taints every new Node as not ready, and the controller takes seconds to undo that.
  await api.patch(logs.node, { spec: { taints: null } });
  void repeat(renewLease, leaseRenewalMs, stopping.signal);
  void api.follow(reference('v1', 'Pod'), { fieldSelector: `spec.nodeName=${nodeName}` }, onPod, stopping.signal);

  return {
    ...logs,
    async stop() {
      stopping.abort();
      await logs.stop();
    },
  };
}
