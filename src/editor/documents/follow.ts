// Follow Logs: a terminal that shows all Pods of a workload together, until it is closed.
import { EventEmitter, ThemeIcon, window, type Terminal } from 'vscode';
import { refOf } from '../../kubernetes/object.ts';
import { refKey } from '../../kubernetes/ref.ts';
import { printable } from '../../text/printable.ts';
import { messageOf, sentence } from '../../text/words.ts';
import { followLogs, type LogNews } from '../../wait/live-logs/follow.ts';
import { inert } from '../inert.ts';
import { mayShowUnhidden } from './logs.ts';
import type { Target } from './target.ts';

/** The terminal's cyan, green, magenta, yellow and blue. Red would look like an error. */
const colours = [36, 32, 35, 33, 34];
const faint = 2;
const controlC = '\x03';

const painted = (code: number, text: string) => `\x1b[${code}m${printable(text)}\x1b[0m`;

function remarkOn(news: Exclude<LogNews, { type: 'lines' }>): string {
  switch (news.type) {
    case 'waiting':
      return `No log yet: it has not started${news.reason && ` (${news.reason})`}.`;
    case 'exited':
      return `Exited with code ${news.exitCode}.`;
    case 'restarted':
      return 'Restarted.';
    case 'withheld':
      return 'Its log is left out, as it may hold values of a Secret that cannot be read.';
    case 'forbidden':
      return 'No permission to read its log, which needs "get" on pods/log.';
    case 'notServed':
      return 'No log: its node serves none.';
    case 'unreadable':
      return `Its log cannot be read. ${sentence(news.why)}`;
    case 'noPods':
      return 'No log yet: no Pod has been given a node.';
    case 'tooMany':
      return `Only ${news.most} containers are followed at a time, those that are not ready first.`;
    case 'lost':
      return `${sentence(news.why)} Trying again.`;
  }
}

const following = new Map<string, Terminal>();

export function followLogsInTerminal({ wait: { access }, ref, read }: Target): void {
  const key = `${access.context}\n${refKey(ref)}`;
  if (following.has(key)) return following.get(key)!.show();
  const name = refOf(ref.kind, ref.name);
  const output = new EventEmitter<string>();
  const stop = new AbortController();
  const notice = (text: string) => output.fire(`${painted(faint, text)}\r\n`);

  const tags = new Map<string, string>();
  function tagOf(pod: string, container: string): string {
    const own = pod === ref.name ? container : `${pod.replace(`${ref.name}-`, '')} ${container}`;
    if (!tags.has(own)) tags.set(own, painted(colours[tags.size % colours.length]!, own));
    return tags.get(own)!;
  }

  function show(news: LogNews): void {
    const tag = 'pod' in news ? `${tagOf(news.pod, news.container)} ` : '';
    const lines = news.type === 'lines' ? news.lines.map(printable) : [painted(faint, remarkOn(news))];
    output.fire(lines.map((line) => `${tag}${line}\r\n`).join(''));
  }

  async function follow(): Promise<void> {
    notice(`Following ${name} in ${ref.namespace} (context ${access.context}). Ctrl+C stops.`);
    try {
      await followLogs(access, ref, {
        ...read,
        signal: AbortSignal.any([stop.signal, ...(read.signal ? [read.signal] : [])]),
        onNews: show,
        mayShowUnread: mayShowUnhidden,
      });
    } catch (error) {
      if (!stop.signal.aborted) notice(sentence(messageOf(error)));
    }
    following.delete(key);
    notice('Stopped.');
  }

  const terminal = window.createTerminal({
    name: inert(`Logs: ${name}`),
    iconPath: new ThemeIcon('output'),
    isTransient: true,
    pty: {
      onDidWrite: output.event,
      open: () => void follow(),
      close: () => stop.abort(),
      handleInput: (typed: string) => typed === controlC && stop.abort(),
    },
  });
  following.set(key, terminal);
  terminal.show(true);
}
