#!/usr/bin/env node
import { version } from '../package.json';
import { InputError } from './input/error.ts';
import { badInputExitCode } from './report/result.ts';
import { parseArguments } from './terminal/arguments.ts';
import { commands } from './terminal/commands.ts';
import { helpText } from './terminal/help.ts';
import { Runner } from './terminal/runner.ts';
import { printable } from './text/printable.ts';
import { messageOf } from './text/words.ts';

async function main(argv: string[]): Promise<number> {
  const { values, positionals } = parseArguments(argv);
  const [first = '', ...rest] = positionals;
  if (values.help || values.version || first === 'help') {
    console.log(values.version ? version : helpText());
    return 0;
  }
  const command = commands.get(first);
  return (command ?? commands.get('wait')!)(new Runner(values), command ? rest : positionals);
}

// A reader that stops early, as `head` does, is no reason to lose the exit code.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

main(process.argv.slice(2)).then(
  (code) => {
    process.exitCode = code;
    // After a success nothing is left to end, and Node's orderly shutdown takes milliseconds that a script waits for.
    if (code === 0) process.stderr.write('', () => process.stdout.write('', () => process.exit()));
  },
  (error) => {
    process.stderr.write(`kubeready: ${printable(messageOf(error))}\n`);
    process.exitCode = error instanceof InputError ? badInputExitCode : 4;
  },
);
