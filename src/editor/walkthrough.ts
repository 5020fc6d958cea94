import { commands, type Disposable } from 'vscode';
import { command } from './command.ts';

const open = () => commands.executeCommand('workbench.action.openWalkthrough', 'kubeready.kubeready#getStarted');

export const registerWalkthrough = (): Disposable =>
  command('getStarted', async () => {
    // The editor reads the walkthroughs of extensions when the first is asked for, and meanwhile shows its own.
    await open();
    await open();
  });
