import { writeFileSync } from 'node:fs';
import { Socket } from 'node:net';
import { withoutCommands } from '../report/build-log.ts';
import { printable } from '../text/printable.ts';
import { writeFailure } from './writing.ts';

const used = new Set<NodeJS.WriteStream>();

/** Both are made when first used, which takes time that a quiet run saves. */
function opened(name: 'stdout' | 'stderr'): NodeJS.WriteStream {
  const stream = process[name];
  // Each write hears of its own failure.
  if (!used.has(stream)) used.add(stream.on('error', () => {}));
  return stream;
}

export const standardOutput = () => opened('stdout');
export const standardError = () => opened('stderr');

/** Pipes and terminals are sockets to Node. */
export const isOutputFile = () => !(standardOutput() instanceof Socket);

const write = (stream: NodeJS.WriteStream, text: string) =>
  new Promise<void>((resolve, reject) => stream.write(text, (error) => (error ? reject(error) : resolve())));

/** Writes to standard output. False means that the reader has left, as `head` does; any other failure is thrown. */
export async function print(text: string): Promise<boolean> {
  try {
    // Node's own stream for a file overlooks a write that a full disk cuts short.
    if (isOutputFile()) writeFileSync(1, text);
    else await write(standardOutput(), text);
    return true;
  } catch (error) {
    if (['EPIPE', 'ECONNRESET', 'EOF'].includes((error as NodeJS.ErrnoException).code!)) return false;
    throw writeFailure('the report to standard output', error);
  }
}

/** Writes progress to standard error. */
export const log = (text: string) => void (text && standardError().write(withoutCommands(text)));

/** One line of our own on standard error. */
export const say = (message: string) => log(`kubeready: ${printable(message)}\n`);

/** Resolves once all that was logged has left the process. */
export const flushed = () => Promise.allSettled([...used].map((stream) => write(stream, '')));
