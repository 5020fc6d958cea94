import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { readDump } from '../definition/dump.ts';
import { findSaved, savedFileName, savedWait } from '../definition/saved.ts';
import type { TargetDefinition } from '../definition/schema.ts';
import { InputError } from '../input/error.ts';
import { onFile } from '../input/text.ts';
import { inspect } from '../wait/inspect.ts';
import { definitionOf } from './definition.ts';
import { runPlaybook } from './playbook-command.ts';
import type { Arguments } from './arguments.ts';
import { readEvidence } from './evidence-folder.ts';
import type { Reporter } from './reporter.ts';
import { Runner, type Command } from './runner.ts';

const live =
  (mode: 'wait' | 'query' | 'monitor'): Command =>
  async (runner, words) =>
    runner.reporter.report(await runner.wait(definitionOf(runner.values, words), { mode }));

const inspectDump: Command = async (runner, [file, ...words]) => {
  if (file === undefined) throw new InputError('inspect needs a file, a folder of evidence, or - for standard input.');
  const definition = definitionOf(runner.values, words);
  if (file !== '-' && onFile(file, () => statSync(file)).isDirectory()) {
    const { evidence, remarks } = readEvidence(file);
    const snapshot = await inspect(evidence.objects, definition, { ...runner.options, evidence });
    const isJudgedAnew = snapshot.mode === 'inspect';
    return runner.reporter.report(isJudgedAnew ? snapshot : { ...snapshot, ...remarks });
  }
  const objects = await readDump(file, runner.options);
  return runner.reporter.report(await inspect(objects, definition, runner.options));
};

/** A path on the command line starts from the current folder, where one in the saved file starts from the file's. */
function anchored(target: TargetDefinition): TargetDefinition {
  if (typeof target === 'string') return target;
  if ('manifest' in target && target.manifest !== '-') return { manifest: resolve(target.manifest) };
  if ('helmRelease' in target && target.chart) return { ...target, chart: resolve(target.chart) };
  return 'kustomize' in target ? { kustomize: resolve(target.kustomize) } : target;
}

const runSaved: Command = async (runner, [name, ...more]) => {
  const saved = findSaved('.');
  if (!saved) throw new InputError(`No ${savedFileName} in this folder or above it.`);
  if (name === undefined || more.length > 0)
    throw new InputError(
      `run needs the name of one saved wait: ${[...saved.waits.keys()].join(', ') || 'there is none'}.`,
    );
  const base = savedWait(saved, name);
  const { targets, ...flags } = definitionOf(runner.values, []);
  const definition = {
    ...base,
    ...(flags.namespace && { allNamespaces: false }),
    ...flags,
    targets: targets ? [...(base.targets ?? []), ...targets.map(anchored)] : base.targets,
  };
  return runner.reporter.report(await runner.wait(definition, { cwd: saved.folder }));
};

const commands = new Map<string, Command>([
  ['wait', live('wait')],
  ['status', live('query')],
  ['watch', live('monitor')],
  ['inspect', inspectDump],
  ['run', runSaved],
  ['ansible', runPlaybook],
]);

/** Runs the command that the first word names, or else a wait. */
export async function runCommand(given: Arguments, reporter: Reporter): Promise<number> {
  const [first = '', ...rest] = given.positionals;
  const [name, words] = commands.has(first) ? [first, rest] : ['wait', given.positionals];
  if (given.deployCommand && name !== 'wait' && name !== 'run')
    throw new InputError(`${name} runs no command. Only wait and run take one after --.`);
  return commands.get(name)!(new Runner(given, reporter), words);
}
