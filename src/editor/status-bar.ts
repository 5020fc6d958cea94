import { StatusBarAlignment, ThemeColor, window, type Disposable } from 'vscode';
import { connectionLine, headline, outcomeWords } from '../report/wording.ts';
import type { Snapshot } from '../wait/snapshot.ts';
import { lookOf } from './icons.ts';
import { inert, inertLines } from './inert.ts';
import { Refresher } from './refresher.ts';
import { staleness } from './staleness.ts';
import { viewId } from './tree/rows.ts';
import { endedBadly } from './waits/outcome.ts';
import type { Wait } from './waits/wait.ts';
import type { Waits } from './waits/waits.ts';

/** The snapshot that gives the item its icon and words: trouble first, then a wait before a monitor. */
const leadOf = (snapshots: Snapshot[]) =>
  snapshots.find(staleness) ?? snapshots.find(({ mode }) => mode !== 'monitor') ?? snapshots[0];

export function registerStatusBar(waits: Waits): Disposable[] {
  const item = window.createStatusBarItem('status', StatusBarAlignment.Left);
  item.name = 'Kube Ready';
  item.command = `${viewId}.focus`;
  let lastEnded: Wait | undefined;

  const refresher = new Refresher(() => {
    const { running, all } = waits;
    const shown = running.length > 0 ? running : all.filter((wait) => wait === lastEnded);
    const snapshots = shown.map(({ snapshot }) => snapshot);
    const lead = leadOf(snapshots);
    if (!lead) return item.hide();
    const sum = (key: 'ready' | 'total') => snapshots.reduce((count, snapshot) => count + snapshot[key], 0);
    const isLoaded = snapshots.some(({ loaded }) => loaded);
    const words = lead.outcome ? outcomeWords(lead) : staleness(lead) || (isLoaded ? '' : 'Connecting');
    const phrase = (count: string) => inert([isLoaded && count, words].filter(Boolean).join(' · '));
    const isAlarming = endedBadly(lead) || (!lead.outcome && staleness(lead));
    item.text = `$(${lookOf(lead).icon}) ${phrase(`${sum('ready')}/${sum('total')}`)}`;
    item.accessibilityInformation = { label: `Kube Ready: ${phrase(`${sum('ready')} of ${sum('total')} ready`)}` };
    item.tooltip = inertLines(
      shown.flatMap(({ title, snapshot }) => [`${title}: ${headline(snapshot)}`, connectionLine(snapshot)]),
    );
    item.backgroundColor = isAlarming ? new ThemeColor('statusBarItem.warningBackground') : undefined;
    item.show();
  });

  const listener = waits.onEvent(({ type, wait }) => {
    if ((type === 'ended' || type === 'requeried') && waits.all.includes(wait)) lastEnded = wait;
    refresher.call();
  });
  return [item, refresher, listener];
}
