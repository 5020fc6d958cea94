// Ansible hands over an option as it was written, and leaves it to the module to read "yes" or "a,b".
import { InputError } from '../input/error.ts';
import { yamlBoolean } from '../input/yaml.ts';
import { isRecord, record, text } from '../kubernetes/fields.ts';
import { suggesting } from '../text/near-match.ts';

export type Written = Record<string, unknown>;

export interface Option {
  type: 'str' | 'path' | 'bool' | 'int' | 'list' | 'dict' | 'raw';
  aliases?: readonly string[];
}

interface Values {
  str: string;
  path: string;
  bool: boolean;
  int: string;
  list: string[];
  dict: Written;
  raw: unknown;
}

export type Options<Table extends Record<string, Option>> = { [Name in keyof Table]?: Values[Table[Name]['type']] };

export const flagOf = (value: unknown) =>
  /^[1t]$/i.test(text(value)) || (/^[0f]$/i.test(text(value)) ? false : yamlBoolean(value));

/** A mapping, or `key=value` pairs on one line. */
export function pairsIn(value: unknown): Written {
  if (typeof value !== 'string') return record(value);
  const pairs = value.matchAll(/\b(\w+)=(?:"([^"]*)"|'([^']*)'|((?:\{\{[^{}]*\}\}|\S)*))/g);
  return Object.fromEntries([...pairs].map(([, key, ...forms]) => [key!, forms.find((form) => form !== undefined)]));
}

function mappingOf(value: unknown): Written | undefined {
  if (typeof value !== 'string') return isRecord(value) ? value : undefined;
  try {
    return mappingOf(JSON.parse(value));
  } catch {
    return value.includes('=') ? pairsIn(value.replace(/,\s*(?=\w+=)/g, ' ')) : undefined;
  }
}

const scalarOf = (value: unknown) => (typeof value === 'object' ? undefined : text(value));

function listOf(value: unknown): string[] | undefined {
  const entries = Array.isArray(value) ? value.map(scalarOf) : scalarOf(value)?.split(',');
  return entries?.every((entry) => entry !== undefined)
    ? entries.map((each) => each.trim()).filter(Boolean)
    : undefined;
}

const readers: { [Type in keyof Values]: [expected: string, read: (value: unknown) => Values[Type] | undefined] } = {
  str: ['text', scalarOf],
  path: ['a path', scalarOf],
  bool: ['yes or no', flagOf],
  int: ['a number of seconds', (value) => (text(value).trim().startsWith('-') ? undefined : scalarOf(value))],
  list: ['a list of texts', listOf],
  dict: ['a mapping', mappingOf],
  raw: ['', (value) => value],
};

export const spellingsOf = (table: Record<string, Option>) =>
  new Map(Object.entries(table).flatMap(([name, { aliases = [] }]) => [name, ...aliases].map((each) => [each, name])));

/** The options by their main names, less the empty ones. An error never quotes a value, which may be a credential. */
export function readOptions<Table extends Record<string, Option>>(
  table: Table,
  written: Written,
  owner: string,
): Options<Table> {
  const spellings = spellingsOf(table);
  const options: Written = {};
  for (const [key, value] of Object.entries(written)) {
    const name = spellings.get(key);
    if (!name) throw new InputError(suggesting(`${owner} has no option "${key}"`, key, spellings.keys()));
    const [expected, read] = readers[table[name]!.type];
    const isEmpty = value === null || value === undefined || value === '';
    options[name] = isEmpty ? undefined : read(value);
    if (!isEmpty && options[name] === undefined) throw new InputError(`"${key}" must be ${expected}.`);
  }
  return options as Options<Table>;
}
