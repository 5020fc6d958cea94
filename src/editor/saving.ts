import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Range, Uri, window, workspace, WorkspaceEdit, type Disposable } from 'vscode';
import { asList } from '../definition/names.ts';
import { parseSaved, savedFileName } from '../definition/saved.ts';
import { InputError } from '../input/error.ts';
import { isSamePath } from '../programs/paths.ts';
import { listed } from '../text/words.ts';
import { showError } from './command.ts';
import { withSavedWait } from './saved-text.ts';
import { accessSettings, SettingError } from './settings.ts';
import { folderOf, workspaceFolders } from './waits/request.ts';
import { waitCommand } from './waits/wait-command.ts';
import type { Wait } from './waits/wait.ts';
import type { Waits } from './waits/waits.ts';

function askName({ title }: Wait, taken: ReadonlyMap<string, unknown>) {
  return window.showInputBox({
    title: 'Save this wait',
    prompt: `Its name in ${savedFileName}`,
    value: title
      .toLowerCase()
      .match(/[a-z0-9]+/g)
      ?.join('-'),
    validateInput: (name) => (taken.has(name.trim()) ? 'There is a saved wait of that name already.' : undefined),
  });
}

/**
 * The file is shared, and contexts have other names on other machines. So one is saved only if the user chose it, or
 * if the wait had a kubeconfig of its own, which is never saved, and would otherwise go to another cluster.
 */
async function contextToSave({ request, access }: Wait): Promise<{ context?: string; caveat?: SettingError }> {
  if (!request.kubeconfig) return { context: request.definition.context };
  const { context, server } = access;
  const { resolveAccess } = await import('../cluster/access/access.ts');
  let ownServer: string;
  try {
    ownServer = resolveAccess(context, accessSettings()).server;
  } catch {
    const files = listed(asList(request.kubeconfig));
    const advice = `The wait is saved without its kubeconfig. To run it, add ${files} to KUBECONFIG or name it in the setting.`;
    return { context, caveat: new SettingError('kubeconfig', advice) };
  }
  if (ownServer === server) return { context };
  throw new SettingError(
    'kubeconfig',
    `A saved wait uses your own kubeconfig, in which the context "${context}" is another cluster.`,
  );
}

async function save(wait: Wait): Promise<void> {
  const folder = folderOf(wait.request);
  if (!folder) throw new InputError(`Open a folder first: saved waits are kept in its ${savedFileName}.`);
  if (!workspaceFolders().some((each) => isSamePath(each, folder)))
    throw new InputError('This wait is on a file outside the workspace.');
  const { context, caveat } = await contextToSave(wait);
  const uri = Uri.file(join(folder, savedFileName));
  // Through the editor's own document, so that unsaved changes, the encoding and undo all survive.
  const open = async () => (existsSync(uri.fsPath) ? workspace.openTextDocument(uri) : undefined);
  const name = (await askName(wait, parseSaved((await open())?.getText() ?? '', folder).waits))?.trim();
  if (!name) return;

  const existing = await open();
  const text = await withSavedWait(existing?.getText() ?? '', name, { ...wait.repeat.definition, context });
  const edit = new WorkspaceEdit();
  if (existing) edit.replace(uri, new Range(0, 0, existing.lineCount, 0), text);
  else edit.createFile(uri, { contents: Buffer.from(text) });
  const isSaved = (await workspace.applyEdit(edit)) && (!existing || (await existing.save()) || !existing.isDirty);
  if (!isSaved) throw new Error(`Cannot write ${savedFileName}.`);
  await window.showTextDocument(uri);
  if (caveat) showError(caveat);
}

export const registerSaving = (waits: Waits): Disposable[] => [waitCommand('save', waits, save)];
