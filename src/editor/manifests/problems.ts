import { dirname } from 'node:path';
import { Diagnostic, DiagnosticSeverity, languages, workspace, type Disposable, type Range, type Uri } from 'vscode';
import { describeCause } from '../../report/causes/describe.ts';
import { didYouMean } from '../../report/causes/diagnosed.ts';
import { causeLine } from '../../report/causes/line.ts';
import { nameOf } from '../../report/wording.ts';
import { inert, inertLines } from '../inert.ts';
import { Refresher } from '../refresher.ts';
import type { Waits } from '../waits/waits.ts';
import { faultsIn, type Fault } from './faults.ts';
import { FolderWatch } from './folder-watch.ts';
import { hasFiles, locatedResources } from './located.ts';
import { rememberTexts } from './texts.ts';
import { suggestedByFiles } from './written-names.ts';

export const problemSource = 'Kube Ready';

export function problem(range: Range, lines: string[], isError: boolean): Diagnostic {
  const severity = isError ? DiagnosticSeverity.Error : DiagnosticSeverity.Warning;
  return Object.assign(new Diagnostic(range, inertLines(lines), severity), { source: problemSource });
}

function problemOf({ resource, wait, place, cause }: Fault): Diagnostic {
  const { state, summary } = resource;
  const meant = cause && suggestedByFiles(wait.plan, cause);
  const hint = meant ? `. ${didYouMean(meant)}` : '';
  const line = `${nameOf(resource, wait.snapshot)}: ${cause ? causeLine(cause) : summary}${hint}`;
  const logs = (cause?.logs ?? []).map((log) => `| ${log}`);
  const diagnostic = problem(place.range, [line, ...logs], cause?.blocking === true || state === 'failed');
  return Object.assign(diagnostic, { code: inert(cause ? describeCause(cause).reason : state) });
}

const foldersOfCauses = (waits: Waits) =>
  locatedResources(waits.all)
    .filter(({ resource }) => resource.state !== 'ready')
    .flatMap(({ resource }) => [resource, ...resource.causes.flatMap(({ places }) => places)])
    .flatMap(({ location }) => (location ? dirname(location.path) : []));

export function registerProblems(waits: Waits): Disposable[] {
  const collection = languages.createDiagnosticCollection('kubeready');
  let shown: Uri[] = [];
  const refresher = new Refresher(() => {
    const faults = faultsIn(waits.all);
    // In one call, so that the list does not flicker: the editor joins the entries of a file.
    collection.set([
      ...shown.map((uri): [Uri, undefined] => [uri, undefined]),
      ...faults.map((fault): [Uri, Diagnostic[]] => [fault.place.uri, [problemOf(fault)]]),
    ]);
    shown = faults.map(({ place }) => place.uri);
    watchers.set(foldersOfCauses(waits));
  });
  const onEdit = ({ scheme }: Uri) => scheme === 'file' && waits.all.some(hasFiles) && refresher.call();
  // A chart's files are no part of a plan, and may change on disk all the same.
  const watchers = new FolderWatch(onEdit);
  return [
    watchers,
    collection,
    refresher,
    waits.onEvent(({ wait }) => {
      if (!hasFiles(wait)) return;
      rememberTexts(wait.plan);
      refresher.call();
    }),
    workspace.onDidRenameFiles(() => refresher.call()),
    workspace.onDidDeleteFiles(() => refresher.call()),
    workspace.onDidChangeTextDocument(({ document }) => onEdit(document.uri)),
    workspace.onDidCloseTextDocument(({ uri }) => onEdit(uri)),
  ];
}
