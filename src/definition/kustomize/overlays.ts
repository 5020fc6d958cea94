import { dirname } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { InputError } from '../../input/error.ts';
import { filesByFolder } from '../../input/folders.ts';
import { pathAsWritten } from '../../input/location.ts';
import { isSamePath } from '../../programs/paths.ts';
import { firstFew } from '../../text/words.ts';
import type { Declared, Resources } from '../manifest.ts';
import { readKustomization, type BuildOptions } from './build.ts';
import { isKustomizationFile, KustomizeFiles } from './kustomization.ts';

/** A folder that holds several versions of the same resources, of which only one can be meant. */
export class SeveralOverlays extends InputError {
  /** Their folders, as absolute paths. */
  readonly overlays: string[];

  constructor(given: string, overlays: string[], cwd: string | undefined) {
    const names = overlays.map((folder) => pathAsWritten(folder, cwd));
    super(`${given} holds several overlays of the same resources: ${firstFew(names, 10)}. Name one of them.`);
    this.overlays = overlays;
  }
}

/** Those of the kustomizations that no other of them builds on. */
function topmost(pathsByFolder: Map<string, Set<string>>, files: KustomizeFiles): string[] {
  const used = new Set([...pathsByFolder].flatMap(([folder, paths]) => [...paths].filter((path) => path !== folder)));
  return [...pathsByFolder.keys()].filter((folder) => !used.has(folder) && !files.kustomization(folder)?.isComponent);
}

/** The folders that have a key in common with another. */
function rivals(folders: string[], keysOf: (folder: string, index: number) => Iterable<string>): string[] {
  const holders = new Map<string, string>();
  const found = new Set<string>();
  folders.forEach((folder, index) => {
    for (const key of keysOf(folder, index)) {
      const holder = holders.get(key) ?? folder;
      if (holder !== folder) found.add(holder).add(folder);
      holders.set(key, holder);
    }
  });
  return folders.filter((folder) => found.has(folder));
}

/** Builds the kustomizations that a recursive read came upon, unless they are alternatives to each other. */
export async function buildOverlays(given: string, folders: string[], options: BuildOptions): Promise<Resources[]> {
  const files = new KustomizeFiles(options.cwd);
  const overlays = topmost(new Map(folders.map((folder) => [folder, files.pathsOf(folder)])), files);
  const refuse = (alternatives: string[]) => {
    if (alternatives.length > 0) throw new SeveralOverlays(given, alternatives, options.cwd);
  };
  refuse(rivals(overlays, (folder) => files.basesOf(folder)));
  // Kustomizations that name each other leave none on top, and it is for kubectl to say so.
  const isCircular = overlays.length === 0;
  const wanted = isCircular ? folders.filter((folder) => !files.kustomization(folder)?.isComponent) : overlays;
  const built: Resources[] = [];
  for (const folder of wanted) built.push(await readKustomization(pathAsWritten(folder, options.cwd), options));
  // Separate applications may each bring the same Namespace. Only different contents are a choice to be made.
  const identity = ({ kind, namespace, name }: Declared) => JSON.stringify([kind, namespace, name]);
  const versions = new Map<string, Set<string>>();
  for (const declared of built.length > 1 ? built.flatMap(({ resources }) => resources) : []) {
    const key = identity(declared);
    versions.set(key, (versions.get(key) ?? new Set<string>()).add(JSON.stringify(declared.object)));
  }
  const isDisputed = (key: string) => (versions.get(key)?.size ?? 0) > 1;
  refuse(rivals(wanted, (_, index) => built[index]!.resources.map(identity).filter(isDisputed)));
  return built;
}

/** The topmost kustomizations at or below `root` that read a file, be it a base, a patch or a kustomization. */
export async function overlaysUsing(path: string, root: string): Promise<string[]> {
  const files = new KustomizeFiles(root);
  const users = new Map<string, Set<string>>();
  for (const [file] of filesByFolder(root, isKustomizationFile)) {
    // A workspace may have thousands of folders, and the editor's extensions share one thread.
    await setImmediate();
    if (!file) continue;
    const paths = files.pathsOf(dirname(file));
    if ([...paths].some((each) => isSamePath(each, path))) users.set(dirname(file), paths);
  }
  return topmost(users, files);
}

/** What an overlay makes of the resources that a file declares or patches, and the line at which the file does so. */
export async function builtFrom(
  overlay: string,
  path: string,
  options: BuildOptions = {},
): Promise<{ declared: Declared; line: number }[]> {
  const { resources } = await readKustomization(overlay, options);
  return resources.flatMap((declared) => {
    const line = declared.source?.lineIn(path);
    return line === undefined ? [] : [{ declared, line }];
  });
}
