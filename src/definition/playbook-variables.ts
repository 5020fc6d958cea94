import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { parseDocuments } from '../input/documents.ts';
import { InputError } from '../input/error.ts';
import { limits } from '../input/limits.ts';
import { readText } from '../input/text.ts';
import { valueAt } from '../kubernetes/field-path.ts';
import { isRecord, record, text } from '../kubernetes/fields.ts';
import type { Written } from './playbook-values.ts';

export const useTheModule = 'Let Ansible run the task with the module kubeready.core.k8s_info.';

/** A Jinja expression that has no known value. */
export class UnknownValue extends InputError {
  readonly expression: string;

  constructor(expression: string, key: string) {
    super(`"${key}" holds the Jinja expression {{ ${expression} }}, which only Ansible can fill in. ${useTheModule}`);
    this.expression = expression;
  }
}

/** Gives the value of what stands between `{{` and `}}`, if it is known. */
export type LookUp = (expression: string) => unknown;

const template = /\{\{((?:(?!\{\{|\}\}).)*)\}\}/gs;

/** A value with its `{{ expressions }}` filled in. One that stands alone keeps its type. `key` is for errors. */
export function filled(value: unknown, key: string, lookUp: LookUp): unknown {
  if (Array.isArray(value)) return value.map((each) => filled(each, key, lookUp));
  if (isRecord(value))
    return Object.fromEntries(Object.entries(value).map(([name, each]) => [name, filled(each, key, lookUp)]));
  if (typeof value !== 'string') return value;
  if (value.includes('{%'))
    throw new InputError(`"${key}" holds a Jinja statement, which only Ansible can run. ${useTheModule}`);
  function known(expression: string, mayBeNested: boolean): unknown {
    const found = lookUp(expression.trim());
    if (found === undefined || (typeof found === 'object' && !mayBeNested))
      throw new UnknownValue(expression.trim(), key);
    return found;
  }
  const [first] = value.matchAll(template);
  if (first?.[0] === value.trim()) return known(first[1]!, true);
  return value.replace(template, (_, expression: string) => text(known(expression, false)));
}

/** Looks up `name` and `name.field`, also where a variable is made of others. Anything more is left to Ansible. */
export function bareValues(variables: Written): LookUp {
  const values = new Map<string, unknown>();
  function evaluate(expression: string): unknown {
    const value = /^\w+(\.\w+)*$/.test(expression) ? valueAt(variables, expression.split('.')) : undefined;
    try {
      const whole = filled(value ?? undefined, expression, lookUp);
      const written = JSON.stringify(whole) ?? '';
      return written.includes('$ANSIBLE_VAULT') || written.length > limits.expressionBytes ? undefined : whole;
    } catch (error) {
      if (error instanceof InputError) return undefined;
      throw error;
    }
  }
  function lookUp(expression: string): unknown {
    // Marked as unknown first, which ends a variable that is made of itself.
    if (!values.has(expression)) values.set(expression, undefined).set(expression, evaluate(expression));
    return values.get(expression);
  }
  return lookUp;
}

/** A file that is absent, encrypted or half written gives none, so that they are asked for. */
function variablesIn(path: string): Written {
  try {
    return record(parseDocuments(readText(path), path)[0]);
  } catch (error) {
    if (error instanceof InputError) return {};
    throw error;
  }
}

function roleOf(path: string): string | undefined {
  const folder = dirname(path);
  if (folder === path) return undefined;
  return ['tasks', 'handlers'].includes(basename(folder)) ? dirname(folder) : roleOf(folder);
}

/** Where a task's variables are written. */
export interface VariableSources {
  play: Written;
  /** The play's `vars_files`. */
  files: string[];
  /** Of its blocks, and its own. */
  task: Written;
  /** Names that get their value while the play runs. */
  setLater: ReadonlySet<string>;
}

/** The variables of a task in the file at `path`, in Ansible's order of precedence. */
export function variablesOf({ play, files, task, setLater }: VariableSources, path: string): Written {
  const role = roleOf(path);
  const ofRole = (folder: string) => {
    const file = role && ['main.yml', 'main.yaml'].map((name) => join(role, folder, name)).find(existsSync);
    return file ? variablesIn(file) : {};
  };
  const inFiles = files.map((file) => variablesIn(resolve(dirname(path), file)));
  const ofAnsible = role ? { role_path: role } : { playbook_dir: dirname(path) };
  const layers = [ofRole('defaults'), play, ...inFiles, ofRole('vars'), task, ofAnsible];
  return Object.fromEntries(layers.flatMap((layer) => Object.entries(layer)).filter(([name]) => !setLater.has(name)));
}
