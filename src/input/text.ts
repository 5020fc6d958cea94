import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { readFileSync, statSync } from 'node:fs';
import { getSystemErrorMap } from 'node:util';
import { messageOf } from '../text/words.ts';
import { InputError } from './error.ts';
import { limits } from './limits.ts';

export function checkSize(bytes: number, what: string): void {
  if (bytes > limits.inputBytes)
    throw new InputError(`${what} is larger than the limit of ${limits.inputBytes / 2 ** 20} MB.`);
}

/** Runs a file operation, and puts its failure in words. */
export function onFile<T>(what: string, operation: () => T): T {
  try {
    return operation();
  } catch (error) {
    if (error instanceof InputError) throw error;
    const reason = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1] ?? messageOf(error);
    throw new InputError(`Cannot read ${what}: ${reason}.`);
  }
}

export const readBytes = (path: string, what = path) =>
  onFile(what, () => {
    checkSize(statSync(path).size, what);
    return readFileSync(path);
  });

export const readText = (path: string, what = path) => legacyHookDecode(readBytes(path, what));

/** The text of a pipe, whose size is not known beforehand. */
export async function readStream(stream: AsyncIterable<Buffer>, what: string): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    checkSize((size += chunk.length), what);
    chunks.push(chunk);
  }
  return legacyHookDecode(Buffer.concat(chunks));
}
