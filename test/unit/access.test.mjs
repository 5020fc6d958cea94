import assert from 'node:assert/strict';
import { X509Certificate } from 'node:crypto';
import { rootCertificates } from 'node:tls';
import { resolveAccess } from '../../src/cluster/access/access.ts';
import { inRegistryListing } from '../../src/cluster/access/authorities.ts';

const kubeconfigWith = (user, cluster) => ({
  'current-context': 'a',
  contexts: [{ name: 'a', context: { cluster: 'a', user: 'a' } }],
  clusters: [{ name: 'a', cluster: { server: 'https://127.0.0.1:6443', ...cluster } }],
  users: [{ name: 'a', user }],
});
const errorOf = (user) => {
  try {
    resolveAccess(undefined, { kubeconfig: kubeconfigWith(user) });
  } catch (error) {
    return error.message;
  }
};

describe('an error about a kubeconfig', () => {
  const key = `-----BEGIN PRIVATE KEY-----\n${'c3dvcmRmaXNo'.repeat(6)}\n-----END PRIVATE KEY-----\n`;
  const slips = {
    'a key where its path belongs': { 'client-key': key },
    'an encoded key where its path belongs': { 'client-key': btoa(key) },
    'a token where its path belongs': { tokenFile: 'eyJhbGciOiJub25lIn0.c3dvcmRmaXNoc3dvcmRmaXNo.c3dvcmRmaXNo' },
    'a token in another field too': { token: 'c3dvcmRmaXNo', 'client-key': 'c3dvcmRmaXNo' },
  };
  for (const [slip, user] of Object.entries(slips)) {
    it(`does not quote ${slip}`, () => {
      assert.match(errorOf(user), /client-key|token/);
      assert.doesNotMatch(errorOf(user), /c3dvcmRmaXNo|LS0tLS1CRUdJ/);
    });
  }

  it('names a file that is absent', () => {
    assert.match(errorOf({ tokenFile: '/absent/token' }), /the token file \/absent\/token: no such file/);
    assert.match(errorOf({ 'client-key': '/absent/my.key' }), /the client-key file \/absent\/my\.key: no such file/);
  });
});

describe('a proxy that was given for the server', () => {
  const proxyOf = (proxy) =>
    resolveAccess(undefined, {
      kubeconfig: kubeconfigWith({}, { 'proxy-url': 'http://127.0.0.1:1' }),
      proxy: { isExplicit: true, url: '127.0.0.1:2', ...proxy },
    }).proxy;

  it("goes before the kubeconfig's, and holds for loopback", () => assert.equal(proxyOf(), 'http://127.0.0.1:2'));
  it('is left out for what its own list exempts', () => assert.equal(proxyOf({ noProxy: ['127.0.0.0/8'] }), undefined));
  it('takes a login', () => assert.equal(proxyOf({ login: 'me:p@s:s' }), 'http://me:p%40s%3As@127.0.0.1:2/'));
});

describe("Windows' store of certificates", () => {
  it('gives the certificate among the properties of each entry', () => {
    const { raw, fingerprint } = new X509Certificate(rootCertificates[0]);
    const property = (id, data) => Buffer.concat([Buffer.from(Uint32Array.of(id, 1, data.length).buffer), data]);
    const blob = Buffer.concat([property(3, Buffer.alloc(20)), property(32, raw)]).toString('hex');
    const listing = `HKEY\\A\r\n    Blob    REG_BINARY    ${blob.toUpperCase()}\r\n\r\nHKEY\\B\r\n    Blob    REG_BINARY    0300\r\n`;
    assert.deepEqual(
      inRegistryListing(listing).map((pem) => new X509Certificate(pem).fingerprint),
      [fingerprint],
    );
  });
});
