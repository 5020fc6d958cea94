// What tasks.json and launch.json hold. The editor shows a provider only the keys that it has declared.
import { workspace, type WorkspaceFolder } from 'vscode';
import { items, record } from '../../kubernetes/fields.ts';

export const taskType = 'kubeready';

const platform = process.platform === 'win32' ? 'windows' : process.platform === 'darwin' ? 'osx' : 'linux';

/** A key of the folder's file, the workspace's and the user's, in that order. */
function valuesOf(file: 'tasks' | 'launch', key: string, folder: WorkspaceFolder | undefined): unknown[] {
  const { workspaceFolderValue, workspaceValue, globalValue } =
    workspace.getConfiguration(file, folder).inspect(key) ?? {};
  // A workspace of one folder has its file in both places.
  return [
    workspaceFolderValue,
    workspace.workspaceFile || !workspaceFolderValue ? workspaceValue : undefined,
    globalValue,
  ];
}

export const writtenTasks = (folder: WorkspaceFolder | undefined) => valuesOf('tasks', 'tasks', folder).flatMap(items);

/** What tasks and launches want run first: labels, or definitions. */
export function referencesIn(folder: WorkspaceFolder): unknown[] {
  const launches = ['configurations', 'compounds'].flatMap((key) => valuesOf('launch', key, folder).flatMap(items));
  return [...writtenTasks(folder), ...launches]
    .flatMap((entry) => [entry, record(entry[platform])])
    .flatMap(({ dependsOn, preLaunchTask }) => dependsOn ?? preLaunchTask ?? []);
}

/** The options that a task has for this platform alone. */
export const platformOptions = (task: Record<string, unknown>) => record(record(task[platform]).options);

/** The options that stand at the top of tasks.json, for all of its tasks. */
export function sharedOptions(folder: WorkspaceFolder | undefined): Record<string, unknown>[] {
  return ['options', `${platform}.options`].flatMap((key) => items(valuesOf('tasks', key, folder)));
}
