import { closeSync, openSync, readFileSync, rmSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { folderWith } from '../support/files.mjs';
import { pod, podStatus, workload } from '../support/objects.mjs';
import { elapsed, ours, printFigure } from './measure.mjs';

const megabyte = 2 ** 20;
const containers = [
  {
    name: 'app',
    image: 'registry.example.com/shop/app:1.2.3',
    env: Array.from({ length: 24 }, (_, index) => ({ name: `SETTING_${index}`, value: `value-${index}` })),
    ports: [{ name: 'http', containerPort: 8080 }],
    readinessProbe: { httpGet: { path: '/healthz', port: 'http' } },
    resources: { requests: { cpu: '100m', memory: '64Mi' }, limits: { memory: '128Mi' } },
  },
];

/** One character past Latin-1 doubles the size of a text in memory, and most real files have one. */
const annotations = { note: 'Zażółć – 世界' };
const managedFields = [
  {
    manager: 'kubelet',
    fieldsV1: Object.fromEntries(containers[0].env.map(({ name }) => [`k:${name}`, { 'f:name': {}, 'f:value': {} }])),
  },
];
const readyPod = pod('NUMBERED', {
  namespace: 'shop',
  metadata: { uid: 'NUMBERED', annotations, managedFields },
  spec: { containers },
  status: podStatus.ready(),
});
const deployment = workload('Deployment', 'NUMBERED', { metadata: { annotations }, pod: { containers } });

const asItem = (yaml) => `- ${yaml.trimEnd().replaceAll('\n', '\n  ')}\n`;
const jsonList = { head: '{"apiVersion": "v1", "items": [\n', between: ',\n', tail: '\n], "kind": "List"}\n' };
const yamlList = { head: 'apiVersion: v1\nitems:\n', tail: 'kind: List\n' };
const yamlOf = (object) => stringify(object, { aliasDuplicateObjects: false });

const largeFiles = {
  'inspect, 400 MB of JSON as kubectl prints it': {
    megabytes: 400,
    ...jsonList,
    item: JSON.stringify(readyPod, null, 4).replace(/^/gm, ' '.repeat(8)),
  },
  'inspect, 250 MB of JSON with no spaces': { megabytes: 250, ...jsonList, item: JSON.stringify(readyPod) },
  'inspect, 48 MB of YAML': { megabytes: 48, ...yamlList, item: asItem(yamlOf(readyPod)) },
  'status, a 48 MB manifest of documents': { megabytes: 48, between: '---\n', item: yamlOf(deployment) },
  'status, a 48 MB manifest of one List': { megabytes: 48, ...yamlList, item: asItem(yamlOf(deployment)) },
};

function writeLarge(path, { megabytes, head = '', item, between = '', tail = '' }) {
  const file = openSync(path, 'w');
  for (let index = 0, size = writeSync(file, head); size < megabytes * megabyte; index++)
    size += writeSync(file, (index > 0 ? between : '') + item.replaceAll('NUMBERED', `web-${index}`));
  writeSync(file, tail);
  closeSync(file);
}

/** Each runs once. Nothing of the manifests is in the cluster, so that it is the reading which is measured. */
export async function benchLargeFiles(cluster) {
  const folder = folderWith({
    'peak.cjs':
      "process.on('exit', () => require('fs').writeFileSync(__dirname + '/peak', String(process.resourceUsage().maxRSS)));",
  });
  const [path, env] = [join(folder, 'large'), { NODE_OPTIONS: `--require ${join(folder, 'peak.cjs')}` }];
  console.log('\nLarge files');
  for (const [name, form] of Object.entries(largeFiles)) {
    writeLarge(path, form);
    const [line, code] = name.startsWith('inspect') ? [['inspect', path], 0] : [['status', '-f', path], 1];
    printFigure(name, (await elapsed(ours(cluster, line, { code, env }))) / 1000, 's');
    printFigure('  most memory', readFileSync(join(folder, 'peak'), 'utf8') / 1024, 'MB');
    rmSync(path);
  }
}
