import { window, type Disposable } from 'vscode';
import { headline } from '../../report/wording.ts';
import { command } from '../command.ts';
import { inert } from '../inert.ts';
import { Row } from '../tree/rows.ts';
import { Wait } from './wait.ts';
import type { Waits } from './waits.ts';

async function pickAmong(waits: readonly Wait[]): Promise<Wait | undefined> {
  if (waits.length === 0) void window.showInformationMessage('There is no wait that this applies to.');
  if (waits.length <= 1) return waits[0];
  const items = waits.map((wait) => ({ label: inert(wait.title), description: inert(headline(wait.snapshot)), wait }));
  return (await window.showQuickPick(items, { placeHolder: 'Which wait?' }))?.wait;
}

/** A command on one wait: that of a row or a notification or, from the palette, one that the user picks. */
export function waitCommand(
  name: string,
  waits: Waits,
  run: (wait: Wait) => unknown,
  applies: (wait: Wait) => boolean = () => true,
): Disposable {
  return command(name, async (given: unknown) => {
    const named = given instanceof Row ? given.wait : given;
    const wait = named instanceof Wait ? named : await pickAmong(waits.all.filter(applies));
    if (wait) await run(wait);
  });
}
