import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { InputError } from '../../input/error.ts';
import { readBytes, readText } from '../../input/text.ts';
import { yamlBoolean } from '../../input/yaml.ts';
import { isRecord, items, record, text, texts } from '../../kubernetes/fields.ts';
import { suggesting } from '../../text/near-match.ts';
import { firstFew } from '../../text/words.ts';
import {
  loadKubeconfig,
  usersOf,
  withoutCredentials,
  type Entry,
  type Kubeconfig,
  type KubeconfigSource,
} from './kubeconfig-files.ts';
import { loginOf, pathIn, type Login } from './login.ts';
import { proxyFor, type ProxySettings } from './proxy.ts';

export interface AccessOptions {
  /** Default: KUBECONFIG, then ~/.kube/config, then the Pod's service account. */
  kubeconfig?: KubeconfigSource;
  /** Replaces fields of the context, its cluster and its user, by their names in a kubeconfig. */
  overrides?: Partial<Record<'context' | 'cluster' | 'user', Record<string, unknown>>>;
  /** Used in place of HTTPS_PROXY and NO_PROXY. */
  proxy?: ProxySettings;
}

/** How to reach one cluster as one user. It is plain data, so equal ones can share connections. */
export interface Access {
  context: string;
  namespace: string;
  /** May end in a path prefix, but not in a slash. */
  server: string;
  ca?: string;
  insecure: boolean;
  serverName?: string;
  proxy?: string;
  proxyHeaders?: Record<string, string>;
  compress: boolean;
  login: Login;
  impersonation: Record<string, string | string[]>;
}

const serviceAccount = '/var/run/secrets/kubernetes.io/serviceaccount';

function inCluster(): Record<'context' | 'cluster' | 'user', Entry> | undefined {
  const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port, POD_NAMESPACE } = process.env;
  if (!host || !port || !existsSync(`${serviceAccount}/token`)) return undefined;
  const entry = (fields: Entry['fields']) => ({ fields, folder: serviceAccount });
  const ownNamespace = () =>
    existsSync(`${serviceAccount}/namespace`) && readText(`${serviceAccount}/namespace`).trim();
  return {
    context: entry({ namespace: POD_NAMESPACE || ownNamespace() || undefined }),
    cluster: entry({
      server: `https://${host.includes(':') ? `[${host}]` : host}:${port}`,
      'certificate-authority': 'ca.crt',
    }),
    user: entry({ tokenFile: 'token' }),
  };
}

const placeOf = ({ paths }: Kubeconfig) => paths.join(', ') || 'given as data';

function named(config: Kubeconfig, section: 'context' | 'cluster' | 'user', name: string): Entry {
  const entry = name ? config[section].get(name) : { fields: {}, folder: '.' };
  if (entry) return entry;
  const known = [...config[section].keys()];
  const others = known.length > 0 ? `, which has ${firstFew(known, 5)}` : '';
  throw new InputError(
    suggesting(`No ${section} "${name}" in the kubeconfig ${placeOf(config)}${others}`, name, known),
  );
}

/** A flag replaces its field in either form, and a CA goes when verification does. */
function overridden({ fields, folder }: Entry, overrides: Record<string, unknown> = {}): Entry {
  const replaced = Object.keys(overrides).map((key) => `${key}-data`);
  if (overrides['insecure-skip-tls-verify']) replaced.push('certificate-authority', 'certificate-authority-data');
  return {
    folder,
    fields: { ...Object.fromEntries(Object.entries(fields).filter(([key]) => !replaced.includes(key))), ...overrides },
  };
}

/** PEM text that is given in a field's `-data` form, or by a path. */
function pem({ fields, folder }: Entry, key: string): string | undefined {
  const [path, data] = [pathIn({ fields }, key), text(fields[`${key}-data`])];
  if (path && data) throw new InputError(`The kubeconfig gives both ${key} and ${key}-data; keep one.`);
  if (!path && !data) return undefined;
  const content = (
    data ? Buffer.from(data, 'base64') : readBytes(resolve(folder, path), `the ${key} file ${path}`)
  ).toString();
  if (!content.includes('-----BEGIN '))
    throw new InputError(`The kubeconfig's ${key}${data && '-data'} is not in PEM format.`);
  return content;
}

