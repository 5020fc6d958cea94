import { homedir } from 'node:os';
import { relative, resolve, sep } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { TaskDefinition, WorkspaceFolder } from 'vscode';
import { definitionSchema } from '../../definition/schema.ts';
import { InputError } from '../../input/error.ts';
import { isRecord, record, text } from '../../kubernetes/fields.ts';
import { isSamePath } from '../../programs/paths.ts';
import { accessSettings } from '../settings.ts';
import { workspaceFolders, type WaitRequest } from '../waits/request.ts';
import { platformOptions, sharedOptions, taskType, writtenTasks } from './written.ts';

const definitionKeys = Object.keys(definitionSchema.entries);
const editorKeys =
  /^(_key|type|label|detail|group|presentation|problemMatcher|depends(On|Order)|runOptions|options|isBackground|promptOnClose|icon|hide|windows|linux|osx|identifier|inAgents)$/;

/** The editor fills in no variable outside the keys that we declare. */
const filledIn = (value: unknown, root: string) =>
  text(value)
    .replaceAll('${workspaceFolder}', () => root)
    .replaceAll('${userHome}', homedir);

const kubeconfigIn = ({ env }: Record<string, unknown>) =>
  Object.entries(record(env)).find(([name]) => name.toUpperCase() === 'KUBECONFIG')?.[1];

/** The tasks around this one would work on one cluster, and it would judge another. */
function refuseKubeconfig(own: Record<string, unknown>[], shared: Record<string, unknown>[], root: string): void {
  const advice = 'Choose the file with the setting kubeready.kubeconfig';
  if (own.some(kubeconfigIn))
    throw new InputError(
      `A task cannot set options.env.KUBECONFIG. Remove it. ${advice}, or the cluster with "context".`,
    );
  const ours = text(accessSettings().kubeconfig ?? process.env.KUBECONFIG);
  const other = shared.map(kubeconfigIn).find((path) => path && !isSamePath(resolve(root, filledIn(path, root)), ours));
  if (other)
    throw new InputError(`tasks.json sets options.env.KUBECONFIG to ${text(other)}, which is not ours. ${advice}.`);
}

/** A target whose path started from `cwd`, with one that starts from `root`, as saved and repeated waits need it. */
function rebased(target: unknown, cwd: string, root: string): unknown {
  if (!isRecord(target)) return target;
  const key = 'kustomize' in target ? 'kustomize' : 'manifest';
  const path = text(target[key]);
  return path ? { ...target, [key]: relative(root, resolve(root, cwd, path)).replaceAll(sep, '/') || '.' } : target;
}

/** The wait that a task stands for. `resolved` is `declared` with its variables filled in. */
export function taskRequest(
  name: string,
  declared: TaskDefinition,
  resolved: TaskDefinition,
  folder: WorkspaceFolder | undefined,
): WaitRequest {
  const root = folder?.uri.fsPath ?? workspaceFolders()[0] ?? homedir();
  const isThis = (task: Record<string, unknown>) =>
    ['label', 'options', ...definitionKeys].every((key) => isDeepStrictEqual(task[key], declared[key]));
  // The editor drops keys that it does not know, so a slip would make a task wait for something else.
  const written = writtenTasks(folder).find((task) => task.type === taskType && isThis(task)) ?? {};
  const entries = Object.entries({ ...written, ...declared, ...resolved });
  const definition = Object.fromEntries(entries.filter(([key]) => !editorKeys.test(key)));

  const [options, forPlatform] = [record(resolved.options), platformOptions(written)];
  refuseKubeconfig([options, forPlatform], sharedOptions(folder), root);
  const cwd = filledIn(forPlatform.cwd, root) || text(options.cwd);
  if (cwd && Array.isArray(definition.targets))
    definition.targets = definition.targets.map((target) => rebased(target, cwd, root));
  return { definition, mode: 'wait', name, folder: folder?.uri.fsPath };
}
