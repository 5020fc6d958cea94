import { spawnSync, type ChildProcess } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import { join } from 'node:path';

/** Whether this process has a terminal, wherever its standard streams lead. */
export function hasTerminal(): boolean {
  try {
    closeSync(openSync('/dev/tty', 'r'));
    return true;
  } catch {
    return false;
  }
}

function withDescendants(pid: number): number[] {
  const table = spawnSync('/bin/ps', ['-A', '-o', 'pid=', '-o', 'ppid='], { encoding: 'utf8' }).stdout ?? '';
  const processes = [...table.matchAll(/(\d+) +(\d+)/g)].map(([, own, parent]) => [Number(own), Number(parent)]);
  const family = new Set([pid]);
  for (const member of family) for (const [own, parent] of processes) if (parent === member) family.add(own!);
  return [...family];
}

/** Ends a program and whatever it started. It is synchronous, so that it also works while this process exits. */
export function killFamily({ pid, exitCode, signalCode }: ChildProcess, leadsGroup: boolean): void {
  // The id of a process that has ended may be another's by now.
  if (pid === undefined || (!leadsGroup && (exitCode ?? signalCode) !== null)) return;
  if (process.platform === 'win32') {
    const taskkill = join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'taskkill.exe');
    if (spawnSync(taskkill, ['/pid', String(pid), '/t', '/f'], { windowsHide: true }).status === 0) return;
  }
  for (const each of leadsGroup ? [-pid] : withDescendants(pid)) {
    try {
      process.kill(each, 'SIGKILL');
    } catch {
      // It has ended already.
    }
  }
}