function impersonationOf({ fields }: Entry): Access['impersonation'] {
  const extras = Object.entries(record(fields['as-user-extra']));
  const headers: [string, string[]][] = [
    ['Impersonate-User', texts([fields.as])],
    ['Impersonate-Uid', texts([fields['as-uid']])],
    ['Impersonate-Group', texts(fields['as-groups'])],
    ...extras.map(([key, values]): [string, string[]] => [
      `Impersonate-Extra-${encodeURIComponent(key)}`,
      texts(values),
    ]),
  ];
  const given = headers.filter(([, values]) => values.length > 0);
  if (given.length > 0 && !text(fields.as))
    throw new InputError('Impersonating a group, a uid or an extra needs a user too (--as).');
  if (given.some(([, values]) => /\p{Cc}/u.test(values.join(''))))
    throw new InputError('A name to impersonate cannot hold a control character.');
  // Node writes a header's characters as single bytes, and the server reads them as UTF-8.
  return Object.fromEntries(
    given.map(([name, values]) => [name, values.map((value) => Buffer.from(value).toString('latin1'))]),
  );
}

function serverUrl(server: string): URL {
  const withScheme = server.includes('://') ? server : `http://${server}`;
  const url = URL.canParse(withScheme) ? new URL(withScheme) : undefined;
  if (url?.protocol === 'https:' || url?.protocol === 'http:') return url;
  throw new InputError("The kubeconfig's server is not an http or https address.");
}

function entriesFor(config: Kubeconfig, contextName: string, { overrides = {} }: AccessOptions) {
  const isData = config.paths.length === 0;
  const own =
    isData || contextName || overrides.cluster?.server || overrides.context?.cluster ? undefined : inCluster();
  const context = overridden(own?.context ?? named(config, 'context', contextName), overrides.context);
  const cluster = overridden(own?.cluster ?? named(config, 'cluster', text(context.fields.cluster)), overrides.cluster);
  const user = overridden(own?.user ?? named(config, 'user', text(context.fields.user)), overrides.user);
  if (text(cluster.fields.server)) return { name: contextName || (own ? 'in-cluster' : ''), context, cluster, user };
  if (contextName) throw new InputError(`The cluster of context "${contextName}" has no server.`);
  const where = placeOf(config);
  if (config.context.size === 0 && isData) throw new InputError(`The kubeconfig ${where} has no context.`);
  if (config.context.size === 0)
    throw new InputError(`No kubeconfig with a context at ${where}. Set KUBECONFIG, or name a kubeconfig.`);
  throw new InputError(
    `The kubeconfig ${where} has no current context. Choose one of ${firstFew([...config.context.keys()], 5)}.`,
  );
}

function accessIn(config: Kubeconfig, contextName: string | undefined, options: AccessOptions): Access {
  const { name, context, cluster, user } = entriesFor(config, contextName ?? config.currentContext, options);
  const { fields } = cluster;
  const ca = pem(cluster, 'certificate-authority');
  const insecure = yamlBoolean(fields['insecure-skip-tls-verify']) ?? false;
  const [cert, key] = [pem(user, 'client-certificate'), pem(user, 'client-key')];
  const url = serverUrl(text(fields.server));
  const usesTls = url.protocol === 'https:';
  if (usesTls && ca && insecure)
    throw new InputError('The kubeconfig gives both a certificate authority and insecure-skip-tls-verify; keep one.');
  const server = url.origin + url.pathname.replace(/\/+$/, '');
  const extension = items(fields.extensions).find(
    (each) => each.name === 'client.authentication.k8s.io/exec',
  )?.extension;
  const clusterInfo = {
    server,
    'tls-server-name': fields['tls-server-name'],
    'insecure-skip-tls-verify': insecure || undefined,
    'certificate-authority-data': ca && Buffer.from(ca).toString('base64'),
    'proxy-url': fields['proxy-url'],
    config: isRecord(extension) ? extension : null,
  };
  return {
    context: name,
    namespace: text(context.fields.namespace) || 'default',
    server,
    ca,
    insecure,
    serverName: text(fields['tls-server-name']) || undefined,
    proxy: proxyFor(url, text(fields['proxy-url']), options.proxy),
    proxyHeaders: options.proxy?.headers,
    compress: !yamlBoolean(fields['disable-compression']),
    // Like kubectl, never send a credential in the clear.
    login: usesTls ? loginOf(user, { cert, key }, clusterInfo) : {},
    impersonation: impersonationOf(user),
  };
}

/** Reads the kubeconfig as it is now. Runs no program and sends nothing. Throws an `InputError`. */
export function resolveAccess(contextName: string | undefined, options: AccessOptions): Access {
  const config = loadKubeconfig(options.kubeconfig);
  try {
    return accessIn(config, contextName, options);
  } catch (error) {
    throw withoutCredentials(error, [...usersOf(config), options.overrides?.user ?? {}]);
  }
}
