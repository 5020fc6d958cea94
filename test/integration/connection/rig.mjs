import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryFolder } from '../../sandbox/processes.mjs';
import { startProxy } from '../../sandbox/proxy.mjs';
import { until } from '../../sandbox/until.mjs';
import { pod, podStatus } from '../../support/objects.mjs';
import { scene } from '../../support/scene.mjs';

export const libraryUrl = new URL('../../../dist/index.js', import.meta.url).href;
export const library = (await import(libraryUrl)).default;

/** A scene whose command line goes through a fault-injecting proxy of its own. */
async function startRig(cleanUps, started) {
  const own = await scene(started);
  const { cluster, namespace } = own;
  const keep = async (starting) => {
    const part = await starting;
    cleanUps.push(() => part.stop());
    return part;
  };
  const proxy = await keep(startProxy(cluster));
  const kubeconfigWith = (more) => cluster.writeKubeconfig({ server: proxy.server, namespace, ...more });
  const kubeconfig = kubeconfigWith();
  return {
    ...own,
    proxy,
    kubeconfig,
    kubeconfigWith,
    /** Stops a server when the test ends. */
    keep,
    run(args, options) {
      const running = own.run(args, { kubeconfig, ...options });
      cleanUps.push(() => running.child.kill('SIGKILL'));
      return running;
    },
    readyPod: (name = 'web', more) => own.create(pod(name, { status: podStatus.ready(), ...more })),
    unreadyPod: (name = 'web', more) => own.create(pod(name, { status: podStatus.unready(), ...more })),
    makeReady: (object) => own.api.setStatus(object, podStatus.ready()),
    makeUnready: (object) => own.api.setStatus(object, podStatus.unready()),
    /** Resolves to the open watch that matches. */
    watching: (match = '/pods') => until(() => proxy.openWatches(match)[0], `a watch of ${match}`),
  };
}

/**
 * Like `describe`, for tests that mostly wait: up to `width` of them run at once, each with a rig of its own.
 * `define` gets the function to use in place of `it`. A test that returns `{ skip: REASON }` is skipped.
 */
export function sideBySide(title, define, { width = 4, cluster } = {}) {
  describe(title, () => {
    const bodies = [];
    const runs = [];
    async function run(body) {
      const cleanUps = [];
      try {
        return await body(await startRig(cleanUps, cluster?.()));
      } finally {
        for (const cleanUp of cleanUps.reverse()) await cleanUp();
      }
    }
    after(() => Promise.allSettled(runs));
    define((name, body) => {
      const index = bodies.push(body) - 1;
      it(name, async function () {
        for (let next = index; next < Math.min(index + width, bodies.length); next++)
          (runs[next] ??= run(bodies[next])).catch(() => {});
        const { skip } = (await runs[index]) ?? {};
        if (!skip) return;
        this.test.title += ` (${skip})`;
        this.skip();
      });
    });
  });
}

/** Awaits a run of the command line, and checks its exit code and what its report or error says. */
export async function exits(running, code, ...patterns) {
  const result = await running;
  const output = result.stderr + result.stdout;
  assert.equal(result.code, code, `Exit code ${result.code}, not ${code}:\n${output}`);
  for (const pattern of patterns) assert.match(result.stdout || result.stderr, pattern);
  return result;
}

export const never = () => new Promise(() => {});
export const isList = (plural) => (request) => !request.watch && request.path.includes(`/${plural}?`);
export const isWatch = (plural) => (request) => request.watch && request.path.includes(`/${plural}?`);

const apiVersion = 'client.authentication.k8s.io/v1';

/** The shell command with which a login plugin prints its credential. */
export const issue = (status) => `printf %s '${JSON.stringify({ apiVersion, kind: 'ExecCredential', status })}'`;

/** A login plugin that runs `script`, in which `$RUN` counts from 1 and `$HERE` is a folder of its own. */
export function loginPlugin(script, more) {
  const folder = temporaryFolder('plugin');
  const [command, log] = [join(folder, 'login'), join(folder, 'runs')];
  const start = `#!/bin/sh\nHERE='${folder}'\necho $$ >> "$HERE/runs"\nRUN=$(($(wc -l < "$HERE/runs")))\n`;
  writeFileSync(command, `${start}${script}\n`, { mode: 0o755 });
  return {
    folder,
    user: { exec: { apiVersion, command, interactiveMode: 'IfAvailable', ...more } },
    /** The process ids of its runs. */
    runs: () => (existsSync(log) ? readFileSync(log, 'utf8').split('\n').filter(Boolean).map(Number) : []),
  };
}
