import { basename, delimiter, isAbsolute, join, relative, resolve } from 'node:path';

/** Windows ignores the case of a variable's name, and a copy of its environment does not. The last one given wins. */
export function variableOf(env: NodeJS.ProcessEnv, name: string): string | undefined {
  if (process.platform !== 'win32') return env[name];
  return Object.entries(env).findLast(([key]) => key.toUpperCase() === name)?.[1];
}

export const isPath = (command: string) => basename(command) !== command;

/** An empty entry and `.` both mean whatever folder we happen to be in, which may be a stranger's repository. */
const followsCurrentFolder = (entry: string) => !isAbsolute(entry) && relative('.', entry) === '';

function foldersOnPath(env: NodeJS.ProcessEnv): string[] {
  const entries = (variableOf(env, 'PATH') ?? '').split(delimiter).map((entry) => entry.replace(/^"(.*)"$/, '$1'));
  return entries.filter((entry) => !followsCurrentFolder(entry));
}

/** The absolute path of the program that a name or path stands for, with PATHEXT's endings tried on Windows. */
export async function findProgram(command: string, env = process.env): Promise<string | undefined> {
  const { default: which } = await import('which');
  // Given a bare name, `which` would look in the current folder first on Windows.
  const candidates = isPath(command) ? [command] : foldersOnPath(env).map((folder) => join(folder, command));
  for (const candidate of candidates) {
    const found = which.sync(resolve(candidate), { nothrow: true, pathExt: variableOf(env, 'PATHEXT') });
    if (found) return found;
  }
  return undefined;
}
