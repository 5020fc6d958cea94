import { conditionsOf, findCondition, readConditions, type Condition } from '../../kubernetes/conditions.ts';
import { items, record, text } from '../../kubernetes/fields.ts';
import type { KubeObject } from '../../kubernetes/object.ts';
import { byConditions, mustBe, willBe, type Wanted } from '../by-conditions.ts';
import { ready, type Verdict } from '../verdict.ts';
import { about, gravest, noStatus, type CustomRule } from './signals.ts';

export const gatewayGroup = 'gateway.networking.k8s.io';

const accepted = { Accepted: mustBe('True') };
const resolved = { ResolvedRefs: mustBe('True') };
const programmed = { Programmed: willBe('True') };

/** Implementations differ in which `optional` conditions they report, so those count only when present. */
function judge(object: KubeObject, conditions: Condition[], required: Wanted, optional: Wanted): Verdict {
  const reported = Object.entries(optional).filter(([type]) => findCondition(conditions, type));
  return byConditions(object, { ...required, ...Object.fromEntries(reported) }, conditions);
}

export const gatewayClass: CustomRule = (object) => byConditions(object, accepted);

export const gateway: CustomRule = (object) => {
  const listener = { ...accepted, ...resolved, ...programmed, Conflicted: mustBe('False') };
  return gravest(
    judge(object, conditionsOf(object), { ...accepted, ...programmed }, resolved),
    ...items(record(object.status).listeners).map(({ name, conditions }) =>
      about(`listener "${text(name)}"`, judge(object, readConditions(conditions), {}, listener)),
    ),
  );
};

/** A reference with its defaults filled in: a controller may write them out where the spec does not. */
function parentOf({ metadata }: KubeObject, reference: unknown) {
  const { group, kind, namespace, name, sectionName, port } = record(reference);
  const path = [text(namespace) || metadata.namespace, text(name)].filter(Boolean).join('/');
  const section = text(sectionName) && ` section "${text(sectionName)}"`;
  const title = `${text(kind) || 'Gateway'} ${path}${section}${text(port) && ` port ${text(port)}`}`;
  // The empty string is the core group, not an absent one.
  return { title, key: `${text(group ?? gatewayGroup)} ${title}` };
}

export const gatewayRoute: CustomRule = (object) => {
  const reports = items(record(object.status).parents);
  const parents = items(record(object.spec).parentRefs).flatMap((reference) => {
    const { title, key } = parentOf(object, reference);
    const verdicts = reports
      .filter(({ parentRef }) => parentOf(object, parentRef).key === key)
      .map(({ conditions }) => judge(object, readConditions(conditions), { ...accepted, ...resolved }, programmed));
    return about(title, gravest(...verdicts) ?? noStatus('parent'));
  });
  return gravest(...parents) ?? ready('no parents', 'It names no parent, so it carries no traffic.');
};

/** A policy reports once for each Gateway that it affects. */
export const gatewayPolicy: CustomRule = (object) => {
  const ancestors = items(record(object.status).ancestors).map(({ ancestorRef, conditions }) =>
    about(parentOf(object, ancestorRef).title, judge(object, readConditions(conditions), accepted, resolved)),
  );
  return gravest(...ancestors) ?? noStatus();
};
