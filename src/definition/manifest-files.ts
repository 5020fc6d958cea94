import { createReadStream, readdirSync, statSync } from 'node:fs';
import { isAbsolute, join, relative, resolve } from 'node:path';
import { InputError } from '../input/error.ts';
import { checkSize, onFile, readStream, readText } from '../input/text.ts';
import { firstFew } from '../text/words.ts';
import { parseManifest, type Declared } from './manifest.ts';

export interface FileOptions {
  /** What relative paths start from. Default: the process's folder. */
  cwd?: string;
  /** The text of a file that is open with unsaved changes, by its absolute path. */
  unsaved?: (path: string) => string | undefined;
  /** What the path `-` reads. */
  stdin?: () => AsyncIterable<Buffer>;
}

export interface Resources {
  resources: Declared[];
  notes: string[];
}

/** A file's text. A pipe, as a shell's `<(command)` makes, has no size to check beforehand. */
export async function readInput(given: string, { cwd = '.', unsaved, stdin }: FileOptions): Promise<string> {
  if (given === '-' && stdin) return readStream(stdin(), 'standard input');
  const path = resolve(cwd, given);
  const open = unsaved?.(path);
  if (open !== undefined) return open;
  const stats = onFile(given, () => statSync(path));
  if (stats.isFile() || stats.isDirectory()) return readText(path, given);
  return readStream(createReadStream(path), given);
}

/** The resources of one text that the user asked for by name, and which must therefore hold some. */
export function resourcesIn(source: string, file: string, path?: string): Resources {
  const { resources, strangers } = parseManifest(source, file, path);
  if (resources.length === 0) {
    const why = strangers.length > 0 ? ': an object needs apiVersion, kind and metadata' : '';
    throw new InputError(
      `${file}${strangers.length > 0 ? `:${strangers[0]}` : ''} holds no Kubernetes resource${why}.`,
    );
  }
  return { resources, notes: skipped(strangers.map((line) => `${file}:${line}`)) };
}

const skipped = (places: string[]) =>
  places.length > 0 ? [`Skipped, as not a Kubernetes object: ${firstFew(places, 10)}.`] : [];

function filesIn(folder: string, recursive: boolean): string[] {
  const entries = onFile(folder, () => readdirSync(folder, { withFileTypes: true })).sort((a, b) =>
    a.name < b.name ? -1 : 1,
  );
  // Hidden entries are other tools' business: .git, .github, and the lock files of editors.
  return entries.flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.name.startsWith('.')) return [];
    if (entry.isDirectory()) return recursive && entry.name !== 'node_modules' ? filesIn(path, true) : [];
    return [path];
  });
}

/** The resources in a file, a folder or standard input. */
export async function readManifests(given: string, recursive: boolean, options: FileOptions): Promise<Resources> {
  if (/^https?:\/\//.test(given)) throw new InputError(`Cannot read ${given}: download it first, or pipe it to -f -.`);
  if (given === '-') return resourcesIn(await readInput(given, options), 'standard input');
  const root = resolve(options.cwd ?? '.', given);
  const label = (path: string) => {
    const nearby = relative(options.cwd ?? '.', path);
    return nearby.startsWith('..') && isAbsolute(given) ? path : nearby;
  };
  const isFolder = options.unsaved?.(root) === undefined && onFile(given, () => statSync(root)).isDirectory();
  if (!isFolder) return resourcesIn(await readInput(given, options), label(root), root);

  const all = filesIn(root, recursive);
  const files = new Set(all.filter((path) => /\.(ya?ml|json)$/i.test(path)));
  checkSize(
    [...files].reduce((sum, path) => sum + onFile(label(path), () => statSync(path)).size, 0),
    given,
  );
  const strangers = all.filter((path) => !files.has(path)).map(label);
  const resources = [...files].flatMap((path) => {
    const file = label(path);
    const manifest = parseManifest(options.unsaved?.(path) ?? readText(path, file), file, path);
    if (manifest.resources.length === 0) strangers.push(file);
    else strangers.push(...manifest.strangers.map((line) => `${file}:${line}`));
    return manifest.resources;
  });
  if (resources.length === 0)
    throw new InputError(
      `${given} holds no Kubernetes resource.${recursive ? '' : ' To read the folders inside it, add -R (recursive).'}`,
    );
  return { resources, notes: skipped(strangers) };
}
