import { existsSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { isFile } from '../../input/folders.ts';
import { valueAt } from '../../kubernetes/field-path.ts';
import { items, record, text, texts } from '../../kubernetes/fields.ts';
import { placedDocuments, textFile, type TextFile } from '../placed-files.ts';
import type { Placed } from '../source.ts';

const fileNames = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];

export const isKustomizationFile = (path: string) => fileNames.includes(basename(path));

export const kustomizationFileIn = (folder: string) => fileNames.map((name) => join(folder, name)).find(isFile);

export interface Kustomization {
  folder: string;
  file: TextFile;
  content: Placed;
  isComponent: boolean;
}

/** Reads kustomizations and the files that they name, each once. */
export class KustomizeFiles {
  readonly #cwd: string | undefined;
  readonly #files = new Map<string, TextFile>();
  readonly #documents = new Map<string, Placed[]>();

  constructor(cwd?: string) {
    this.#cwd = cwd;
  }

  file(path: string): TextFile {
    return this.#files.get(path) ?? this.#files.set(path, textFile(path, this.#cwd)).get(path)!;
  }

  documents(path: string): Placed[] {
    return this.#documents.get(path) ?? this.#documents.set(path, placedDocuments(this.file(path))).get(path)!;
  }

  kustomization(folder: string): Kustomization | undefined {
    const path = kustomizationFileIn(folder);
    if (!path) return undefined;
    const file = this.file(path);
    const [content = { value: {}, at: () => file.locate({ start: 0, end: 0 }) }] = this.documents(path);
    return { folder, file, content, isComponent: record(content.value).kind === 'Component' };
  }

  /** Every file and folder that a kustomization reads, through its bases and components too. */
  pathsOf(folder: string, found = new Set<string>()): Set<string> {
    const kustomization = found.has(folder) ? undefined : this.kustomization(folder);
    if (!kustomization) return found;
    found.add(folder).add(kustomization.file.path);
    for (const written of namedPaths(kustomization)) {
      const path = resolve(folder, written);
      if (kustomizationFileIn(path)) this.pathsOf(path, found);
      else if (existsSync(path)) found.add(path);
    }
    return found;
  }

  /** What a kustomization takes its resources from: the paths of folders and files, and the addresses of remote ones. */
  basesOf(folder: string, found = new Set<string>()): Set<string> {
    const kustomization = found.has(folder) ? undefined : this.kustomization(folder);
    found.add(folder);
    for (const written of kustomization ? resourcesOf(kustomization) : []) {
      const path = resolve(folder, written);
      if (existsSync(path)) this.basesOf(path, found);
      else found.add(written.replace(/\?.*/, ''));
    }
    return found;
  }
}

export const resourcesOf = ({ content }: Kustomization) =>
  ['resources', 'bases'].flatMap((key) => texts(record(content.value)[key]));

/** A generator's `files` may give a key of its own, as in `key=path`. */
export function generatorFile(entry: string): { key: string; path: string } {
  const [, key, path = entry] = /^([^=]+)=(.+)$/.exec(entry) ?? [];
  return { key: key ?? basename(path), path };
}

function namedPaths(kustomization: Kustomization): string[] {
  const content = record(kustomization.content.value);
  const lists = [
    'components',
    'crds',
    'configurations',
    'generators',
    'transformers',
    'patchesStrategicMerge',
    'patches',
  ];
  const generators = [...items(content.configMapGenerator), ...items(content.secretGenerator)];
  const paths = [
    ...resourcesOf(kustomization),
    ...lists.flatMap((key) => texts(content[key])),
    ...['patches', 'patchesJson6902', 'replacements'].flatMap((key) =>
      items(content[key]).map(({ path }) => text(path)),
    ),
    ...generators.flatMap(({ files, envs, env }) => [
      ...texts(files).map((entry) => generatorFile(entry).path),
      ...texts(envs),
      text(env),
    ]),
    text(valueAt(content, ['openapi', 'path'])),
  ];
  // Several of these keys also take YAML in place of a path.
  return paths.filter((path) => path && !path.includes('\n'));
}
