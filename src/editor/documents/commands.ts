// What a row of the tree can show: read from the cluster when it is asked for, with credentials hidden.
import type { Disposable } from 'vscode';
import { command } from '../command.ts';
import type { Row } from '../tree/rows.ts';
import type { Waits } from '../waits/waits.ts';
import { Shelf } from './shelf.ts';
import { targetOf, type Target } from './target.ts';

export function registerDocuments(waits: Waits): Disposable[] {
  const shelf = new Shelf();
  const onRow = (name: string, show: (target: Target) => unknown) =>
    command(name, (row?: Row) => {
      const target = row && targetOf(row, waits.readOptions, shelf);
      return target && show(target);
    });
  return [
    shelf,
    onRow('showLogs', async (target) => (await import('./logs.ts')).showLogs(target)),
    onRow('followLogs', async (target) => (await import('./follow.ts')).followLogsInTerminal(target)),
    onRow('showChanges', async (target) => (await import('./changes.ts')).showChanges(target)),
    onRow('showYaml', async (target) => (await import('./yaml.ts')).showYaml(target)),
  ];
}
