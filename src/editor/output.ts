import { Disposable, window, type OutputChannel } from 'vscode';
import { changeLines } from '../report/changes.ts';
import { textReport } from '../report/text.ts';
import { headline } from '../report/wording.ts';
import { printable } from '../text/printable.ts';
import type { Snapshot } from '../wait/snapshot.ts';
import { endedBadly } from './waits/outcome.ts';
import type { Wait } from './waits/wait.ts';
import type { WaitEvent, Waits } from './waits/waits.ts';

const mostChangesAtOnce = 10;
/** A monitor may write for days. At twice this many characters, the older half goes. */
const keptCharacters = 500_000;

const prefix = ({ title }: Wait) => `${new Date().toTimeString().slice(0, 8)} [${title}]`;

function changesSince(before: Snapshot, after: Snapshot): string {
  if (after.connection.state === 'lost') return 'No answer came, so what has changed is not known.';
  if (!after.loaded) return '';
  const lines = changeLines(before, after).map((line) => `  ${line}`);
  return lines.length > 0 ? ['Changed since the last look:', ...lines].join('\n') : 'No change since the last look.';
}

/** The "Kube Ready" output panel. */
export class Output {
  readonly #listeners: Disposable;
  #channel?: OutputChannel;
  #text = '';

  constructor(waits: Waits) {
    this.#listeners = Disposable.from(
      waits.onEvent((event) => this.#log(event)),
      waits.onPrompt((text) => this.#append(`${text.trimEnd().split('\n').map(printable).join('\n')}\n`)),
    );
  }

  showReport(wait: Wait): void {
    this.#report(wait, 'Report');
    this.#reveal();
  }

  /** Adds text that is printable already, and shows it. */
  show(text: string): void {
    this.#append(text);
    this.#reveal();
  }

  dispose(): void {
    this.#listeners.dispose();
    this.#channel?.dispose();
  }

  #log(event: WaitEvent): void {
    const { wait } = event;
    const { snapshot } = wait;
    const write = (lines: string[]) => this.#append(lines.map((line) => `${prefix(wait)} ${line}\n`).join(''));
    if (event.type === 'started') write([headline(snapshot)]);
    if (event.type === 'changed') write(changeLines(event.before, snapshot, mostChangesAtOnce));
    if (event.type === 'ended') this.#report(wait, 'Report');
    if (event.type === 'requeried') this.#report(wait, 'Re-query', changesSince(event.before, snapshot));
    // The panel shows one thing at a time, and a terminal that it puts away loses the keyboard.
    const mayInterrupt = !wait.isQuiet && !window.activeTerminal?.state.isInteractedWith;
    if (event.type === 'requeried' || (event.type === 'ended' && endedBadly(snapshot) && mayInterrupt)) this.#reveal();
  }

  #report(wait: Wait, heading: string, appendix = ''): void {
    const gap = this.#text === '' || this.#text.endsWith('\n\n') ? '' : '\n';
    this.#append(`${gap}${prefix(wait)} ${heading}\n${textReport(wait.snapshot)}\n\n${appendix && `${appendix}\n\n`}`);
  }

  #append(text: string): void {
    if (text === '') return;
    // Making a channel creates a file, which activation need not wait for.
    this.#channel ??= window.createOutputChannel('Kube Ready', 'kubeready-output');
    if (this.#text.length < 2 * keptCharacters) {
      this.#text += text;
      this.#channel.append(text);
    } else {
      this.#text = this.#text.slice(this.#text.indexOf('\n', this.#text.length - keptCharacters) + 1) + text;
      this.#channel.replace(this.#text);
    }
  }

  #reveal(): void {
    this.#channel?.show(true);
  }
}
