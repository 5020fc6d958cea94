import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { closeSync, openSync, readFileSync, readSync, statSync } from 'node:fs';
import { getSystemErrorMap } from 'node:util';
import { messageOf } from '../text/words.ts';
import { InputError } from './error.ts';
import { limits } from './limits.ts';

export function checkSize(bytes: number, what: string, most = limits.inputBytes): void {
  if (bytes > most) throw new InputError(`${what} is larger than the limit of ${most / 2 ** 20} MB.`);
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

/** How large an input may be, by its first bytes. */
export type SizeLimit = (head: Buffer) => number;

const usualLimit: SizeLimit = () => limits.inputBytes;

function headOf(path: string): Buffer {
  const [head, descriptor] = [Buffer.alloc(1024), openSync(path, 'r')];
  try {
    readSync(descriptor, head);
    return head;
  } finally {
    closeSync(descriptor);
  }
}

export const readBytes = (path: string, what = path, limitFor = usualLimit) =>
  onFile(what, () => {
    const { size } = statSync(path);
    if (size > limits.inputBytes) checkSize(size, what, limitFor(headOf(path)));
    return readFileSync(path);
  });

/** UTF-8, or UTF-16 with a byte-order mark. */
export const textOf = (bytes: Buffer) => legacyHookDecode(bytes);

export const readText = (path: string, what = path) => textOf(readBytes(path, what));

/** The bytes of a pipe, whose size is not known beforehand. */
export async function readStream(stream: AsyncIterable<Buffer>, what: string, limitFor = usualLimit): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > limits.inputBytes) checkSize(size, what, limitFor(Buffer.concat(chunks.slice(0, 16), 1024)));
  }
  return Buffer.concat(chunks);
}
