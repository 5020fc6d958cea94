import { commands, env, window, type Disposable } from 'vscode';
import { commandLine, shellOf } from '../../report/command-line.ts';
import { toResult } from '../../report/result.ts';
import { command, showError } from '../command.ts';
import type { Output } from '../output.ts';
import { Row, viewId } from '../tree/rows.ts';
import { revealWaits } from '../tree/view.ts';
import type { Memory } from './memory.ts';
import { lastSnapshot } from './outcome.ts';
import { accessOptions, withDefaultTimeout, type WaitRequest } from './request.ts';
import { waitCommand } from './wait-command.ts';
import type { Wait } from './wait.ts';
import { doTheSame, type Caller, type Waits } from './waits.ts';

/** The second click of a double one lands on whichever row has moved under the pointer. */
const doubleClickMs = 500;

const byHand = new WeakSet<WaitRequest>();

/** Starts a wait that the user asked for by hand, and shows it. It takes the place of one that does the same. */
export async function startInView(waits: Waits, request: WaitRequest, caller: Caller = {}): Promise<Wait> {
  byHand.add(request);
  const wait = await waits.start(request, {
    ...caller,
    replaces: (old, started) =>
      (byHand.has(old.request) && doTheSame(old, started)) || caller.replaces?.(old, started) === true,
  });
  revealWaits();
  return wait;
}

async function waitAgain(waits: Waits, ended: Wait): Promise<void> {
  const { again, repeat } = ended;
  const request = await again();
  if (!request) return;
  // Each repeat hands `again` on, so a notification's button also finds the repeat that the tree's has started.
  await startInView(waits, { ...request }, { again, place: repeat.definition, replaces: (old) => old.again === again });
}

async function copyCommandLine({ repeat }: Wait): Promise<void> {
  const { kubeconfig } = accessOptions(repeat);
  // The flag takes one file. Several are those of KUBECONFIG, which a terminal has too.
  const file = typeof kubeconfig === 'string' ? kubeconfig : undefined;
  const definition = withDefaultTimeout(repeat.definition);
  await env.clipboard.writeText(commandLine(definition, repeat.mode, file, shellOf(env.shell)));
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

  let resumedAt = 0;
  async function resume(request: WaitRequest): Promise<void> {
    if (Date.now() - resumedAt < doubleClickMs) return;
    resumedAt = Date.now();
    await startInView(waits, request);
  }

  return [
    starter('wait'),
    starter('monitor'),
    waitCommand('cancel', waits, (wait) => wait.cancel(), isRunning),
    waitCommand('requery', waits, requery),
    waitCommand('waitAgain', waits, (wait) => waitAgain(waits, wait), hasEnded),
    waitCommand('showReport', waits, (wait) => output.showReport(wait)),
    waitCommand('copyCommandLine', waits, copyCommandLine),
    waitCommand('clear', waits, (wait) => waits.remove([wait]), hasEnded),
    command('cancelAll', () => waits.running.forEach((wait) => wait.cancel())),
    command('clearEnded', () => waits.remove(waits.all.filter(hasEnded))),
    onPaused('resume', resume),
    onPaused('forget', (request) => memory.forget(request)),
  ];
}
