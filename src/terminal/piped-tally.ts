import { fstatSync } from 'node:fs';
import { isatty } from 'node:tty';
import { withoutCommands } from '../report/build-log.ts';
import type { Progress } from '../report/progress-log.ts';
import { headline } from '../report/wording.ts';
import { isOutputFile, print } from './streams.ts';

const firstRepeatMs = 1_000;
const laterRepeatMs = 30_000;

/**
 * Tells the program that `watch` is piped to how many are ready. Only a write shows that the reader of a pipe has
 * left, so the line is repeated. A socket shows it on an empty write, and JSON can take only a blank line.
 */
export function pipedTally(isJson: boolean, onReaderLeft: () => void): Pick<Progress, 'show' | 'end'> {
  const isPiped = !isOutputFile() && !isatty(1);
  let line: string | undefined;
  let timer: NodeJS.Timeout | undefined;
  function send(nextMs: number): void {
    const text = fstatSync(1).isSocket() ? '' : `${line}\n`;
    print(text).then((isRead) => isRead || onReaderLeft(), onReaderLeft);
    clearTimeout(timer);
    timer = setTimeout(send, text ? nextMs : firstRepeatMs, laterRepeatMs);
  }
  return {
    show(snapshot) {
      const next = isJson ? '' : withoutCommands(headline(snapshot));
      const isNews = next !== line && (snapshot.loaded || snapshot.connection.state === 'lost');
      if (!isNews || !isPiped) return;
      line = next;
      send(firstRepeatMs);
    },
    end: () => clearTimeout(timer),
  };
}
