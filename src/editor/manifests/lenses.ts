import { CodeLens, EventEmitter, languages, Range, workspace, type Command, type Disposable, type Uri } from 'vscode';
import type { Declared } from '../../definition/manifest.ts';
import { refOf } from '../../kubernetes/object.ts';
import { disconnected, stateLooks } from '../icons.ts';
import { inert } from '../inert.ts';
import { Refresher } from '../refresher.ts';
import { showsCodeLens } from '../settings.ts';
import { stateWords } from '../staleness.ts';
import { viewId } from '../tree/rows.ts';
import type { Waits } from '../waits/waits.ts';
import { declaredIn } from './declared.ts';
import { isSame, locatedResources, type Located } from './located.ts';

/** The editor waits for a pause in the changes before it asks for lenses again. */
const refreshMs = 1_000;

export const lensAt = (line: number, command: Command) => new CodeLens(new Range(line - 1, 0, line - 1, 0), command);

const waitLens = (title: string, uri: Uri, only?: string): Command => ({
  title,
  command: 'kubeready.waitForResource',
  arguments: [uri, only],
});

function stateLens({ resource, wait: { snapshot } }: Located): Command {
  const { icon } = snapshot.connection.state === 'lost' ? disconnected : stateLooks[resource.state];
  const endedAt = new Date(snapshot.startedAt + snapshot.elapsedMs);
  const when = snapshot.outcome ? ` · as of ${endedAt.toTimeString().slice(0, 5)}` : '';
  // A lens drops an ordinary space after its icon.
  const title = `$(${icon})\u00a0${inert(stateWords(resource, snapshot))}${when}`;
  return { title, tooltip: 'Show in the Kube Ready view', command: `${viewId}.focus` };
}

function commandsFor(declared: Declared, uri: Uri, known: Located | undefined): Command[] {
  const start = waitLens('Wait until ready', uri, refOf(declared.kind, declared.name));
  if (!known) return [start];
  return known.wait.isRunning ? [stateLens(known)] : [stateLens(known), start];
}

function lensesFor(uri: Uri, waits: Waits): CodeLens[] {
  const resources = declaredIn(uri.fsPath) ?? [];
  const located = locatedResources(waits.all).get(uri.fsPath) ?? [];
  return resources.flatMap((declared, index) => {
    const known = located.find(({ resource }) => isSame(resource, declared));
    const whole = index === 0 && resources.length > 1 ? [waitLens(`Wait for all ${resources.length}`, uri)] : [];
    return [...commandsFor(declared, uri, known), ...whole].map((command) => lensAt(declared.source!.line, command));
  });
}

export function registerLenses(waits: Waits): Disposable[] {
  const changes = new EventEmitter<void>();
  const refresher = new Refresher(() => changes.fire(), refreshMs);
  const files = ['yaml', 'json'].map((language) => ({ language, scheme: 'file' }));
  return [
    changes,
    refresher,
    waits.onEvent(({ wait }) => wait.fileTargets.length > 0 && refresher.call()),
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration('kubeready') && refresher.call()),
    languages.registerCodeLensProvider(files, {
      onDidChangeCodeLenses: changes.event,
      provideCodeLenses: ({ uri }) => (showsCodeLens() ? lensesFor(uri, waits) : []),
    }),
  ];
}
