import { Disposable, RelativePattern, Uri, workspace } from 'vscode';

/** Watches some folders' own entries. The editor's recursive watcher can miss a folder that was made a moment ago. */
export class FolderWatch {
  readonly #watchers = new Map<string, Disposable>();
  readonly #onChange: (uri: Uri) => void;

  constructor(onChange: (uri: Uri) => void) {
    this.#onChange = onChange;
  }

  /** Watches these, and no others. */
  set(folders: readonly string[]): void {
    const wanted = new Set(folders);
    for (const [folder, watcher] of this.#watchers) {
      if (wanted.has(folder)) continue;
      watcher.dispose();
      this.#watchers.delete(folder);
    }
    for (const folder of wanted) if (!this.#watchers.has(folder)) this.#watchers.set(folder, this.#watch(folder));
  }

  dispose(): void {
    this.set([]);
  }

  #watch(folder: string): Disposable {
    const watcher = workspace.createFileSystemWatcher(new RelativePattern(Uri.file(folder), '*'));
    const events = [watcher.onDidCreate, watcher.onDidChange, watcher.onDidDelete];
    return Disposable.from(watcher, ...events.map((event) => event(this.#onChange)));
  }
}
