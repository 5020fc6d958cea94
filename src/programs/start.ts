import type { ChildProcess, SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { findProgram, isPath, variableOf } from './find.ts';

/** A program that could not be started. Its message is written to follow the program's name. */
export class StartError extends Error {
  override name = 'StartError';
  readonly isMissing: boolean;

  constructor(message: string, isMissing = false) {
    super(message);
    this.isMissing = isMissing;
  }
}

/** The absolute path of a program. Throws a `StartError` if there is none that can be run. */
export async function locateProgram(command: string, env = process.env): Promise<string> {
  const path = await findProgram(command, env);
  if (path) return path;
  if (!isPath(command)) throw new StartError(`was not found on the PATH (${variableOf(env, 'PATH') ?? ''})`, true);
  throw existsSync(command) ? new StartError('cannot be run (not executable)') : new StartError('was not found', true);
}

export type ProgramOptions = Pick<SpawnOptions, 'env' | 'stdio' | 'detached' | 'signal' | 'windowsHide'>;

/**
 * Starts a program, and resolves once it runs. No shell reads the arguments, but for a `.cmd` or `.bat` file, where
 * they are quoted so that they arrive as they are. Rejects with a `StartError`.
 */
export async function startProgram(
  command: string,
  args: readonly string[],
  options: ProgramOptions = {},
): Promise<ChildProcess> {
  const path = await locateProgram(command, options.env);
  const { default: spawn } = await import('cross-spawn');
  options.signal?.throwIfAborted();
  try {
    const child = spawn(path, args, options);
    await once(child, 'spawn');
    return child;
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    // The file is there, so what is missing is the program that its first line names.
    throw new StartError(`cannot be run (${code === 'ENOENT' ? 'its interpreter was not found' : (code ?? message)})`);
  }
}
