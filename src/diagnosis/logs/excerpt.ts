import { shortened } from '../../text/words.ts';
import type { Quoting } from './quoting.ts';
import { tellingLines, type ContainerState } from './telling-lines.ts';

const longestLine = 300;

/** One log speaks for many Pods, and is asked for again each time that one of them changes. */
const excerpts = new WeakMap<readonly string[], Map<string, { version: string; lines: string[] }>>();

/** A chain of errors ends in its cause, so a long line loses its middle. */
const fitted = (line: string) =>
  line.length > longestLine ? shortened(line, longestLine / 2) + line.slice(-longestLine / 2) : line;

function choose(log: readonly string[], { output }: Quoting, wanted: ContainerState | number): string[] {
  // A private key spans lines, so the log is redacted whole, and before anything is cut.
  const lines = output(log.join('\n')).split('\n');
  if (typeof wanted === 'number') return wanted > 0 ? lines.filter((line) => line.trim()).slice(-wanted) : [];
  // Reading a structured line undoes its escapes, which may bring more to light.
  return tellingLines(lines, wanted).map(output);
}

/** What to quote of a log, redacted: the lines that tell, or a number of last lines. */
export function excerptOf(log: readonly string[], quoting: Quoting, wanted: ContainerState | number): string[] {
  const known = excerpts.get(log) ?? excerpts.set(log, new Map()).get(log)!;
  const key = String(wanted);
  if (known.get(key)?.version !== quoting.version)
    known.set(key, { version: quoting.version, lines: choose(log, quoting, wanted).map(fitted) });
  return known.get(key)!.lines;
}
