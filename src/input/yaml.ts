import {
  constructFromEvents,
  CORE_SCHEMA,
  defineScalarTag,
  EVENT_ID,
  mapTag,
  mergeTag,
  parseEvents,
  seqTag,
  YAMLException,
  type Event,
} from 'js-yaml';
import { InputError } from './error.ts';
import { limits } from './limits.ts';

// Other tools' tags, such as Ansible's !vault, may stand in parts of a file that are of no concern to us.
const anyLocalTag = { tagName: '!', matchByTagPrefix: true };
const schema = CORE_SCHEMA.withTags(
  mergeTag,
  defineScalarTag('!', { matchByTagPrefix: true, resolve: (source) => source, identify: () => false }),
  { ...seqTag, ...anyLocalTag },
  { ...mapTag, ...anyLocalTag },
);

/** Refuses what is nested too deeply, or holds more than `budget` values once its aliases are written out. */
function checkShape(root: unknown, budget: number, file: string): void {
  const visit = (value: unknown, depth: number) => {
    if (--budget < 0)
      throw new InputError(`${file}: its YAML aliases expand past the limit of ${limits.aliasedValues} values.`);
    if (typeof value !== 'object' || value === null) return;
    if (depth > limits.nesting)
      throw new InputError(`${file}: nested more deeply than the limit of ${limits.nesting}.`);
    for (const child of Object.values(value)) visit(child, depth + 1);
  };
  visit(root, 0);
}

/** Slips that the parser reports as something else, and often on another line. */
const commonSlips: [RegExp, string][] = [
  [/^([^#"']*[:-]\s+|\s*)\{[{%]/, 'this is an unrendered template. Render it first, or quote the value'],
  [/^```/, 'not valid YAML: remove this Markdown fence'],
  [/^ *\t\s*[\w-]/, 'not valid YAML: this line is indented with a tab; use spaces'],
  [/^[^#"']*[:-]\u00a0|^ *\u00a0/, 'not valid YAML: this line holds a no-break space; use a plain one'],
];

function explain({ reason, mark }: YAMLException, source: string, file: string): InputError {
  const at = mark?.line ?? 0;
  // To YAML, `{{ x }}` is a map whose key is a map. That fault comes with no line.
  const [from, to] = reason.includes('complex keys') ? [0, Infinity] : [Math.max(0, at - 1), at + 2];
  for (const [index, line] of source
    .split(/\r\n?|\n/)
    .slice(from, to)
    .entries()) {
    const slip = commonSlips.find(([pattern]) => pattern.test(line.slice(0, 500)));
    if (slip) return new InputError(`${file}:${from + index + 1}: ${slip[1]}.`);
  }
  // The parser quotes the text that it stumbled on, which may be a token or a password.
  const problem = /maxDepth/.test(reason)
    ? `nested more deeply than the limit of ${limits.nesting}`
    : reason.replace(/\s*(["'][^"'\s]{2}|!<).*$/s, '');
  return new InputError(`${file}:${at + 1}: not valid YAML: ${problem}.`);
}

/** The documents of a YAML or JSON text, and the parser's events, which hold their positions. */
export function parseYaml(
  source: string,
  file: string,
  { uniqueKeys = false } = {},
): { documents: unknown[]; events: Event[] } {
  try {
    const events = parseEvents(source, { maxDepth: limits.nesting + 1 });
    const documents = constructFromEvents(events, {
      source,
      schema,
      json: !uniqueKeys,
      maxTotalMergeKeys: limits.aliasedValues,
    });
    if (events.some(({ type }) => type === EVENT_ID.ALIAS))
      checkShape(documents, events.length + limits.aliasedValues, file);
    return { documents, events };
  } catch (error) {
    throw error instanceof YAMLException ? explain(error, source, file) : error;
  }
}

/** kubectl also reads JSON objects that simply follow each other, as jq writes them. Lines keep their numbers. */
export const withSeparators = (source: string) =>
  /^\s*\{/.test(source) ? source.replace(/\}(\s*\n)\{/g, '}$1--- {') : source;

/** The documents alone. JSON is YAML too, but has a parser that is many times faster. */
export function parseDocuments(source: string, file: string): unknown[] {
  let documents: unknown[];
  try {
    documents = [JSON.parse(source)];
  } catch {
    return parseYaml(withSeparators(source), file).documents;
  }
  checkShape(documents, Infinity, file);
  return documents;
}

/** A boolean as kubectl and Ansible read it: they follow YAML 1.1, where `yes` and `on` are true. */
export function yamlBoolean(value: unknown): boolean | undefined {
  if (typeof value !== 'string') return typeof value === 'boolean' ? value : undefined;
  if (/^(y|yes|on|true)$/i.test(value)) return true;
  return /^(n|no|off|false)$/i.test(value) ? false : undefined;
}
