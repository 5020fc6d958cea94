import { resolve } from 'node:path';
import { InputError } from '../../input/error.ts';
import { readText } from '../../input/text.ts';
import { yamlBoolean } from '../../input/yaml.ts';
import { isRecord, items, record, text } from '../../kubernetes/fields.ts';
import type { Entry } from './kubeconfig-files.ts';

export interface Credential {
  /** The value of the Authorization header. */
  authorization?: string;
  cert?: string;
  key?: string;
}

export interface Plugin {
  command: string;
  args: string[];
  env: Record<string, string>;
  apiVersion: string;
  installHint: string;
  interactiveMode: string;
  /** What the plugin is told of the cluster, if it asks. */
  cluster?: object;
}

/** Where a user's credential comes from. */
export interface Login extends Credential {
  /** Read for each request, since the kubelet and other tools rotate it. */
  tokenFile?: string;
  plugin?: Plugin;
}

export function bearer(token: string): string {
  if (/[^\x20-\x7e]/.test(token.trim()))
    throw new InputError('The token holds a character that a header cannot carry.');
  return `Bearer ${token.trim()}`;
}

/** A field that names a file. An error about the file would quote a credential that was pasted there by mistake. */
export function pathIn({ fields }: Pick<Entry, 'fields'>, key: string): string {
  const path = text(fields[key]);
  if (/\n|-----BEGIN |^LS0tLS1|^eyJ[\w-]+\.|^sha256~/.test(path))
    throw new InputError(`The kubeconfig's ${key} must be the path of a file, not its contents.`);
  return path;
}

export function readToken(path: string): string {
  const token = readText(path, `the token file ${path}`);
  if (!token.trim()) throw new InputError(`The token file ${path} is empty.`);
  return bearer(token);
}

const replacements: Record<string, string> = {
  gcp: 'gke-gcloud-auth-plugin',
  azure: "Azure's kubelogin (kubelogin convert-kubeconfig)",
  oidc: 'kubelogin (kubectl oidc-login)',
  openstack: 'client-keystone-auth',
};

function isExpired(jwt: string): boolean {
  const expiry = /"exp"\s*:\s*(\d+)/.exec(Buffer.from(jwt.split('.')[1] ?? '', 'base64url').toString())?.[1];
  return Number(expiry) * 1000 < Date.now();
}

/** Renewing an OIDC token would mean writing to the kubeconfig, so one is used only while it lasts. */
function providerToken({ name, config }: Record<string, unknown>): string {
  const token = name === 'oidc' ? text(record(config)['id-token']) : '';
  if (token && !isExpired(token)) return token;
  const problem = token
    ? 'has an expired token. Run any kubectl command to renew it, or replace'
    : 'is no longer supported. Replace';
  const replacement = Object.hasOwn(replacements, text(name))
    ? `the exec plugin ${replacements[text(name)]}`
    : 'an exec plugin';
  throw new InputError(`The kubeconfig's auth-provider "${text(name)}" ${problem} it with ${replacement}.`);
}

function pluginOf(exec: Record<string, unknown>, folder: string, cluster: object): Plugin {
  const [command, apiVersion] = [text(exec.command), text(exec.apiVersion)];
  if (!command) throw new InputError("The kubeconfig's exec plugin has no command.");
  if (!/^client\.authentication\.k8s\.io\/v1(beta1)?$/.test(apiVersion)) {
    throw new InputError(
      `The kubeconfig's exec plugin has apiVersion "${apiVersion}"; it must be client.authentication.k8s.io/v1 or v1beta1.`,
    );
  }
  const interactiveMode = text(exec.interactiveMode) || (apiVersion.endsWith('beta1') ? 'IfAvailable' : '');
  if (!['Never', 'IfAvailable', 'Always'].includes(interactiveMode))
    throw new InputError("The kubeconfig's exec plugin needs an interactiveMode: Never, IfAvailable or Always.");
  return {
    command: /[\\/]/.test(command) ? resolve(folder, command) : command,
    args: Array.isArray(exec.args) ? exec.args.map(text) : [],
    env: Object.fromEntries(items(exec.env).map(({ name, value }) => [text(name), text(value)])),
    apiVersion,
    installHint: text(exec.installHint),
    interactiveMode,
    cluster: yamlBoolean(exec.provideClusterInfo) ? cluster : undefined,
  };
}

/** Picks among a user's ways to log in, in kubectl's order. */
export function loginOf(
  { fields, folder }: Entry,
  certificate: Pick<Credential, 'cert' | 'key'>,
  cluster: object,
): Login {
  if (certificate.cert && !certificate.key)
    throw new InputError('The kubeconfig gives a client certificate without its key.');
  const [token, username] = [text(fields.token), text(fields.username)];
  // @kubernetes/client-node names a Pod's token file as the setting of an auth-provider.
  const tokenFile = pathIn({ fields }, 'tokenFile') || text(record(record(fields['auth-provider']).config).tokenFile);
  if (token && username) throw new InputError("The kubeconfig's user has both a token and a username; keep one.");
  if (isRecord(fields['auth-provider']) && isRecord(fields.exec))
    throw new InputError("The kubeconfig's user has both an auth-provider and an exec plugin; keep one.");
  if (tokenFile) {
    const path = resolve(folder, tokenFile);
    try {
      readToken(path);
      return { ...certificate, tokenFile: path };
    } catch (error) {
      if (!token) throw error;
    }
  }
  if (token) return { ...certificate, authorization: bearer(token) };
  if (username)
    return {
      ...certificate,
      authorization: `Basic ${Buffer.from(`${username}:${text(fields.password)}`).toString('base64')}`,
    };
  if (isRecord(fields['auth-provider']))
    return { ...certificate, authorization: bearer(providerToken(fields['auth-provider'])) };
  return isRecord(fields.exec) && !certificate.cert ? { plugin: pluginOf(fields.exec, folder, cluster) } : certificate;
}
