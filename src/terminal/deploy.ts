import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { basename } from 'node:path';
import { isatty } from 'node:tty';
import { InputError } from '../input/error.ts';
import { killFamily } from '../programs/processes.ts';
import { locateProgram, startProgram } from '../programs/start.ts';
import { EarlierFaults } from '../report/earlier-faults.ts';
import { messageOf } from '../text/words.ts';
import type { Snapshot } from '../wait/snapshot.ts';
import { upgradedRelease } from './helm-command.ts';
import { say } from './streams.ts';

/** How long a command that we end may take to tidy up, as Helm does when it rolls back. */
const graceMs = 30_000;
const longestTimerMs = 2 ** 31 - 1;

/** The user's deploy command, which is what follows `--`. Messages name only its program: arguments hold passwords. */
export class Deploy {
  /** It never rejects. */
  readonly done: Promise<{ succeeded: boolean }>;
  /** Set if it is Helm, making a new revision of this release. */
  readonly upgradedRelease?: string;
  readonly #name: string;
  /**
   * At a terminal it stays in our process group, so that it can prompt, and Ctrl+C reaches it without us. Elsewhere it
   * leads a group, so that a signal reaches it and all that it has started exactly once.
   */
  readonly #hasOwnGroup = process.platform !== 'win32' && !isatty(0) && !isatty(2);
  readonly #started = new AbortController();
  readonly #earlierFaults = new EarlierFaults();
  #child?: ChildProcess;
  #wasInterrupted = false;
  #wasEnded = false;
  /** One that came while the command was being started. */
  #earlySignal?: NodeJS.Signals;
  /** How it went wrong, in words that follow its name. */
  #failure?: string;

  /** `input` gives standard input if we have read it ourselves, as for `-f -`. */
  static async of([program = '', ...args]: string[], input: () => Buffer | undefined): Promise<Deploy> {
    if (!program) throw new InputError('-- must be followed by the command that deploys.');
    await locateProgram(program).catch((error) => {
      const hint = /\s/.test(program) ? ' No shell reads it, so give each word as an argument of its own.' : '';
      throw new InputError(`The command "${program.replace(/\s.*/s, ' …')}" ${messageOf(error)}.${hint}`);
    });
    return new Deploy(program, args, input);
  }

  private constructor(program: string, args: string[], input: () => Buffer | undefined) {
    this.#name = basename(program);
    this.upgradedRelease = upgradedRelease(this.#name, args);
    this.done = once(this.#started.signal, 'abort').then(async () => {
      this.#failure = await this.#run(program, args, input()).catch(messageOf);
      return { succeeded: this.#failure === undefined };
    });
  }

  async #run(program: string, args: string[], input: Buffer | undefined): Promise<string | undefined> {
    const options = { stdio: [input ? ('pipe' as const) : 0, 2, 2], detached: this.#hasOwnGroup };
    const child = (this.#child = await startProgram(program, args, options));
    if (this.#earlySignal) this.#send(this.#earlySignal);
    // It may well exit without reading.
    child.stdin?.on('error', () => {}).end(input);
    const [code, signal] = (await once(child, 'exit')) as [number | null, string | null];
    this.#child = undefined;
    if (code === 0) return undefined;
    return signal ? `was ended by ${signal}` : `exited with code ${code}`;
  }

  /** Only the first call counts. */
  start(): void {
    this.#started.abort();
  }

  /** The first read of the cluster starts the command. */
  see(snapshot: Snapshot): void {
    this.#earlierFaults.see(snapshot);
    if (snapshot.loaded) this.start();
  }

  /** Passes on a signal that we were sent. */
  forward(signal: NodeJS.Signals): void {
    const isFromTerminal = signal === 'SIGINT' && !this.#hasOwnGroup && !this.#wasInterrupted;
    this.#wasInterrupted = true;
    if (!isFromTerminal || !this.#child) this.#send(signal);
  }

  #send(signal: NodeJS.Signals): void {
    this.#earlySignal = signal;
    if (!this.#child) return;
    // Windows has no signals, and ending a batch file would leave what it started.
    if (signal === 'SIGKILL' || process.platform === 'win32') return killFamily(this.#child, this.#hasOwnGroup);
    try {
      process.kill(this.#hasOwnGroup ? -this.#child.pid! : this.#child.pid!, signal);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ESRCH') say(`Cannot signal ${this.#name}: ${messageOf(error)}`);
    }
  }

  #end(): void {
    this.#wasEnded = true;
    say(`Ending ${this.#name}, which is still running.`);
    this.#send('SIGTERM');
    setTimeout(() => this.#send('SIGKILL'), graceMs).unref();
  }

  /** Sees the command out once the wait has ended, and gives the snapshot with what became of it. */
  async conclude(snapshot: Snapshot): Promise<Snapshot> {
    const { error, notes, startedAt, timeoutMs = 0 } = snapshot;
    if (!this.#started.signal.aborted) return { ...snapshot, notes: [...notes, `${this.#name} was not run.`] };
    // Only the deadline is a reason to break off a deploy. Our own trouble with the cluster is none.
    const leftMs = startedAt + timeoutMs - Date.now();
    const timer = setTimeout(() => this.#end(), Math.min(leftMs, longestTimerMs));
    await this.done;
    clearTimeout(timer);
    const failure = this.#wasEnded ? 'was still running, and was ended' : this.#failure;
    if (!failure) return snapshot;
    const message = `The command ${this.#name} ${failure}.`;
    const allNotes = [...notes, ...(error ? [message] : []), ...this.#earlierFaults.notes(snapshot)];
    return { ...snapshot, error: error ?? { kind: 'deploy', message }, notes: allNotes };
  }
}
