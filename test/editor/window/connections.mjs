import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryFolder } from '../../sandbox/processes.mjs';
import { startProxy } from '../../sandbox/proxy.mjs';
import { until } from '../../sandbox/shared.mjs';
import { startConnectProxy } from '../../sandbox/tunnels.mjs';
import { object } from '../../support/objects.mjs';
import { isAlive, pluginUser } from '../support/login.mjs';

export default (s) => {
  const flag = { targets: ['cm/flag'] };
  let proxy;
  beforeEach(async () => {
    proxy = await startProxy(s.cluster);
    await s.create(object('v1', 'ConfigMap', 'flag'));
  });
  afterEach(() => proxy.stop());

  it('logs in once for five waits, not before, and shows what the plugin says', async () => {
    const { ui } = s;
    const runs = join(temporaryFolder(), 'runs');
    const credential = JSON.stringify({
      apiVersion: 'client.authentication.k8s.io/v1',
      kind: 'ExecCredential',
      status: { token: s.cluster.token },
    });
    s.connect({
      user: pluginUser(
        `echo run >> ${runs}; echo 'Enter ABCD-1234 at https://login.example/device' >&2; echo '${credential}'`,
      ),
    });
    s.write('idle.yaml', 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: flag\n');
    await ui.open('idle.yaml');
    await ui.lens('Wait until ready').waitFor();
    assert.equal(existsSync(runs), false);

    const results = await Promise.all(
      Array.from({ length: 5 }, () =>
        ui.host(async ({ extensions }, definition) => {
          const api = extensions.getExtension('kubeready.kubeready').exports.getApi(1);
          return (await api.wait(definition)).outcome;
        }, flag),
      ),
    );
    assert.deepEqual(results, Array(5).fill('ready'));
    assert.equal(readFileSync(runs, 'utf8'), 'run\n');
    await ui
      .toast(/Enter ABCD-1234/)
      .getByRole('button', { name: 'Open in Browser' })
      .waitFor();
    await ui.picture('login');
  });

  it('does not try a failed login again by itself', async () => {
    const runs = join(temporaryFolder(), 'runs');
    s.connect({ user: pluginUser(`echo run >> ${runs}; exit 7`) });
    assert.equal((await s.ui.run('kubeready.wait', flag)).outcome, 'error');
    await s.ui.toast(/login plugin "sh" failed with exit code 7/).waitFor();
    assert.equal(readFileSync(runs, 'utf8'), 'run\n');
  });

  it('names a plugin that is not on the PATH, the PATH and the install hint', async () => {
    s.connect({ user: pluginUser('', { command: 'absent-login', installHint: 'Ask your administrator for it.' }) });
    await s.ui.start(flag);
    const message = /"absent-login" was not found on the PATH \(.*\/bin.*\)\. Ask your administrator for it\./;
    await s.ui.row(message).waitFor();
    await s.ui.output(message);
    await s.ui.toast(/"absent-login" was not found/).waitFor();
  });

  it('shows a monitor as stale with a growing age, and recovers unprompted', async () => {
    const { ui } = s;
    s.connect({ server: proxy.server });
    await ui.run('kubeready.monitor', flag);
    await ui.row(/1\/1 · Monitoring/).waitFor();
    await proxy.refuse();
    const age = async () => Number(/stale (\d+)s/.exec(await ui.status(/stale/).textContent())[1]);
    const first = await age();
    await until(async () => (await age()) > first, 'the age to grow');
    await ui.row(/1\/1 · stale \d+s/).waitFor();
    await ui.row(/the cluster was last seen .* ago/).waitFor();
    await ui.row('1 last seen ready').waitFor();
    await ui.picture('stale');
    await proxy.accept();
    await ui.row(/1\/1 · Monitoring/).waitFor();
    await ui.status(/^\s*1\/1\s*$/).waitFor();
  });

  it('says that no answer came to a re-query, and keeps the rows of a running and an ended wait as stale', async () => {
    const { ui } = s;
    s.connect({ server: proxy.server });
    await ui.run('kubeready.wait', { targets: ['cm/flag', 'cm/absent'], timeout: 0 });
    await ui.run('kubeready.monitor', flag);
    await ui.row(/1\/1 · Monitoring/).waitFor();
    proxy.stall({ newConnections: true });
    await ui.inline(ui.row(/^cm\/flag and cm\/absent, /), 'Re-query');
    await ui.inline(ui.row(/Monitoring/), 'Re-query');
    const output = await ui.output(/No answer came[^]*No answer came/);
    assert.doesNotMatch(output, /No change since|left {2}/);
    await ui.row(/^cm\/flag, 1\/1 · stale/).waitFor();
    await ui.row(/^cm\/flag and cm\/absent, 1\/2 · stale/).waitFor();
    await ui.row(/^configmap\/absent, last seen missing/).waitFor();
    await ui.status(/stale/).waitFor();
    await ui.picture('frozen');
    await ui.toast(/the cluster was last seen/).waitFor();
    proxy.resume();
    await ui.toast(/Connected again/).waitFor();
  });

  it('leaves no socket and no child process after a cancel', async () => {
    const { ui } = s;
    s.connect({ server: proxy.server });
    await ui.start({ targets: ['cm/absent'] });
    await until(() => proxy.openWatches().length > 0, 'a watch');
    const pid = join(temporaryFolder(), 'pid');
    s.connect({ user: pluginUser(`sleep 600 & echo $! > ${pid}; wait`) });
    await ui.start(flag);
    const child = await until(() => existsSync(pid) && Number(readFileSync(pid, 'utf8')), 'the plugin');
    await ui.palette('Cancel All Waits');
    await until(() => proxy.openSockets() === 0 && !isAlive(child), 'the sockets to close and the plugin to end');
  });

  it('goes through http.proxy, unless http.noProxy names the server or http.proxySupport is off', async () => {
    const { ui } = s;
    const [tunnel, far] = await Promise.all([startConnectProxy(), startProxy(s.cluster, { address: '127.0.0.2' })]);
    const toCluster = () => tunnel.tunnels.filter(({ port }) => port === far.port).length;
    try {
      s.connect({ server: far.server });
      await ui.set('http.noProxy', ['127.0.0.2']);
      await ui.set('http.proxy', tunnel.url);
      assert.equal((await ui.run('kubeready.wait', flag)).outcome, 'ready');
      assert.equal(toCluster(), 0);
      await ui.set('http.noProxy', null);
      await ui.set('http.proxySupport', 'off');
      assert.equal((await ui.run('kubeready.wait', flag)).outcome, 'ready');
      assert.equal(toCluster(), 0);
      await ui.set('http.proxySupport', null);
      assert.equal((await ui.run('kubeready.wait', flag)).outcome, 'ready');
      assert.ok(toCluster() > 0);
    } finally {
      await ui.set('http.proxy', null);
      await ui.set('http.proxySupport', null);
      await Promise.all([tunnel.stop(), far.stop()]);
    }
  });
};
