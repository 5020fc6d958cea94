import { Agent } from 'node:http';
import { isIP } from 'node:net';
import * as tls from 'node:tls';
import { InputError } from '../../input/error.ts';
import { readText } from '../../input/text.ts';
import type { Access } from './access.ts';
import type { Credential } from './login.ts';
import { hostOf } from './proxy.ts';

// An idle connection lets the next wait skip a handshake, but not for so long that it may have died unseen.
const pooling = { keepAlive: true, timeout: 15_000 };

/** kubectl trusts what the system trusts, where Node by itself knows only its own list. */
function systemAuthorities(): string[] {
  const { getCACertificates } = tls as { getCACertificates?: (store: string) => string[] };
  const files = [process.env.SSL_CERT_FILE, process.env.NODE_EXTRA_CA_CERTS].filter(
    (path) => path !== undefined && path !== '',
  );
  return [...tls.rootCertificates, ...(getCACertificates?.('system') ?? []), ...files.map((path) => readText(path!))];
}

export function tlsOptions(
  { server, ca, insecure, serverName }: Access,
  { cert, key }: Credential,
): tls.ConnectionOptions {
  const name = serverName ?? hostOf(new URL(server));
  const trusted = insecure ? [] : (ca ?? systemAuthorities());
  let secureContext;
  try {
    // Go takes any certificate of the bundle as an anchor, be it a root or not.
    secureContext = tls.createSecureContext({ ca: trusted, cert, key, allowPartialTrustChain: true });
  } catch (error) {
    throw new InputError(
      `The client certificate and key cannot be used: ${(error as { reason?: string }).reason ?? 'they are not valid'}.`,
    );
  }
  return {
    secureContext,
    // Tells VS Code, which patches TLS, to leave the trusted certificates alone.
    ca: ca ?? [],
    rejectUnauthorized: !insecure,
    servername: isIP(name) ? '' : name,
    checkServerIdentity: (_, certificate) => tls.checkServerIdentity(name, certificate),
  };
}

/** `signal` ends tunnels that are still being set up, which the agent does not know of yet. */
export async function createAgent({ server, proxy }: Access, signal: AbortSignal): Promise<Agent> {
  const { protocol } = new URL(server);
  if (!proxy) return protocol === 'https:' ? new (await import('node:https')).Agent(pooling) : new Agent(pooling);
  const agent = proxy.startsWith('socks')
    ? // kubectl lets the proxy resolve the name.
      new (await import('socks-proxy-agent')).SocksProxyAgent(proxy.replace(/^socks5:/, 'socks5h:'), pooling)
    : new (await import('https-proxy-agent')).HttpsProxyAgent(proxy, { ...pooling, signal });
  agent.protocol = protocol;
  return agent;
}
