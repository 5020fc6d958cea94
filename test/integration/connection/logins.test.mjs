import assert from 'node:assert/strict';
import { execFile, spawnSync } from 'node:child_process';
import { copyFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { temporaryFolder } from '../../sandbox/processes.mjs';
import { startProxy } from '../../sandbox/proxy.mjs';
import { until } from '../../sandbox/until.mjs';
import { cliPath, userNode } from '../../support/cli.mjs';
import { exits, issue, library, loginPlugin, sideBySide } from './rig.mjs';

const web = { targets: ['pod/web'] };
const tokensSeen = ({ requests }) => [...new Set(requests.map(({ headers }) => headers.authorization?.slice(7)))];
const reader = ({ cluster, namespace }) =>
  cluster.userWith([{ apiGroups: [''], resources: ['*'], verbs: ['get', 'list', 'watch'] }], namespace);

/** Has the server refuse a token from now on, and cuts the connections that were made with it. */
function expire(proxy, token) {
  proxy.answer({ match: ({ headers }) => headers.authorization === `Bearer ${token}`, times: Infinity, status: 401 });
  proxy.reset();
}

sideBySide('a login', (test) => {
  test('runs once more when its token expires mid-wait', async ({ cluster, proxy, ...rig }) => {
    const { token } = await reader({ cluster, ...rig });
    const plugin = loginPlugin(
      `if [ $RUN = 1 ]; then ${issue({ token })}; else ${issue({ token: cluster.token })}; fi`,
    );
    const pods = [await rig.unreadyPod('a'), await rig.unreadyPod('b')];
    const running = rig.run('pod/a pod/b', { kubeconfig: rig.kubeconfigWith({ user: plugin.user }) });
    await rig.watching();
    expire(proxy, token);
    await until(() => tokensSeen(proxy).length === 2, 'the new token');
    await Promise.all(pods.map(rig.makeReady));
    await exits(running, 0);
    assert.equal(plugin.runs().length, 2);
  });

  test('is renewed when its stated time is up, with no 401', async ({ cluster, proxy, ...rig }) => {
    await rig.readyPod();
    const expiry = Date.now() + 4000;
    const { token } = cluster;
    const shortLived = issue({ token, expirationTimestamp: new Date(expiry).toISOString() });
    const plugin = loginPlugin(`if [ $RUN = 1 ]; then ${shortLived}; else ${issue({ token })}; fi`);
    const options = { kubeconfig: rig.kubeconfigWith({ user: plugin.user }) };
    await library.wait(web, options);
    await until(() => Date.now() > expiry, 'the token to expire');
    assert.equal((await library.wait(web, options)).outcome, 'ready');
    assert.equal(plugin.runs().length, 2);
    assert.ok(proxy.requests.every(({ status }) => status !== 401));
  });

  test('is not repeated for a server that refuses its new token too', async (rig) => {
    const plugin = loginPlugin(issue({ token: 'wrong' }));
    await exits(rig.run('pod/a pod/b nodes', { kubeconfig: rig.kubeconfigWith({ user: plugin.user }) }), 4, /401/);
    assert.equal(plugin.runs().length, 2);
  });

  test('lets a monitor recover from a spell of 401s with no further run', async ({ cluster, proxy, ...rig }) => {
    await rig.readyPod();
    const plugin = loginPlugin(issue({ token: cluster.token }));
    const running = rig.run('watch pod/web', { kubeconfig: rig.kubeconfigWith({ user: plugin.user }) });
    await rig.watching();
    expire(proxy, cluster.token);
    await running.shows(/401/);
    await proxy.heal();
    await running.shows(/401[^]*Connected again/);
    assert.equal(plugin.runs().length, 2);
  });

  test('from a token file takes up the rotated token', async ({ cluster, proxy, ...rig }) => {
    const { token } = await reader({ cluster, ...rig });
    const tokenFile = join(temporaryFolder(), 'token');
    writeFileSync(tokenFile, token);
    const pod = await rig.unreadyPod();
    const running = rig.run('pod/web', { kubeconfig: rig.kubeconfigWith({ user: { tokenFile } }) });
    await rig.watching();
    writeFileSync(tokenFile, cluster.token);
    expire(proxy, token);
    await rig.makeReady(pod);
    await exits(running, 0);
  });

  test('of the same user name in two kubeconfigs shows each server only its own token', async (rig) => {
    await rig.readyPod();
    for (const proxy of [rig.proxy, await rig.keep(startProxy(rig.cluster))]) {
      const { token } = await reader(rig);
      const kubeconfig = rig.kubeconfigWith({ server: proxy.server, user: loginPlugin(issue({ token })).user });
      assert.equal((await library.wait(web, { kubeconfig })).outcome, 'ready');
      assert.deepEqual(tokensSeen(proxy), [token]);
    }
  });

  test('runs once for five waits, though one of them is cancelled, and not while idle', async (rig) => {
    await rig.readyPod();
    const plugin = loginPlugin(`until [ -e "$HERE/go" ]; do sleep 0.05; done; ${issue({ token: rig.cluster.token })}`);
    const kubeconfig = rig.kubeconfigWith({ user: plugin.user });
    const first = new AbortController();
    const waits = [first.signal, ...Array(4)].map((signal) => library.wait(web, { kubeconfig, signal }));
    await until(() => plugin.runs().length > 0, 'the plugin to run');
    first.abort();
    await waits[0];
    writeFileSync(join(plugin.folder, 'go'), '');
    const outcomes = (await Promise.all(waits)).map(({ outcome }) => outcome);
    assert.deepEqual(outcomes, ['cancelled', 'ready', 'ready', 'ready', 'ready']);
    await library.wait({ ...web, stableFor: 2 }, { kubeconfig });
    assert.equal(plugin.runs().length, 1);
  });

  test('does not run for bad input or for help', async (rig) => {
    const plugin = loginPlugin('exit 1');
    const kubeconfig = rig.kubeconfigWith({ user: plugin.user });
    await exits(rig.run('pod/web --timeout soon', { kubeconfig }), 2);
    await exits(rig.run('--help', { kubeconfig }), 0);
    assert.deepEqual(plugin.runs(), []);
  });

  test('that fails is quoted, and not tried again', async (rig) => {
    const plugin = loginPlugin('echo "the session has ended" >&2; exit 7');
    const running = rig.run('pod/a pod/b nodes', { kubeconfig: rig.kubeconfigWith({ user: plugin.user }) });
    await exits(running, 4, /exit code 7: the session has ended/);
    assert.equal(plugin.runs().length, 1);
  });

  test('that is not installed is named, with the PATH and the install hint', async (rig) => {
    const { user } = loginPlugin('', { command: 'absent-login', installHint: 'Get it from\nyour administrator.' });
    const running = rig.run('pod/web', { kubeconfig: rig.kubeconfigWith({ user }), env: { PATH: '/one:/two' } });
    await exits(running, 4, /"absent-login" was not found on the PATH \(\/one:\/two\)\. Get it from your admin/);
  });

  test('shows its prompt while it waits for the user, even with --quiet', async (rig) => {
    await rig.readyPod();
    const script = 'echo "Enter the code 1234" >&2; until [ -e "$HERE/go" ]; do sleep 0.05; done';
    const plugin = loginPlugin(`${script}; ${issue({ token: rig.cluster.token })}`);
    const running = rig.run('pod/web --quiet', { kubeconfig: rig.kubeconfigWith({ user: plugin.user }) });
    await running.shows(/Enter the code 1234/);
    writeFileSync(join(plugin.folder, 'go'), '');
    await exits(running, 0);
  });

  test('may ask a question on the terminal', async (rig) => {
    if (process.platform !== 'linux' || spawnSync('script', ['--version']).error)
      return { skip: "needs Linux's script" };
    await rig.readyPod();
    const script = `echo Password: >&2; [ -t 0 ] && read answer && [ "$answer" = sesame ]`;
    const { user } = loginPlugin(`${script} && ${issue({ token: rig.cluster.token })}`, { interactiveMode: 'Always' });
    const env = { ...process.env, KUBECONFIG: rig.kubeconfigWith({ user }) };
    const running = promisify(execFile)('script', ['-qec', `'${userNode}' '${cliPath}' pod/web`, '/dev/null'], { env });
    running.child.stdin.write('sesame\n');
    assert.match((await running).stdout, /Password:[^]*1 of 1 ready/);
  });

  test('that outlasts the deadline is said to be unfinished', async (rig) => {
    const kubeconfig = rig.kubeconfigWith({ user: loginPlugin('sleep 100').user });
    await exits(rig.run('pod/web --timeout 1s', { kubeconfig }), 4, /login plugin has not finished/);
  });

  test('may give a client certificate', async ({ cluster, ...rig }) => {
    await rig.readyPod();
    const { user } = loginPlugin(issue({ clientCertificateData: cluster.cert, clientKeyData: cluster.key }));
    await exits(rig.run('pod/web', { kubeconfig: rig.kubeconfigWith({ server: cluster.server, user }) }), 0);
  });

  test('by a legacy auth-provider is refused with the name of its replacement', async (rig) => {
    const expired = `e30.${Buffer.from('{"exp":1}').toString('base64url')}.x`;
    for (const [provider, replacement] of [
      [{ name: 'gcp' }, /gke-gcloud-auth-plugin/],
      [{ name: 'azure' }, /kubelogin/],
      [{ name: 'oidc', config: { 'id-token': expired } }, /expired.*kubelogin/],
    ]) {
      const kubeconfig = rig.kubeconfigWith({ user: { 'auth-provider': provider } });
      await exits(rig.run('pod/web', { kubeconfig }), 2, replacement);
    }
  });

  test('stays as it was for a running wait when the kubeconfig changes, but not for a new one', async (rig) => {
    const { kubeconfig, proxy } = rig;
    const pod = await rig.unreadyPod();
    const running = library.wait(web, { kubeconfig });
    await rig.watching();
    copyFileSync(rig.kubeconfigWith({ user: { token: 'wrong' } }), kubeconfig);
    assert.match((await library.wait(web, { kubeconfig })).error, /401/);
    proxy.reset();
    await rig.makeReady(pod);
    assert.equal((await running).outcome, 'ready');
  });
});
