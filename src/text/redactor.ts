import { printable } from './printable.ts';

export const hidden = '[hidden]';

/** Keeps credentials out of text. A wait has one, which remembers every value that the wait has seen. */
export class Redactor {
  readonly #values = new Set<string>();

  /** `key` is the name under which a Secret holds the value. Learning a value again costs little. */
  learn(value: string, key = ''): void {
    void key;
    for (const line of value.split('\n')) if (line.trim().length >= 4) this.#values.add(line.trim());
  }

  /** Text with no control character but line breaks, and with no credential. */
  redact(text: string): string {
    const clean = text.split('\n').map(printable).join('\n');
    return [...this.#values].reduce((rest, value) => rest.replaceAll(value, hidden), clean);
  }
}
