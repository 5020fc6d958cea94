import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { run, tool } from './tools.mjs';

// The API server reads its token file once, so every user that a test may ask for has to be in it.
const userCount = 500;

/** Writes a private CA, certificates, a token file and the key for ServiceAccount tokens into `folder`. */
export async function createCredentials(folder) {
  const authority = await certify(folder, 'ca', '/CN=sandbox-ca', [
    'basicConstraints=critical,CA:TRUE',
    'keyUsage=keyCertSign',
  ]);
  const names = 'subjectAltName=IP:127.0.0.1,IP:127.0.0.2,DNS:localhost,DNS:kubernetes';
  const [serving, admin] = await Promise.all([
    certify(folder, 'serving', '/CN=kubernetes', ['extendedKeyUsage=serverAuth', names], authority),
    certify(folder, 'admin', '/O=system:masters/CN=admin', ['extendedKeyUsage=clientAuth'], authority),
  ]);

  const token = randomUUID();
  const users = Array.from({ length: userCount }, (_, index) => ({ name: `user-${index}`, token: randomUUID() }));
  const rows = users.map((user) => `${user.token},${user.name},${user.name}\n`);
  const tokenFile = join(folder, 'tokens.csv');
  await writeFile(tokenFile, [`${token},admin,admin,system:masters\n`, ...rows]);

  const signingKeyFile = join(folder, 'service-accounts.key');
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  await writeFile(signingKeyFile, privateKey.export({ type: 'sec1', format: 'pem' }));

  return { authority, serving, admin, token, users, tokenFile, signingKeyFile };
}

async function certify(folder, name, subject, extensions, issuer) {
  const certFile = join(folder, `${name}.crt`);
  const keyFile = join(folder, `${name}.key`);
  await run(await tool('openssl'), [
    ...'req -x509 -config /dev/null -days 365 -noenc -newkey ec -pkeyopt ec_paramgen_curve:P-256'.split(' '),
    ...['-subj', subject, '-out', certFile, '-keyout', keyFile],
    ...extensions.flatMap((extension) => ['-addext', extension]),
    ...(issuer ? ['-CA', issuer.certFile, '-CAkey', issuer.keyFile] : []),
  ]);
  return { certFile, keyFile, cert: await readFile(certFile, 'utf8'), key: await readFile(keyFile, 'utf8') };
}
