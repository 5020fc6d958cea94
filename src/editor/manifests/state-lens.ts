import type { Command } from 'vscode';
import { disconnected, stateLooks } from '../icons.ts';
import { inert } from '../inert.ts';
import { stateWords } from '../staleness.ts';
import { viewId } from '../tree/rows.ts';
import type { Located } from './located.ts';
import { isEdited } from './texts.ts';

/** `13:14`, or `Mon Jan 04 13:14` on another day. */
function moment(ms: number): string {
  const date = new Date(ms);
  const day = date.toDateString() === new Date().toDateString() ? '' : `${date.toDateString().slice(0, -5)} `;
  return day + date.toTimeString().slice(0, 5);
}

/** Only a running wait that has read the file as it is gets the state's own icon and the present tense. */
function stateOf(located: Located, path: string): [icon: string, words: string] {
  const { resource, wait } = located;
  const { snapshot, files } = wait;
  const words = stateWords(resource, snapshot);
  const isBehind = files.are !== 'current' || isEdited(located, path);
  if (!wait.isRunning) {
    const when = moment(snapshot.startedAt + snapshot.elapsedMs);
    return ['history', isBehind ? `edited since the wait of ${when}` : `at ${when}: was ${words}`];
  }
  if (files.are === 'unreadable') return ['warning', `not following this edit: ${files.why}`];
  if (isBehind) return ['edit', `before this edit: ${words}`];
  return [(snapshot.connection.state === 'lost' ? disconnected : stateLooks[resource.state]).icon, words];
}

/** What a wait knows of a resource, for a lens in the file at `path`. */
export function stateLens(located: Located, path: string, label?: string): Command {
  const [icon, words] = stateOf(located, path);
  // A lens drops an ordinary space after its icon.
  const title = `$(${icon})\u00a0${inert(label ? `${label} · ${words}` : words)}`;
  return { title, tooltip: 'Show in the Kube Ready view', command: `${viewId}.focus` };
}
