import * as v from 'valibot';
import { validate, type Definition, type RuleDefinition } from './definition/schema.ts';
import { InputError } from './input/error.ts';
import type { Progress, Result } from './report/result-format.ts';
import { toProgress, toResult } from './report/result.ts';
import { startWait } from './wait/start.ts';

export { InputError };
export type { Definition, Progress, Result, RuleDefinition };
export type { TargetDefinition } from './definition/schema.ts';
export type { KubeObject } from './kubernetes/object.ts';
export type { State } from './readiness/state.ts';
export type { Outcome, ResultCause, ResultResource } from './report/result-format.ts';

export interface Options {
  /** Ends the wait with the outcome `cancelled`. */
  signal?: AbortSignal;
  /** Called when something changes, at most ten times a second. */
  onUpdate?: (progress: Progress) => void;
  /** The path of a kubeconfig. Default: as kubectl. */
  kubeconfig?: string;
  /** Adds each resource's object to the result. */
  objects?: boolean;
  /** Leaves the values of Secrets in the objects. */
  revealSecrets?: boolean;
  /** False leaves container logs out of the causes. */
  logs?: boolean;
  /** What the paths of manifests start from. */
  cwd?: string;
  /** Rules for kinds, as in `kubeready.yaml`. */
  rules?: RuleDefinition[];
}

/** So that a definition may be declared `as const`. */
type Frozen<T> = { readonly [Key in keyof T]: Frozen<T[Key]> };

const optionsSchema = v.looseObject(
  {
    signal: v.optional(v.custom((value) => 'addEventListener' in Object(value), 'an AbortSignal')),
    onUpdate: v.optional(v.function('a function')),
    kubeconfig: v.optional(v.string('a path')),
    cwd: v.optional(v.string('a path')),
    rules: v.optional(v.array(v.unknown(), 'a list')),
  },
  'a mapping of keys to values',
);

async function run(mode: 'wait' | 'query', definition: unknown, given: Options): Promise<Result> {
  validate(optionsSchema, given, 'Bad options');
  const { onUpdate, objects, ...options } = given;
  const session = await startWait(definition, {
    ...options,
    mode,
    onUpdate: onUpdate && ((snapshot) => onUpdate(toProgress(snapshot, { objects }))),
    onPrompt: (text) => process.stderr.write(text),
  });
  const snapshot = await session.done;
  if (snapshot.error?.isBadInput) throw new InputError(snapshot.error.message);
  return toResult(snapshot, { objects });
}

/** Waits, and gives the result whatever the outcome. Only bad input rejects, with an `InputError`. */
export const wait = (definition: Frozen<Definition>, options: Options = {}) => run('wait', definition, options);

/** Reads once, and gives the result. What is not ready has the outcome `timeout`. */
export const query = (definition: Frozen<Definition>, options: Options = {}) => run('query', definition, options);
