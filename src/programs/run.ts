import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { startProgram } from './start.ts';

export interface Finished {
  /** Null if a signal ended it. */
  code: number | null;
  stdout: Buffer;
  stderr: string;
}

/** Runs a program to its end. One that prints more than `mostBytes` is ended, and its output is longer than that. */
export async function runProgram(
  command: string,
  args: readonly string[],
  { signal, mostBytes }: { signal?: AbortSignal; mostBytes: number },
): Promise<Finished> {
  const child = await startProgram(command, args, { signal, windowsHide: true, stdio: ['ignore', 'pipe', 'pipe'] });
  async function collect(stream: Readable): Promise<Buffer> {
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of stream as AsyncIterable<Buffer>) {
      chunks.push(chunk);
      size += chunk.length;
      if (size <= mostBytes) continue;
      child.kill();
      break;
    }
    return Buffer.concat(chunks);
  }
  const [stdout, stderr] = await Promise.all([collect(child.stdout!), collect(child.stderr!), once(child, 'close')]);
  return { code: child.exitCode, stdout, stderr: stderr.toString() };
}
