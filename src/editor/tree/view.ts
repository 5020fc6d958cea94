import { commands, EventEmitter, window, type Disposable } from 'vscode';
import { command, execute } from '../command.ts';
import { Refresher } from '../refresher.ts';
import type { Memory } from '../waits/memory.ts';
import type { Wait } from '../waits/wait.ts';
import type { Waits } from '../waits/waits.ts';
import { viewId, type Row } from './rows.ts';
import { pausedRow, waitRow } from './wait-rows.ts';

/** The editor holds on to every row that has had children, until the root is redrawn. */
const redrawsPerSweep = 50;

/** Brings the view on screen, and leaves the focus where it is. */
export const revealWaits = () => execute('reveal');

export function registerTree(waits: Waits, memory: Memory): Disposable[] {
  const changes = new EventEmitter<Row[] | undefined>();
  const rows = new WeakMap<Wait, Row>();
  const rowOf = (wait: Wait) => rows.get(wait) ?? rows.set(wait, waitRow(wait)).get(wait)!;
  const view = window.createTreeView<Row>(viewId, {
    showCollapseAll: true,
    treeDataProvider: {
      onDidChangeTreeData: changes.event,
      getTreeItem: (row) => row.item(),
      getChildren: (row) =>
        row ? row.content().children?.() : [...waits.all.map(rowOf), ...memory.paused.map(pausedRow)],
    },
  });

  // Redrawing the root makes the editor forget every row for a moment, and a click in that moment is lost.
  const changed = new Set<Wait | 'root'>();
  let redraws = 0;
  const refresher = new Refresher(() => {
    const isWhole = changed.has('root') || ++redraws % redrawsPerSweep === 0;
    changes.fire(isWhole ? undefined : waits.all.filter((wait) => changed.has(wait)).map(rowOf));
    changed.clear();
    const value = waits.running.reduce((sum, { snapshot }) => sum + snapshot.total - snapshot.ready, 0);
    view.badge = value > 0 ? { value, tooltip: `${value} not ready` } : undefined;
  });
  const redraw = (what: Wait | 'root') => {
    changed.add(what);
    refresher.call();
  };

  return [
    view,
    changes,
    refresher,
    waits.onEvent(({ type, wait }) => redraw(type === 'started' || type === 'removed' ? 'root' : wait)),
    memory.onDidChangePaused(() => redraw('root')),
    command('reveal', () => view.visible || commands.executeCommand(`${viewId}.focus`, { preserveFocus: true })),
  ];
}
