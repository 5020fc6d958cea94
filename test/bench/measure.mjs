import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { get } from 'node:https';
import { join } from 'node:path';
import { cliPath, userNode } from '../support/cli.mjs';
import { folderWith } from '../support/files.mjs';

export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

export async function elapsed(work) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/**
 * The median time of each contender, in milliseconds. They take turns, so that a busy moment falls on all alike.
 * One that takes over five seconds runs once. `timed` is for contenders that measure themselves.
 */
export async function race(contenders, { runs = 9, timed = elapsed } = {}) {
  const times = Object.fromEntries(Object.keys(contenders).map((name) => [name, []]));
  for (let round = 0; round < runs; round++) {
    for (const [name, work] of Object.entries(contenders))
      if (!(times[name][0] > 5000)) times[name].push(await timed(work));
  }
  return Object.fromEntries(Object.entries(times).map(([name, values]) => [name, median(values)]));
}

/** Runs a program to its end, with its output thrown away, and rejects unless it exits with `code`. */
export async function program(cluster, [path, ...args], { code = 0, env } = {}) {
  const child = spawn(path, args, {
    env: { ...process.env, ...cluster.env, ...env },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  let said = '';
  child.stderr.on('data', (text) => (said = (said + text).slice(-2000)));
  const [actual] = await once(child, 'exit');
  if (actual !== code) throw new Error(`${path} ${args.join(' ')} exited with ${actual}: ${said}`);
}

const words = (line) => (typeof line === 'string' ? line.split(' ') : line);
export const ours = (cluster, line, options) => () => program(cluster, [userNode, cliPath, ...words(line)], options);
export const kubectl = (cluster, line) => () => program(cluster, ['kubectl', ...words(line)]);

/** The floor: one list on a new connection, whose bytes are read and dropped. */
export const rawList =
  ({ server, ca, token }, path) =>
  async () => {
    const [response] = await once(
      get(server + path, { ca, agent: false, headers: { Authorization: `Bearer ${token}` } }),
      'response',
    );
    await once(response.resume(), 'end');
  };

/** The most memory that the command line holds while it runs `line`, in megabytes. */
export async function peakMemory(cluster, line) {
  const folder = folderWith({
    'peak.cjs':
      "process.on('exit', () => require('fs').writeFileSync(__dirname + '/peak', String(process.resourceUsage().maxRSS)));",
  });
  await ours(cluster, line, { env: { NODE_OPTIONS: `--require ${join(folder, 'peak.cjs')}` } })();
  return readFileSync(join(folder, 'peak'), 'utf8') / 1024;
}

const shown = (ms) => (ms >= 2000 ? `${(ms / 1000).toFixed(1)} s` : `${ms.toFixed(Math.abs(ms) < 20 ? 1 : 0)} ms`);

/** Prints each median, and how it compares with `kubeready`. */
export function printRace(title, times) {
  console.log(`\n${title}`);
  for (const [name, ms] of Object.entries(times)) {
    const ratio = ms / times.kubeready;
    const comparison =
      ratio >= 1
        ? `kubeready is ${ratio.toFixed(1)} times faster`
        : `kubeready takes ${(1 / ratio).toFixed(1)} times as long`;
    console.log(
      `  ${name.padEnd(24)}${shown(ms).padStart(9)}  ${name === 'kubeready' || !times.kubeready ? '' : comparison}`.trimEnd(),
    );
  }
}

export const printFigure = (name, value, unit) =>
  console.log(`  ${name.padEnd(56)}${String(Math.round(value * 10) / 10).padStart(9)} ${unit}`);
