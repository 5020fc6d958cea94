import { printable } from '../text/printable.ts';

/**
 * One line that the editor shows as it is. Notifications make a link of `[text](command:…)`, and labels an icon of
 * `$(name)`. Backslashes do not stop the first, but a space of no width stops both.
 */
export const inert = (text: string) => printable(text).replace(/(?<=[$\]])\(/g, '\u200b(');

/** The same for a tooltip, which is never given as Markdown. */
export const inertLines = (lines: readonly (string | undefined)[]) =>
  lines.flatMap((line) => (line ? inert(line) : [])).join('\n');
