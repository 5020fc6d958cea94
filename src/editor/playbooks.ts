import { dirname } from 'node:path';
import { languages, workspace, type CodeLens, type Disposable, type TextDocument, type Uri } from 'vscode';
import { parsePlaybook, type PlaybookTask } from '../definition/playbook.ts';
import { objectsYaml } from '../report/objects.ts';
import { toResult } from '../report/result.ts';
import { hasPassed, taskOptions } from '../wait/playbook.ts';
import { command } from './command.ts';
import { folderFor } from './manifests/declared.ts';
import { lensAt } from './manifests/lenses.ts';
import type { Output } from './output.ts';
import { showsCodeLens } from './settings.ts';
import { startInView } from './waits/commands.ts';
import { accessOptions, type WaitRequest } from './waits/request.ts';
import type { Waits } from './waits/waits.ts';

const tasksIn = (document: TextDocument) =>
  parsePlaybook(document.getText(), workspace.asRelativePath(document.uri, false));

function lensesFor(document: TextDocument): CodeLens[] {
  let tasks: PlaybookTask[];
  try {
    tasks = showsCodeLens() && document.getText().includes('k8s_info') ? tasksIn(document) : [];
  } catch {
    // It is being typed, and the editor's YAML support says what is wrong.
    return [];
  }
  const run = (line: number, title: string, index?: number) =>
    lensAt(line, { title, command: 'kubeready.runPlaybook', arguments: [document.uri, index] });
  return tasks.flatMap(({ line }, index) => [
    run(line, 'Run with Kube Ready', index),
    ...(index === 0 && tasks.length > 1 ? [run(line, `Run all ${tasks.length} k8s_info tasks`)] : []),
  ]);
}

function prepare(task: PlaybookTask, uri: Uri) {
  const query = task.read();
  const { mode = 'wait', kubeconfig, kindInAnyGroup, notes } = taskOptions(query, dirname(uri.fsPath));
  const { definition } = query;
  const request: WaitRequest = {
    definition,
    mode,
    kubeconfig,
    kindInAnyGroup,
    notes,
    name: task.name,
    folder: folderFor(uri),
  };
  // A task that would be refused should not show so only after the others have been waited for.
  accessOptions(request);
  return { query, request };
}

export function registerPlaybooks(waits: Waits, output: Output): Disposable[] {
  /** Runs one task, or all in order until one does not pass. */
  async function run(uri: Uri, only?: number): Promise<void> {
    const tasks = tasksIn(await workspace.openTextDocument(uri)).filter((_, index) => (only ?? index) === index);
    for (const { query, request } of tasks.map((task) => prepare(task, uri))) {
      const snapshot = await (await startInView(waits, request)).done;
      if (!query.waits) {
        const { resources } = toResult(snapshot, { objects: true, hide: query.hide });
        output.show(objectsYaml(resources.flatMap(({ object }) => object ?? [])));
      }
      if (!hasPassed(query, snapshot)) return;
    }
  }
  const files = ['yaml', 'ansible'].map((language) => ({ language, scheme: 'file' }));
  return [languages.registerCodeLensProvider(files, { provideCodeLenses: lensesFor }), command('runPlaybook', run)];
}
