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

// A terminal's sequences: those that move or colour, those that set a title or a link, and those that pick a font.
// eslint-disable-next-line no-control-regex
const sequences = /(?:\x1b\[|\x9b)[0-?]{0,64}[ -/]{0,4}[@-~]|\x1b\][^\p{Cc}]{0,512}(?:\x07|\x1b\\)|\x1b[()][A-Z\d]/gu;
const invisible = /[^\P{Cc}\n]|[\u00ad\u200b\u200e\u200f\u2060\ufeff\u202a-\u202e\u2066-\u2069]/gu;

/** Lines as a terminal would show them. What takes no room is dropped, so that it cannot split a word in two. */
export const withoutControls = (text: string) =>
  /^[ -~\n]*$/.test(text)
    ? text
    : text
        .replace(sequences, '')
        .replace(/\r(?=\n|$)/g, '')
        .replace(/^\t+/gm, (tabs) => '    '.repeat(tabs.length))
        .replace(/[\t\r\v\f\u0085\u2028\u2029]/g, ' ')
        .replace(invisible, '');
