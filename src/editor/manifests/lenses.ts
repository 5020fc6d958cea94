import { basename } from 'node:path';
import { CodeLens, EventEmitter, languages, Range, workspace } from 'vscode';
import type { Command, Disposable, TextDocument, Uri } from 'vscode';
import { chartFileName, chartOf, isChartTemplate } from '../../definition/chart/folders.ts';
import { isKustomizationFile, kustomizationFileIn } from '../../definition/kustomize/kustomization.ts';
import type { Declared } from '../../definition/manifest.ts';
import { refOf } from '../../kubernetes/object.ts';
import { isSamePath } from '../../programs/paths.ts';
import { inert } from '../inert.ts';
import { Refresher } from '../refresher.ts';
import { showsCodeLens } from '../settings.ts';
import type { Waits } from '../waits/waits.ts';
import { declaredIn } from './declared.ts';
import { hasFiles, isSame, locatedResources, type Located } from './located.ts';
import { knownOverlaysOf, meantOverlay, onDidChangeOverlays } from './overlays.ts';
import { stateLens } from './state-lens.ts';
import { placeOf } from './texts.ts';

/** The editor waits for a pause in the changes before it asks for lenses again. */
const refreshMs = 1_000;
/** A template in a loop, or a patch with a target, makes many resources of one line. */
const mostStatesOnALine = 3;

export const lensAt = (line: number, command: Command) => new CodeLens(new Range(line - 1, 0, line - 1, 0), command);

const lens = (line: number, title: string, name: string, ...args: unknown[]) =>
  lensAt(line, { title: inert(title), command: `kubeready.${name}`, arguments: args });

/** A lens that starts a wait on each resource, but those that one is running on, and a lens for all of them. */
function startLenses(uri: Uri, resources: Declared[], busyLines: Set<number>, where = ''): CodeLens[] {
  return resources.flatMap(({ kind, name, source }, index) => {
    const { line } = source!;
    return [
      ...(busyLines.has(line)
        ? []
        : [lens(line, `Wait until ready${where}`, 'waitForResource', uri, refOf(kind, name))]),
      ...(index === 0 && resources.length > 1
        ? [lens(line, `Wait for all ${resources.length}`, 'waitForResource', uri)]
        : []),
    ];
  });
}

/** What a wait knows of a resource that comes from a line of the file. */
interface Known extends Located {
  line: number;
  /** What tells it from others of that line. */
  label?: string;
}

function stateLenses(uri: Uri, known: Known[]): CodeLens[] {
  const counts = new Map<number, number>();
  const unreadyFirst = known.toSorted(
    (a, b) => Number(a.resource.state === 'ready') - Number(b.resource.state === 'ready'),
  );
  return unreadyFirst.flatMap((each) => {
    const count = (counts.get(each.line) ?? 0) + 1;
    counts.set(each.line, count);
    return count > mostStatesOnALine ? [] : lensAt(each.line, stateLens(each, uri.fsPath, each.label));
  });
}

const busyLines = (known: Known[]) => new Set(known.filter(({ wait }) => wait.isRunning).map(({ line }) => line));

/** The resources that an overlay or a release has made of the file. */
function madeOf({ fsPath: path }: Uri, located: Located[], labelOf: (each: Located) => string | undefined): Known[] {
  return located.flatMap((each) => {
    const line = each.resource.declared?.source?.lineIn(path);
    const label = line && labelOf(each);
    const place = label && placeOf(each, { path, line, column: 1, endColumn: 1 });
    return place ? [{ ...each, line: place.range.start.line + 1, label }] : [];
  });
}

function plainLenses(uri: Uri, resources: Declared[], located: Located[]): CodeLens[] {
  const byName = new Map<string, Located[]>();
  for (const each of located.filter(({ resource }) => isSamePath(resource.location?.path ?? '', uri.fsPath)))
    byName.set(each.resource.name, [...(byName.get(each.resource.name) ?? []), each]);
  const known = resources.flatMap((declared) => {
    const found = byName.get(declared.name)?.find(({ resource }) => isSame(resource, declared));
    return found ? [{ ...found, line: declared.source!.line }] : [];
  });
  return [...stateLenses(uri, known), ...startLenses(uri, resources, busyLines(known))];
}

/** A base or a patch is not what gets applied, so only what an overlay makes of it is judged. */
function overlayLenses(uri: Uri, resources: Declared[], located: Located[], all: string[], meant?: string): CodeLens[] {
  const files = all.map((folder) => ({ name: basename(folder), path: kustomizationFileIn(folder) }));
  const overlayOf = ({ wait }: Located) => files.find(({ path }) => path && wait.plan.paths.includes(path))?.name;
  const known = isKustomizationFile(uri.fsPath) ? [] : madeOf(uri, located, overlayOf);
  const where = ` in ${meant ? basename(meant) : 'an overlay…'}`;
  const busy = busyLines(known.filter(({ label }) => meant && label === basename(meant)));
  const top = resources[0]?.source?.line ?? 1;
  return [
    ...stateLenses(uri, known),
    ...(resources.length > 0 ? startLenses(uri, resources, busy, where) : []),
    ...(resources.length > 0 || busy.size > 0 ? [] : [lens(top, `Wait until ready${where}`, 'waitForResource', uri)]),
    ...(meant && all.length > 1 ? [lens(top, 'Other overlay…', 'chooseOverlay', uri)] : []),
  ];
}

/** A template is not what gets applied either: its lenses are about installed releases. */
function chartLenses(uri: Uri, chart: string, located: Located[]): CodeLens[] {
  const released = located.filter(({ wait }) => wait.plan.releases.length > 0);
  const known = madeOf(uri, released, ({ resource }) => resource.name);
  return [...stateLenses(uri, known), lens(1, `Wait for a release of ${chart}…`, 'waitForFiles', uri)];
}

const looksLikeJsonPatch = (text: string) => /\bop["']?\s*:/.test(text) && /\bpath["']?\s*:/.test(text);

async function lensesFor(document: TextDocument, waits: Waits): Promise<CodeLens[]> {
  const { uri } = document;
  const path = uri.fsPath;
  const chart = (isChartTemplate(path) || basename(path) === chartFileName) && chartOf(path);
  if (chart) return chartLenses(uri, chart.name, locatedResources(waits.all));

  const resources = declaredIn(path) ?? [];
  if (resources.length === 0 && !isKustomizationFile(path) && !looksLikeJsonPatch(document.getText())) return [];
  const all = await knownOverlaysOf(uri);
  const located = locatedResources(waits.all);
  if (all.length > 0) return overlayLenses(uri, resources, located, all, meantOverlay(all));
  return isKustomizationFile(path)
    ? [lens(1, 'Wait until ready', 'waitForFiles', uri)]
    : plainLenses(uri, resources, located);
}

export function registerLenses(waits: Waits): Disposable[] {
  const changes = new EventEmitter<void>();
  const refresher = new Refresher(() => changes.fire(), refreshMs);
  // Other extensions give a chart's files the language `helm`.
  const languageIds = ['yaml', 'json', 'helm'].map((language) => ({ language, scheme: 'file' }));
  return [
    changes,
    refresher,
    waits.onEvent(({ wait }) => hasFiles(wait) && refresher.call()),
    onDidChangeOverlays(() => refresher.call()),
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration('kubeready') && refresher.call()),
    languages.registerCodeLensProvider([...languageIds, { pattern: '**/Kustomization', scheme: 'file' }], {
      onDidChangeCodeLenses: changes.event,
      provideCodeLenses: (document) => (showsCodeLens() ? lensesFor(document, waits) : []),
    }),
  ];
}
