import { parseArgs } from 'node:util';
import { InputError } from '../input/error.ts';
import { suggestion } from '../text/near-match.ts';
import { flags, type Flag, type FlagName } from './flags.ts';

export type Values = {
  [Name in FlagName]?: (typeof flags)[Name] extends { repeats: true }
    ? string[]
    : (typeof flags)[Name] extends { value: string }
      ? string
      : string | boolean;
};

export interface Arguments {
  values: Values;
  positionals: string[];
  /** What follows `--`. */
  deployCommand?: string[];
}

const table = new Map(Object.entries<Flag>(flags));
// The definition's own name for what kubectl calls --filename.
const aliases = new Map([['manifest', 'filename']]);

function switchValue(written: string | undefined, rawName: string): boolean {
  if (written === undefined || /^(true|1|t)$/i.test(written)) return true;
  if (/^(false|0|f)$/i.test(written)) return false;
  throw new InputError(`${rawName} takes true or false, not "${written}".`);
}

/** Reads flags as kubectl does, which allows `-n=shop`, `--all=true` and `--timeout -1s`. */
export function parseArguments(argv: string[]): Arguments {
  const options = Object.fromEntries(
    [...table, ...[...aliases].map(([alias]): [string, Flag] => [alias, { value: alias }])].map(
      ([name, { short, value }]) => [
        name,
        { type: value ? ('string' as const) : ('boolean' as const), ...(short && { short }) },
      ],
    ),
  );
  const longName = (short: string) => [...table].find(([, flag]) => flag.short === short)?.[0];
  const end = argv.includes('--') ? argv.indexOf('--') : undefined;
  const args = argv
    .slice(0, end)
    .map((arg) =>
      arg.replace(/^-(\w)=/, (whole, short: string) => (longName(short) ? `--${longName(short)}=` : whole)),
    );
  const { tokens, positionals } = parseArgs({ args, options, strict: false, tokens: true });
  const values: Record<string, string | string[] | boolean> = {};
  for (const token of tokens) {
    if (token.kind !== 'option') continue;
    const { rawName, value, inlineValue } = token;
    const name = aliases.get(token.name) ?? token.name;
    const flag = table.get(name);
    if (!flag)
      throw new InputError(
        `Unknown flag ${rawName}. ${
          suggestion(
            rawName,
            [...table.keys()].map((each) => `--${each}`),
          ) ?? 'See kubeready --help.'
        }`,
      );
    if (!flag.value) values[name] = switchValue(value, rawName);
    else if (value === undefined || (!inlineValue && /^--?[a-z]/i.test(value)))
      throw new InputError(`${rawName} needs a value: ${flag.value}.`);
    else values[name] = flag.repeats ? [...((values[name] as string[] | undefined) ?? []), value] : value;
  }
  return { values, positionals, ...(end !== undefined && { deployCommand: argv.slice(end + 1) }) };
}
