import { version } from '../package.json';
import { InputError } from './input/error.ts';
import { badInputExitCode } from './report/result.ts';
import { parseArguments } from './terminal/arguments.ts';
import { runCommand } from './terminal/commands.ts';
import { helpText } from './terminal/help.ts';
import { Reporter } from './terminal/reporter.ts';
import { flushed, print, say } from './terminal/streams.ts';
import { messageOf } from './text/words.ts';

async function main(argv: string[]): Promise<number> {
  const given = parseArguments(argv);
  const { values, positionals } = given;
  if (values.help || values.version || positionals[0] === 'help') {
    await print(`${values.version ? version : helpText()}\n`);
    return 0;
  }
  const reporter = new Reporter(given);
  return reporter.finish(await runCommand(given, reporter).catch((error) => reporter.refuse(error)));
}

main(process.argv.slice(2)).then(
  async (code) => {
    process.exitCode = code;
    if (code !== 0) return;
    // After a success nothing is left to end, and Node's orderly shutdown takes milliseconds that a script waits for.
    await flushed();
    process.exit();
  },
  (error) => {
    say(messageOf(error));
    process.exitCode = error instanceof InputError ? badInputExitCode : 4;
  },
);
