// The editor skips a task that it cannot find, and goes on with the chain. So every task that is referred to is
// provided, whatever is wrong with it, and says so when it runs.
import { CustomExecution, Task, tasks, TaskScope, workspace } from 'vscode';
import type { Disposable, TaskDefinition, WorkspaceFolder } from 'vscode';
import { readSaved } from '../../definition/saved.ts';
import { isRecord, record } from '../../kubernetes/fields.ts';
import { savedRequest, type WaitRequest } from '../waits/request.ts';
import type { Waits } from '../waits/waits.ts';
import { taskRequest } from './request.ts';
import { terminalFor } from './terminal.ts';
import { referencesIn, taskType, writtenTasks } from './written.ts';

const prefix = `${taskType}: `;

function savedWaitsIn({ uri }: WorkspaceFolder): Map<string, unknown> {
  try {
    return readSaved(uri.fsPath)?.waits ?? new Map<string, unknown>();
  } catch {
    return new Map();
  }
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
    return new Task(written, scope, name, taskType, execution, []);
  }

  function resolveTask({ definition, scope = TaskScope.Workspace, name }: Pick<Task, 'definition' | 'scope' | 'name'>) {
    const folder = typeof scope === 'object' ? scope : undefined;
    return taskFor(definition, scope, name, (resolved) => taskRequest(name, definition, resolved, folder));
  }

  function tasksOf(folder: WorkspaceFolder): Task[] {
    const saved = savedWaitsIn(folder);
    const labels = new Set(writtenTasks(folder).map(({ label }) => label));
    const references = referencesIn(folder).filter((each) => !labels.has(each));
    const named = references.flatMap((each) =>
      typeof each === 'string' && each.startsWith(prefix) ? each.slice(prefix.length) : [],
    );
    // The label keeps apart two waits with the same definition.
    const savedTask = (name: string) =>
      taskFor({ ...record(saved.get(name)), type: taskType, label: prefix + name }, folder, name, () =>
        savedRequest(folder.uri.fsPath, name),
      );
    const inline = references.filter((each): each is TaskDefinition => isRecord(each) && each.type === taskType);
    return [
      ...[...new Set([...saved.keys(), ...named])].map(savedTask),
      ...inline.map((definition, index) => resolveTask({ definition, scope: folder, name: `dependency ${index + 1}` })),
    ];
  }

  const provideTasks = () => workspace.workspaceFolders?.flatMap(tasksOf);
  return [tasks.registerTaskProvider(taskType, { provideTasks, resolveTask })];
}
