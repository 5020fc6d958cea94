import { commands, env, window, type Disposable } from 'vscode';
import { messageOf } from '../text/words.ts';
import { inert } from './inert.ts';
import { SettingError } from './settings.ts';

/** In a remote window, a setting of the machine is not among the user's. */
const openSetting = (query?: string) =>
  commands.executeCommand(`workbench.action.open${env.remoteName ? 'Remote' : ''}Settings`, { query });

export function showError(error: unknown): void {
  const setting = error instanceof SettingError ? error.setting : undefined;
  // A notification with a button also shows its whole text.
  void window
    .showErrorMessage(inert(messageOf(error)), ...(setting ? ['Open Setting'] : []))
    .then((choice) => choice && openSetting(setting));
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
