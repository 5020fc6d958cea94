import { Agent } from 'node:http';
import { Agent as SecureAgent } from 'node:https';
import { isIP } from 'node:net';
import * as tls from 'node:tls';
import { InputError } from '../../input/error.ts';
import type { Access } from './access.ts';
import type { Credential } from './login.ts';
import { hostOf } from './proxy.ts';
import { addressTimeout, openTunnel, type Destination } from './tunnel.ts';

// An idle connection lets the next wait skip a handshake, but not for so long that it may have died unseen.
const pooling = { keepAlive: true, timeout: 15_000, ...addressTimeout };

const systemAuthorities = async () => (await import('./authorities.ts')).systemAuthorities();

export async function tlsOptions(
  { server, ca, insecure, serverName }: Access,
  { cert, key }: Credential,
): Promise<tls.ConnectionOptions> {
  const name = serverName ?? hostOf(new URL(server));
  const trusted = insecure ? [] : (ca ?? (await systemAuthorities()));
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
    // The agent keeps sockets apart by this, so a renewed certificate gets new ones.
    cert,
    // Tells VS Code, which patches TLS, to leave the trusted certificates alone.
    ca: ca ?? [],
    rejectUnauthorized: !insecure,
    servername: isIP(name) ? '' : name,
    checkServerIdentity: (_, certificate) => tls.checkServerIdentity(name, certificate),
  };
}

/** A request's options must hold `abandoned`, a signal that ends the tunnel that is being set up for it. */
export function createAgent({ server, proxy, proxyHeaders, ca = '', insecure }: Access): Agent {
  const isSecure = server.startsWith('https:');
  const agent = isSecure ? new SecureAgent(pooling) : new Agent(pooling);
  if (!proxy) return agent;
  let authorities: Promise<string[]> | undefined;
  const trust = async () => ({
    ca: [...(await (authorities ??= systemAuthorities())), ca],
    rejectUnauthorized: !insecure,
  });
  agent.createConnection = (options, done) => {
    const { host, port, abandoned } = options as Destination & { abandoned: AbortSignal };
    openTunnel(new URL(proxy), { host, port: Number(port), headers: proxyHeaders }, trust, abandoned)
      .then((socket) => (isSecure ? tls.connect({ ...(options as tls.ConnectionOptions), socket }) : socket))
      .then((socket) => done!(null, socket), done as (error: Error) => void);
    return undefined;
  };
  return agent;
}
