export interface Matchable {
  /** What the row shows, without its icon. */
  text: string;
  description?: string;
  /** Typing one of these, in lower case, means this row before any other. */
  names?: string[];
}

function holdsInOrder(text: string, letters: string): boolean {
  let from = 0;
  return [...letters].every((letter) => (from = text.indexOf(letter, from) + 1) > 0);
}

/** How well a row fits, the best being 0. Negative if it does not. */
function rank({ text, description = '', names = [] }: Matchable, typed: string): number {
  const label = text.toLowerCase();
  if (names.includes(typed)) return 0;
  if (label.startsWith(typed)) return 1;
  if (label.includes(typed)) return 2;
  if (description.toLowerCase().includes(typed)) return 3;
  return holdsInOrder(label, typed) ? 4 : -1;
}

/** The rows that fit what was typed, the best first, and the shortest of equals. */
export function matching<T extends Matchable>(rows: readonly T[], typed: string): T[] {
  const wanted = typed.toLowerCase();
  return rows
    .map((row) => ({ row, rank: rank(row, wanted) }))
    .filter(({ rank }) => rank >= 0)
    .sort((a, b) => a.rank - b.rank || (a.rank === 0 ? 0 : a.row.text.length - b.row.text.length))
    .map(({ row }) => row);
}
