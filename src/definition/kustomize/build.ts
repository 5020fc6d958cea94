import { resolve } from 'node:path';
import { InputError, ProgramRefused } from '../../input/error.ts';
import { limits } from '../../input/limits.ts';
import { checkSize } from '../../input/text.ts';
import { runProgram } from '../../programs/run.ts';
import { StartError } from '../../programs/start.ts';
import { resourcesIn, type Resources } from '../manifest.ts';
import { KustomizeFiles } from './kustomization.ts';
import { withKustomizeSources } from './sources.ts';

export interface BuildOptions {
  cwd?: string;
  signal?: AbortSignal;
  /** False where nothing that the input names may start a program. Default: true. */
  mayRunPrograms?: boolean;
}

/** The last words of kubectl, less its warnings and the log line that some builds put around them. */
const complaintIn = (stderr: string) =>
  stderr
    .trim()
    .replace(/^.*(^error: |"command failed" err=")/ms, '')
    .replaceAll('\\"', '"');

async function build(folder: string, command: string, signal: AbortSignal | undefined): Promise<string> {
  // An absolute path cannot be taken for a flag or for a repository's address.
  const { code, stdout, stderr } = await runProgram('kubectl', ['kustomize', folder], {
    signal,
    mostBytes: limits.inputBytes,
  }).catch((error: unknown) => {
    if (!(error instanceof StartError)) throw error;
    throw new InputError(
      `A kustomization needs kubectl, which ${error.isMissing ? 'is not on the PATH' : error.message}.`,
    );
  });
  checkSize(stdout.length, `The output of ${command}`);
  if (code !== 0) throw new InputError(`${command} failed: ${complaintIn(stderr) || `exit code ${code}`}`);
  return stdout.toString();
}

/** The resources that `kubectl kustomize` builds from a folder. */
export async function readKustomization(given: string, options: BuildOptions): Promise<Resources> {
  if (options.mayRunPrograms === false)
    throw new ProgramRefused('A kustomization runs kubectl, which needs a trusted workspace.');
  const [folder, command] = [resolve(options.cwd ?? '.', given), `kubectl kustomize ${given}`];
  const { resources, notes } = resourcesIn(await build(folder, command, options.signal), `The output of ${command}`);
  const files = new KustomizeFiles(options.cwd);
  return { resources: withKustomizeSources(resources, folder, files), notes, paths: [...files.pathsOf(folder)] };
}
