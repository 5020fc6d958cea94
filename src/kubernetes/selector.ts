import { InputError } from '../input/error.ts';
import { items, record, text, texts } from './fields.ts';
import type { KubeObject } from './object.ts';

export interface LabelSelector {
  matchLabels?: Record<string, string>;
  matchExpressions?: { key?: string; operator?: string; values?: string[] }[];
}

export interface Requirement {
  key: string;
  operator: string;
  values: string[];
}

const name = '[A-Za-z0-9](?:[-\\w.]{0,61}[A-Za-z0-9])?';
const keyPattern = new RegExp(`^(?:[a-z0-9](?:[-a-z0-9.]{0,251}[a-z0-9])?/)?${name}$`);
const valuePattern = new RegExp(`^(?:${name})?$`);
const operators = new Map(
  Object.entries({ '=': 'In', '==': 'In', in: 'In', '!=': 'NotIn', notin: 'NotIn', '>': 'Gt', '<': 'Lt' }),
);

function parseRequirement(term: string): Requirement | undefined {
  const exists = /^(!?)\s*([^\s=!<>()]+)$/.exec(term);
  if (exists) return { key: exists[2]!, operator: exists[1] ? 'DoesNotExist' : 'Exists', values: [] };
  const match = /^([^\s=!<>]+)\s*(==|!=|[=<>])(.*)$/.exec(term) ?? /^(\S+)\s+(in|notin)\s*\((.*)\)$/.exec(term);
  if (!match) return undefined;
  const [, key = '', sign = '', values = ''] = match;
  if ('<>'.includes(sign) && !/^\s*\d+$/.test(values)) return undefined;
  return { key, operator: operators.get(sign)!, values: values.split(',').map((value) => value.trim()) };
}

/** Reads `app=web,tier in (a,b),!canary`. */
export function parseLabelSelector(selector: string): Requirement[] {
  return selector.split(/,(?![^(]*\))/).map((part) => {
    const term = part.trim();
    const fail = (problem: string) => new InputError(`Bad label selector "${selector}": ${problem}.`);
    const requirement = parseRequirement(term);
    if (!requirement) throw fail(`"${term}" is not key=value, key!=value, key in (a,b), key or !key`);
    if (!keyPattern.test(requirement.key)) throw fail(`"${requirement.key}" is not a valid label key`);
    const bad = requirement.values.find((value) => !valuePattern.test(value));
    if (bad !== undefined) throw fail(`"${bad}" is not a valid label value`);
    return requirement;
  });
}

/** Reads `spec.nodeName=n1,status.phase!=Running`. */
export function parseFieldSelector(selector: string): Requirement[] {
  return selector.split(/(?<!\\),/).map((term) => {
    const match = /^([\w./-]+)(==|!=|=)((?:[^\\=]|\\[\\,=])*)$/.exec(term);
    if (!match) throw new InputError(`Bad field selector "${selector}": "${term}" is not field=value or field!=value.`);
    const [, key = '', sign = '', value = ''] = match;
    return { key, operator: operators.get(sign)!, values: [value.replace(/\\(.)/g, '$1')] };
  });
}

/** A field selector for one value, whatever characters it holds. */
export const fieldIs = (field: string, value: string) => `${field}=${value.replace(/[\\,=]/g, '\\$&')}`;

export function requirementsOf(selector: LabelSelector | undefined): Requirement[] {
  const labels = Object.entries(record(selector?.matchLabels)).sort(([a], [b]) => (a < b ? -1 : 1));
  return [
    ...labels.map(([key, value]) => ({ key, operator: 'In', values: [text(value)] })),
    ...items(selector?.matchExpressions).map(({ key, operator, values }) => ({
      key: text(key),
      operator: text(operator),
      values: texts(values),
    })),
  ];
}

export function selectorText(requirements: readonly Requirement[]): string {
  const term = ({ key, operator, values }: Requirement) => {
    if (operator === 'Exists') return key;
    if (operator === 'DoesNotExist') return `!${key}`;
    if (operator === 'In' && values.length === 1) return `${key}=${values[0]}`;
    return `${key} ${operator.toLowerCase()} (${values.join(',')})`;
  };
  return requirements.map(term).join(',');
}

function holds({ operator, values }: Requirement, value: string | undefined): boolean {
  if (value === undefined) return operator === 'NotIn' || operator === 'DoesNotExist';
  if (operator === 'Gt') return Number(value) > Number(values[0]);
  if (operator === 'Lt') return Number(value) < Number(values[0]);
  return operator === 'Exists' || (operator !== 'DoesNotExist' && values.includes(value) === (operator === 'In'));
}

export function matchesLabels(requirements: readonly Requirement[], labels: unknown): boolean {
  const own = record(labels);
  return requirements.every((each) => holds(each, Object.hasOwn(own, each.key) ? text(own[each.key]) : undefined));
}

export function matchesFields(requirements: readonly Requirement[], object: KubeObject): boolean {
  const read = (path: string) => text(path.split('.').reduce<unknown>((value, key) => record(value)[key], object));
  return requirements.every((each) => holds(each, read(each.key)));
}

/** Tests objects as the server would for these selectors. */
export function matchesSelectors(labels: string | undefined, fields: string | undefined) {
  const byLabels = labels ? parseLabelSelector(labels) : [];
  const byFields = fields ? parseFieldSelector(fields) : [];
  return (object: KubeObject) => matchesLabels(byLabels, object.metadata.labels) && matchesFields(byFields, object);
}

/** One selector that asks for all that the given ones do. */
export const allOf = (...selectors: (string | undefined)[]) => selectors.filter(Boolean).join(',') || undefined;
