import { BlockList, isIP } from 'node:net';
import { InputError } from '../../input/error.ts';

export interface ProxySettings {
  url?: string;
  noProxy?: string[];
  /** Whether they were given for this very server. They then go before its `proxy-url`, and hold for loopback too. */
  isExplicit?: boolean;
  /** For the request that asks an HTTP proxy for a tunnel. */
  headers?: Record<string, string>;
  /** `USER:PASSWORD`, in place of those in the proxy's address. */
  login?: string;
}

const family = (address: string) => (isIP(address) === 6 ? 'ipv6' : 'ipv4');
const withoutBrackets = (host: string) => host.replace(/^\[(.*)\]$/, '$1');

export const hostOf = (url: URL) => withoutBrackets(url.hostname);

/** Whether one entry of NO_PROXY covers a server, by Go's rules: kubectl users list ranges and bare domains. */
function exempts(entry: string, url: URL): boolean {
  const host = hostOf(url);
  const [network = '', bits] = entry.split('/');
  if (bits !== undefined) {
    if (!isIP(network) || !isIP(host) || !/^\d+$/.test(bits) || Number(bits) > (isIP(network) === 6 ? 128 : 32))
      return false;
    const range = new BlockList();
    range.addSubnet(network, Number(bits), family(network));
    return range.check(host, family(host));
  }
  const [, written = entry, port] = isIP(entry) ? [] : (/^(.*):(\d+)$/.exec(entry) ?? []);
  if (port && port !== (url.port || (url.protocol === 'https:' ? '443' : '80'))) return false;
  const name = withoutBrackets(written).replace(/^\*\./, '.');
  return entry === '*' || host === name || (!isIP(host) && host.endsWith(name.startsWith('.') ? name : `.${name}`));
}

const variable = (name: string) => process.env[name] || process.env[name.toLowerCase()] || '';

function checked(url: string): string {
  if (URL.canParse(url) && /^(https?|socks5h?):/.test(url)) return url;
  // The address is not repeated, since it may hold a password.
  throw new InputError("The proxy's address must be an http, https or socks5 URL.");
}

const isExempt = (server: URL, entries: readonly string[]) =>
  entries.some((entry) => entry.trim() && exempts(entry.trim().toLowerCase(), server));

const withScheme = (proxy: string) => (proxy.includes('://') ? proxy : `http://${proxy}`);

function chosenProxy(server: URL, fromKubeconfig: string, { url, noProxy = [], isExplicit }: ProxySettings) {
  if (isExplicit && isExempt(server, noProxy)) return undefined;
  if (isExplicit && url) return withScheme(url);
  if (fromKubeconfig) return fromKubeconfig;
  const proxy = url || variable(server.protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY');
  // The editor leaves only the usual loopback address alone; kubectl, all of them.
  const loopback = ['localhost', '::1', url ? '127.0.0.1' : '127.0.0.0/8'];
  const entries = [...loopback, ...(noProxy.length > 0 ? noProxy : variable('NO_PROXY').split(','))];
  return proxy && !isExempt(server, entries) ? withScheme(proxy) : undefined;
}

/** The proxy for a server: the kubeconfig's, else the editor's, else the environment's. */
export function proxyFor(server: URL, fromKubeconfig: string, settings: ProxySettings = {}): string | undefined {
  const proxy = chosenProxy(server, fromKubeconfig, settings);
  if (proxy === undefined || !settings.login) return proxy && checked(proxy);
  const [username, password] = settings.login.split(/:(.*)/s).map(encodeURIComponent);
  return Object.assign(new URL(checked(proxy)), { username, password: password ?? '' }).href;
}
