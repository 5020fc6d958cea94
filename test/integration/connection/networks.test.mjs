import assert from 'node:assert/strict';
import { execFile, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { KubeConfig } from '@kubernetes/client-node';
import { startProxy } from '../../sandbox/proxy.mjs';
import { until } from '../../sandbox/until.mjs';
import { cliPath, userNode } from '../../support/cli.mjs';
import { folderWith } from '../../support/files.mjs';
import { exits, issue, library, loginPlugin, sideBySide } from './rig.mjs';

const web = { targets: ['pod/web'] };
const redirectTo = (location, status = 307) => ({ status, headers: { location }, body: '' });

sideBySide('a redirect', (test) => {
  test('within the origin is followed with the credentials', async ({ proxy, ...rig }) => {
    await rig.readyPod();
    proxy.onRequest = ({ path }) => (path.startsWith('/old/') ? redirectTo(path.slice(4)) : undefined);
    await exits(rig.run('pod/web', { kubeconfig: rig.kubeconfigWith({ server: `${proxy.server}/old` }) }), 0);
  });

  test('to another origin carries no token, certificate or impersonation', async ({ cluster, proxy, ...rig }) => {
    const other = await rig.keep(startProxy(cluster));
    proxy.onRequest = ({ path }) => redirectTo(other.server + path);
    const user = { token: cluster.token, ...cluster.certificateUser, as: 'someone' };
    await exits(
      rig.run('pod/web', { kubeconfig: rig.kubeconfigWith({ user }) }),
      4,
      /redirects to .* wants credentials/,
    );
    assert.ok(other.requests.length > 0);
    for (const { headers, certified } of other.requests)
      assert.deepEqual([headers.authorization, headers['impersonate-user'], certified], [undefined, undefined, false]);
  });

  test('to another origin that needs no credentials is answered there', async ({ cluster, proxy, ...rig }) => {
    const pod = await rig.unreadyPod();
    const gateway = await rig.keep(startProxy(cluster));
    gateway.onRequest = ({ headers }) => void (headers.authorization = `Bearer ${cluster.token}`);
    proxy.onRequest = ({ path }) => redirectTo(gateway.server + path, 308);
    const running = rig.run('pod/web');
    await until(() => gateway.openWatches('/pods')[0], 'a watch');
    await rig.makeReady(pod);
    await exits(running, 0);
  });

  test('in a circle ends the wait at once', async ({ proxy, ...rig }) => {
    proxy.onRequest = ({ path }) => redirectTo(path);
    await exits(rig.run('pod/web'), 4, /redirects more than 10 times/);
  });
});

sideBySide('a connection', (test) => {
  test('is given over 250 ms on a name with two addresses', async ({ proxy, ...rig }) => {
    if (process.platform !== 'linux') return { skip: "needs Linux's handling of a full backlog" };
    await rig.readyPod();
    // A relay that accepts nothing until it is told to. With its backlog full, a connection takes a second.
    const folder = folderWith({
      'relay.cjs': `const net = require('net'), fs = require('fs');
        const server = net.createServer((a) => { const b = net.connect(${proxy.port}, '127.0.0.1');
          a.on('error', () => {}).pipe(b.on('error', () => {})).pipe(a); });
        server.listen({ host: '127.0.0.1', port: 0, backlog: 1 }, () => {
          fs.writeSync(1, String(server.address().port));
          while (!fs.existsSync(__dirname + '/go')) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
        });`,
      'names.cjs': `require('dns').lookup = (name, options, done) => {
          setTimeout(() => require('fs').writeFileSync(__dirname + '/go', ''), 400);
          process.nextTick(done, null, [{ address: '127.0.0.1', family: 4 }, { address: '::1', family: 6 }]);
        };`,
    });
    const relay = spawn(process.execPath, [join(folder, 'relay.cjs')]);
    await rig.keep({ stop: () => relay.kill('SIGKILL') });
    const port = Number(await once(relay.stdout, 'data'));
    await Promise.all([1, 2].map(() => once(connect(port, '127.0.0.1').unref(), 'connect')));
    const kubeconfig = rig.kubeconfigWith({ server: `https://localhost:${port}` });
    const env = { NODE_OPTIONS: `--require ${join(folder, 'names.cjs')}` };
    await exits(rig.run('status pod/web', { kubeconfig, env }), 0);
  });

  test("trusts the system's folder of certificates, and nothing that is not in it", async ({ cluster, ...rig }) => {
    await rig.readyPod();
    const kubeconfig = rig.kubeconfigWith({ cluster: { 'certificate-authority-data': undefined } });
    const env = { SSL_CERT_DIR: folderWith({ 'company.pem': cluster.ca }) };
    await Promise.all([
      exits(rig.run('pod/web', { kubeconfig, env }), 0),
      exits(rig.run('pod/web', { kubeconfig }), 4, /TLS/),
    ]);
  });

  test('sends --as-user-extra', async ({ proxy, ...rig }) => {
    await rig.run('status pod/web --as me --as-user-extra scopes=a --as-user-extra scopes=b');
    assert.deepEqual([proxy.requests[0].headers['impersonate-extra-scopes']].flat().join(', '), 'a, b');
  });
});

sideBySide('a login plugin', (test) => {
  test('may answer in YAML', async ({ cluster, ...rig }) => {
    await rig.readyPod();
    const answer = `apiVersion: client.authentication.k8s.io/v1\nkind: ExecCredential\nstatus:\n  token: ${cluster.token}\n  expirationTimestamp: 2999-01-01T00:00:00Z`;
    await exits(
      rig.run('pod/web', { kubeconfig: rig.kubeconfigWith({ user: loginPlugin(`echo '${answer}'`).user }) }),
      0,
    );
  });

  test('is never taken from the current folder', async (rig) => {
    const { folder, user, runs } = loginPlugin(issue({ token: rig.cluster.token }), { command: 'login' });
    const options = { kubeconfig: rig.kubeconfigWith({ user }), cwd: folder, env: { PATH: '.:' } };
    await exits(rig.run('pod/web', options), 4, /"login" was not found/);
    assert.deepEqual(runs(), []);
  });

  function onTerminal(rig, { user }, line) {
    const env = { ...process.env, KUBECONFIG: rig.kubeconfigWith({ user }) };
    const command = line.replace('kubeready', `'${userNode}' '${cliPath}'`);
    return promisify(execFile)('script', ['-qec', command, '/dev/null'], { env });
  }
  const noScript = (process.platform !== 'linux' || spawnSync('script', ['--version']).error) && {
    skip: "needs Linux's script",
  };

  test('may prompt on the terminal while standard input is a pipe', async (rig) => {
    if (noScript) return noScript;
    await rig.readyPod();
    const plugin = loginPlugin(
      `read word < /dev/tty && [ "$word" = sesame ] && ${issue({ token: rig.cluster.token })}`,
    );
    const running = onTerminal(
      rig,
      plugin,
      `echo '{"apiVersion":"v1","kind":"Pod","metadata":{"name":"web"}}' | kubeready -f -`,
    );
    running.child.stdin.write('sesame\n');
    assert.match((await running).stdout, /1 of 1 ready/);
  });

  test('that shares the terminal is ended with what it started', async (rig) => {
    if (noScript) return noScript;
    const plugin = loginPlugin('nohup sleep 100 >/dev/null 2>&1 & echo $! > "$HERE/child"; wait');
    await assert.rejects(onTerminal(rig, plugin, 'true | kubeready pod/web --timeout 1s'), { code: 4 });
    const status = `/proc/${readFileSync(join(plugin.folder, 'child'), 'utf8').trim()}/status`;
    await until(() => !existsSync(status) || /State:\sZ/.test(readFileSync(status, 'utf8')), 'its child to end');
  });
});

sideBySide("the library's kubeconfig", (test) => {
  test('may be a KubeConfig, at the context that its owner has set', async ({ cluster, namespace, ...rig }) => {
    await rig.readyPod();
    const kubeconfig = new KubeConfig();
    kubeconfig.loadFromFile(cluster.kubeconfig);
    kubeconfig.addContext({ name: 'mine', cluster: 'sandbox', user: 'sandbox', namespace });
    kubeconfig.setCurrentContext('mine');
    const { outcome, context } = await library.query(web, { kubeconfig });
    assert.deepEqual([outcome, context], ['ready', 'mine']);
  });

  test("may be a KubeConfig that names a Pod's token file", async ({ cluster, namespace, ...rig }) => {
    await rig.readyPod();
    const tokenFile = join(folderWith({ token: cluster.token }), 'token');
    const kubeconfig = new KubeConfig();
    kubeconfig.loadFromClusterAndUser(
      { name: 'c', server: cluster.server, caFile: cluster.caFile },
      { name: 'u', authProvider: { name: 'tokenFile', config: { tokenFile } } },
    );
    assert.equal((await library.query({ ...web, namespace }, { kubeconfig })).outcome, 'ready');
  });

  test('may be several files, of which some are absent', async (rig) => {
    await rig.readyPod();
    const folder = folderWith({
      first: 'current-context: own\ncontexts: [{ name: own, context: { cluster: sandbox, user: sandbox } }]',
    });
    const kubeconfig = [join(folder, 'absent'), join(folder, 'first'), rig.kubeconfig];
    const { outcome, context } = await library.query({ ...web, namespace: rig.namespace }, { kubeconfig });
    assert.deepEqual([outcome, context], ['ready', 'own']);
  });

  test('is not replaced by the default when it is an empty KubeConfig', async () => {
    await assert.rejects(library.query(web, { kubeconfig: new KubeConfig() }), /given as data has no context/);
  });
});
