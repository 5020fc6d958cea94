import { isatty } from 'node:tty';
import { findSaved } from '../definition/saved.ts';
import type { Definition } from '../definition/schema.ts';
import { InputError } from '../input/error.ts';
import { parseFieldPath } from '../kubernetes/field-path.ts';
import { objectsYaml } from '../report/objects.ts';
import { exitCode, toResult, type ResultOptions } from '../report/result.ts';
import { textReport } from '../report/text.ts';
import { printable, printableJson } from '../text/printable.ts';
import type { Snapshot } from '../wait/snapshot.ts';
import { startWait, type StartOptions } from '../wait/start.ts';
import type { Values } from './arguments.ts';
import { paintFor } from '../report/colours.ts';
import { accessOptionsOf, readingOptionsOf } from './definition.ts';
import { loggedProgress, type Progress } from '../report/progress-log.ts';
import { redrawnProgress } from './progress.ts';

/** Runs a command on the words that follow its name, and gives the exit code. */
export type Command = (runner: Runner, words: string[]) => Promise<number>;

/** Runs waits as the flags ask, with progress on standard error and reports on standard output. */
export class Runner {
  readonly values: Values;
  readonly options: StartOptions;
  readonly #isJson: boolean;
  readonly #hide: string[][];

  constructor(values: Values) {
    const { output = 'text', hide = [] } = values;
    if (output !== 'text' && output !== 'json')
      throw new InputError(`The output format must be text or json, not "${output}".`);
    if (values.local)
      throw new InputError('To judge a file with no cluster, use kubeready inspect in place of --local.');
    this.values = values;
    this.#isJson = output === 'json';
    this.#hide = hide.map(parseFieldPath);
    this.options = {
      ...accessOptionsOf(values),
      stdin: () => process.stdin,
      rules: findSaved('.')?.rules,
      ...readingOptionsOf(values),
      interactive: isatty(0) && !values.filename?.includes('-'),
    };
  }

  #progress(isMonitor: boolean): Progress {
    const { stderr } = process;
    const write = (text: string) => void (text && stderr.write(text));
    if (this.values.quiet) return { show() {}, interject: write, end() {} };
    return stderr.isTTY && process.env.TERM !== 'dumb' ? redrawnProgress(stderr) : loggedProgress(write, isMonitor);
  }

  /** Resolves when the wait has ended, be it by an interrupt. */
  async wait(definition: Definition, options: StartOptions): Promise<Snapshot> {
    const controller = new AbortController();
    const cancel = () => controller.abort();
    let progress: Progress | undefined;
    const shown = () => (progress ??= this.#progress(options.mode === 'monitor'));
    const session = await startWait(definition, {
      ...this.options,
      ...options,
      signal: controller.signal,
      onUpdate:
        options.mode === 'query'
          ? undefined
          : (snapshot) =>
              snapshot.timeoutMs !== 0 && snapshot.connection.state !== 'connecting' && shown().show(snapshot),
      onPrompt: (text) => shown().interject(text),
    });
    const signals = ['SIGINT', 'SIGTERM'] as const;
    for (const signal of signals) process.once(signal, cancel);
    const snapshot = await session.done;
    for (const signal of signals) process.off(signal, cancel);
    progress?.end();
    if (snapshot.error?.isBadInput) throw new InputError(snapshot.error.message);
    return snapshot;
  }

  /** A heading between reports. It stays out of JSON. */
  announce(line: string): void {
    if (!this.values.quiet) (this.#isJson ? process.stderr : process.stdout).write(`${printable(line)}\n`);
  }

  /** Prints the report, and gives the exit code. */
  report(snapshot: Snapshot, { objects = this.values.objects === true, hide = [] }: ResultOptions = {}): number {
    const { stdout } = process;
    const result = () => toResult(snapshot, { objects, hide: [...this.#hide, ...hide] });
    if (this.#isJson) stdout.write(`${printableJson(result())}\n`);
    else {
      if (!this.values.quiet || snapshot.outcome !== 'ready')
        stdout.write(`${textReport(snapshot, paintFor(stdout))}\n`);
      else for (const warning of snapshot.warnings ?? []) process.stderr.write(`kubeready: ${printable(warning)}\n`);
      const found = objects ? result().resources.flatMap(({ object }) => object ?? []) : [];
      if (found.length > 0) stdout.write(`---\n${objectsYaml(found)}`);
    }
    return exitCode(snapshot);
  }
}
