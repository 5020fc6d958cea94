import { getSystemErrorMap } from 'node:util';
import { InputError } from '../input/error.ts';
import { messageOf } from '../text/words.ts';

export function writeFailure(what: string, error: unknown): InputError {
  const reason = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1] ?? messageOf(error);
  return new InputError(`Cannot write ${what}: ${reason}.`);
}

/** Runs an operation that writes, and puts its failure in words. */
export function writing<T>(what: string, operation: () => T): T {
  try {
    return operation();
  } catch (error) {
    throw error instanceof InputError ? error : writeFailure(what, error);
  }
}
