import * as v from 'valibot';
import type { KubeconfigSource } from './cluster/access/kubeconfig-files.ts';
import { validate, type Definition, type RuleDefinition } from './definition/schema.ts';
import { InputError } from './input/error.ts';
import { record } from './kubernetes/fields.ts';
import type { Progress, Result } from './report/result-format.ts';
import { toProgress, toResult } from './report/result.ts';
import { startWait } from './wait/start.ts';

export { InputError };
export type { Definition, Progress, Result, RuleDefinition };
export type { TargetDefinition } from './definition/schema.ts';
export type { KubeObject } from './kubernetes/object.ts';
export type { State } from './readiness/state.ts';
export type { Outcome, ResultCause, ResultResource } from './report/result-format.ts';

/** The part of a `KubeConfig` of `@kubernetes/client-node` that is used. */
export interface KubeConfigLike {
  exportConfig(): string;
}

export interface Options {
  /** Ends the wait with the outcome `cancelled`. */
  signal?: AbortSignal;
  /** Called when something changes, at most ten times a second. */
  onUpdate?: (progress: Progress) => void;
  /** A path, several paths to merge, or a `KubeConfig` of `@kubernetes/client-node`. Default: as kubectl. */
  kubeconfig?: string | readonly string[] | KubeConfigLike;
  /** Adds each resource's object to the result. */
  objects?: boolean;
  /** Leaves the values of Secrets in the objects. */
  revealSecrets?: boolean;
  /** False leaves container logs out of the causes. */
  logs?: boolean;
  /** Quotes this many of a log's last lines, in place of those that tell the cause. 0 quotes none. */
  logLines?: number;
  /** What the paths of manifests start from. */
  cwd?: string;
  /** Rules for kinds, as in `kubeready.yaml`. */
  rules?: RuleDefinition[];
}

/** So that a definition may be declared `as const`. */
type Frozen<T> = { readonly [Key in keyof T]: Frozen<T[Key]> };

const isKubeConfig = (value: unknown): value is KubeConfigLike => typeof record(value).exportConfig === 'function';

/** The schema's message would quote the value, which may hold credentials. */
function sourceOf(kubeconfig: Options['kubeconfig']): KubeconfigSource | undefined {
  if (isKubeConfig(kubeconfig)) return record(JSON.parse(kubeconfig.exportConfig()));
  if (kubeconfig === undefined || [kubeconfig].flat().every((path) => typeof path === 'string')) return kubeconfig;
  throw new InputError(
    'Bad options: kubeconfig must be a path, a list of paths, or a KubeConfig of @kubernetes/client-node.',
  );
}

const wholeNumber = 'a whole number, 0 or more';

const optionsSchema = v.looseObject(
  {
    signal: v.optional(v.custom((value) => 'addEventListener' in Object(value), 'an AbortSignal')),
    onUpdate: v.optional(v.function('a function')),
    logLines: v.optional(v.pipe(v.number(wholeNumber), v.integer(wholeNumber), v.minValue(0, wholeNumber))),
    cwd: v.optional(v.string('a path')),
    rules: v.optional(v.array(v.unknown(), 'a list')),
  },
  'a mapping of keys to values',
);

async function run(mode: 'wait' | 'query', definition: unknown, given: Options): Promise<Result> {
  validate(optionsSchema, given, 'Bad options');
  const { onUpdate, objects, kubeconfig, logs, logLines, ...options } = given;
  const session = await startWait(definition, {
    ...options,
    mode,
    kubeconfig: sourceOf(kubeconfig),
    logs: logs !== false && logLines !== 0,
    logLines: logLines || undefined,
    interactive: false,
    onUpdate: onUpdate && ((snapshot) => onUpdate(toProgress(snapshot, { objects }))),
    onPrompt: (text) => process.stderr.write(text),
  });
  const snapshot = await session.done;
  if (snapshot.error?.kind === 'input') throw new InputError(snapshot.error.message);
  return toResult(snapshot, { objects });
}

/** Waits, and gives the result whatever the outcome. Only bad input rejects, with an `InputError`. */
export const wait = (definition: Frozen<Definition>, options: Options = {}) => run('wait', definition, options);

/** Reads once, and gives the result. What is not ready has the outcome `timeout`. */
export const query = (definition: Frozen<Definition>, options: Options = {}) => run('query', definition, options);
