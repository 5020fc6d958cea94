import { EventEmitter, type Pseudoterminal } from 'vscode';
import { ansiPaint } from '../../report/colours.ts';
import { loggedProgress } from '../../report/progress-log.ts';
import { badInputExitCode, exitCode } from '../../report/result.ts';
import { textReport } from '../../report/text.ts';
import { printable } from '../../text/printable.ts';
import { messageOf } from '../../text/words.ts';
import { lastSnapshot } from '../waits/outcome.ts';
import type { WaitRequest } from '../waits/request.ts';
import type { Waits } from '../waits/waits.ts';

const controlC = '\x03';

/** Runs one wait as a task, which ends with the command line's exit code. */
export function terminalFor(waits: Waits, request: () => WaitRequest): Pseudoterminal {
  const writes = new EventEmitter<string>();
  const closes = new EventEmitter<number>();
  const controller = new AbortController();
  const write = (text: string) => writes.fire(text.replaceAll('\n', '\r\n'));
  const progress = loggedProgress(write, false);

  async function run(): Promise<number> {
    try {
      const caller = { signal: controller.signal, isQuiet: true, onUpdate: progress.show.bind(progress) };
      const last = await lastSnapshot(await waits.start(request(), caller));
      write(`${textReport(last, ansiPaint)}\n`);
      return exitCode(last);
    } catch (error) {
      write(`kubeready: ${printable(messageOf(error))}\n`);
      return badInputExitCode;
    }
  }
  return {
    onDidWrite: writes.event,
    onDidClose: closes.event,
    // It must close with a number, or a launch that depends on it stops without a word.
    open: () => void run().then((code) => closes.fire(code)),
    close: () => controller.abort(),
    handleInput: (input) => input === controlC && controller.abort(),
  };
}
