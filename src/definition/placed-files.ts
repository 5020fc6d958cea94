import { documentsAt, documentSpans, readingOf } from '../input/documents.ts';
import { ifReadable } from '../input/folders.ts';
import { locator, pathAsWritten, type Location, type Span } from '../input/location.ts';
import { readText } from '../input/text.ts';
import { placed, type Placed } from './source.ts';

/** A file that is read only to tell where things stand. Whoever builds from it reports its mistakes. */
export interface TextFile {
  path: string;
  /** Empty if it cannot be read. */
  source: string;
  locate: (span: Span) => Location;
}

export function textFile(path: string, cwd: string | undefined): TextFile {
  const source = ifReadable(() => readText(path)) ?? '';
  return { path, source, locate: locator(source, path, pathAsWritten(path, cwd)) };
}

/** The documents of a file, or of a stretch of it. None if it is not YAML. */
export function placedDocuments({ path, source, locate }: TextFile, within?: Span): Placed[] {
  const reading = readingOf(source, path, 'standard');
  const read = (span: Span) => documentsAt(reading, span).map(({ value, reopen }) => placed(value, reopen, locate));
  const documents = ifReadable(() => (within ? read(within) : [...documentSpans(source)].flatMap(read)));
  return (documents ?? []).filter(({ value }) => value !== null);
}
