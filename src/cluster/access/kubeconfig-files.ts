import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { InputError } from '../../input/error.ts';
import { readText } from '../../input/text.ts';
import { parseYaml } from '../../input/yaml.ts';
import { Redactor } from '../../text/redactor.ts';
import { isRecord, items, record, text, texts } from '../../kubernetes/fields.ts';

/** A named cluster, user or context, and the folder that its relative paths start from. */
export interface Entry {
  fields: Record<string, unknown>;
  folder: string;
}

/** A path; several, which are merged as those of KUBECONFIG are; or what such a file holds. */
export type KubeconfigSource = string | readonly string[] | Readonly<Record<string, unknown>>;

export interface Kubeconfig {
  /** The files that were looked for. None if it was given as data. */
  paths: string[];
  currentContext: string;
  cluster: Map<string, Entry>;
  user: Map<string, Entry>;
  context: Map<string, Entry>;
}

function add(config: Kubeconfig, document: unknown, title: string, folder: string): void {
  if (!isRecord(document) || (document.kind ?? 'Config') !== 'Config')
    throw new InputError(`${title} is not a kubeconfig.`);
  config.currentContext ||= text(document['current-context']);
  for (const section of ['cluster', 'user', 'context'] as const) {
    const names = new Set<string>();
    for (const entry of items(document[`${section}s`])) {
      const name = text(entry.name);
      if (names.has(name)) throw new InputError(`The kubeconfig ${title} has two ${section}s named "${name}".`);
      names.add(name);
      if (!config[section].has(name)) config[section].set(name, { fields: record(entry[section]), folder });
    }
  }
}

function documentAt(path: string): unknown {
  const file = `kubeconfig ${path}`;
  return parseYaml(readText(path, file), file).documents.find((each) => each !== null) ?? {};
}

/** Windows has three candidates for the home folder. kubectl takes the first that holds a kubeconfig. */
function defaultPath(): string {
  const { HOME, HOMEDRIVE, HOMEPATH, USERPROFILE } = process.env;
  const homes = process.platform === 'win32' ? [HOME, HOMEDRIVE && HOMEPATH && HOMEDRIVE + HOMEPATH, USERPROFILE] : [];
  const pathIn = (home: string) => join(home, '.kube', 'config');
  return texts(homes).map(pathIn).find(existsSync) ?? pathIn(homedir());
}

function pathsOf(source: KubeconfigSource | undefined): string[] {
  const given = texts([source].flat());
  const paths = given.length > 0 ? given : texts(process.env.KUBECONFIG?.split(delimiter));
  // An error about such a path would quote its credentials.
  if (paths.some((path) => /\n|^\s*\{|^apiVersion\b|^[\w+/]{200,}=*$/.test(path)))
    throw new InputError('The kubeconfig must be given as the path of a file, not as its contents.');
  return paths.length > 0 ? paths.map((path) => resolve(path)) : [defaultPath()];
}

/** The error with no credential in it, be it one of these users' or one that only looks like it. */
export function withoutCredentials(error: unknown, users: readonly Entry['fields'][]): unknown {
  if (!(error instanceof InputError)) return error;
  const redactor = new Redactor();
  for (const user of users)
    for (const key of ['token', 'password', 'client-key-data']) redactor.learn(text(user[key]), key);
  return new InputError(redactor.redact(error.message));
}

export const usersOf = ({ user }: Kubeconfig) => [...user.values()].map(({ fields }) => fields);

/** Of several files, the first to set something wins, as in kubectl. Default: those of KUBECONFIG. */
export function loadKubeconfig(source?: KubeconfigSource): Kubeconfig {
  const paths = isRecord(source) ? [] : pathsOf(source);
  const config: Kubeconfig = { paths, currentContext: '', cluster: new Map(), user: new Map(), context: new Map() };
  const mustExist = typeof source === 'string' && source !== '';
  try {
    if (isRecord(source)) add(config, { ...source, kind: 'Config' }, 'given as data', '.');
    for (const path of paths) if (mustExist || existsSync(path)) add(config, documentAt(path), path, dirname(path));
  } catch (error) {
    throw withoutCredentials(error, usersOf(config));
  }
  return config;
}
