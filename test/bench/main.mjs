// Usage: npm run bench [-- all | SECTION...]
import { cpus, totalmem } from 'node:os';
import { startCluster } from '../sandbox/cluster.mjs';
import { exitOnMissingPrerequisite, run } from '../sandbox/tools.mjs';
import { userNode } from '../support/cli.mjs';
import { benchAnsible } from './ansible.mjs';
import { benchEditor } from './editor.mjs';
import { benchFailures } from './failures.mjs';
import { benchFeatures } from './features.mjs';
import { benchLargeFiles } from './large-files.mjs';
import { loadOf } from './load.mjs';
import { printFigure } from './measure.mjs';
import { benchMany, benchPods } from './pods.mjs';
import { benchManifest, benchReaction } from './rollouts.mjs';

async function editor(cluster, load) {
  await load.kinds(500);
  const singlePod = { namespace: await load.pods(1), name: 'pod-0' };
  const minutes = Number(process.env.KUBEREADY_BENCH_MINUTES ?? 10);
  const rows = await benchEditor(cluster, { namespace: await load.pods(5000), singlePod, minutes });
  console.log('\nIn the editor, with 500 CRDs installed');
  for (const { name, value, unit } of rows) printFigure(name, value, unit);
}

// In an order in which no section slows a later one much, since all share one server.
const usual = {
  pods: benchPods,
  manifest: benchManifest,
  reaction: benchReaction,
  failures: benchFailures,
  5000: benchMany(5000),
};
const sections = new Map([
  ...['pods', 'manifest', 'reaction', 'failures', '5000'].map((name) => [name, usual[name]]),
  ['features', benchFeatures],
  ['files', benchLargeFiles],
  ['ansible', benchAnsible],
  ['editor', editor],
  ['20000', benchMany(20_000)],
]);

const asked = process.argv.slice(2);
const unknown = asked.find((name) => name !== 'all' && !sections.has(name));
if (unknown) {
  console.error(`There is no section "${unknown}". Choose "all", or among: ${[...sections.keys()].join(', ')}.`);
  process.exit(2);
}

exitOnMissingPrerequisite();
const { stdout: version } = await run(userNode, ['--version']);
console.log(
  `${cpus().length} × ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GB, Node ${version.trim()}. Times are medians.`,
);
const cluster = await startCluster();
const load = loadOf(cluster);
try {
  for (const [name, bench] of sections) {
    if (asked.length === 0 ? name in usual : asked.includes(name) || asked.includes('all')) await bench(cluster, load);
  }
} finally {
  await cluster.stop();
}
