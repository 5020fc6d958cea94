import { readdirSync, statSync, type Dirent } from 'node:fs';
import { join } from 'node:path';
import { limits } from './limits.ts';

/** Hidden entries are other tools' business: .git, .github, and the lock files of editors. */
export const isOurBusiness = ({ name }: Dirent) => !name.startsWith('.') && name !== 'node_modules';

export const byName = (a: Dirent, b: Dirent) => (a.name < b.name ? -1 : 1);

/** Runs a file operation that is only an attempt, as in a search through folders that may not be ours to read. */
export function ifReadable<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch {
    return undefined;
  }
}

export const isFolder = (path: string) => ifReadable(() => statSync(path).isDirectory()) === true;
export const isFile = (path: string) => ifReadable(() => statSync(path).isFile()) === true;

/** For each folder at or below `root`, the nearest first, its files whose names fit. */
export function* filesByFolder(root: string, fits: (name: string) => boolean): Generator<string[]> {
  const folders = [root];
  for (const folder of folders) {
    const found: string[] = [];
    const entries = ifReadable(() => readdirSync(folder, { withFileTypes: true })) ?? [];
    for (const entry of entries.filter(isOurBusiness).sort(byName)) {
      if (entry.isDirectory() && folders.length < limits.searchedFolders) folders.push(join(folder, entry.name));
      else if (!entry.isDirectory() && fits(entry.name)) found.push(join(folder, entry.name));
    }
    yield found;
  }
}

export const searchFiles = (root: string, fits: (name: string) => boolean) => [...filesByFolder(root, fits)].flat();
