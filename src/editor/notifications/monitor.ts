import { Disposable } from 'vscode';
import { Throttle } from '../../wait/pacing.ts';
import { notifies } from '../settings.ts';
import type { Wait } from '../waits/wait.ts';
import type { Waits } from '../waits/waits.ts';
import { News } from './news.ts';
import { notify } from './notify.ts';

/** What happens within this time of one notification goes into the next. */
const batchMs = 5_000;

function correspondent(wait: Wait) {
  const news = new News();
  const throttle = new Throttle(batchMs, () => {
    const { sentences, isBad } = news.take(wait.snapshot);
    if (sentences.length > 0 && notifies(isBad ? 'bad' : 'good'))
      notify(isBad ? 'Warning' : 'Information', wait, sentences, ['showReport']);
  });
  return { news, throttle };
}

export function registerMonitorNews(waits: Waits): Disposable[] {
  const monitors = new Map<Wait, ReturnType<typeof correspondent>>();
  const listener = waits.onEvent((event) => {
    const { type, wait } = event;
    const monitor = monitors.get(wait);
    if (type === 'started' && wait.request.mode === 'monitor') monitors.set(wait, correspondent(wait));
    if (event.type === 'changed' && monitor?.news.note(event.before, wait.snapshot)) monitor.throttle.call();
    if (type !== 'ended' && type !== 'removed') return;
    monitor?.throttle.stop();
    monitors.delete(wait);
  });
  return [listener, new Disposable(() => monitors.forEach(({ throttle }) => throttle.stop()))];
}
