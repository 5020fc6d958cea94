import {
  CORE_SCHEMA,
  defineScalarTag,
  floatCoreTag,
  mapTag,
  mergeTag,
  NOT_RESOLVED,
  seqTag,
  type Schema,
} from 'js-yaml';

/** `kubectl` reads plain values as kubectl does, where `0644` is 420 and `yes` is true. `standard` is YAML 1.2. */
export type Dialect = 'standard' | 'kubectl';

/** A boolean as kubectl and Ansible read it: they follow YAML 1.1, where `yes` and `on` are true. */
export function yamlBoolean(value: unknown): boolean | undefined {
  if (typeof value !== 'string') return typeof value === 'boolean' ? value : undefined;
  if (/^(y|yes|on|true)$/i.test(value)) return true;
  return /^(n|no|off|false)$/i.test(value) ? false : undefined;
}

/** In lower case, in upper case or with a capital: `nO` is a word. */
const booleanIn = (source: string) =>
  source.length <= 5 && /^(.[a-z]*|[A-Z]+)$/.test(source) ? yamlBoolean(source) : undefined;

/** Go's syntax, in which a leading zero means octal. */
function integerIn(source: string): number | undefined {
  const [, sign, digits] = /^([-+]?)(0x[\da-f]+|0b[01]+|0o?[0-7]+|0|[1-9]\d*)$/i.exec(source.replaceAll('_', '')) ?? [];
  if (digits === undefined) return undefined;
  const size = Number(digits.replace(/^0(?=\d)/, '0o'));
  return sign === '-' ? 0 - size : size;
}

const identify = () => false;
const standardTag = (name: string, firstCharacters: string, read: (source: string) => unknown) =>
  defineScalarTag(`tag:yaml.org,2002:${name}`, {
    implicit: true,
    implicitFirstChars: [...firstCharacters],
    resolve: (source) => read(source) ?? NOT_RESOLVED,
    identify,
  });

/** Other tools' tags, such as Ansible's !vault, may stand in parts of a file that are of no concern to us. */
const anyTagFrom = (tagName: string) => [
  defineScalarTag(tagName, { matchByTagPrefix: true, resolve: (source) => source, identify }),
  { ...seqTag, tagName, matchByTagPrefix: true },
  { ...mapTag, tagName, matchByTagPrefix: true },
];

const standard = () => CORE_SCHEMA.withTags(mergeTag, anyTagFrom('!'));

const kubectl = () =>
  standard().withTags(
    anyTagFrom('tag:'),
    // What `<<` brings in overrides the keys above it.
    { ...mapTag, has: () => false },
    standardTag('bool', 'yYnNoOtTfF', booleanIn),
    standardTag('int', '-+0123456789', integerIn),
    standardTag('float', '-+.0123456789', (source) =>
      floatCoreTag.resolve(source.replaceAll('_', ''), false, floatCoreTag.tagName),
    ),
    defineScalarTag('tag:yaml.org,2002:binary', {
      resolve: (source) => Buffer.from(source, 'base64').toString(),
      identify,
    }),
  );

const schemas: Partial<Record<Dialect, Schema>> = {};

export const schemaOf = (dialect: Dialect) => (schemas[dialect] ??= { standard, kubectl }[dialect]());
