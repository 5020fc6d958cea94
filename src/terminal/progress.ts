import type { Progress } from '../report/progress-log.ts';
import { textReport, type Paint } from '../report/text.ts';
import { duration } from '../text/words.ts';
import type { Snapshot } from '../wait/snapshot.ts';
import { paintFor } from '../report/colours.ts';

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
