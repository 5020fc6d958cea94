// Where a piece of text stands once the file around it has been edited.
import { diffArrays } from 'diff';

/** Offsets in a text. `end` is just past the last character. */
export interface Span {
  start: number;
  end: number;
}

/** A stretch of the old text that the new one still has, `shift` characters further on. */
interface Kept extends Span {
  shift: number;
}

/** Past this many changed lines or words the texts are taken to share nothing, since the search is quadratic. */
const maxEditLength = 500;

const lines = (text: string) => text.split(/(?<=\n)/);
/** A YAML or JSON scalar is one word, so that typing at its end counts as changing it. */
const words = (text: string) => text.match(/[^\s,"'{}[\]]+|[^]/g) ?? [];

/** Compares by the first of `splitters`, and what differs by the next. */
function keptIn(before: string, after: string, [split, ...finer]: ((text: string) => string[])[]): Kept[] {
  if (!split || !before || !after) return [];
  const changes = diffArrays(split(before), split(after), { maxEditLength }) ?? [];
  const kept: Kept[] = [];
  let [from, to] = [0, 0];
  let [removed, added] = ['', ''];
  for (const change of [...changes, { value: [], added: false, removed: false }]) {
    const text = change.value.join('');
    if (change.removed) removed += text;
    else if (change.added) added += text;
    else {
      for (const { start, end, shift } of keptIn(removed, added, finer))
        kept.push({ start: from + start, end: from + end, shift: to - from + shift });
      [from, to] = [from + removed.length, to + added.length];
      kept.push({ start: from, end: from + text.length, shift: to - from });
      [from, to, removed, added] = [from + text.length, to + text.length, '', ''];
    }
  }
  return kept;
}

/** Gives the place in `after` of a span of `before`, or nothing if its own text was changed. */
export function spanMover(before: string, after: string): (span: Span) => Span | undefined {
  if (before === after) return (span) => span;
  const kept = keptIn(before, after, [lines, words]);
  return ({ start, end }) => {
    const stretch = kept.find((each) => each.start <= start && start < each.end && end <= each.end);
    return stretch && { start: start + stretch.shift, end: end + stretch.shift };
  };
}
