import { isatty } from 'node:tty';
import { resolveAccess } from '../cluster/access/access.ts';
import { parseDuration } from '../definition/duration.ts';
import { planWait } from '../definition/plan.ts';
import { findSaved } from '../definition/saved.ts';
import type { Definition } from '../definition/schema.ts';
import { InputError } from '../input/error.ts';
import { loggedProgress, type Progress } from '../report/progress-log.ts';
import type { Snapshot } from '../wait/snapshot.ts';
import { startWait, type StartOptions } from '../wait/start.ts';
import type { Arguments, Values } from './arguments.ts';
import { accessOptionsOf, readingOptionsOf } from './definition.ts';
import type { Deploy } from './deploy.ts';
import { pipedTally } from './piped-tally.ts';
import { redrawnProgress } from './progress.ts';
import type { Reporter } from './reporter.ts';
import { rereader } from './rewritten-files.ts';
import { log, standardError } from './streams.ts';

/** Runs a command on the words that follow its name, and gives the exit code. */
export type Command = (runner: Runner, words: string[]) => Promise<number>;

/** Runs waits as the flags ask, with progress on standard error. */
export class Runner {
  readonly values: Values;
  readonly options: StartOptions;
  readonly reporter: Reporter;
  readonly #deployCommand?: string[];
  /** Standard input, if a manifest was read from it. The deploy command gets the same. */
  #input?: Buffer[];

  constructor({ values, deployCommand }: Arguments, reporter: Reporter) {
    if (values.local)
      throw new InputError('To judge a file with no cluster, use kubeready inspect in place of --local.');
    this.values = values;
    this.reporter = reporter;
    this.#deployCommand = deployCommand;
    this.options = {
      ...accessOptionsOf(values),
      stdin: () => (deployCommand ? this.#keptInput() : process.stdin),
      rules: findSaved('.')?.rules,
      ...readingOptionsOf(values),
      interactive: isatty(0) && !values.filename?.includes('-'),
    };
  }

  async *#keptInput(): AsyncGenerator<Buffer> {
    if (this.#input) return yield* this.#input;
    this.#input = [];
    for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
      this.#input.push(chunk);
      yield chunk;
    }
  }

  #progress(isMonitor: boolean): Progress {
    if (this.values.quiet) return { show() {}, interject: log, end() {} };
    // Drawing in place would erase what the deploy command prints.
    const canRedraw = isatty(2) && process.env.TERM !== 'dumb' && !this.#deployCommand;
    return canRedraw ? redrawnProgress(standardError()) : loggedProgress(log, isMonitor);
  }

  async #deploy(): Promise<Deploy | undefined> {
    if (!this.#deployCommand) return undefined;
    const { Deploy } = await import('./deploy.ts');
    return Deploy.of(this.#deployCommand, () => this.#input && Buffer.concat(this.#input));
  }

  /** Resolves when the wait has ended, be it by an interrupt, and the deploy command has too. */
  async wait(definition: Definition, given: StartOptions): Promise<Snapshot> {
    const deploy = await this.#deploy();
    const isMonitor = given.mode === 'monitor';
    const controller = new AbortController();
    const cancel = () => controller.abort();
    const progress = this.#progress(isMonitor);
    const tally = isMonitor ? pipedTally(this.reporter.isJson, cancel) : undefined;
    if (isMonitor) standardError().once('error', cancel);

    function onUpdate(snapshot: Snapshot): void {
      if (snapshot.timeoutMs !== 0 && snapshot.connection.state !== 'connecting') progress.show(snapshot);
      tally?.show(snapshot);
      deploy?.see(snapshot);
    }
    const interrupt = (signal: NodeJS.Signals) => {
      deploy?.forward(signal);
      cancel();
    };
    const options = { ...this.options, ...given };
    // A single check has no time in which to watch the command, so it follows it.
    const isSingleCheck = definition.timeout !== undefined && parseDuration(definition.timeout, 'timeout') === 0;
    if (deploy && isSingleCheck) {
      await planWait(definition, options);
      resolveAccess(definition.context, options);
      deploy.start();
      await hearingSignals(true, interrupt, () => deploy.done);
    }
    let rereadFiles = () => Promise.resolve();
    const session = await startWait(definition, {
      ...options,
      signal: controller.signal,
      deploy: deploy?.done.then((exit) => rereadFiles().then(() => exit)),
      upgradedRelease: isSingleCheck ? undefined : deploy?.upgradedRelease,
      keepEvidence: this.values.evidence !== undefined,
      onUpdate: given.mode === 'query' ? undefined : onUpdate,
      onPrompt: (text) => progress.interject(text),
    });
    if (deploy) rereadFiles = rereader(session);
    const snapshot = await hearingSignals(deploy !== undefined, interrupt, async () => {
      const ended = await session.done;
      progress.end();
      tally?.end();
      return deploy ? deploy.conclude(ended) : ended;
    });
    if (snapshot.error?.kind === 'input') throw new InputError(snapshot.error.message);
    return snapshot;
  }
}

/** Hears of signals while `work` runs. A deploy command must not be left behind by any signal that ends us. */
function hearingSignals<T>(
  hasDeploy: boolean,
  listener: (signal: NodeJS.Signals) => void,
  work: () => Promise<T>,
): Promise<T> {
  const signals: NodeJS.Signals[] = ['SIGINT', 'SIGTERM', ...(hasDeploy ? (['SIGHUP', 'SIGQUIT'] as const) : [])];
  for (const signal of signals) process.on(signal, listener);
  return work().finally(() => signals.forEach((signal) => process.off(signal, listener)));
}
