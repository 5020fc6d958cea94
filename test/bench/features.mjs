import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { wait } from '../../dist/index.js';
import { startProxy } from '../sandbox/proxy.mjs';
import { reference } from '../sandbox/shared.mjs';
import { tool } from '../sandbox/tools.mjs';
import { folderWith } from '../support/files.mjs';
import { condition, object } from '../support/objects.mjs';
import { available } from './load.mjs';
import { ours, program, race } from './measure.mjs';

const latencyMs = 50;
const flagNames = {
  allNamespaces: 'all-namespaces',
  fieldSelector: 'field-selector',
  helmRelease: 'helm-release',
  manifest: 'filename',
};
const flagsOf = (keys) => Object.entries(keys).map(([key, value]) => `--${flagNames[key] ?? key}=${value}`);

const lineOf = ({ targets = [], ...keys }) => [
  ...targets.flatMap((target) => (typeof target === 'string' ? target : flagsOf(target))),
  ...flagsOf(keys),
];

async function releaseOf(cluster, load, count) {
  const { namespace, chart, names } = await load.deployments(count);
  await program(cluster, [await tool('helm'), 'install', 'shop', chart, '-n', namespace, '--take-ownership']);
  // Helm's annotations make a new generation, which no controller is here to see.
  const seen = { ...available(), observedGeneration: 2 };
  for (const name of names) await cluster.api.setStatus(reference('apps/v1', 'Deployment', name, namespace), seen);
  return { namespace, timeout: '10s', targets: [{ helmRelease: 'shop' }] };
}

const overlayOf = ({ manifest }) =>
  folderWith({ 'kustomization.yaml': 'resources: [all.yaml]\n', 'all.yaml': readFileSync(manifest, 'utf8') });

async function definitions(cluster, load) {
  const [small, large] = [await load.pods(100), await load.pods(5000)];
  const { apiVersion, kind } = await load.kinds(500);
  await cluster.api.create(
    object(apiVersion, kind, 'one', { namespace: small, status: { conditions: [condition('Ready')] } }),
  );
  await load.deployment(large, 'needle');
  const hundred = await load.deployments(100);
  const onPods = (name, keys) =>
    Object.entries({ 100: small, '5,000': large }).map(([count, namespace]) => [
      `${name}, ${count} Pods`,
      { namespace, targets: ['pods'], ...keys },
    ]);
  return [
    ...onPods('selector (1 in 16)', { selector: 'shard=a' }),
    ...onPods('JSONPath', { for: 'jsonpath={.status.conditions[?(@.type=="Ready")].status}=True' }),
    ...onPods('CEL', { for: 'cel=status.conditions.exists(c, c.type == "Ready" && c.status == "True")' }),
    ...onPods('CEL with two loops', {
      for: 'cel=status.conditions.filter(c, c.type == "Ready").all(c, c.status == "True")',
    }),
    [
      'all namespaces, by name',
      { allNamespaces: true, targets: ['pods'], fieldSelector: 'metadata.name=pod-77', for: 'create' },
    ],
    ['all namespaces, every Pod', { allNamespaces: true, targets: ['pods'], for: 'create' }],
    ['1 Deployment beside 5,000 Pods', { namespace: large, targets: ['deployment/needle'] }],
    ['1 custom resource', { namespace: small, targets: [`${kind}/one`] }],
    ['namespace of 1 Deployment', { namespace: (await load.deployments(1)).namespace }],
    ['namespace of 100 Deployments', { namespace: hundred.namespace }],
    ['image, 100 Deployments', { namespace: hundred.namespace, targets: ['deployments'], image: 'app:1' }],
    ['manifest of 100', { namespace: hundred.namespace, targets: [{ manifest: hundred.manifest }] }],
    ['kustomization of 100', { namespace: hundred.namespace, targets: [{ kustomize: overlayOf(hundred) }] }],
    ['Helm release of 1', await releaseOf(cluster, load, 1)],
    ['Helm release of 100', await releaseOf(cluster, load, 100)],
  ];
}

const row = (name, ...cells) =>
  console.log(
    `  ${name.padEnd(34)}${cells.map((cell) => String(typeof cell === 'number' ? Math.round(cell) : cell).padStart(16)).join('')}`,
  );

export async function benchFeatures(cluster, load) {
  const all = await definitions(cluster, load);
  const proxy = await startProxy(cluster);
  proxy.latency = latencyMs;
  console.log('\nFeatures, in milliseconds, with 500 CRDs installed');
  row('', 'command line', 'library', `+${latencyMs} ms latency`);
  for (const [name, definition] of all) {
    const library = async () => {
      const { outcome } = await wait(definition, { kubeconfig: cluster.kubeconfig });
      if (outcome !== 'ready') throw new Error(`${name}: ${outcome}`);
    };
    const far = ours(cluster, [...lineOf(definition), `--kubeconfig=${proxy.kubeconfig}`]);
    row(name, ...Object.values(await race({ near: ours(cluster, lineOf(definition)), library, far }, { runs: 3 })));
  }
  const wrapping = ['pod/pod-0', '-n', await load.pods(100), '--', 'true'];
  const [near, far] = [[], [`--kubeconfig=${proxy.kubeconfig}`]].map((flags) => ours(cluster, [...flags, ...wrapping]));
  const wrapped = await race({ near, far }, { runs: 3 });
  row('1 Pod around a command', wrapped.near, '', wrapped.far);
  await proxy.stop();

  for (const count of [100, 5000]) {
    for (const format of ['json', 'yaml']) {
      const folder = folderWith({
        dump: await cluster.kubectl('get', 'pods', '-n', await load.pods(count), '-o', format),
      });
      const { inspect } = await race({ inspect: ours(cluster, ['inspect', join(folder, 'dump')]) }, { runs: 3 });
      row(`inspect, ${count.toLocaleString('en')} Pods as ${format.toUpperCase()}`, inspect);
    }
  }
}
