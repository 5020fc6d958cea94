import { BlockList, isIP } from 'node:net';
import { InputError } from '../../input/error.ts';

export interface ProxySettings {
  url?: string;
  noProxy?: string[];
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

/** The proxy for a server: the kubeconfig's, else the editor's, else the environment's. */
export function proxyFor(server: URL, fromKubeconfig: string, settings: ProxySettings = {}): string | undefined {
  if (fromKubeconfig) return checked(fromKubeconfig);
  const proxy = settings.url || variable(server.protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY');
  if (!proxy) return undefined;
  // The editor leaves only the usual loopback address alone; kubectl, all of them.
  const loopback = ['localhost', '::1', settings.url ? '127.0.0.1' : '127.0.0.0/8'];
  const entries = [...loopback, ...(settings.noProxy?.length ? settings.noProxy : variable('NO_PROXY').split(','))];
  return entries.some((entry) => entry.trim() && exempts(entry.trim().toLowerCase(), server))
    ? undefined
    : checked(proxy.includes('://') ? proxy : `http://${proxy}`);
}
