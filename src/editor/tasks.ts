import { isDeepStrictEqual } from 'node:util';
import { CustomExecution, EventEmitter, Task, tasks, TaskScope, workspace } from 'vscode';
import type { Disposable, Pseudoterminal, TaskDefinition, WorkspaceFolder } from 'vscode';
import { readSaved } from '../definition/saved.ts';
import { definitionSchema } from '../definition/schema.ts';
import { items, record } from '../kubernetes/fields.ts';
import { badInputExitCode, exitCode } from '../report/result.ts';
import { textReport } from '../report/text.ts';
import { ansiPaint } from '../report/colours.ts';
import { loggedProgress } from '../report/progress-log.ts';
import { printable } from '../text/printable.ts';
import { messageOf } from '../text/words.ts';
import { lastSnapshot } from './waits/outcome.ts';
import { savedRequest, type WaitRequest } from './waits/request.ts';
import type { Waits } from './waits/waits.ts';

const type = 'kubeready';
const controlC = '\x03';

function terminalFor(waits: Waits, request: () => WaitRequest): Pseudoterminal {
  const writes = new EventEmitter<string>();
  const closes = new EventEmitter<number>();
  const controller = new AbortController();
  const write = (text: string) => writes.fire(text.replaceAll('\n', '\r\n'));
  const progress = loggedProgress(write, false);

  async function run(): Promise<number> {
    try {
      const caller = { signal: controller.signal, isQuiet: true, onUpdate: progress.show.bind(progress) };
      const last = await lastSnapshot(await waits.start(request(), caller));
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

const editorKeys =
  /^(type|label|detail|group|presentation|problemMatcher|depends(On|Order)|runOptions|options|isBackground|promptOnClose|icon|hide|windows|linux|osx|identifier|inAgents)$/;

/** The editor drops keys that it does not know, so a slip would make a task wait for something else. */
function droppedKeys({ name, definition }: Task, folder: WorkspaceFolder | undefined): [string, unknown][] {
  const { workspaceFolderValue, workspaceValue, globalValue } =
    workspace.getConfiguration('tasks', folder).inspect('tasks') ?? {};
  const own = [workspaceFolderValue, workspaceValue, globalValue].flatMap(items).filter((task) => task.type === type);
  const keys = Object.keys(definitionSchema.entries);
  const isSame = (task: Record<string, unknown>) => keys.every((key) => isDeepStrictEqual(task[key], definition[key]));
  const written = own.find(({ label }) => label === name) ?? own.find((task) => !task.label && isSame(task));
  return Object.entries(written ?? {}).filter(([key]) => !keys.includes(key) && !editorKeys.test(key));
}

export function registerTasks(waits: Waits): Disposable[] {
  function taskFor(
    written: TaskDefinition,
    scope: WorkspaceFolder | TaskScope,
    name: string,
    request: (resolved: TaskDefinition) => WaitRequest,
  ): Task {
    // The editor fills in variables such as ${input:namespace} before it calls this.
    const execution = new CustomExecution((resolved) => Promise.resolve(terminalFor(waits, () => request(resolved))));
    return new Task(written, scope, name, type, execution, []);
  }

  function resolveTask(task: Task): Task {
    const { scope = TaskScope.Workspace, name } = task;
    const folder = typeof scope === 'object' ? scope : undefined;
    return taskFor(task.definition, scope, name, (resolved) => {
      const given = Object.entries(resolved).filter(([key]) => key !== 'type' && key !== '_key');
      const definition = Object.fromEntries([...given, ...droppedKeys(task, folder)]);
      return { definition, mode: 'wait', name, folder: folder?.uri.fsPath };
    });
  }

  function savedTasks(folder: WorkspaceFolder): Task[] {
    const { fsPath } = folder.uri;
    try {
      return [...(readSaved(fsPath)?.waits ?? [])].map(([name, wait]) =>
        taskFor({ ...record(wait), type }, folder, name, () => savedRequest(fsPath, name)),
      );
    } catch {
      // The other folders keep their tasks, and any wait in this one says what is wrong.
      return [];
    }
  }

  const provideTasks = () => workspace.workspaceFolders?.flatMap(savedTasks);
  return [tasks.registerTaskProvider(type, { provideTasks, resolveTask })];
}
