import { StatusBarAlignment, ThemeColor, window, type Disposable } from 'vscode';
import { connectionLine, headline, metWord, outcomeWords } from '../report/wording.ts';
import { plural } from '../text/words.ts';
import type { Snapshot } from '../wait/snapshot.ts';
import { lookOf } from './icons.ts';
import { inert, inertLines } from './inert.ts';
import { Refresher } from './refresher.ts';
import { staleness, statusWords } from './staleness.ts';
import { viewId } from './tree/rows.ts';
import type { Memory } from './waits/memory.ts';
import { endedBadly } from './waits/outcome.ts';
import { titleOf } from './waits/request.ts';
import type { Wait } from './waits/wait.ts';
import type { Waits } from './waits/waits.ts';

/** The snapshot that gives the item its icon and words: trouble first, then a wait before a monitor. */
const leadOf = (snapshots: Snapshot[]) =>
  snapshots.find(staleness) ?? snapshots.find(({ mode }) => mode !== 'monitor') ?? snapshots[0];

/** `2 blocked`, for the waits that run. */
function stuckWords(snapshots: Snapshot[]): string[] {
  const unready = snapshots.filter(({ outcome, ready, total }) => !outcome && ready < total);
  return (['failed', 'blocked'] as const).flatMap((stuck) => {
    const { length } = unready.flatMap(({ resources }) => resources.filter(({ state }) => state === stuck));
    return length > 0 ? `${length} ${stuck}` : [];
  });
}

/** What there is to say beside the count, and whether it is bad. `ended` is the last wait to have ended. */
function remarksOn(lead: Snapshot, running: Snapshot[], ended?: Snapshot): { words: string[]; isBad: boolean } {
  if (lead.outcome) return { words: [statusWords(lead)], isBad: endedBadly(lead) || staleness(lead) !== '' };
  // A monitor that is on all day must not hide that a wait has timed out.
  const ending = ended && endedBadly(ended) ? [`last wait: ${outcomeWords(ended)}`] : [];
  const troubles = [staleness(lead), ...stuckWords(running), ...ending].filter(Boolean);
  if (troubles.length > 0) return { words: troubles, isBad: true };
  return { words: running.some(({ loaded }) => loaded) ? [] : ['Connecting'], isBad: false };
}

export function registerStatusBar(waits: Waits, memory: Memory): Disposable[] {
  const item = window.createStatusBarItem('status', StatusBarAlignment.Left);
  item.name = 'Kube Ready';
  item.command = `${viewId}.focus`;
  /** The last to end, until it is cleared or the user starts another. */
  let lastEnded: Wait | undefined;

  const refresher = new Refresher(() => {
    const { running } = waits;
    const { paused } = memory;
    const shown = [...running, ...(lastEnded ? [lastEnded] : [])];
    const counted = (running.length > 0 ? running : shown).map(({ snapshot }) => snapshot);
    const lead = leadOf(counted);
    if (!lead && paused.length === 0) return item.hide();
    const { words, isBad } = lead ? remarksOn(lead, counted, lastEnded?.snapshot) : { words: [], isBad: false };
    const sum = (key: 'ready' | 'total') => counted.reduce((count, snapshot) => count + snapshot[key], 0);
    const isLoaded = counted.some(({ loaded }) => loaded);
    const pause = paused.length > 0 && `${plural(paused.length, 'monitor')} paused`;
    const phrase = (count: string) => inert([isLoaded && count, ...words, pause].filter(Boolean).join(' · '));
    item.text = `$(${lead ? lookOf(lead).icon : 'eye-closed'}) ${phrase(`${sum('ready')}/${sum('total')}`)}`;
    item.accessibilityInformation = {
      label: `Kube Ready: ${phrase(`${sum('ready')} of ${sum('total')} ${counted.length === 1 ? metWord(lead!) : 'ready'}`)}`,
    };
    item.tooltip = inertLines([
      ...shown.flatMap(({ title, snapshot }) => [`${title}: ${headline(snapshot)}`, connectionLine(snapshot)]),
      ...paused.map((request) => `${titleOf(request)}: Paused`),
    ]);
    item.backgroundColor = isBad ? new ThemeColor('statusBarItem.warningBackground') : undefined;
    item.show();
  });

  const listener = waits.onEvent(({ type, wait }) => {
    if ((type === 'ended' || type === 'requeried') && !wait.isRunning && waits.all.includes(wait)) lastEnded = wait;
    if (type === 'started' || (type === 'removed' && wait === lastEnded)) lastEnded = undefined;
    refresher.call();
  });
  if (memory.paused.length > 0) refresher.call();
  return [item, refresher, listener, memory.onDidChangePaused(() => refresher.call())];
}
