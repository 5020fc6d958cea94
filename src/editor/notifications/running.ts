import { Disposable } from 'vscode';
import { notifies } from '../settings.ts';
import type { Wait } from '../waits/wait.ts';
import type { Waits } from '../waits/waits.ts';
import { News } from './news.ts';
import { notify } from './notify.ts';

const tickMs = 500;
/** What happens within this time of one notification goes into the next. */
const batchMs = 5_000;
/** For a monitor whose timeout is 0. */
const usualPatienceMs = 300_000;

/** Tells a wait's news as they come, until it is disposed of. */
function follow(wait: Wait): { news: News; timer: NodeJS.Timeout } {
  const { timeoutMs, targets } = wait.plan;
  const hasSelector = targets.some(({ selector, fieldSelector }) => selector ?? fieldSelector);
  const news = new News({ patienceMs: timeoutMs || usualPatienceMs, hasSelector });
  let quietUntil = 0;
  const timer = setInterval(() => {
    if (Date.now() < quietUntil) return;
    const { sentences, isBad } = news.take(Date.now() - wait.snapshot.startedAt);
    if (sentences.length === 0 || !notifies(isBad ? 'bad' : 'good')) return;
    quietUntil = Date.now() + batchMs;
    notify(isBad ? 'Warning' : 'Information', wait, sentences, ['showReport']);
  }, tickMs);
  return { news, timer };
}

export function registerNews(waits: Waits): Disposable[] {
  const followed = new Map<Wait, ReturnType<typeof follow>>();
  const listener = waits.onEvent(({ type, wait }) => {
    if (type === 'started' && !wait.isQuiet) followed.set(wait, follow(wait));
    if (type === 'changed') followed.get(wait)?.news.note(wait.snapshot);
    if (type !== 'ended' && type !== 'removed') return;
    clearInterval(followed.get(wait)?.timer);
    followed.delete(wait);
  });
  return [listener, new Disposable(() => followed.forEach(({ timer }) => clearInterval(timer)))];
}
