import { createReadStream, readdirSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { InputError } from '../input/error.ts';
import { byName, isFolder, isOurBusiness } from '../input/folders.ts';
import { checkSize, onFile, readBytes, readStream, readText, textOf, type SizeLimit } from '../input/text.ts';
import { chartIn } from './chart/folders.ts';
import { withChartSources } from './chart/sources.ts';
import { readKustomization, type BuildOptions } from './kustomize/build.ts';
import { isKustomizationFile, kustomizationFileIn } from './kustomize/kustomization.ts';
import { buildOverlays } from './kustomize/overlays.ts';
import { notesOn, nothingIn, parseManifest, resourcesIn, type LeftOut, type Resources } from './manifest.ts';

export interface FileOptions {
  /** What relative paths start from. Default: the process's folder. */
  cwd?: string;
  /** The text of a file that is open with unsaved changes, by its absolute path. */
  unsaved?: (path: string) => string | undefined;
  /** What the path `-` reads. */
  stdin?: () => AsyncIterable<Buffer>;
}

/** The bytes of a file, or of a pipe such as a shell's `<(command)` makes. */
export async function readInputBytes(
  given: string,
  { cwd = '.', stdin }: FileOptions,
  limitFor?: SizeLimit,
): Promise<Buffer> {
  if (given === '-' && stdin) return readStream(stdin(), 'standard input', limitFor);
  const path = resolve(cwd, given);
  const stats = onFile(given, () => statSync(path));
  if (stats.isFile() || stats.isDirectory()) return readBytes(path, given, limitFor);
  return readStream(createReadStream(path), given, limitFor);
}

/** The same as text, with its unsaved changes. */
export const readInput = async (given: string, options: FileOptions) =>
  options.unsaved?.(resolve(options.cwd ?? '.', given)) ?? textOf(await readInputBytes(given, options));

/** A path in the manner in which the user gave its file or folder. */
function labelOf(path: string, given: string, cwd = '.'): string {
  const nearby = relative(cwd, path);
  return nearby.startsWith('..') && isAbsolute(given) ? path : nearby;
}

interface Contents {
  files: string[];
  folders: string[];
  /** Folders that are built, and so not looked into. */
  kustomizations: string[];
}

function addContents(folder: string, recursive: boolean, contents: Contents): Contents {
  if (chartIn(folder) && isFolder(join(folder, 'templates')))
    throw new InputError(
      `${basename(folder)} is a Helm chart. Wait for its release, or for what helm template makes of it.`,
    );
  contents.folders.push(folder);
  const entries = onFile(folder, () => readdirSync(folder, { withFileTypes: true }));
  for (const entry of entries.filter(isOurBusiness).sort(byName)) {
    const path = join(folder, entry.name);
    if (!entry.isDirectory()) contents.files.push(path);
    else if (recursive && kustomizationFileIn(path)) contents.kustomizations.push(path);
    else if (recursive) addContents(path, true, contents);
  }
  return contents;
}

async function readFolder(given: string, recursive: boolean, options: FileOptions & BuildOptions): Promise<Resources> {
  const label = (path: string) => labelOf(path, given, options.cwd);
  const root = resolve(options.cwd ?? '.', given);
  const { files, folders, kustomizations } = addContents(root, recursive, {
    files: [],
    folders: [],
    kustomizations: [],
  });
  const built = await buildOverlays(given, kustomizations, options);
  const partsOfBuilds = new Set(built.flatMap(({ paths }) => paths));
  const raw = files.filter((path) => !partsOfBuilds.has(path));
  const isManifest = (path: string) => /\.(ya?ml|json)$/i.test(path);
  const manifests = raw.filter(isManifest);
  const bytes = manifests.reduce((sum, path) => sum + onFile(label(path), () => statSync(path)).size, 0);
  checkSize(bytes, given);

  const leftOut = raw.filter((path) => !isManifest(path)).map((path): LeftOut => ({ why: 'other', what: label(path) }));
  const resources = manifests.flatMap((path) => {
    const file = label(path);
    const manifest = parseManifest(options.unsaved?.(path) ?? readText(path, file), file, path);
    const isOther = manifest.resources.length === 0 && manifest.leftOut.every(({ why }) => why === 'other');
    if (isOther) leftOut.push({ why: 'other', what: file });
    else for (const each of manifest.leftOut) leftOut.push(each);
    return manifest.resources;
  });
  if (resources.length === 0 && built.length === 0)
    throw nothingIn(given, leftOut, recursive ? '' : '. To read the folders inside it, add -R (recursive)');
  return {
    resources: [...resources, ...built.flatMap((each) => each.resources)],
    notes: [...notesOn(leftOut), ...built.flatMap(({ notes }) => notes)],
    paths: [...folders, ...manifests, ...partsOfBuilds],
  };
}

/** The resources in a file, a folder or standard input. A kustomization stands for what it builds. */
export async function readManifests(
  given: string,
  recursive: boolean,
  options: FileOptions & BuildOptions,
): Promise<Resources> {
  if (/^https?:\/\//.test(given)) throw new InputError(`Cannot read ${given}: download it first, or pipe it to -f -.`);
  if (given === '-') return withChartSources(resourcesIn(await readInput(given, options), 'standard input'), options);
  const path = resolve(options.cwd ?? '.', given);
  const stats = options.unsaved?.(path) === undefined ? onFile(given, () => statSync(path)) : undefined;
  if (stats?.isDirectory())
    return kustomizationFileIn(path) ? readKustomization(given, options) : readFolder(given, recursive, options);
  if (isKustomizationFile(path)) return readKustomization(dirname(given), options);
  const source = await readInput(given, options);
  // A pipe cannot be opened in an editor, or read a second time.
  if (stats && !stats.isFile()) return withChartSources(resourcesIn(source, given), options);
  return resourcesIn(source, labelOf(path, given, options.cwd), path);
}
