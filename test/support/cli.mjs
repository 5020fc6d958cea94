import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { until } from '../sandbox/until.mjs';

export const cliPath = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));

/** The Node that users have, which may be older than the one that runs the tests. */
export const userNode = process.env.KUBEREADY_USER_NODE ?? process.execPath;

/**
 * Starts the built command line. `args` is a list, or one text that is split at spaces. Await it for
 * `{ code, stdout, stderr, json }`, where `json` is the parsed output of `-o json`.
 */
export function kubeready(args, { kubeconfig, env, cwd, input, program = cliPath } = {}) {
  const child = spawn(userNode, [program, ...(typeof args === 'string' ? args.split(' ') : args)], {
    cwd,
    env: { ...process.env, KUBECONFIG: kubeconfig ?? '/nonexistent', GITHUB_ACTIONS: '', ...env },
  });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
  child.stdin.on('error', () => {}).end(input);
  let hasEnded = false;
  const done = once(child, 'close').then(([code]) => {
    hasEnded = true;
    return {
      code,
      ...output,
      get json() {
        return JSON.parse(output.stdout);
      },
    };
  });
  return Object.assign(done, {
    child,
    output,
    isRunning: () => !hasEnded,
    /** Resolves once its progress has shown `pattern`. Rejects if it ends first. */
    shows: (pattern, options) =>
      until(
        () => {
          if (pattern.test(output.stderr)) return true;
          if (hasEnded) throw new Error(`It ended without showing ${pattern}:\n${output.stderr}${output.stdout}`);
          return false;
        },
        `progress to show ${pattern}`,
        options,
      ),
  });
}
