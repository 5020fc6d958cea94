// A wait's locations are about its files as it read them. This finds them in the files as they are now.
import { statSync } from 'node:fs';
import { dirname } from 'node:path';
import { Position, Range, Uri, workspace, type TextDocument } from 'vscode';
import { isKustomizationFile, KustomizeFiles } from '../../definition/kustomize/kustomization.ts';
import type { Declared } from '../../definition/manifest.ts';
import type { Plan } from '../../definition/plan.ts';
import { locator, type Location } from '../../input/location.ts';
import { readText } from '../../input/text.ts';
import { openDocument } from '../waits/request.ts';
import { spanMover } from './edits.ts';
import type { Located } from './located.ts';
import type { Scalar } from './replacement.ts';

/** A value in a file as the editor shows it. */
export interface Place extends Scalar {
  uri: Uri;
  range: Range;
}

/** A text, and where its lines start. */
class Lines {
  readonly given: string;
  readonly text: string;
  #starts?: number[];
  #locate?: ReturnType<typeof locator>;

  constructor(given: string) {
    this.given = given;
    // The editor gives all lines of a file the same ending.
    this.text = given.replace(/\r\n?/g, '\n');
  }

  get starts(): number[] {
    return (this.#starts ??= [0, ...Array.from(this.text.matchAll(/\n/g), ({ index }) => index + 1)]);
  }

  positionAt(offset: number): Position {
    const { line, column } = (this.#locate ??= locator(this.text, '', ''))({ start: offset, end: offset });
    return new Position(line - 1, column - 1);
  }
}

const mostRemembered = 1_000;
const onDisk = new Map<string, { stamp: string; lines: Lines }>();

function savedLines(path: string): Lines | undefined {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) return undefined;
    const stamp = `${stats.ctimeMs} ${stats.size}`;
    if (onDisk.size >= mostRemembered) onDisk.clear();
    if (onDisk.get(path)?.stamp !== stamp) onDisk.set(path, { stamp, lines: new Lines(readText(path)) });
    return onDisk.get(path)!.lines;
  } catch {
    // It has been deleted or renamed, and holds nothing to point at.
    return undefined;
  }
}

export const savedText = (path: string) => savedLines(path)?.given;

const byPlan = new WeakMap<Plan, Map<string, Lines | undefined>>();
/** A release's files are found only once the cluster has answered. */
const byResource = new WeakMap<Declared, Map<string, Lines | undefined>>();

/** kubectl builds a kustomization from the disk, whatever the editor holds. */
function isBuilt(plan: Plan, path: string): boolean {
  const files = new KustomizeFiles();
  return plan.paths.filter(isKustomizationFile).some((file) => files.pathsOf(dirname(file)).has(path));
}

/** Keeps the texts that a plan was made from. To be called as soon as there is one. */
export function rememberTexts(plan: Plan): void {
  if (byPlan.has(plan)) return;
  const paths = new Set(plan.targets.flatMap(({ declared }) => declared?.source?.name.path ?? []));
  const isUnsaved = ({ isDirty, uri }: TextDocument) => isDirty && paths.has(uri.fsPath) && !isBuilt(plan, uri.fsPath);
  const unsaved = new Map(workspace.textDocuments.filter(isUnsaved).map((each) => [each.uri.fsPath, each.getText()]));
  const read = (path: string) => (unsaved.has(path) ? new Lines(unsaved.get(path)!) : savedLines(path));
  byPlan.set(plan, new Map([...paths, ...plan.paths].map((path) => [path, read(path)])));
}

function linesRead({ wait, resource: { declared } }: Located, path: string): Lines | undefined {
  const planned = byPlan.get(wait.plan)?.get(path);
  if (planned || !declared) return planned;
  const known = byResource.get(declared) ?? byResource.set(declared, new Map()).get(declared)!;
  if (!known.has(path)) known.set(path, savedLines(path));
  return known.get(path);
}

const comparisons = new WeakMap<Lines, { now: Lines; isEdited: boolean; move: ReturnType<typeof spanMover> }>();

function compared(located: Located, path: string) {
  const read = linesRead(located, path);
  const text = openDocument(path)?.getText() ?? savedText(path);
  if (!read || text === undefined) return undefined;
  if (comparisons.get(read)?.now.given !== text) {
    const now = new Lines(text);
    comparisons.set(read, { now, isEdited: read.text !== now.text, move: spanMover(read.text, now.text) });
  }
  return { read, ...comparisons.get(read)! };
}

/** Whether a file differs from what the wait read, saved or not. */
export const isEdited = (located: Located, path: string) => compared(located, path)?.isEdited === true;

/** Where a location stands now. Nothing if its own text has been changed. */
export function placeOf(
  located: Located,
  { path, line, column, endColumn }: Omit<Location, 'file'>,
): Place | undefined {
  const comparison = compared(located, path);
  const lineStart = comparison?.read.starts[line - 1];
  if (!comparison || lineStart === undefined) return undefined;
  const { now, move } = comparison;
  const span = move({ start: lineStart + column - 1, end: lineStart + endColumn - 1 });
  if (!span) return undefined;
  const { start, end } = span;
  const [opening = '', closing] = [now.text[start - 1], now.text[end]];
  return {
    uri: Uri.file(path),
    range: new Range(now.positionAt(start), now.positionAt(end)),
    text: now.text.slice(start, end),
    quote: opening === closing && /["']/.test(opening) ? opening : '',
  };
}
