import { printable } from '../text/printable.ts';

interface Details {
  /** The HTTP status, if the server answered. */
  status?: number;
  /** The server, or our login, turned us away: asking again will not help. */
  rejected?: boolean;
  /** Nothing listens there, or nothing answers, so a single check need not try again. */
  absent?: boolean;
  /** A 404 for an object, where its kind is served. */
  noSuchObject?: boolean;
  retryAfterMs?: number;
}

/** A request that got no answer, or not the one it asked for. */
export class ClusterError extends Error {
  override name = 'ClusterError';
  readonly details: Details;

  constructor(message: string, details: Details = {}) {
    super(printable(message));
    this.details = details;
  }
}

export const statusOf = (error: unknown) => (error instanceof ClusterError ? error.details.status : undefined);

const tlsRejection =
  /CERT|SELF_SIGNED|UNABLE_TO_|INVALID_(CA|PURPOSE)|HOSTNAME_MISMATCH|ERR_SSL_.*(UNKNOWN_CA|HANDSHAKE_FAILURE|VERSION)/;
const inWords: Record<string, string> = {
  ECONNREFUSED: 'connection refused',
  ENOTFOUND: 'no such host',
  EAI_AGAIN: 'its name cannot be resolved',
  EHOSTUNREACH: 'no route to host',
  ENETUNREACH: 'the network is unreachable',
  ETIMEDOUT: 'the connection timed out',
};

/** Puts a failure of the network or of TLS in words. */
export function networkError(error: unknown, server: string): ClusterError {
  if (error instanceof ClusterError) return error;
  const { code = '', message } = error as NodeJS.ErrnoException;
  if (tlsRejection.test(code) || (code === 'EPROTO' && /version|certificate|handshake failure/.test(message))) {
    const reason = /SSL routines:[^:]*:([^:]+)/.exec(message)?.[1] ?? message.replace(/; if the root CA.*/, '');
    return new ClusterError(`TLS with ${server} failed: ${reason}`, { rejected: true });
  }
  const reason = inWords[code] ?? (code === 'ECONNRESET' || code === 'EPIPE' ? 'the connection was lost' : message);
  return new ClusterError(`Cannot reach ${server}: ${reason}`, { absent: code in inWords });
}
