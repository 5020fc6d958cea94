import { relative } from 'node:path';

/** A stretch of a text, by offsets. */
export interface Span {
  start: number;
  end: number;
}

/** A stretch of one line. Lines and columns count from 1, and `endColumn` is just past the last character. */
export interface Position {
  line: number;
  column: number;
  endColumn: number;
}

/** A place in a file. */
export interface Location extends Position {
  /** Absolute. */
  path: string;
  /** The path as the user would write it. */
  file: string;
}

/** A path as someone who works in `cwd` would write it. */
export function pathAsWritten(path: string, cwd = '.'): string {
  const nearby = relative(cwd, path);
  return nearby.length < path.length ? nearby || '.' : path;
}

function lineStarts(source: string): number[] {
  const starts = [0];
  const lineEnd = /\r\n?|\n/g;
  while (lineEnd.test(source)) starts.push(lineEnd.lastIndex);
  return starts;
}

/** Turns offsets into places. What runs over several lines is cut at the end of its first. */
export function locator(source: string, path: string, file: string): (span: Span) => Location {
  let known: number[] | undefined;
  return ({ start, end }) => {
    const starts = (known ??= lineStarts(source));
    let [line, high] = [0, starts.length - 1];
    while (line < high) {
      const middle = Math.ceil((line + high) / 2);
      if (starts[middle]! <= start) line = middle;
      else high = middle - 1;
    }
    const column = start - starts[line]! + 1;
    const next = starts[line + 1] ?? Infinity;
    const length = end < next ? end - start : source.slice(start, next).trimEnd().length;
    return { path, file, line: line + 1, column, endColumn: column + length };
  };
}

export type Keys = (string | number)[];
