import { InputError } from '../input/error.ts';
import { isRecord, record, text } from './fields.ts';
import type { ObjectRef } from './ref.ts';

/**
 * A key, an index, or the first item of a list that has these fields, as in `{ name: 'web' }`. The last form is the one
 * to prefer: a webhook may add containers, so that an index in the cluster is not the index in the file.
 */
export type FieldStep = string | number | Record<string, string | number>;
export type FieldPath = readonly FieldStep[];

/** A field of an object, and the scalar that it holds in the cluster. */
export interface Field {
  object: ObjectRef;
  path: FieldPath;
  value?: string;
}

/** The key or index that a step means in a value. */
export function keyFor(value: unknown, step: FieldStep): string | number {
  if (typeof step !== 'object') return step;
  const isIt = (item: unknown) => Object.entries(step).every(([key, own]) => text(record(item)[key]) === text(own));
  return Array.isArray(value) ? value.findIndex(isIt) : -1;
}

export function valueAt(root: unknown, path: FieldPath): unknown {
  return path.reduce((value, step) => {
    const key = keyFor(value, step);
    const isThere = typeof value === 'object' && value !== null && Object.hasOwn(value, key);
    return isThere ? (value as Record<string, unknown>)[key] : undefined;
  }, root);
}

/** Reads `spec.containers[0].env`, `spec.containers[*].env` or `metadata.annotations[key.with.dots]`. */
export function parseFieldPath(path: string): string[] {
  const steps = [...path.matchAll(/\[([^\]]+)\]|(?:^\.?|\.)([^.[\]]+)/gy)];
  if (steps.length === 0 || steps.map(([step]) => step).join('') !== path) {
    throw new InputError(
      `Bad field "${path}" to hide: write it like spec.containers[0].env or metadata.annotations[key.with.dots].`,
    );
  }
  return steps.map(([, bracketed, name]) => bracketed ?? name!);
}

/** A copy without the field at `path`. What is not on the way to it is shared. */
export function without(value: unknown, [step = '', ...rest]: string[]): unknown {
  if (Array.isArray(value)) {
    return value.flatMap((item: unknown, index) =>
      step !== '*' && String(index) !== step ? [item] : rest.length > 0 ? [without(item, rest)] : [],
    );
  }
  if (!isRecord(value) || !Object.hasOwn(value, step)) return value;
  const { [step]: child, ...others } = value;
  return rest.length > 0 ? { ...value, [step]: without(child, rest) } : others;
}

/** `spec.containers[web].image`, `metadata.labels[app.kubernetes.io/name]` */
export const fieldName = (path: FieldPath) =>
  path
    .map((step) => {
      if (typeof step === 'object') return `[${Object.values(step).join('/')}]`;
      return typeof step === 'string' && /^[\w-]+$/.test(step) ? `.${step}` : `[${step}]`;
    })
    .join('')
    .replace(/^\./, '');
