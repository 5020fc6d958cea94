// The whole suite as several runs of Mocha. Most tests wait more than they compute, so a few runs go side by side.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { globSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import pLimit from 'p-limit';

const integration = (...names) => globSync(names.map((name) => `test/integration/${name}.test.mjs`)).sort();

const ofRules = integration('workloads', 'services-and-claims', 'founding-cases', 'goals', 'sets', 'namespace-wait');
const ofConnection = integration('connection/*');
const others = integration('**/*').filter((file) => !ofRules.includes(file) && !ofConnection.includes(file));

/** The longest first. */
const runs = [
  { name: 'editor', files: ['test/editor'] },
  { name: 'integration', files: others },
  { name: 'connection', files: ofConnection },
  { name: 'rules', files: ofRules },
  { name: 'rules on the oldest Kubernetes', files: ofRules, env: { KUBEREADY_KUBERNETES: 'oldest' } },
  { name: 'unit', files: ['test/unit'] },
];

async function runOne(script, args, { name, files, env }) {
  const startedAt = Date.now();
  const child = spawn(process.execPath, [...process.execArgv, script, ...args, ...files], {
    env: { ...process.env, ...env },
  });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding('utf8').on('data', (text) => (output += text));
  const [code] = await once(child, 'close');
  console.log(`\n== ${name}, in ${Math.round((Date.now() - startedAt) / 1000)} s\n${output}`);
  const [, ...counts] = /^(\d+) passed, (\d+) failed, (\d+) skipped$/m.exec(output) ?? [0, 0, 0, 0];
  const [passed, failed, skipped] = counts.map(Number);
  // A run that crashes has failed, though it names no test.
  return { passed, failed: code === 0 ? failed : Math.max(1, failed), skipped };
}

/** Prints each run's output as it ends, and then the totals. Resolves to whether none failed. */
export async function runAll(script, args) {
  const results = await pLimit(availableParallelism() + 1).map(runs, (run) => runOne(script, args, run));
  const total = (key) => results.reduce((sum, result) => sum + result[key], 0);
  console.log(`${total('passed')} passed, ${total('failed')} failed, ${total('skipped')} skipped`);
  return total('failed') === 0;
}
