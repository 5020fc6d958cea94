// Small dumps of things that are stuck, and what Kube Ready makes of them.
import { toResult } from '../../src/report/result.ts';
import { textReport } from '../../src/report/text.ts';
import { inspect } from '../../src/wait/inspect.ts';
import { placed } from './dumps.mjs';
import { ago, object, ownedBy, pod, podStatus, rolledOut, warning, workload } from './objects.mjs';

export const app = (more, spec) => ({ containers: [{ name: 'app', image: 'app:1', ...more }], ...spec });

/** A Pod's status, with these fields in that of its container. */
export const withContainer = (status, fields) => ({
  ...status,
  containerStatuses: [{ ...status.containerStatuses[0], ...fields }],
});

export const runningFor = (seconds) =>
  withContainer(podStatus.unready(), { state: { running: { startedAt: ago(seconds) } } });

export const normal = (...event) => ({ ...warning(...event), type: 'Normal' });

/** A ReplicaSet of a Deployment, and its one Pod. */
export function revision(deployment, number, spec, status) {
  const name = `${deployment.metadata.name}-r${number}`;
  const labels = { ...deployment.spec.selector.matchLabels, 'pod-template-hash': `r${number}` };
  const annotations = { 'deployment.kubernetes.io/revision': String(number) };
  const available = status.containerStatuses?.[0].ready ? 1 : 0;
  const metadata = { ...ownedBy(deployment), annotations, creationTimestamp: ago(60) };
  const set = placed(workload('ReplicaSet', name, { labels, metadata, pod: spec, status: rolledOut(1, available) }));
  return [set, placed(pod(`${name}-a`, { labels, metadata: ownedBy(set), spec, status }))];
}

/** A Deployment that lacks its one Pod, then its ReplicaSet and that Pod. `number` is its revision. */
export function stuckDeployment(name, spec, status, { number = 1, metadata } = {}) {
  const deployment = placed(workload('Deployment', name, { metadata, pod: spec, status: rolledOut(1, 0) }));
  return [deployment, ...revision(deployment, number, spec, status)];
}

export const service = (name, more) =>
  placed(object('v1', 'Service', name, { spec: { selector: { app: name }, ports: [{ port: 80 }], ...more } }));

/** `logs` holds the lines of each Pod's container "app", by the Pod's name, and of another by `POD/CONTAINER`. */
export async function diagnosed(objects, { targets, logs = {}, ...options } = {}) {
  const all = JSON.parse(
    JSON.stringify(objects.map((each) => (/^(Node|PersistentVolume)$/.test(each.kind) ? each : placed(each)))),
  );
  const saved = Object.entries(logs).flatMap(([key, lines]) => {
    const [name, container = 'app'] = key.split('/');
    return [true, false].map((previous) => ({ namespace: 'shop', pod: name, container, previous, lines }));
  });
  const evidence = { objects: all, logs: saved, wait: { format: 1, snapshot: { resources: [] } } };
  const [{ kind, metadata }] = all;
  const definition = { targets: targets ?? [`${kind.toLowerCase()}/${metadata.name}`] };
  const snapshot = await inspect(all, definition, { ...options, evidence });
  const [{ state, causes }] = snapshot.resources;
  return { snapshot, state, causes, report: textReport(snapshot), result: toResult(snapshot) };
}
