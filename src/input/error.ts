import { printable } from '../text/printable.ts';

/** Something wrong in what the user gave: flags, a definition, a file, a kubeconfig. Its message is one line. */
export class InputError extends Error {
  override name = 'InputError';

  constructor(message: string) {
    super(printable(message));
  }
}
