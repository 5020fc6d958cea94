import { commands, workspace, type Disposable } from 'vscode';
import { command, execute } from '../command.ts';
import { hasFiles } from '../manifests/located.ts';
import { Refresher } from '../refresher.ts';
import type { Memory } from '../waits/memory.ts';
import type { Wait } from '../waits/wait.ts';
import type { Waits } from '../waits/waits.ts';
import { Dependents } from './dependents.ts';
import { offerFix, openPlace } from './places.ts';
import { viewId, type Row } from './rows.ts';
import { Surface } from './surface.ts';
import { pausedRow, waitRow } from './wait-rows.ts';

/** Brings the view on screen, and leaves the focus where it is. */
export const revealWaits = () => execute('reveal');

export function registerTree(waits: Waits, memory: Memory): Disposable[] {
  const dependents = new Dependents(waits.readOptions, (wait) => redraw(wait));
  const rows = new WeakMap<Wait, Row>();
  const rowOf = (wait: Wait) => rows.get(wait) ?? rows.set(wait, waitRow({ wait, dependents })).get(wait)!;
  const surface = new Surface(() => [...waits.all.map(rowOf), ...memory.paused.map(pausedRow)]);

  const changed = new Set<Wait | 'root'>();
  const refresher = new Refresher(() => {
    const value = waits.running.reduce((sum, { snapshot }) => sum + snapshot.total - snapshot.ready, 0);
    surface.draw(
      changed.has('root') ? undefined : waits.all.filter((wait) => changed.has(wait)).map(rowOf),
      value > 0 ? { value, tooltip: `${value} not ready` } : undefined,
    );
    // A view that has just replaced another is empty for a moment, in which the welcome text would take the focus.
    if (changed.has('root')) void commands.executeCommand('setContext', 'kubeready.hasWaits', waits.all.length > 0);
    changed.clear();
  });
  const redraw = (what: Wait | 'root') => {
    changed.add(what);
    refresher.call();
  };

  return [
    surface,
    dependents,
    command('openPlace', openPlace),
    command('offerFix', (row: Row) => offerFix(row, waits)),
    refresher,
    // A cause's row tells when its value has been edited.
    workspace.onDidChangeTextDocument(({ document }) => {
      if (document.uri.scheme === 'file') waits.running.filter(hasFiles).forEach(redraw);
    }),
    waits.onEvent(({ type, wait }) => redraw(type === 'started' || type === 'removed' ? 'root' : wait)),
    memory.onDidChangePaused(() => redraw('root')),
    command('reveal', () => surface.isVisible || commands.executeCommand(`${viewId}.focus`, { preserveFocus: true })),
  ];
}
