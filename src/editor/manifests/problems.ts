import { existsSync } from 'node:fs';
import { Diagnostic, DiagnosticSeverity, languages, Uri, workspace, type Disposable } from 'vscode';
import type { Declared } from '../../definition/manifest.ts';
import { describeCause } from '../../report/causes/describe.ts';
import type { Location } from '../../input/location.ts';
import { causeLine } from '../../report/causes/line.ts';
import { nameOf } from '../../report/wording.ts';
import { inertLines } from '../inert.ts';
import { Refresher } from '../refresher.ts';
import type { Waits } from '../waits/waits.ts';
import { declaredIn, rangeOf } from './declared.ts';
import { isSame, locatedResources, type Located } from './located.ts';

const isSamePlace = (a?: Location, b?: Location) => a?.line === b?.line && a?.column === b?.column;

/** Its faults, placed in the file as it is now, which may have been edited since the wait read it. */
function problemsOf({ resource, wait }: Located, declared: Declared[]): Diagnostic[] {
  const { state, summary, causes } = resource;
  // What is merely on its way is no problem while there is still time.
  const isTroubled = state !== 'ready' && (state !== 'progressing' || wait.snapshot.outcome === 'timeout');
  const own = isTroubled && declared.find((each) => isSame(each, resource));
  if (!own || !own.source) return [];
  const { source } = own;
  const ownPlace = source.name;

  const problem = (place: Location, isError: boolean, code: string, line: string, logs: string[] = []) => {
    const message = inertLines([`${nameOf(resource, wait.snapshot)}: ${line}`, ...logs.map((log) => `| ${log}`)]);
    const severity = isError ? DiagnosticSeverity.Error : DiagnosticSeverity.Warning;
    return Object.assign(new Diagnostic(rangeOf(place), message, severity), {
      source: 'Kube Ready',
      code: inertLines([code]),
    });
  };
  const faults = causes.flatMap((cause) => {
    const place = (cause.fields?.[0] && source.find(cause.fields[0].path)) ?? ownPlace;
    const isEditedAway = isSamePlace(place, ownPlace) && !isSamePlace(cause.location, resource.location);
    // A running wait will see for itself whether the edit mends it.
    if (isEditedAway && !wait.isRunning) return [];
    return problem(
      place,
      cause.blocking || state === 'failed',
      describeCause(cause).reason,
      causeLine(cause),
      cause.logs,
    );
  });
  return [...(!isTroubled ? [] : causes.length > 0 ? faults : [problem(ownPlace, state === 'failed', state, summary)])];
}

export function registerProblems(waits: Waits): Disposable[] {
  const collection = languages.createDiagnosticCollection('kubeready');
  let paths = new Set<string>();
  const refresher = new Refresher(() => {
    const files = new Map([...locatedResources(waits.all)].filter(([path]) => existsSync(path)));
    for (const path of paths) if (!files.has(path)) collection.delete(Uri.file(path));
    paths = new Set(files.keys());
    for (const [path, located] of files) {
      const isClean = located.every(({ resource }) => resource.state === 'ready');
      const declared = isClean ? [] : declaredIn(path);
      // While a file does not parse, the editor moves the old underlines along with the text.
      if (declared)
        collection.set(
          Uri.file(path),
          located.flatMap((each) => problemsOf(each, declared)),
        );
    }
  });
  return [
    collection,
    refresher,
    waits.onEvent(({ wait }) => wait.fileTargets.length > 0 && refresher.call()),
    workspace.onDidRenameFiles(() => refresher.call()),
    workspace.onDidDeleteFiles(() => refresher.call()),
    workspace.onDidChangeTextDocument(({ document }) => paths.has(document.uri.fsPath) && refresher.call()),
  ];
}
