import { isatty } from 'node:tty';
import { InputError } from '../input/error.ts';
import { parseFieldPath } from '../kubernetes/field-path.ts';
import type { KubeObject } from '../kubernetes/object.ts';
import { jsonWithoutCommands, withoutCommands } from '../report/build-log.ts';
import { paintFor } from '../report/colours.ts';
import { objectsYaml } from '../report/objects.ts';
import type { Reported } from '../report/reported.ts';
import { badInputExitCode, exitCode, toResult } from '../report/result.ts';
import { textReport } from '../report/text.ts';
import { printable } from '../text/printable.ts';
import { messageOf } from '../text/words.ts';
import { thrownError } from '../wait/connection-state.ts';
import type { Snapshot } from '../wait/snapshot.ts';
import type { Arguments, Values } from './arguments.ts';
import { checkEvidenceFolder, writeEvidence } from './evidence-folder.ts';
import { appendStepSummary, workflowCommands } from './github.ts';
import { prepareReports, writeReport } from './report-files.ts';
import { log, print, say, standardError, standardOutput } from './streams.ts';

/** JSON is YAML too, and can spell any value so that a CI runner takes no order from it. */
function documentOf(object: KubeObject): string {
  const yaml = objectsYaml([object]);
  return `---\n${withoutCommands(yaml) === yaml ? yaml : `${jsonWithoutCommands(object)}\n`}`;
}

/** A wait that never began, so that a report file does not go on showing an earlier run. */
const refused = (error: unknown): Snapshot => ({
  mode: 'wait',
  outcome: 'error',
  error: thrownError(error),
  context: '',
  startedAt: Date.now(),
  elapsedMs: 0,
  clusterTime: Date.now(),
  connection: { state: 'connecting' },
  loaded: false,
  ready: 0,
  total: 0,
  resources: [],
  notes: [],
});

/** Sends the report of each wait where the flags and the environment ask. */
export class Reporter {
  readonly isJson: boolean;
  readonly #values: Values;
  readonly #hide: string[][];
  readonly #waits: Reported[] = [];
  #hasLostReport = false;

  constructor({ values, positionals }: Arguments) {
    const { output = 'text', hide = [], report = [], evidence } = values;
    if (output !== 'text' && output !== 'json')
      throw new InputError(`The output format must be text or json, not "${output}".`);
    this.#values = values;
    this.isJson = output === 'json';
    this.#hide = hide.map(parseFieldPath);
    if (evidence !== undefined) checkEvidenceFolder(evidence);
    prepareReports(report, [...positionals, ...(values.filename ?? [])]);
  }

  /** A heading between reports. It stays out of JSON. */
  async announce(line: string): Promise<void> {
    const text = `${printable(line)}\n`;
    if (this.#values.quiet) return;
    if (this.isJson) log(text);
    else await this.#attempt(() => print(withoutCommands(text)));
  }

  /** Prints the report, and gives the exit code. */
  async report(snapshot: Snapshot, options: Partial<Reported> = {}): Promise<number> {
    const { objects = this.#values.objects === true, hide = [], hasPassed = snapshot.outcome === 'ready' } = options;
    const reported = { ...options, snapshot, objects, hasPassed, hide: [...this.#hide, ...hide] };
    this.#waits.push(reported);
    await this.#attempt(() => this.#print(reported));
    const folder = this.#values.evidence;
    const { evidence, error, notes } = snapshot;
    if (folder && evidence && !hasPassed) {
      await this.#attempt(() => {
        writeEvidence(folder, { evidence, remarks: { error, notes } }, textReport(snapshot));
        say(`Kept the evidence in ${folder}.`);
      });
    }
    return exitCode(snapshot);
  }

  async #print({ snapshot, objects, hide }: Reported): Promise<unknown> {
    const result = () => toResult(snapshot, { objects, hide });
    const isSilent = this.#values.quiet && snapshot.outcome === 'ready';
    if (this.#values.quiet && (isSilent || this.isJson)) snapshot.warnings?.forEach(say);
    if (this.isJson) return print(`${jsonWithoutCommands(result())}\n`);
    const paint = isatty(1) ? paintFor(standardOutput()) : undefined;
    const report = isSilent ? '' : `${withoutCommands(textReport(snapshot, paint))}\n`;
    const found = objects ? result().resources.flatMap(({ object }) => object ?? []) : [];
    const text = report + found.map(documentOf).join('');
    return text && print(text);
  }

  /** Tells of what kept a wait from running, and gives the exit code. */
  refuse(error: unknown): number {
    const snapshot = refused(error);
    say(messageOf(error));
    this.#waits.push({ snapshot, hasPassed: false });
    return exitCode(snapshot);
  }

  /** Writes what covers the whole run, and gives the final exit code. */
  async finish(code: number): Promise<number> {
    const waits = this.#waits;
    for (const path of this.#values.report ?? []) await this.#attempt(() => writeReport(path, waits));
    if (process.env.GITHUB_ACTIONS === 'true') {
      const commands = workflowCommands(waits);
      // The runner reads both streams. The deploy command may have left a line open on this one.
      if (commands && this.isJson) standardError().write(`\n${commands}`);
      else if (commands) await this.#attempt(() => print(commands));
      await this.#attempt(() => appendStepSummary(waits));
    }
    return code === 0 && this.#hasLostReport ? badInputExitCode : code;
  }

  /** One report that cannot be written does not cost the others. */
  async #attempt(write: () => unknown): Promise<void> {
    try {
      await write();
    } catch (error) {
      say(messageOf(error));
      this.#hasLostReport = true;
    }
  }
}
