import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import * as v from 'valibot';
import { InputError } from '../input/error.ts';
import { type Keys, locator } from '../input/location.ts';
import { outline } from '../input/outline.ts';
import { readText } from '../input/text.ts';
import { parseYaml } from '../input/yaml.ts';
import { groupKind } from '../kubernetes/object.ts';
import type { UserRule } from '../readiness/rules.ts';
import { suggesting } from '../text/near-match.ts';
import { listed, messageOf } from '../text/words.ts';
import { parseExpression } from './goals/parse.ts';
import {
  closedObject,
  definitionSchema,
  ruleSchema,
  validate,
  type Definition,
  type RuleDefinition,
} from './schema.ts';
import { placed } from './source.ts';

export const savedFileName = 'kubeready.yaml';

export const savedSchema = closedObject({
  version: v.optional(v.picklist([1, '1'], '1, the only version that this Kube Ready reads')),
  waits: v.nullish(v.record(v.string(), definitionSchema, 'a mapping of names to waits')),
  rules: v.nullish(v.array(ruleSchema, 'a list')),
});

/** A slip in one wait must not stop the others, so each is checked when it is asked for. */
const outerSchema = closedObject({
  ...savedSchema.entries,
  waits: v.nullish(v.record(v.string(), v.unknown(), 'a mapping of names to waits')),
});

export interface Saved {
  /** The folder that holds the file, from which its paths start. */
  folder: string;
  /** As written. `savedWait` gives one that is checked. */
  waits: Map<string, unknown>;
  rules: RuleDefinition[];
  /** The file and line of a part of it, for a message. */
  placeOf: (keys: Keys) => string;
}

export function parseSaved(source: string, folder: string): Saved {
  const { documents, events } = parseYaml(source, savedFileName, { uniqueKeys: true });
  const filled = documents.filter((each) => each !== null);
  if (filled.length > 1)
    throw new InputError(`${savedFileName}: it must hold one YAML document, not ${filled.length}.`);
  const root = () => outline(events, source)[documents.indexOf(filled[0])]!;
  const file = placed(filled[0] ?? {}, root, locator(source, join(folder, savedFileName), savedFileName));
  const placeOf = (keys: Keys) => `${savedFileName}:${file.at(...keys).line}`;
  const { waits, rules } = validate(outerSchema, file.value, placeOf);
  return { folder, waits: new Map(Object.entries(waits ?? {})), rules: rules ?? [], placeOf };
}

/** The `kubeready.yaml` of a folder, if it has one. */
export function readSaved(folder: string): Saved | undefined {
  const path = join(folder, savedFileName);
  return existsSync(path) ? parseSaved(readText(path, savedFileName), folder) : undefined;
}

/** The nearest `kubeready.yaml` in a folder or above it, up to the root of its repository. */
export function findSaved(start: string): Saved | undefined {
  const folder = resolve(start);
  const isTop = dirname(folder) === folder || existsSync(join(folder, '.git'));
  return readSaved(folder) ?? (isTop ? undefined : findSaved(dirname(folder)));
}

export function savedWait({ waits, placeOf }: Saved, name: string): Definition {
  const what = (keys: Keys) => `${placeOf(['waits', name, ...keys])}, wait "${name}"`;
  if (waits.has(name)) return validate(definitionSchema, waits.get(name), what);
  const known = waits.size > 0 ? `it has ${listed([...waits.keys()])}` : 'it has none';
  throw new InputError(suggesting(`${savedFileName} has no wait named "${name}": ${known}`, name, waits.keys()));
}

/** By `Kind.group`. */
export async function compileRules(rules: readonly RuleDefinition[]): Promise<Map<string, UserRule>> {
  const compiled = new Map<string, UserRule>();
  for (const rule of rules.map((each) => validate(ruleSchema, each, 'Bad rule'))) {
    const compile = (key: 'inProgress' | 'failed' | 'current', source: string) =>
      parseExpression('cel', source).catch((error) => {
        throw new InputError(`In "${key}" of the rule for ${rule.kind}: ${messageOf(error)}`);
      });
    compiled.set(groupKind(rule), {
      inProgress: rule.inProgress ? await compile('inProgress', rule.inProgress) : undefined,
      failed: rule.failed ? await compile('failed', rule.failed) : undefined,
      current: await compile('current', rule.current),
    });
  }
  return compiled;
}
