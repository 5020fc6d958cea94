import { spawn } from 'node:child_process';
import { closeSync, mkdtempSync, openSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';

// Exit handlers do not run after SIGKILL or a crash, but the system always closes our pipes. So each clean-up is
// left to a shell that waits for the end of its input, in a process group of its own that Ctrl+C does not reach.
const runUntilInputEnds = 'exec 3<&0; (read _ <&3; kill -KILL 0) & exec "$@" </dev/null 3<&-';
const removeWhenInputEnds = 'read _; rm -rf "$1" || { sleep 1; rm -rf "$1"; }';

/** Starts a program that, with its children, ends no later than this process. Its output goes to the file `log`. */
export function startProcess(program, args, { log, env }) {
  const output = openSync(log, 'a');
  const child = spawn('/bin/sh', ['-c', runUntilInputEnds, 'sh', program, ...args], {
    env: { ...process.env, ...env },
    detached: true,
    stdio: ['pipe', output, output],
  });
  closeSync(output);
  const exited = new Promise((resolve, reject) => child.on('exit', resolve).on('error', reject));
  return {
    pid: child.pid,
    exited,
    assertRunning() {
      if (child.exitCode === null && child.signalCode === null) return;
      throw new Error(`${basename(program)} stopped. Its last output:\n${readFileSync(log, 'utf8').slice(-2000)}`);
    },
    async stop() {
      child.stdin.destroy();
      await exited;
    },
  };
}

let temporaryRoot;

/** A new folder that is removed when this process ends. */
export function temporaryFolder(label = 'files') {
  if (!temporaryRoot) {
    temporaryRoot = mkdtempSync(join(tmpdir(), 'kubeready-'));
    const options = { detached: true, stdio: ['pipe', 'ignore', 'ignore'] };
    const janitor = spawn('/bin/sh', ['-c', removeWhenInputEnds, 'sh', temporaryRoot], options);
    janitor.unref();
    janitor.stdin.unref();
  }
  return mkdtempSync(join(temporaryRoot, `${label}-`));
}
