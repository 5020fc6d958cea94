import { isRecord, items, numeric, record, text, time } from './fields.ts';
import type { KubeObject } from './object.ts';

export interface Condition {
  type: string;
  /** `True`, `False` or `Unknown`, however the controller spelt it. */
  status: string;
  reason: string;
  message: string;
  /** When it last changed, in milliseconds; 0 if it does not say. */
  since: number;
  observedGeneration: number | undefined;
}

const statuses = new Map(['True', 'False', 'Unknown'].map((status) => [status.toLowerCase(), status]));

export const conditionStatus = (value: unknown) => statuses.get(text(value).toLowerCase());

const updated = (entry: Record<string, unknown>) =>
  Math.max(time(entry.lastTransitionTime), time(entry.lastUpdateTime));

/** One condition for each type in a list, or in a map by type. Of repeated ones the newest counts. */
export function readConditions(list: unknown): Condition[] {
  const entries = isRecord(list) ? Object.entries(list).map(([type, entry]) => ({ type, ...record(entry) })) : list;
  const byType = new Map<string, Record<string, unknown>>();
  for (const entry of items(entries)) {
    const type = text(entry.type).toLowerCase();
    const other = byType.get(type);
    if (type && (!other || updated(entry) >= updated(other))) byType.set(type, entry);
  }
  return [...byType.values()].map((entry) => ({
    type: text(entry.type),
    status: conditionStatus(entry.status) ?? (text(entry.status) || 'Unknown'),
    reason: text(entry.reason),
    message: text(entry.message),
    since: time(entry.lastTransitionTime),
    observedGeneration: numeric(entry.observedGeneration),
  }));
}

export const conditionsOf = ({ status }: KubeObject) => readConditions(record(status).conditions);

export function findCondition(conditions: readonly Condition[], type: string): Condition | undefined {
  const wanted = type.toLowerCase();
  return conditions.find((condition) => condition.type.toLowerCase() === wanted);
}

export const conditionOf = (object: KubeObject, type: string) => findCondition(conditionsOf(object), type);

export const isTrue = (object: KubeObject, type: string) => conditionOf(object, type)?.status === 'True';
