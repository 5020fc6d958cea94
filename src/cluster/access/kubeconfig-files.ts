import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { InputError } from '../../input/error.ts';
import { readText } from '../../input/text.ts';
import { parseYaml } from '../../input/yaml.ts';
import { isRecord, items, record, text } from '../../kubernetes/fields.ts';

/** A named cluster, user or context, and the folder that its relative paths start from. */
export interface Entry {
  fields: Record<string, unknown>;
  folder: string;
}

export interface Kubeconfig {
  /** The files that were looked for. */
  paths: string[];
  currentContext: string;
  cluster: Map<string, Entry>;
  user: Map<string, Entry>;
  context: Map<string, Entry>;
}

function addFile(config: Kubeconfig, path: string): void {
  const file = `kubeconfig ${path}`;
  const document = parseYaml(readText(path, file), file).documents.find((each) => each !== null) ?? {};
  if (!isRecord(document) || (document.kind ?? 'Config') !== 'Config')
    throw new InputError(`${path} is not a kubeconfig.`);
  config.currentContext ||= text(document['current-context']);
  for (const section of ['cluster', 'user', 'context'] as const) {
    const names = new Set<string>();
    for (const entry of items(document[`${section}s`])) {
      const name = text(entry.name);
      if (names.has(name)) throw new InputError(`The ${file} has two ${section}s named "${name}".`);
      names.add(name);
      if (!config[section].has(name))
        config[section].set(name, { fields: record(entry[section]), folder: dirname(path) });
    }
  }
}

/** Reads the given file, or else merges those of KUBECONFIG as kubectl does: the first to set something wins. */
export function loadKubeconfig(explicit?: string): Kubeconfig {
  const listed = (process.env.KUBECONFIG ?? '').split(delimiter).filter(Boolean);
  // An error about such a path would quote its credentials.
  if ([explicit ?? '', ...listed].some((path) => /\n|^\s*\{|^[\w+/]{200,}=*$/.test(path)))
    throw new InputError('The kubeconfig must be given as the path of a file, not as its contents.');
  const paths = (explicit ? [explicit] : listed.length > 0 ? listed : [join(homedir(), '.kube', 'config')]).map(
    (path) => resolve(path),
  );
  const config: Kubeconfig = { paths, currentContext: '', cluster: new Map(), user: new Map(), context: new Map() };
  for (const path of paths) if (explicit || existsSync(path)) addFile(config, path);
  return config;
}
