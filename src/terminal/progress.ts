import { changeLines } from '../report/changes.ts';
import { textReport, type Paint } from '../report/text.ts';
import { headline } from '../report/wording.ts';
import { duration } from '../text/words.ts';
import type { Snapshot } from '../wait/snapshot.ts';
import { paintFor } from './colours.ts';

export interface Progress {
  show(snapshot: Snapshot): void;
  /** Writes something that stays, such as a login's prompt. */
  interject(text: string): void;
  end(): void;
}

/** One line for each change, as a log wants it. */
export function loggedProgress(write: (text: string) => void, isMonitor: boolean): Progress {
  let last: Snapshot | undefined;
  return {
    show(snapshot) {
      const stamp = `[${duration(Math.round(snapshot.elapsedMs / 100) * 100).padStart(5)}]`;
      // A monitor that finds all ready has nothing else to say for now.
      const first = isMonitor && snapshot.loaded && !last?.loaded ? [headline(snapshot)] : [];
      write([...first, ...changeLines(last, snapshot)].map((line) => `${stamp} ${line}\n`).join(''));
      last = snapshot;
    },
    interject: write,
    end() {},
  };
}

/** The report so far, redrawn in place. */
export function redrawnProgress(stream: NodeJS.WriteStream, paint: Paint = paintFor(stream)): Progress {
  let height = 0;
  let last: Snapshot | undefined;
  const erase = () => (height > 0 ? `\x1b[${height}F\x1b[J` : '');
  function draw(): void {
    // Nothing is drawn before the first answer, so that a login can have the terminal.
    if (!last || (!last.loaded && last.connection.state !== 'lost')) return;
    const elapsedMs = Date.now() - last.startedAt;
    const lines = textReport(
      { ...last, elapsedMs, clusterTime: last.clusterTime + elapsedMs - last.elapsedMs },
      paint,
    ).split('\n');
    lines[0] += paint(
      'faint',
      `  ${duration(Math.floor(elapsedMs / 1000) * 1000)}${last.timeoutMs ? ` of ${duration(last.timeoutMs)}` : ''}`,
    );
    const room = Math.max(3, (stream.rows || 24) - 2);
    const shown =
      lines.length > room
        ? [...lines.slice(0, room - 1), paint('faint', `and ${lines.length - room + 1} more lines`)]
        : lines;
    // With wrapping off, a long line is cut at the edge and still counts as one.
    stream.write(`${erase()}\x1b[?7l${shown.join('\n')}\x1b[?7h\n`);
    height = shown.length;
  }
  const clear = (text = '') => {
    stream.write(erase() + text);
    height = 0;
    last = undefined;
  };
  const ticker = setInterval(draw, 1000).unref();
  return {
    show(snapshot) {
      last = snapshot;
      draw();
    },
    interject: clear,
    end() {
      clearInterval(ticker);
      clear();
    },
  };
}
