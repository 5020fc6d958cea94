import { distance } from 'fastest-levenshtein';

const sorted = (word: string) => [...word].sort().join('');

/** The candidate that `word` is most likely a slip for. */
export function nearMatch(word: string, candidates: Iterable<string>): string | undefined {
  const wanted = word.toLowerCase();
  let best: string | undefined;
  let bound = Math.min(3, Math.max(1, Math.floor(word.length / 3))) + 1;
  for (const candidate of candidates) {
    if (candidate === word || Math.abs(candidate.length - word.length) >= bound) continue;
    const other = candidate.toLowerCase();
    let edits = distance(wanted, other);
    // Two swapped letters are one slip, though two edits.
    if (edits === 2 && sorted(wanted) === sorted(other)) edits = 1;
    if (edits < bound) [best, bound] = [candidate, edits];
  }
  return best;
}

/** A sentence that offers the near match, if there is one. */
export function suggestion(word: string, candidates: Iterable<string>): string | undefined {
  const match = nearMatch(word, candidates);
  return match && `Did you mean "${match}"?`;
}

/** Ends a message with a full stop, then the near match if there is one. */
export const suggesting = (message: string, word: string, candidates: Iterable<string>) =>
  `${message}. ${suggestion(word, candidates) ?? ''}`.trimEnd();

export const meantKind = (meant: { kind: string; apiVersion?: string } | undefined) =>
  meant && `Did you mean "${meant.kind}"${meant.apiVersion ? ` of ${meant.apiVersion}` : ''}?`;
