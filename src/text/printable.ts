// Colour codes are common in logs, and are dropped whole so that no `[31m` is left behind.
const colours = /\p{Cc}\[[\d;]*m/gu;
const controls = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]+/gu;

/** One line that cannot move a terminal's cursor, start a line of its own or reorder the text around it. */
export const printable = (text: string) => text.replace(colours, '').replace(controls, ' ').trimEnd();

const escape = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** Escapes the controls above ASCII, which the writers of JSON and YAML leave raw. */
export const escapeControls = (text: string) =>
  text.replace(/[\u007f-\u009f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g, escape);

/** JSON with no raw control character in it. */
export const printableJson = (value: unknown) => escapeControls(JSON.stringify(value, null, 2));
