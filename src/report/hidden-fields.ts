import { InputError } from '../input/error.ts';
import { isRecord } from '../kubernetes/fields.ts';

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
