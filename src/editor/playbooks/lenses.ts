import {
  EventEmitter,
  languages,
  workspace,
  type CodeLens,
  type Command,
  type Disposable,
  type TextDocument,
  type Uri,
} from 'vscode';
import { allTasks } from '../../definition/playbook-task.ts';
import type { PlaybookTask } from '../../definition/playbook.ts';
import { InputError } from '../../input/error.ts';
import { objectsYaml } from '../../report/objects.ts';
import { toResult } from '../../report/result.ts';
import { headline } from '../../report/wording.ts';
import { hasPassed } from '../../wait/playbook.ts';
import { command } from '../command.ts';
import { lookOf } from '../icons.ts';
import { inert } from '../inert.ts';
import { lensAt } from '../manifests/lenses.ts';
import type { Output } from '../output.ts';
import { Refresher } from '../refresher.ts';
import { showsCodeLens } from '../settings.ts';
import { viewId } from '../tree/rows.ts';
import { startInView } from '../waits/commands.ts';
import type { Wait } from '../waits/wait.ts';
import type { Waits } from '../waits/waits.ts';
import { markedTask, markOf, playbookIn, prepare, type Answers, type TaskMark } from './tasks.ts';

/** The editor waits for a pause in the changes before it asks for lenses again. */
const refreshMs = 1_000;

/** The task that a wait stands for. */
interface Source {
  uri: Uri;
  mark: TaskMark;
  /** The task as it was when it last ran. */
  text: string;
}

/** By the wait's `again`, which each of its repeats takes over. */
const sources = new WeakMap<Wait['again'], Source>();

const textOf = ({ options, environments, variables }: PlaybookTask) =>
  JSON.stringify([options, environments, variables]);

function tasksIn(document: TextDocument): PlaybookTask[] {
  try {
    return showsCodeLens() && /k8s_info|k8s_facts|kubeready\.core/.test(document.getText())
      ? playbookIn(document).tasks
      : [];
  } catch {
    // It is being typed, and the editor's YAML support says what is wrong.
    return [];
  }
}

function resultLens({ snapshot }: Wait): Command {
  const endedAt = new Date(snapshot.startedAt + snapshot.elapsedMs);
  const when = snapshot.outcome ? ` · as of ${endedAt.toTimeString().slice(0, 5)}` : '';
  // A lens drops an ordinary space after its icon.
  const title = `$(${lookOf(snapshot).icon})\u00a0${inert(headline(snapshot))}${when}`;
  return { title, tooltip: 'Show in the Kube Ready view', command: `${viewId}.focus` };
}

function lensesFor(document: TextDocument, waits: Waits): CodeLens[] {
  const tasks = tasksIn(document);
  const run = (title: string, index?: number) => ({
    title,
    command: 'kubeready.runPlaybook',
    arguments: [document.uri, index],
  });
  const results = new Map<PlaybookTask, Wait>();
  for (const wait of waits.all.toReversed()) {
    const source = sources.get(wait.again);
    const task = source?.uri.toString() === document.uri.toString() && markedTask(tasks, source.mark);
    if (task && textOf(task) === source.text) results.set(task, wait);
  }
  return tasks.flatMap((task, index) => {
    const result = results.get(task);
    const title = task.hasUntil
      ? 'Wait until ready (by Kube Ready\'s rule, not the task\'s "until")'
      : 'Run with Kube Ready';
    return [
      ...(result ? [resultLens(result)] : []),
      ...(result?.isRunning ? [] : [run(title, index)]),
      ...(index === 0 && tasks.length > 1 ? [run(`Run all ${tasks.length} k8s_info tasks`)] : []),
    ].map((each) => lensAt(task.line, each));
  });
}

export function registerPlaybooks(waits: Waits, output: Output): Disposable[] {
  const earlier: Answers = new Map();

  /** Wait Again runs the task as its file has it then, with the same answers. */
  function repeater(source: Source, answers: Answers): Wait['again'] {
    async function again() {
      const { tasks } = playbookIn(await workspace.openTextDocument(source.uri));
      const task = markedTask(tasks, source.mark);
      if (!task) throw new InputError('The task cannot be found in its file any more. Run it from its lens.');
      const prepared = await prepare(task, source.uri, answers, earlier);
      if (prepared) Object.assign(source, { mark: markOf(tasks, tasks.indexOf(task)), text: textOf(task) });
      return prepared?.request;
    }
    sources.set(again, source);
    return again;
  }

  /** Runs one task, or all in order until one does not pass. */
  async function run(uri: Uri, only?: number): Promise<void> {
    const playbook = playbookIn(await workspace.openTextDocument(uri));
    const tasks = only === undefined ? allTasks(playbook) : playbook.tasks;
    const answers: Answers = new Map();
    const runs = [];
    for (const [index, task] of tasks.entries()) {
      if ((only ?? index) !== index) continue;
      const prepared = await prepare(task, uri, answers, earlier);
      if (!prepared) return;
      runs.push({ ...prepared, again: repeater({ uri, mark: markOf(tasks, index), text: textOf(task) }, answers) });
    }
    for (const { query, request, again } of runs) {
      const snapshot = await (await startInView(waits, request, { again })).done;
      if (!query.waits) {
        const { resources } = toResult(snapshot, { objects: true, hide: query.hide });
        output.show(objectsYaml(resources.flatMap(({ object }) => object ?? [])));
      }
      if (!hasPassed(query, snapshot)) return;
    }
  }

  const changes = new EventEmitter<void>();
  const refresher = new Refresher(() => changes.fire(), refreshMs);
  const files = ['yaml', 'ansible'].map((language) => ({ language, scheme: 'file' }));
  return [
    changes,
    refresher,
    waits.onEvent(({ wait }) => sources.has(wait.again) && refresher.call()),
    languages.registerCodeLensProvider(files, {
      onDidChangeCodeLenses: changes.event,
      provideCodeLenses: (document) => lensesFor(document, waits),
    }),
    command('runPlaybook', run),
  ];
}
