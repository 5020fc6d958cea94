import { basename } from 'node:path';
import { workspace } from 'vscode';
import { asList } from '../../definition/names.ts';
import { readSaved, savedFileName, savedWait, type Saved } from '../../definition/saved.ts';
import type { Definition, TargetDefinition } from '../../definition/schema.ts';
import { InputError } from '../../input/error.ts';
import { isRecord, texts } from '../../kubernetes/fields.ts';
import { splitTarget } from '../../report/command-line.ts';
import { isSamePath, pathKey } from '../../programs/paths.ts';
import { printable } from '../../text/printable.ts';
import { firstFew, shortened } from '../../text/words.ts';
import type { StartOptions } from '../../wait/start.ts';
import { accessSettings, defaultTimeout } from '../settings.ts';

/** All that it takes to start a wait. It is plain data, so that it can outlive the window. */
export interface WaitRequest {
  definition: Definition;
  mode: 'wait' | 'query' | 'monitor';
  /** Of a saved wait or a task. */
  name?: string;
  /** Whether `definition` is just what `kubeready.yaml` has under `name`. */
  isSaved?: boolean;
  /** Where paths start from and `kubeready.yaml` is. Default: the workspace's first folder. */
  folder?: string;
  /** One that a playbook or another extension chose, in place of the user's. Several are merged. */
  kubeconfig?: string | string[];
  kindInAnyGroup?: boolean;
  notes?: string[];
}

export const workspaceFolders = () => (workspace.workspaceFolders ?? []).map(({ uri }) => uri.fsPath);

export const folderOf = ({ folder }: WaitRequest) => folder ?? workspaceFolders()[0];

export const openDocument = (path: string) =>
  workspace.textDocuments.find(({ uri }) => uri.scheme === 'file' && isSamePath(uri.fsPath, path));

export function accessOptions({ kubeconfig }: WaitRequest) {
  if (kubeconfig && !workspace.isTrusted)
    throw new InputError('A kubeconfig can run programs, so one that the workspace names needs a trusted workspace.');
  return { ...accessSettings(), ...(kubeconfig && { kubeconfig }) };
}

export function startOptions(request: WaitRequest): StartOptions {
  const folder = folderOf(request);
  return {
    ...accessOptions(request),
    mode: request.mode,
    kindInAnyGroup: request.kindInAnyGroup,
    notes: request.notes,
    cwd: folder,
    rules: folder ? readSaved(folder)?.rules : undefined,
    mayRunPrograms: workspace.isTrusted,
    unsaved(path) {
      const document = openDocument(path);
      return document?.isDirty ? document.getText() : undefined;
    },
  };
}

export const requestIn = (saved: Saved, name: string, mode: WaitRequest['mode'] = 'wait'): WaitRequest => ({
  definition: savedWait(saved, name),
  mode,
  name,
  isSaved: true,
  folder: saved.folder,
});

/** A saved wait as its file has it now. */
export function savedRequest(folder: string, name: string, mode?: WaitRequest['mode']): WaitRequest {
  const saved = readSaved(folder);
  if (!saved) throw new InputError(`There is no ${savedFileName} in ${folder}.`);
  return requestIn(saved, name, mode);
}

export const upToDate = (request: WaitRequest) =>
  request.isSaved ? savedRequest(request.folder!, request.name!, request.mode) : request;

/** What is not a mapping is left for the validator to refuse. */
export const withDefaultTimeout = (definition: Definition): Definition =>
  isRecord(definition) ? { ...definition, timeout: definition.timeout ?? defaultTimeout() } : definition;

export type Place = Pick<Definition, 'context' | 'namespace'>;

/** The request with its context and namespace written in, so that no change to the kubeconfig sends it elsewhere. */
export function pinned(request: WaitRequest, { context, namespace }: Place): WaitRequest {
  const definition = { ...request.definition };
  // A Pod's service account is no context that a kubeconfig could name.
  if (context && context !== 'in-cluster') definition.context ??= context;
  if (!definition.allNamespaces) definition.namespace ??= namespace;
  return { ...request, definition };
}

/** Equal for requests that would do the same. */
export const keyOf = (request: WaitRequest) =>
  JSON.stringify([
    Object.entries(request.definition)
      .filter(([, value]) => value !== undefined)
      .sort(),
    request.mode,
    request.name,
    pathKey(folderOf(request) ?? ''),
    request.kubeconfig,
  ]);

/** What tells a wait from another of the same title. */
export function particularsOf({ definition, folder }: WaitRequest): string[] {
  const { namespace, context } = definition;
  const root = folder && workspaceFolders().length > 1 ? basename(folder) : '';
  return texts([namespace, context, root]).filter((each, index, all) => all.indexOf(each) === index);
}

function targetTitle(target: TargetDefinition): string {
  const { words, own } = splitTarget(target);
  return [words.at(-1), own.selector, own.fieldSelector].filter(Boolean).join(' ');
}

/** What a wait asks beyond ready. */
function demandsOf({ for: goal, image, targets = [] }: Definition): string[] {
  const goals = targets.length > 0 ? targets.map((target) => splitTarget(target).own.for ?? goal) : [goal];
  const distinct = [...new Set(goals.flatMap((each) => asList(each ?? 'ready')))];
  return [...(distinct.some((each) => each !== 'ready') ? distinct : []), ...asList(image)];
}

/** `deployment/web`, `deployment/web (delete)` */
export function titleOf({ name, definition }: WaitRequest): string {
  const { targets = [], only, namespace, allNamespaces, selector } = definition;
  const everything = `Everything${allNamespaces ? ' in all namespaces' : namespace ? ` in ${namespace}` : ''}`;
  const what = firstFew(only ? asList(only) : targets.map(targetTitle), 2) || everything;
  const demands = demandsOf(definition).join(', ');
  const words = name === undefined ? [what, selector] : [name];
  return printable([...words, demands && `(${shortened(demands, 60)})`].filter(Boolean).join(' '));
}
