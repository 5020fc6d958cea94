// Colour codes are common in logs, and are dropped whole so that no `[31m` is left behind.
const colours = /\p{Cc}\[[\d;]*m/gu;
const controls = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]+/gu;

/** One line that cannot move a terminal's cursor, start a line of its own or reorder the text around it. */
export const printable = (text: string) => text.replace(colours, '').replace(controls, ' ').trimEnd();

/** JSON with no raw control character in it. `JSON.stringify` alone leaves those above ASCII. */
export function printableJson(value: unknown): string {
  const escape = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(value, null, 2).replace(/[\u007f-\u009f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g, escape);
}
