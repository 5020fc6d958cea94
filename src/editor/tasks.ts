import { CustomExecution, EventEmitter, Task, tasks, TaskScope, workspace } from 'vscode';
import type { Disposable, Pseudoterminal, TaskDefinition, WorkspaceFolder } from 'vscode';
import { readSaved } from '../definition/saved.ts';
import { definitionSchema } from '../definition/schema.ts';
import { items } from '../kubernetes/fields.ts';
import { badInputExitCode, exitCode } from '../report/result.ts';
import { textReport } from '../report/text.ts';
import { ansiPaint } from '../terminal/colours.ts';
import { loggedProgress } from '../terminal/progress.ts';
import { nearMatch } from '../text/near-match.ts';
import { printable } from '../text/printable.ts';
import { messageOf } from '../text/words.ts';
import { lastSnapshot } from './waits/outcome.ts';
import type { WaitRequest } from './waits/request.ts';
import type { Waits } from './waits/waits.ts';

const type = 'kubeready';
const controlC = '\x03';

function terminalFor(waits: Waits, request: WaitRequest): Pseudoterminal {
  const writes = new EventEmitter<string>();
  const closes = new EventEmitter<number>();
  const controller = new AbortController();
  const write = (text: string) => writes.fire(text.replaceAll('\n', '\r\n'));
  const progress = loggedProgress(write, false);

  async function run(): Promise<number> {
    try {
      const caller = { signal: controller.signal, isQuiet: true, onUpdate: progress.show.bind(progress) };
      const last = await lastSnapshot(await waits.start(request, caller));
      write(`${textReport(last, ansiPaint)}\n`);
      return exitCode(last);
    } catch (error) {
      write(`kubeready: ${printable(messageOf(error))}\n`);
      return badInputExitCode;
    }
  }
  return {
    onDidWrite: writes.event,
    onDidClose: closes.event,
    // It must close with a number, or a launch that depends on it stops without a word.
    open: () => void run().then((code) => closes.fire(code)),
    close: () => controller.abort(),
    handleInput: (input) => input === controlC && controller.abort(),
  };
}

/** The editor drops keys that it does not know, so a slip would make a task wait for something else. */
function misspeltKeys(label: string, scope: WorkspaceFolder | undefined): [string, unknown][] {
  const written = items(workspace.getConfiguration('tasks', scope).get('tasks')).find((task) => task.label === label);
  const keys = Object.keys(definitionSchema.entries);
  return Object.entries(written ?? {}).filter(([key]) => !keys.includes(key) && nearMatch(key, keys));
}

export function registerTasks(waits: Waits): Disposable[] {
  function taskFor(written: TaskDefinition, scope: WorkspaceFolder | TaskScope, name: string): Task {
    const folder = typeof scope === 'object' ? scope : undefined;
    // The editor fills in variables such as ${input:namespace} before it calls this.
    const execution = new CustomExecution((resolved) => {
      const given = Object.entries(resolved).filter(([key]) => key !== 'type' && key !== '_key');
      const definition = Object.fromEntries([...given, ...misspeltKeys(name, folder)]);
      return Promise.resolve(terminalFor(waits, { definition, mode: 'wait', name, folder: folder?.uri.fsPath }));
    });
    return new Task(written, scope, name, type, execution, []);
  }

  const savedTasks = (folder: WorkspaceFolder) =>
    [...(readSaved(folder.uri.fsPath)?.waits ?? [])].map(([name, wait]) => taskFor({ type, ...wait }, folder, name));

  return [
    tasks.registerTaskProvider(type, {
      provideTasks: () => workspace.workspaceFolders?.flatMap(savedTasks),
      resolveTask: ({ definition, scope = TaskScope.Workspace, name }) => taskFor(definition, scope, name),
    }),
  ];
}
