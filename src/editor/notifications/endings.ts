import type { Disposable } from 'vscode';
import { connectionLine, headline, holdLine, notReady, notReadyNames } from '../../report/wording.ts';
import { sentence } from '../../text/words.ts';
import type { Snapshot } from '../../wait/snapshot.ts';
import { showError } from '../command.ts';
import { notifies } from '../settings.ts';
import { endedBadly } from '../waits/outcome.ts';
import type { Wait } from '../waits/wait.ts';
import type { Waits } from '../waits/waits.ts';
import { showLoginPrompts } from './login.ts';
import { notify } from './notify.ts';
import { withWhy } from './why.ts';

function whatIsWrong(snapshot: Snapshot): string {
  const trouble = connectionLine(snapshot) || snapshot.error?.message;
  if (trouble) return sentence(trouble);
  const unready = notReady(snapshot);
  if (unready.length === 0) return snapshot.outcome === 'timeout' ? holdLine(snapshot) : '';
  return withWhy(`Held up by ${notReadyNames(snapshot)}`, unready, snapshot);
}

function tellEnding(wait: Wait): void {
  const { snapshot } = wait;
  if (snapshot.error?.kind === 'input') return showError(snapshot.error.message);
  const isBad = endedBadly(snapshot);
  if (snapshot.outcome === 'cancelled' || !notifies(isBad ? 'bad' : 'good')) return;
  const sentences = [sentence(headline(snapshot)), whatIsWrong(snapshot)];
  const severity = isBad && snapshot.outcome !== 'timeout' ? 'Error' : isBad ? 'Warning' : 'Information';
  notify(severity, wait, sentences, ['showReport', 'requery', 'waitAgain']);
}

export const registerNotifications = (waits: Waits): Disposable[] => [
  waits.onEvent(({ type, wait }) => type === 'ended' && !wait.isQuiet && tellEnding(wait)),
  showLoginPrompts(waits),
];
