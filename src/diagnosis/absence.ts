import type { ResourceType } from '../kubernetes/kinds.ts';
import type { Lookup } from '../kubernetes/lookup.ts';
import { parseLabelSelector } from '../kubernetes/selector.ts';
import { suggestion } from '../text/near-match.ts';
import { remark, type Cause } from './cause.ts';
import { unmatchedLabel } from './labels.ts';
import { notFound } from './references.ts';

export interface Sought {
  type: ResourceType;
  /** What to call it, where the type's kind does not say it all. */
  noun?: string;
  namespace?: string;
  name?: string;
  selector?: string;
  fieldSelector?: string;
}

function nearLabel({ type, namespace, selector }: Sought, lookup: Lookup): string | undefined {
  if (!selector) return undefined;
  const wanted = parseLabelSelector(selector).filter(
    ({ operator, values }) => operator === 'In' && values.length === 1,
  );
  const labels = lookup.old.survey(type, namespace).map((object) => object.labels);
  return unmatchedLabel(Object.fromEntries(wanted.map(({ key, values }) => [key, values[0]])), labels)?.hint;
}

/** Why nothing was found for a target. */
export function diagnoseAbsence(sought: Sought, lookup: Lookup): Cause[] {
  const { type, noun = type.kind, namespace, name, selector, fieldSelector } = sought;
  const where = namespace ? ` in namespace ${namespace}` : '';
  const noNamespace = namespace ? notFound('Namespace', undefined, namespace, 'namespace', lookup) : [];
  if (noNamespace.length > 0) return noNamespace;
  const selectors = [selector, fieldSelector].filter(Boolean).join(' and ');
  if (name !== undefined) {
    const hint = suggestion(
      name,
      lookup.old.survey(type, namespace).map((object) => object.name),
    );
    return [
      remark('NotFound', `${type.kind} "${name}"${selectors && ` with ${selectors}`} not found${where}`, { hint }),
    ];
  }
  const message = selectors ? `no ${noun} matches ${selectors}${where}` : `there is no ${noun}${where}`;
  return [remark('NoMatch', message, { hint: nearLabel(sought, lookup) })];
}
