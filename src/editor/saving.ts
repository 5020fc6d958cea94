import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Range, Uri, window, workspace, WorkspaceEdit, type Disposable } from 'vscode';
import { parseSaved, savedFileName } from '../definition/saved.ts';
import { InputError } from '../input/error.ts';
import { withSavedWait } from './saved-text.ts';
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

async function save(wait: Wait): Promise<void> {
  const folder = folderOf(wait.request);
  if (!folder) throw new InputError(`Open a folder first: saved waits are kept in its ${savedFileName}.`);
  if (!workspaceFolders().includes(folder)) throw new InputError('This wait is on a file outside the workspace.');
  if (wait.request.kubeconfig) throw new InputError('This wait has a kubeconfig of its own, which a saved one cannot.');
  const uri = Uri.file(join(folder, savedFileName));
  // Through the editor's own document, so that unsaved changes, the encoding and undo all survive.
  const open = async () => (existsSync(uri.fsPath) ? workspace.openTextDocument(uri) : undefined);
  const name = (await askName(wait, parseSaved((await open())?.getText() ?? '', folder).waits))?.trim();
  if (!name) return;

  const existing = await open();
  // The file is shared, and contexts have other names on other machines. So one is saved only if the user chose it.
  const definition = { ...wait.repeat.definition, context: wait.request.definition.context };
  const text = await withSavedWait(existing?.getText() ?? '', name, definition);
  const edit = new WorkspaceEdit();
  if (existing) edit.replace(uri, new Range(0, 0, existing.lineCount, 0), text);
  else edit.createFile(uri, { contents: Buffer.from(text) });
  const isSaved = (await workspace.applyEdit(edit)) && (!existing || (await existing.save()) || !existing.isDirty);
  if (!isSaved) throw new Error(`Cannot write ${savedFileName}.`);
  await window.showTextDocument(uri);
}

export const registerSaving = (waits: Waits): Disposable[] => [waitCommand('save', waits, save)];
