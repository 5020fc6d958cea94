import { InputError } from '../input/error.ts';
import { assumedType, type KindName } from '../kubernetes/kinds.ts';
import { controllerOf, type KubeObject } from '../kubernetes/object.ts';
import { isKind } from '../kubernetes/ref.ts';
import { allOf, matchesLabels, parseLabelSelector } from '../kubernetes/selector.ts';
import { isDecidedJob } from '../readiness/job.ts';
import type { Goals } from '../readiness/judge.ts';
import type { Declared } from './manifest.ts';
import { asList, checkedName, parseKinds, parseReference, refersTo } from './names.ts';
import type { Definition, TargetDefinition } from './schema.ts';

export interface Criteria {
  goals: Goals;
  min: number;
  snapshot: boolean;
  drained: boolean;
  /** Whether a declared resource must equal its file. */
  match: boolean;
  images: string[];
  /** Default: the context's. */
  namespace?: string;
  allNamespaces: boolean;
}

/** One object by name, or one live set of objects to which `min` applies. */
export interface Target extends Criteria {
  kinds: KindName[];
  name?: string;
  selector?: string;
  fieldSelector?: string;
  /** Set for the namespace's own set, whose kinds the user did not ask for one by one. */
  includes?: (object: KubeObject, isMember: boolean) => boolean;
  /** Set for an object of a dump that was not asked for by name. */
  isPartOfAll?: boolean;
  /** Set for the owner of a target's object, which is part of the wait only while it exists, or while it is not ready. */
  joinsWhile?: 'present' | 'unready';
  /** Set for a resource of a Helm release, which Helm has applied once its revision is deployed. */
  isOfRelease?: boolean;
  declared?: Declared;
}

const kindsInAll = [
  'Pod',
  'Service',
  'Deployment',
  'ReplicaSet',
  'StatefulSet',
  'DaemonSet',
  'Job',
  'CronJob',
  'ReplicationController',
  'HorizontalPodAutoscaler',
];
const kindsInNamespace = [
  'Deployment',
  'StatefulSet',
  'DaemonSet',
  'Service',
  'Ingress',
  'PersistentVolumeClaim',
  'Job',
  'CronJob',
  'ReplicaSet',
  'ReplicationController',
  'Pod',
];

function standsForItself(object: KubeObject, isMember: boolean): boolean {
  const { kind, metadata } = object;
  // A CronJob's runs are history, but for one that was started by hand and is seen at work.
  const isByHand = metadata.annotations?.['cronjob.kubernetes.io/instantiate'] === 'manual';
  if (kind === 'Job' && isKind(controllerOf(object), 'CronJob')) return isByHand && (isMember || !isDecidedJob(object));
  // The API server's own Service would let a wait on an empty namespace pass.
  return !(kind === 'Service' && metadata.namespace === 'default' && metadata.name === 'kubernetes');
}

/** What a wait with no targets waits for. */
export function everything(criteria: Criteria, { selector, fieldSelector }: Definition): Target {
  return {
    ...criteria,
    kinds: kindsInNamespace.map((kind) => ({ kind })),
    selector,
    fieldSelector,
    includes: standsForItself,
  };
}

export function kindTargets(
  target: Extract<TargetDefinition, { kind: string }>,
  criteria: Criteria,
  wait: Definition,
): Target[] {
  const { apiVersion, name } = target;
  // Most likely a variable that is not set. Other objects of the kind may well be ready.
  if (name === undefined && 'name' in target)
    throw new InputError(`The name of a ${target.kind} target is undefined. To wait for every one, leave the key out.`);
  const kinds = parseKinds(target.kind)
    .flatMap((kind) => (kind === 'all' ? kindsInAll : [kind]))
    .map((kind) => ({ kind, apiVersion }));
  const selectors = {
    selector: allOf(target.selector, wait.selector),
    fieldSelector: allOf(target.fieldSelector, wait.fieldSelector),
  };
  if (name === undefined) return [{ ...criteria, kinds, ...selectors }];
  if (wait.selector ?? wait.fieldSelector)
    throw new InputError(`Give a name or a selector, not both: ${target.kind}/${name} is a name.`);
  if (!criteria.allNamespaces && Number(target.min) > 1)
    throw new InputError(`min cannot be ${target.min} for ${target.kind}/${name}, which is one object.`);
  const min = criteria.allNamespaces ? criteria.min : Math.min(criteria.min, 1);
  return kinds.map((kind) => ({ ...criteria, kinds: [kind], name: checkedName(name), min, ...selectors }));
}

/** One target for each resource of a manifest that the wait's `selector` and `only` let through. */
export function declaredTargets(resources: Declared[], criteria: Criteria, wait: Definition): Target[] {
  if (wait.fieldSelector) throw new InputError('A field selector cannot pick among the resources of a manifest.');
  const labels = wait.selector ? parseLabelSelector(wait.selector) : [];
  const only = asList(wait.only).map(parseReference);
  const isKept = (declared: Declared) =>
    matchesLabels(labels, declared.labels) &&
    (only.length === 0 || only.some((each) => refersTo(each, assumedType(declared), declared.name)));
  const kept = resources.filter(isKept);
  if (kept.length === 0)
    throw new InputError(`No resource of the manifest matches ${allOf(wait.selector, ...asList(wait.only))}.`);
  return kept.map((declared) => ({
    ...criteria,
    kinds: [{ kind: declared.kind, apiVersion: declared.apiVersion }],
    name: declared.name,
    namespace: declared.namespace ?? criteria.namespace,
    allNamespaces: false,
    min: Math.min(criteria.min, 1),
    declared,
  }));
}
