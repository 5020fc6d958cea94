// Usage: node scripts/run.mjs SCRIPT [ARGS]
// Takes a fresh clone to where SCRIPT can run, and runs it. It must itself work on Node 20 with no node_modules.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { statSync } from 'node:fs';
import { constants } from 'node:os';
import { fileURLToPath } from 'node:url';
import { exitOnMissingPrerequisite, tool } from '../test/sandbox/tools.mjs';

exitOnMissingPrerequisite();
process.chdir(fileURLToPath(new URL('..', import.meta.url)));

/** Runs a program in the foreground. If it fails, this process ends the same way. */
async function step(program, args, { env, shell } = {}) {
  const child = spawn(program, args, { stdio: 'inherit', shell, env: { ...process.env, ...env } });
  const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'];
  const forward = (signal) => child.kill(signal);
  for (const signal of signals) process.on(signal, forward);
  const [code, signal] = await once(child, 'exit');
  for (const signal of signals) process.off(signal, forward);
  if (code !== 0) process.exit(code ?? 128 + constants.signals[signal]);
}

const modified = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

// Unit tests import the TypeScript sources, which Node runs unaided from 22.18 on. Packaging imports none.
const isNodeEnough = process.features.typescript || process.argv[2] === 'scripts/package.mjs';
const node = isNodeEnough ? process.execPath : await tool('node');

// npm writes its own copy of the lock file last, so an interrupted install counts as missing.
if (modified('node_modules/.package-lock.json') < modified('package-lock.json')) {
  // On Windows npm is a .cmd file, which only a shell can start.
  await step('npm ci', [], { shell: true });
}
await step(process.execPath, ['scripts/build.mjs']);
await step(node, ['--disable-warning=MODULE_TYPELESS_PACKAGE_JSON', ...process.argv.slice(2)], {
  env: { KUBEREADY_USER_NODE: process.env.KUBEREADY_USER_NODE ?? process.execPath },
});
