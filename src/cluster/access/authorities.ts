// kubectl trusts what the system trusts, where Node by itself knows only its own list.
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import * as tls from 'node:tls';

const bundles = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/tls/certs/ca-bundle.crt',
  '/etc/ssl/ca-bundle.pem',
  '/etc/ssl/cert.pem',
];
const folders = ['/etc/ssl/certs', '/etc/pki/tls/certs'];
const registryStores = [
  'HKCU\\Software\\Microsoft\\SystemCertificates\\Root',
  'HKLM\\Software\\Microsoft\\SystemCertificates\\Root',
  'HKLM\\Software\\Microsoft\\EnterpriseCertificates\\Root',
  'HKLM\\Software\\Policies\\Microsoft\\SystemCertificates\\Root',
];
/** The number of the property that holds the certificate itself, among those that Windows keeps with it. */
const certificateProperty = 32;

const certificatesIn = (text: string) => text.match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g) ?? [];

/** As in kubectl, a place that cannot be read adds nothing. */
function orNone<T>(read: () => T[]): T[] {
  try {
    return read();
  } catch {
    return [];
  }
}

function inFiles(): string[] {
  const { SSL_CERT_FILE, SSL_CERT_DIR, NODE_EXTRA_CA_CERTS } = process.env;
  const inFolders = (SSL_CERT_DIR?.split(delimiter) ?? folders).flatMap((folder) =>
    orNone(() => readdirSync(folder).map((name) => join(folder, name))),
  );
  const paths = [SSL_CERT_FILE || bundles.find(existsSync), NODE_EXTRA_CA_CERTS, ...inFolders];
  return paths.flatMap((path) => (path ? orNone(() => certificatesIn(readFileSync(path, 'latin1'))) : []));
}

/** The certificates in what `reg query` prints of a store. Each value is a row of properties: number, 1, size, data. */
export function inRegistryListing(listing: string): string[] {
  return [...listing.matchAll(/\bBlob\s+REG_BINARY\s+(\w+)/g)].flatMap(([, hex]) => {
    const blob = Buffer.from(hex!, 'hex');
    for (let at = 0; at + 12 <= blob.length; at += 12 + blob.readUInt32LE(at + 8)) {
      if (blob.readUInt32LE(at) !== certificateProperty) continue;
      const body = blob.toString('base64', at + 12, at + 12 + blob.readUInt32LE(at + 8)).replace(/.{1,64}/g, '$&\n');
      return [`-----BEGIN CERTIFICATE-----\n${body}-----END CERTIFICATE-----`];
    }
    return [];
  });
}

/** The libraries that read these stores are native add-ons, which a bundle of one file cannot hold. */
async function inSystemStore(): Promise<string[]> {
  const { getCACertificates } = tls as { getCACertificates?: (store: string) => string[] };
  if (getCACertificates) return getCACertificates('system');
  const { runProgram } = await import('../../programs/run.ts');
  const outputOf = (program: string, ...args: string[]) =>
    runProgram(program, args, { mostBytes: 2 ** 24, signal: AbortSignal.timeout(5_000) }).then(
      ({ code, stdout }) => (code === 0 ? stdout.toString() : undefined),
      () => undefined,
    );
  if (process.platform === 'win32') {
    const reg = join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'reg.exe');
    const listings = registryStores.map((store) => outputOf(reg, 'query', `${store}\\Certificates`, '/s'));
    return inRegistryListing((await Promise.all(listings)).join('\n'));
  }
  if (process.platform !== 'darwin') return [];
  const security = (...args: string[]) => outputOf('/usr/bin/security', ...args);
  const keychains = ['/Library/Keychains/System.keychain', join(homedir(), 'Library/Keychains/login.keychain-db')];
  const held = certificatesIn((await security('find-certificate', '-a', '-p', ...keychains)) ?? '');
  const folder = mkdtempSync(join(tmpdir(), 'kubeready-'));
  // A keychain also holds certificates that are not trusted.
  const trusted = held.map(async (certificate, index) => {
    const path = join(folder, `${index}.pem`);
    writeFileSync(path, certificate);
    return (await security('verify-cert', '-p', 'ssl', '-l', '-L', '-c', path)) === undefined ? [] : [certificate];
  });
  return (await Promise.all(trusted).finally(() => rmSync(folder, { recursive: true }))).flat();
}

export async function systemAuthorities(): Promise<string[]> {
  return [...new Set([...tls.rootCertificates, ...inFiles(), ...(await inSystemStore())])];
}
