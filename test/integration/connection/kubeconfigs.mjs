// What kubectl and we are both started with: `{ files, env, args, inPod }`, where KUBECONFIG is `config` by default.
// The cases are grouped by what kubectl does with them, so that a slip in one cannot pass as agreement.
import { dump } from 'js-yaml';
import { issue } from './rig.mjs';

const base64 = (text) => Buffer.from(text).toString('base64');
const execVersion = 'client.authentication.k8s.io/v1';
const shell = (script, more) => ({
  exec: { apiVersion: execVersion, command: 'sh', args: ['-c', script], interactiveMode: 'Never', ...more },
});
const noCa = { 'certificate-authority-data': undefined };

/** `a` and `b` are servers, `plain` one without TLS, and `prefixed` one behind a path. */
export function cases({ cluster, a, b, plain, prefixed, tunnels, alice, bob, namespace, otherNamespace }) {
  const { certificateUser } = cluster;
  const token = { token: alice.token };
  const admin = { token: cluster.token };
  const bobsPlugin = shell(issue({ token: bob.token }));
  const config = ({ name = 'main', server = a.server, user = token, cluster: own, context, ...rest } = {}) => ({
    apiVersion: 'v1',
    kind: 'Config',
    clusters: [{ name, cluster: { server, 'certificate-authority-data': base64(cluster.ca), ...own } }],
    users: [{ name, user }],
    contexts: [{ name, context: { cluster: name, user: name, namespace, ...context } }],
    'current-context': name,
    ...rest,
  });
  const yaml = (fields) => dump(JSON.parse(JSON.stringify(config(fields))));
  const one = (fields, { files, ...more } = {}) => ({ files: { config: config(fields), ...files }, ...more });
  const several = (KUBECONFIG, files, args) => ({ files, env: { KUBECONFIG }, args });
  const other = { server: b.server, user: { token: bob.token }, context: { namespace: otherNamespace } };
  const two = { one: config(), two: config({ name: 'other', ...other }) };
  // Go skips the environment's proxy for loopback, and only the proxies know this name.
  const far = { server: `https://kubernetes:${a.port}` };
  const idToken = `e30.${Buffer.from('{"exp":99999999999}').toString('base64url')}.x`;
  const oidc = { 'id-token': idToken, 'idp-issuer-url': b.server, 'client-id': 'test' };
  const withPassword = tunnels.guarded.url.replace('//', '//me:p%40ss@');

  const working = {
    'a token': one(),
    'the default file': { files: { '.kube/config': config() }, env: { KUBECONFIG: '' } },
    'several current contexts': several('one:two', two),
    '--context': several('one:two', two, ['--context', 'other']),
    '--cluster and --user': several('one:two', two, ['--cluster', 'other', '--user', 'other']),
    '--kubeconfig over KUBECONFIG': several('one', two, ['--kubeconfig', 'two']),
    'the same names in two files': several('one:two', { one: config(other), two: config() }),
    'absent, empty and repeated files': several('absent:empty::one:one', { empty: '', ...two }),
    'a context whose parts are in another file': several('top:one', {
      top: {
        contexts: config({ name: 'top', context: { cluster: 'main', user: 'main' } }).contexts,
        'current-context': 'top',
      },
      one: config(),
    }),
    'no namespace': one({ context: { namespace: undefined } }),
    'paths relative to the file': several('sub/config', {
      'sub/config': config({
        cluster: { ...noCa, 'certificate-authority': 'ca' },
        user: { 'client-certificate': 'cert', 'client-key': 'key' },
      }),
      'sub/ca': cluster.ca,
      'sub/cert': cluster.cert,
      'sub/key': cluster.key,
    }),
    'a certificate and a token': one({ user: { ...certificateUser, ...token } }),
    'a token file': one({ user: { tokenFile: 'token' } }, { files: { token: `${bob.token}\n` } }),
    'a token and a token file': one({ user: { ...token, tokenFile: 'token' } }, { files: { token: bob.token } }),
    'a token and an absent token file': one({ user: { ...token, tokenFile: 'absent' } }),
    '--token and a token file': one(
      { user: { tokenFile: 'token' } },
      { files: { token: bob.token }, args: ['--token', alice.token] },
    ),
    'a token and a plugin': one({ user: { ...token, ...bobsPlugin } }),
    'a certificate and a plugin': one({ user: { ...certificateUser, ...bobsPlugin } }),
    'a plugin relative to the file': several('sub/config', {
      'sub/config': config({ user: shell('', { command: './login', args: [] }) }),
      'sub/login': `#!/bin/sh\n${issue(token)}`,
    }),
    'a plugin that needs its variables and the cluster': one({
      user: shell(
        `[ "$WHO" = me ] && echo "$KUBERNETES_EXEC_INFO" | grep -q '"server":"${a.server}"' && ${issue(token)}`,
        {
          env: [{ name: 'WHO', value: 'me' }],
          provideClusterInfo: true,
        },
      ),
    }),
    'a plugin that reads its input': one({ user: shell(`cat; ${issue(token)}`, { interactiveMode: 'IfAvailable' }) }),
    'a plugin of v1beta1 with no interactiveMode': one({
      user: shell(issue(token).replace('/v1', '/v1beta1'), {
        apiVersion: `${execVersion}beta1`,
        interactiveMode: undefined,
      }),
    }),
    'a plugin that gives a certificate': one({
      user: shell(issue({ clientCertificateData: cluster.cert, clientKeyData: cluster.key })),
    }),
    impersonation: one({
      user: {
        ...admin,
        as: 'zoë',
        'as-uid': '7',
        'as-groups': ['dev', 'system:masters'],
        'as-user-extra': { 'a.test/b': ['c', 'd'] },
      },
    }),
    '--as and --as-group': one({ user: admin }, { args: ['--as', bob.name, '--as-group', 'dev'] }),
    'tls-server-name': one({ cluster: { 'tls-server-name': 'kubernetes' } }),
    'a host name': one({ server: `https://localhost:${a.port}` }),
    'a path prefix': one({ server: `${prefixed.server}/` }),
    '--server': one({}, { args: ['--server', b.server] }),
    '--insecure-skip-tls-verify over a CA': one({}, { args: ['--insecure-skip-tls-verify'] }),
    "the system's authorities": one({ cluster: noCa }, { env: { SSL_CERT_FILE: cluster.caFile } }),
    'proxy-url with HTTP': one({ ...far, cluster: { 'proxy-url': tunnels.http.url } }),
    'proxy-url with HTTPS': one({ cluster: { 'proxy-url': tunnels.https.url } }),
    'proxy-url with SOCKS5': one({ ...far, cluster: { 'proxy-url': tunnels.socks.url } }),
    'proxy-url with a password': one({ cluster: { 'proxy-url': withPassword } }),
    'proxy-url over HTTPS_PROXY and NO_PROXY': one(
      { ...far, cluster: { 'proxy-url': tunnels.socks.url } },
      { env: { HTTPS_PROXY: tunnels.http.url, NO_PROXY: '*' } },
    ),
    HTTPS_PROXY: one(far, { env: { HTTPS_PROXY: tunnels.http.url, https_proxy: tunnels.socks.url } }),
    'https_proxy with no scheme': one(far, { env: { https_proxy: tunnels.http.url.slice('http://'.length) } }),
    'NO_PROXY for other hosts and ports': one(far, {
      env: { HTTPS_PROXY: tunnels.socks.url, NO_PROXY: 'netes, .kubernetes,kubernetes:1,127.0.0.0/8' },
    }),
    'HTTPS_PROXY and a loopback server': one({}, { env: { HTTPS_PROXY: tunnels.http.url } }),
    'UTF-16': { files: { config: Buffer.from(`\ufeff${yaml()}`, 'utf16le') } },
    'a trailing ---': { files: { config: `${yaml()}---\n` } },
    'a merge key and yes': {
      files: {
        config: yaml({ cluster: { ...noCa, MERGE: 1 } }).replace('MERGE: 1', '<<: {insecure-skip-tls-verify: yes}'),
      },
    },
    "a Pod's service account": { inPod: true },
    'a kubeconfig inside a Pod': one(other, { inPod: true }),
  };

  const failing = {
    'no kubeconfig': {},
    'an absent --kubeconfig': one({}, { args: ['--kubeconfig', 'absent'] }),
    'no current context': one({ 'current-context': '' }),
    'an unknown context': one({}, { args: ['--context', 'absent'] }),
    'a context with an unknown cluster': one({ context: { cluster: 'absent' } }),
    'two users of one name in a file': one({ users: [...config().users, ...config(other).users] }),
    'broken YAML': { files: { config: `${yaml()}\n  : [` } },
    'an http server': one({ server: plain.server }),
    'a server with no scheme, which is http': one({ server: `127.0.0.1:${plain.port}` }),
    'a wrong token': one({ user: { token: 'wrong' } }),
    'a username and password': one({ user: { username: 'me', password: 'pass' } }),
    'an OIDC token that the server does not know': one({ user: { 'auth-provider': { name: 'oidc', config: oidc } } }),
    'the gcp auth-provider': one({ user: { 'auth-provider': { name: 'gcp' } } }),
    'an auth-provider and a plugin': one({ user: { 'auth-provider': { name: 'oidc', config: oidc }, ...bobsPlugin } }),
    'a token and a username': one({ user: { ...token, username: 'me', password: 'pass' } }),
    'an absent token file': one({ user: { tokenFile: 'absent' } }),
    'an empty token file': one({ user: { tokenFile: 'token' } }, { files: { token: '\n' } }),
    'a certificate with no key': one({ user: { ...certificateUser, 'client-key-data': undefined } }),
    'a certificate with the wrong key': one({
      user: { ...certificateUser, 'client-key-data': base64(cluster.serving.key) },
    }),
    'a CA in both forms': one({ cluster: { 'certificate-authority': cluster.caFile } }),
    'a CA and insecure-skip-tls-verify': one({ cluster: { 'insecure-skip-tls-verify': true } }),
    'an unknown authority': one({ cluster: noCa }),
    'a wrong tls-server-name': one({ cluster: { 'tls-server-name': 'other.test' } }),
    'groups to impersonate but no user': one({ user: { ...admin, 'as-groups': ['dev'] } }),
    'impersonation without the right': one({ user: { ...token, as: bob.name } }),
    'a plugin that fails': one({ user: shell('exit 1') }),
    'a plugin of v1alpha1': one({ user: shell(issue(token), { apiVersion: `${execVersion}alpha1` }) }),
    'a plugin of v1 with no interactiveMode': one({ user: shell(issue(token), { interactiveMode: undefined }) }),
    'a plugin that answers in another version': one({ user: shell(issue(token).replace('/v1', '/v1beta1')) }),
    'a plugin that needs a terminal': one({ user: shell(issue(token), { interactiveMode: 'Always' }) }),
    'proxy-url with an unknown scheme': one({ cluster: { 'proxy-url': tunnels.http.url.replace('http', 'ftp') } }),
    'proxy-url with no scheme': one({ cluster: { 'proxy-url': tunnels.http.url.slice('http://'.length) } }),
    'proxy-url without its password': one({ cluster: { 'proxy-url': tunnels.guarded.url } }),
  };
  return { working, failing };
}
