// Tells each wait when one of its files changes on disk, whoever wrote it: the editor, git or a script.
import { statSync } from 'node:fs';
import { basename, dirname, sep } from 'node:path';
import { Disposable, workspace, type Uri } from 'vscode';
import { ifReadable, isFolder } from '../../input/folders.ts';
import type { Wait } from '../waits/wait.ts';
import type { Waits } from '../waits/waits.ts';
import { FolderWatch } from './folder-watch.ts';

/** A checkout or a save of several files is read once. */
const settleMs = 100;

const statOf = (path: string) => ifReadable(() => statSync(path));

const isInside = (path: string, folder: string) => path.startsWith(folder.endsWith(sep) ? folder : folder + sep);

/** Whether a change at `changed` can alter what was read from `path`, a file or a folder's own entries. */
function affects(changed: string, path: string): boolean {
  if (changed === path) return true;
  // The deletion of a folder is told once, and not for each file in it.
  if (isInside(path, changed)) return !statOf(changed);
  const name = basename(changed);
  if (dirname(changed) !== path || name.startsWith('.')) return false;
  return /\.(ya?ml|json)$/i.test(name) || isFolder(changed);
}

/** The news of a write may arrive after a quick wait has already read it. */
function isNewTo({ isRunning, files, snapshot }: Wait, changed: string): boolean {
  return isRunning || (files.are !== 'changed' && (statOf(changed)?.ctimeMs ?? Infinity) >= snapshot.startedAt);
}

/** A file is watched through its folder, since many programs save by replacing it. */
const folderToWatch = (path: string) => (isFolder(path) ? path : dirname(path));

export function registerFollowing(waits: Waits): Disposable[] {
  const watchers = new FolderWatch(onChange);
  const behind = new Set<Wait>();
  let timer: NodeJS.Timeout | undefined;

  async function catchUp(): Promise<void> {
    const due = waits.all.filter((wait) => behind.has(wait));
    behind.clear();
    await Promise.all(due.map((wait) => waits.filesChanged(wait)));
    timer = behind.size > 0 ? setTimeout(() => void catchUp(), settleMs) : undefined;
  }

  function onChange({ fsPath }: Uri): void {
    for (const wait of waits.all)
      if (wait.plan.paths.some((path) => affects(fsPath, path)) && isNewTo(wait, fsPath)) behind.add(wait);
    if (behind.size > 0) timer ??= setTimeout(() => void catchUp(), settleMs);
  }

  let watchedFor: unknown[] = [];
  function watchPlans(): void {
    const lists = waits.all.map(({ plan }) => plan.paths);
    if (lists.length === watchedFor.length && lists.every((paths, index) => paths === watchedFor[index])) return;
    watchedFor = lists;
    watchers.set(lists.flat().map(folderToWatch));
  }

  return [
    waits.onEvent(watchPlans),
    // A save is known at once, where a watcher takes its time.
    workspace.onDidSaveTextDocument(({ uri }) => onChange(uri)),
    watchers,
    new Disposable(() => clearTimeout(timer)),
  ];
}
