import { unescapedForms } from './credentials/escapes.ts';
import { KnownValues } from './credentials/known-values.ts';
import { secretParts } from './credentials/parts.ts';
import { credentialsByLook, isCredential, possibleCredentials } from './credentials/patterns.ts';
import { hidden, type Span } from './credentials/shapes.ts';
import { withoutControls } from './printable.ts';

export { hidden };

/** Keeps the line breaks, so that a text has as many lines after as before. */
function blankOut(text: string, spans: Span[]): string {
  const merged: Span[] = [];
  for (const [start, end] of spans.sort((a, b) => a[0] - b[0])) {
    const last = merged.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else merged.push([start, end]);
  }
  const kept = (at: number) => text.slice(merged[at - 1]?.[1] ?? 0, merged[at]?.[0]);
  return merged.map((span, at) => kept(at) + text.slice(...span).replace(/.+/g, hidden)).join('') + kept(merged.length);
}

/** Keeps credentials out of text. A wait has one, which remembers every value that the wait has seen. */
export class Redactor {
  /** The version last learnt of each holder of values, such as a Secret. */
  readonly sources = new Map<string, string | undefined>();
  /** How many values it has learnt. */
  learnt = 0;
  #hasBeenWary = false;
  /** A thousand replicas have the same settings. */
  readonly #examined = new Set<string>();
  readonly #known = new KnownValues();
  readonly #keysByValue = new Map<string, Set<string>>();
  /** Most waits quote nothing, so values are only taken apart when there is text to redact. */
  #unsplit: [value: string | Buffer, key: string][] = [];

  /**
   * `key` is the name under which a Secret holds the value, and tells a password from a host or a user name. Learning a
   * value again costs little.
   */
  learn(value: string | Buffer, key = ''): void {
    const id = typeof value === 'string' ? value : value.toString('latin1');
    const keys = this.#keysByValue.get(id) ?? new Set();
    if (keys.has(key)) return;
    this.#keysByValue.set(id, keys.add(key));
    this.#unsplit.push([value, key]);
    this.learnt++;
  }

  /** Learns a value that is not from a Secret, such as an environment variable's, as far as it looks like a credential. */
  learnIfCredential(name: string, value: string): void {
    const setting = `${name}=${value}`;
    if (this.#examined.has(setting)) return;
    this.#examined.add(setting);
    if (isCredential(name, value)) this.learn(value, name);
    else for (const span of credentialsByLook(value)) this.learn(value.slice(...span), 'password');
  }

  /** Text with no control character but line breaks, and with no credential. It keeps its number of lines. */
  redact(text: string): string {
    const clean = withoutControls(text);
    return blankOut(clean, this.#spansIn(clean));
  }

  /** For text that may hold a value that was never learnt: every word that might be one is hidden too. */
  redactWarily(text: string): string {
    const clean = withoutControls(text);
    this.#hasBeenWary = true;
    return blankOut(clean, [...this.#spansIn(clean), ...possibleCredentials(clean)]);
  }

  /** For a whole log, of which a part may have been quoted warily. */
  redactAsBefore(text: string): string {
    return this.#hasBeenWary ? this.redactWarily(text) : this.redact(text);
  }

  /** The value of a variable or field, whose name may show it to be a credential. */
  redactValue(name: string, value: string): string {
    return isCredential(name, value) ? hidden : this.redact(value);
  }

  #spansIn(text: string): Span[] {
    this.#split();
    const spans = [...credentialsByLook(text)];
    if (this.#known.isEmpty) return spans;
    for (const span of this.#known.spansIn(text)) spans.push(span);
    for (const form of unescapedForms(text))
      for (const span of this.#known.spansIn(form.text)) spans.push(form.original(span));
    return spans;
  }

  #split(): void {
    for (const [value, key] of this.#unsplit) {
      const bytes = Buffer.from(value);
      const isBinary = bytes.toString().includes('\ufffd');
      const parts = secretParts(withoutControls(bytes.toString()), key);
      if (isBinary) this.#known.addEncoded(bytes.toString('hex'));
      if (!isBinary || bytes.length < 1024) for (const part of parts) this.#known.add(part);
      if (isBinary || parts.size > 0) this.#known.addEncoded(bytes.toString('base64'));
    }
    this.#unsplit = [];
  }
}
