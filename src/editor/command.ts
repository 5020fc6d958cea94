import { commands, window, type Disposable } from 'vscode';
import { messageOf } from '../text/words.ts';
import { inert } from './inert.ts';

export function showError(error: unknown): void {
  void window.showErrorMessage(inert(messageOf(error)));
}

/** Registers `kubeready.NAME`. What it throws is shown as one line, where the editor would open a dialog. */
export function command<Args extends unknown[]>(name: string, run: (...args: Args) => unknown): Disposable {
  return commands.registerCommand(`kubeready.${name}`, async (...args: Args) => {
    try {
      await run(...args);
    } catch (error) {
      showError(error);
    }
  });
}

export const execute = (name: string, ...args: unknown[]) => void commands.executeCommand(`kubeready.${name}`, ...args);
