import { resolve } from 'node:path';
import { InputError } from '../input/error.ts';
import { limits } from '../input/limits.ts';
import { checkSize } from '../input/text.ts';
import { resourcesIn, type Resources } from './manifest-files.ts';

/** The last words of kubectl, less its warnings and the log line that some builds put around them. */
const complaintIn = (stderr: string) =>
  stderr
    .trim()
    .replace(/^.*(^error: |"command failed" err=")/ms, '')
    .replaceAll('\\"', '"');

/** The resources that `kubectl kustomize` builds from a folder. */
export async function readKustomization(folder: string, cwd = '.', signal?: AbortSignal): Promise<Resources> {
  const { execFile } = await import('node:child_process');
  const what = `kubectl kustomize ${folder}`;
  const output = await new Promise<string>((succeed, fail) => {
    // An absolute path cannot be taken for a flag or for a repository's address.
    execFile(
      'kubectl',
      ['kustomize', resolve(cwd, folder)],
      { signal, maxBuffer: limits.inputBytes + 1 },
      (error, stdout, stderr) => {
        if (!error || error.code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER') succeed(stdout);
        else if (error.code === 'ENOENT')
          fail(new InputError('A kustomization needs kubectl, which is not on the PATH.'));
        else fail(new InputError(`${what} failed: ${complaintIn(stderr) || error.message}`));
      },
    );
  });
  checkSize(Buffer.byteLength(output), `The output of ${what}`);
  return resourcesIn(output, `The output of ${what}`);
}
