import { commands, env, window, type Disposable } from 'vscode';
import { commandLine } from '../../report/command-line.ts';
import { toResult } from '../../report/result.ts';
import { command, showError } from '../command.ts';
import type { Output } from '../output.ts';
import { Row, viewId } from '../tree/rows.ts';
import { revealWaits } from '../tree/view.ts';
import type { Memory } from './memory.ts';
import { lastSnapshot } from './outcome.ts';
import { accessOptions, keyOf, upToDate, withDefaultTimeout, type WaitRequest } from './request.ts';
import { waitCommand } from './wait-command.ts';
import type { Wait } from './wait.ts';
import type { Waits } from './waits.ts';

const byHand = new WeakSet<Wait>();

/** Starts a wait that the user asked for by hand, and shows it. It takes the place of one that does the same. */
export async function startInView(waits: Waits, request: WaitRequest): Promise<Wait> {
  const wait = await waits.start(request);
  waits.remove(waits.running.filter((other) => byHand.has(other) && keyOf(other.repeat) === keyOf(wait.repeat)));
  byHand.add(wait);
  revealWaits();
  return wait;
}

async function copyCommandLine({ repeat }: Wait): Promise<void> {
  const { definition, mode } = repeat;
  await env.clipboard.writeText(commandLine(withDefaultTimeout(definition), mode, accessOptions(repeat).kubeconfig));
  window.setStatusBarMessage('Copied the command line.', 3000);
}

export function registerWaitCommands(waits: Waits, memory: Memory, output: Output): Disposable[] {
  async function ask(mode: 'wait' | 'monitor'): Promise<void> {
    const picking = new AbortController();
    const signal = AbortSignal.any([picking.signal, waits.readOptions.signal]);
    let wait: Wait | undefined;
    try {
      const { pickRequest } = await import('../picker/first-step.ts');
      const request = await pickRequest(mode, memory.recent, { ...waits.readOptions, signal });
      wait = request && (await startInView(waits, request));
    } finally {
      // The picker may have begun a login. Ending that before the wait has joined it would open a second browser.
      void Promise.resolve(wait?.done).then(() => picking.abort());
    }
  }

  const starter = (mode: 'wait' | 'monitor') =>
    commands.registerCommand(`kubeready.${mode}`, async (given?: unknown, options?: { objects?: boolean }) => {
      // A button in the view's title passes the row that has the focus.
      if (given === undefined || given === null || given instanceof Row) return ask(mode).catch(showError);
      const wait = await waits.start({ definition: given, mode }).catch((error: unknown) => {
        showError(error);
        throw error;
      });
      return mode === 'wait' ? toResult(await lastSnapshot(wait), { objects: options?.objects === true }) : undefined;
    });

  const isRunning = (wait: Wait) => wait.isRunning;
  const hasEnded = (wait: Wait) => !wait.isRunning;
  const requery = (wait: Wait) => window.withProgress({ location: { viewId } }, () => waits.requery(wait));
  const onPaused = (name: string, run: (request: WaitRequest) => unknown) =>
    command(name, (row?: Row) => row?.paused && run(row.paused));

  return [
    starter('wait'),
    starter('monitor'),
    waitCommand('cancel', waits, (wait) => wait.cancel(), isRunning),
    waitCommand('requery', waits, requery),
    waitCommand(
      'waitAgain',
      waits,
      ({ request, repeat }) => waits.start(upToDate(request), { place: repeat.definition }),
      hasEnded,
    ),
    waitCommand('showReport', waits, (wait) => output.showReport(wait)),
    waitCommand('copyCommandLine', waits, copyCommandLine),
    waitCommand('clear', waits, (wait) => waits.remove([wait]), hasEnded),
    command('cancelAll', () => waits.running.forEach((wait) => wait.cancel())),
    command('clearEnded', () => waits.remove(waits.all.filter(hasEnded))),
    onPaused('resume', (request) => waits.start(request)),
    onPaused('forget', (request) => memory.forget(request)),
  ];
}
