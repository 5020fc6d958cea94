// Which overlays use a file, and which of them the user means.
import { basename } from 'node:path';
import { EventEmitter, Uri, window, workspace, type Disposable, type Memento } from 'vscode';
import { overlaysUsing } from '../../definition/kustomize/overlays.ts';
import { texts } from '../../kubernetes/fields.ts';
import { inert } from '../inert.ts';
import { folderFor, pathFrom } from './declared.ts';

const storageKey = 'overlays';
const mostChosen = 20;

const changes = new EventEmitter<void>();
const lastFound = new Map<string, Promise<string[]>>();
let storage: Memento | undefined;

export const onDidChangeOverlays = changes.event;

/** The latest first. */
const chosen = () => texts(storage?.get(storageKey));

/** The folders of the topmost kustomizations that use a file. */
export function overlaysOf(uri: Uri): Promise<string[]> {
  const found = overlaysUsing(uri.fsPath, folderFor(uri));
  lastFound.set(uri.fsPath, found);
  return found;
}

/** The same without a new search, for what is asked at every keystroke. */
export const knownOverlaysOf = (uri: Uri) => lastFound.get(uri.fsPath) ?? overlaysOf(uri);

/** The only one, or the one that the user chose last. */
export const meantOverlay = (overlays: readonly string[]) =>
  overlays.length === 1 ? overlays[0] : chosen().find((folder) => overlays.includes(folder));

export async function chooseOverlay(folder: string): Promise<void> {
  await storage?.update(storageKey, [...new Set([folder, ...chosen()])].slice(0, mostChosen));
  changes.fire();
}

export async function askOverlay(overlays: readonly string[]): Promise<string | undefined> {
  const items = overlays.map((folder) => {
    const uri = Uri.file(folder);
    return { label: inert(basename(folder)), description: inert(pathFrom(folderFor(uri), uri)), folder };
  });
  const picked = await window.showQuickPick(items, {
    title: 'Kustomize',
    placeHolder: 'Which overlay is applied? Your choice is remembered.',
    matchOnDescription: true,
  });
  if (picked) await chooseOverlay(picked.folder);
  return picked?.folder;
}

export function registerOverlays(workspaceState: Memento): Disposable[] {
  storage = workspaceState;
  const watcher = workspace.createFileSystemWatcher('**/{kustomization.yaml,kustomization.yml,Kustomization}');
  const forget = () => {
    lastFound.clear();
    changes.fire();
  };
  const events = [watcher.onDidCreate, watcher.onDidChange, watcher.onDidDelete];
  // A folder that is moved or deleted takes its kustomization with it, of which the watcher says nothing.
  const folderEvents = [workspace.onDidRenameFiles(forget), workspace.onDidDeleteFiles(forget)];
  return [watcher, ...events.map((event) => event(forget)), ...folderEvents];
}
