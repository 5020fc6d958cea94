import { resolve } from 'node:path';
import { InputError } from '../input/error.ts';
import { parseFieldSelector, parseLabelSelector } from '../kubernetes/selector.ts';
import { wantsDeletion, type Goals } from '../readiness/judge.ts';
import { parseDuration } from './duration.ts';
import { parseGoal } from './goals/parse.ts';
import { chartIn } from './chart/folders.ts';
import type { ChartPlace } from './chart/sources.ts';
import { readKustomization, type BuildOptions } from './kustomize/build.ts';
import { readManifests, type FileOptions } from './manifest-files.ts';
import { asList, checkedImage, checkedName, checkedNamespace, parseReference, type Reference } from './names.ts';
import { definitionSchema, validate, type Definition, type TargetDefinition } from './schema.ts';
import { declaredTargets, everything, kindTargets, type Criteria, type Target } from './targets.ts';

/** A definition that has been checked, with its expressions compiled and its files read. */
export interface Plan {
  definition: Definition;
  timeoutMs: number;
  stableForMs?: number;
  failAfterMs?: number;
  targets: Target[];
  /** Their resources become targets once the cluster has been asked. */
  releases: { name: string; criteria: Criteria; local: ChartPlace }[];
  exclude: Reference[];
  notes: string[];
  /** The files and folders that it was read from, as absolute paths. */
  paths: string[];
}

export interface PlanOptions extends FileOptions, BuildOptions {
  /** Remarks for the report. */
  notes?: string[];
}

type TargetObject = Exclude<TargetDefinition, string>;

const defaultTimeout = '5m';

/** Compiles each goal once, however many targets share it. */
function goalCompiler(): (goals: string[], reason: string | undefined, failOn: string[]) => Promise<Goals> {
  const compiled = new Map<string, Goals>();
  return async (texts, reason, failOn) => {
    const key = JSON.stringify([texts, reason, failOn]);
    const goals = compiled.get(key) ?? {
      for: await Promise.all((texts.length > 0 ? texts : ['ready']).map((text) => parseGoal(text, reason))),
      failOn: await Promise.all(failOn.map((text) => parseGoal(text))),
    };
    if (wantsDeletion(goals) && goals.for.length > 1)
      throw new InputError('The goal "delete" cannot hold together with another.');
    compiled.set(key, goals);
    return goals;
  };
}

const hasCondition = (goals: Goals) => goals.for.some(({ type }) => type === 'condition');
const strayReason = () => new InputError('A reason needs a goal of the form condition=TYPE.');

function checkSelectors({ selector, fieldSelector }: { selector?: string; fieldSelector?: string }) {
  if (selector !== undefined) parseLabelSelector(selector);
  if (fieldSelector !== undefined) parseFieldSelector(fieldSelector);
}

/** Checks a definition and reads what it names, without touching the cluster. Throws an `InputError`. */
export const planWait = (input: unknown, options: PlanOptions = {}) => makePlan(input, options);

/** Checks a definition by itself, and reads no file. Throws an `InputError`. */
export const checkWait = async (input: unknown) => void (await makePlan(input, undefined));

/** Without options, the files that the definition names are left unread. */
async function makePlan(input: unknown, options: PlanOptions | undefined): Promise<Plan> {
  const definition = validate(definitionSchema, input, 'Bad wait definition');
  // Most likely a list that was filtered down to nothing. The namespace may hold something else that is ready.
  if (definition.targets?.length === 0)
    throw new InputError('The list of targets is empty. To wait for the whole namespace, leave the key out.');
  const { timeout = defaultTimeout, stableFor, failAfter } = definition;
  const plan: Plan = {
    definition,
    timeoutMs: parseDuration(timeout, 'timeout'),
    stableForMs: stableFor === undefined ? undefined : parseDuration(stableFor, 'stableFor'),
    failAfterMs: failAfter === undefined ? undefined : parseDuration(failAfter, 'failAfter'),
    targets: [],
    releases: [],
    paths: [],
    exclude: asList(definition.exclude).map(parseReference),
    notes: [...(options?.notes ?? [])],
  };
  checkSelectors(definition);
  const compile = goalCompiler();
  let isReasonUsed = false;

  async function criteriaOf(own: Partial<TargetObject>): Promise<Criteria> {
    const goals = await compile(
      asList(own.for ?? definition.for),
      own.reason ?? definition.reason,
      asList(own.failOn ?? definition.failOn),
    );
    if (own.reason !== undefined && !hasCondition(goals)) throw strayReason();
    isReasonUsed ||= hasCondition(goals);
    const namespace = own.namespace ?? definition.namespace;
    return {
      goals,
      min: Number(own.min ?? definition.min ?? 1),
      snapshot: own.snapshot ?? definition.snapshot ?? false,
      drained: own.drained ?? definition.drained ?? false,
      match: own.match ?? definition.match ?? true,
      images: asList(own.image ?? definition.image).map(checkedImage),
      namespace: namespace === undefined ? undefined : checkedNamespace(namespace),
      allNamespaces: own.namespace === undefined && definition.allNamespaces === true,
    };
  }

  async function targetsOf(target: TargetObject): Promise<Target[]> {
    const criteria = await criteriaOf(target);
    if ('kind' in target) {
      checkSelectors(target);
      return kindTargets(target, criteria, definition);
    }
    if ('helmRelease' in target) {
      parseLabelSelector(`name=${checkedName(target.helmRelease)}`);
      const { helmRelease: name, chart } = target;
      if (options && chart !== undefined && !chartIn(resolve(options.cwd ?? '.', chart)))
        throw new InputError(`${chart} is not the folder of a chart: it has no Chart.yaml.`);
      plan.releases.push({ name, criteria, local: { cwd: options?.cwd, chart } });
      return [];
    }
    if (!options) return [];
    const { resources, notes, paths } = await ('kustomize' in target
      ? readKustomization(target.kustomize, options)
      : readManifests(target.manifest, target.recursive ?? definition.recursive ?? false, options));
    plan.paths = [...new Set([...plan.paths, ...paths])];
    plan.notes.push(...notes);
    return declaredTargets(resources, criteria, definition);
  }

  const given = definition.targets ?? [];
  if (given.length === 0) plan.targets.push(everything(await criteriaOf({}), definition));
  for (const target of given) {
    for (const each of await targetsOf(typeof target === 'string' ? parseReference(target) : target))
      plan.targets.push(each);
  }
  if (definition.reason !== undefined && !isReasonUsed) throw strayReason();
  if (definition.only !== undefined && given.every((target) => typeof target === 'string' || 'kind' in target)) {
    throw new InputError('"only" picks among the resources of a manifest, and there is none.');
  }
  return plan;
}
