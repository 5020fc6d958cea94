// The connection options of kubernetes.core, in the terms of a kubeconfig.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, resolve } from 'node:path';
import { InputError } from '../input/error.ts';
import { isRecord } from '../kubernetes/fields.ts';
import { readOptions, spellingsOf, type Option, type Options, type Written } from './playbook-values.ts';

export const connectionOptions = {
  kubeconfig: { type: 'raw' },
  context: { type: 'str' },
  host: { type: 'str' },
  api_key: { type: 'str' },
  username: { type: 'str' },
  password: { type: 'str' },
  client_cert: { type: 'path', aliases: ['cert_file'] },
  client_key: { type: 'path', aliases: ['key_file'] },
  ca_cert: { type: 'path', aliases: ['ssl_ca_cert'] },
  validate_certs: { type: 'bool', aliases: ['verify_ssl'] },
  proxy: { type: 'str' },
  no_proxy: { type: 'list' },
  proxy_headers: { type: 'dict' },
  persist_config: { type: 'bool' },
  impersonate_user: { type: 'str' },
  impersonate_groups: { type: 'list' },
} as const satisfies Record<string, Option>;

export const proxyHeaderOptions = {
  proxy_basic_auth: { type: 'str' },
  basic_auth: { type: 'str' },
  user_agent: { type: 'str' },
} as const satisfies Record<string, Option>;

type Given = Options<typeof connectionOptions>;

/** Where a task runs. */
export interface Surroundings {
  /** What relative paths start from. */
  folder: string;
  environment: Record<string, string | undefined>;
}

export interface TaskConnection {
  context?: string;
  /** Options for starting a wait. */
  access: {
    kubeconfig?: string | string[] | Written;
    overrides: Record<'cluster' | 'user', Written>;
    proxy?: { isExplicit: true; url?: string; noProxy?: string[]; login?: string; headers: Record<string, string> };
  };
  /** What no message may hold. */
  credentials: string[];
  warnings: string[];
}

export const variableFor = (option: string) => `K8S_AUTH_${option.toUpperCase()}`;

function fromVariables(table: Record<string, Option>, { environment }: Surroundings, prefix = ''): Written {
  const values = [...spellingsOf(table).keys()].map((key) => [key, environment[variableFor(prefix + key)]] as const);
  return Object.fromEntries(values.filter(([, value]) => value));
}

const defined = <T extends object>(fields: T) =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as T;

/** What a task leaves out comes from the `K8S_AUTH_` variables. */
export function withVariables(given: Given, surroundings: Surroundings): Given {
  const inherited = readOptions(connectionOptions, fromVariables(connectionOptions, surroundings), 'The environment');
  const headers = fromVariables(proxyHeaderOptions, surroundings, 'proxy_headers_');
  return { ...inherited, ...(Object.keys(headers).length > 0 && { proxy_headers: headers }), ...defined(given) };
}

export function pathFrom(written: string, { folder, environment }: Surroundings): string {
  const expanded = written.replace(
    /\$(?:(\w+)|\{(\w+)\})/g,
    (whole, bare?: string, braced?: string) => environment[bare ?? braced!] ?? whole,
  );
  return resolve(folder, expanded.replace(/^~(?=$|[\\/])/, homedir));
}

function kubeconfigOf(written: unknown, surroundings: Surroundings): TaskConnection['access']['kubeconfig'] {
  if (written === undefined || isRecord(written)) return written;
  if (typeof written !== 'string' || /\n|^\s*\{|^[\w+/]{200,}=*$/.test(written))
    throw new InputError('"kubeconfig" must be a path or a mapping. Pass the text of one through from_yaml.');
  const paths = written
    .split(delimiter)
    .filter(Boolean)
    .map((path) => pathFrom(path, surroundings));
  return paths.length > 1 && paths.some(existsSync) ? paths : paths[0];
}

function proxyOf({ proxy, no_proxy, proxy_headers }: Given): TaskConnection['access']['proxy'] {
  if (!proxy && !no_proxy && !proxy_headers) return undefined;
  const { proxy_basic_auth, basic_auth, user_agent } = readOptions(
    proxyHeaderOptions,
    proxy_headers ?? {},
    '"proxy_headers"',
  );
  if (/[^ -~]/.test(user_agent ?? ''))
    throw new InputError('"user_agent" holds a character that a header cannot carry.');
  const headers = {
    ...(basic_auth && { Authorization: `Basic ${Buffer.from(basic_auth).toString('base64')}` }),
    ...(user_agent && { 'User-Agent': user_agent }),
  };
  return { isExplicit: true, url: proxy, noProxy: no_proxy, login: proxy_basic_auth, headers };
}

function checkTogether(given: Given): void {
  const { host, api_key, username, password, client_cert, impersonate_user, impersonate_groups } = given;
  if (!api_key && !username !== !password) throw new InputError('"username" and "password" must be given together.');
  if (impersonate_groups?.length && !impersonate_user)
    throw new InputError('"impersonate_groups" needs "impersonate_user".');
  const credential = (api_key && 'api_key') ?? (password && 'password') ?? (client_cert && 'client_cert');
  if (credential && /^http:/i.test(host ?? ''))
    throw new InputError(`"${credential}" cannot be honoured: no credential is sent to a "host" without TLS.`);
}

/** `given` holds what `withVariables` gives. */
export function connectionOf(given: Given, surroundings: Surroundings): TaskConnection {
  checkTogether(given);
  const { host, api_key, username, password, client_cert, client_key, validate_certs } = given;
  function path(name: 'ca_cert' | 'client_cert' | 'client_key') {
    if (/\n|-----BEGIN |^LS0tLS1/.test(given[name] ?? ''))
      throw new InputError(`"${name}" must be the path of a file, not its contents.`);
    return given[name] && pathFrom(given[name], surroundings);
  }
  const authority = validate_certs === false ? undefined : path('ca_cert');
  const cluster = defined({
    server: host && (host.includes('://') ? host : `https://${host}`),
    'certificate-authority': authority,
    'insecure-skip-tls-verify': authority ? false : validate_certs === undefined ? undefined : !validate_certs,
  });
  const noLogin = { token: '', tokenFile: '', username: '', password: '', 'auth-provider': '' };
  const user = defined({
    ...(api_key ? { ...noLogin, token: api_key } : username && { ...noLogin, username, password }),
    'client-certificate': path('client_cert'),
    'client-key': path('client_key'),
    as: given.impersonate_user,
    'as-groups': given.impersonate_groups,
  });
  // As in kubernetes.core, a host with a whole login is reached without any kubeconfig.
  const standsAlone = host && (api_key ?? password ?? (client_cert && client_key));
  const proxy = proxyOf(given);
  return {
    context: standsAlone ? undefined : given.context,
    access: {
      kubeconfig: standsAlone ? {} : kubeconfigOf(given.kubeconfig, surroundings),
      overrides: { cluster, user },
      proxy,
    },
    credentials: [api_key, password, proxy?.login].filter((each) => each !== undefined),
    warnings: given.persist_config
      ? ['"persist_config" has nothing to save: Kube Ready renews no token in a kubeconfig.']
      : [],
  };
}
