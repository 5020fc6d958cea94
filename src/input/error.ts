import { printable } from '../text/printable.ts';
import type { Position } from './location.ts';

/** Something wrong in what the user gave: flags, a definition, a file, a kubeconfig. Its message is one line. */
export class InputError extends Error {
  override name = 'InputError';

  constructor(message: string) {
    super(printable(message));
  }
}

/** A mistake at a known place in a file. */
export class FileError extends InputError {
  readonly position: Position;
  /** The message, less the file and line. */
  readonly problem: string;

  constructor(file: string, position: Position, problem: string) {
    super(`${file}:${position.line}: ${problem}.`);
    this.position = position;
    this.problem = printable(`${problem}.`);
  }
}

/** The input needs a program, and the caller allows none. */
export class ProgramRefused extends InputError {}
