import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { startConnectProxy, startSilentServer, startSocksProxy } from '../../sandbox/tunnels.mjs';
import { until } from '../../sandbox/until.mjs';
import { pod, podStatus } from '../../support/objects.mjs';
import { exits, issue, loginPlugin, never, sideBySide } from './rig.mjs';

const program = fileURLToPath(new URL('host.mjs', import.meta.url));

/** Cancels a wait of the library once `hasBegun`, and checks that its process is left with nothing and ends by itself. */
async function cancel(rig, config, hasBegun, servers = [rig.proxy]) {
  const running = rig.run(['cancel'], { program, kubeconfig: rig.kubeconfigWith(config) });
  await until(hasBegun, 'the moment to cancel');
  running.child.kill('SIGINT');
  await running.shows(/ended/);
  // The process is still there, so it is not the system that closes these.
  await until(() => servers.every((server) => server.openSockets() === 0), 'its sockets to close', { timeout: 8000 });
  running.child.kill('SIGINT');
  assert.deepEqual((await exits(running, 0)).json, { outcome: 'cancelled', left: [] });
}

function isAlive(pid) {
  try {
    process.kill(pid, 0);
    // An orphan that nothing reaps, as in a container, has ended all the same.
    return !existsSync('/proc/self') || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

sideBySide('cancelling leaves no socket, timer or child process', (test) => {
  test('while it watches, and reads a log', async (rig) => {
    await rig.create(pod('web', { status: podStatus.crashing() }));
    rig.proxy.onRequest = ({ path }) => (path.includes('/log?') ? never() : undefined);
    await cancel(rig, {}, () => rig.proxy.openWatches().length > 1);
  });

  test('while it backs off', async (rig) => {
    rig.proxy.answer({ times: Infinity, status: 429, headers: { 'retry-after': '60' } });
    await cancel(rig, {}, () => rig.proxy.requests[0]?.status);
  });

  test('during a login', async (rig) => {
    const plugin = loginPlugin('sleep 100 & echo $! >> "$HERE/runs"; wait');
    await cancel(rig, { user: plugin.user }, () => plugin.runs().length === 2);
    await until(() => !plugin.runs().some(isAlive), 'the plugin and its child to end');
  });

  test('during a handshake', async (rig) => {
    const silent = await rig.keep(startSilentServer('https'));
    await cancel(rig, { server: silent.url }, silent.openSockets, [silent]);
  });

  for (const scheme of ['http', 'https', 'socks5']) {
    test(`while a tunnel is being set up by ${scheme}`, async (rig) => {
      const silent = await rig.keep(startSilentServer(scheme));
      await cancel(rig, { cluster: { 'proxy-url': silent.url } }, silent.openSockets, [silent]);
    });
  }

  for (const [scheme, start] of Object.entries({ http: startConnectProxy, socks5: startSocksProxy })) {
    test(`while it watches through a tunnel by ${scheme}`, async (rig) => {
      await rig.unreadyPod();
      const tunnel = await rig.keep(start());
      await cancel(rig, { cluster: { 'proxy-url': tunnel.url } }, () => rig.proxy.openWatches()[0], [
        rig.proxy,
        tunnel,
      ]);
    });
  }

  test('on the command line, which prints the state so far', async (rig) => {
    await rig.unreadyPod();
    const running = rig.run('pod/web');
    await running.shows(/progressing/);
    running.child.kill('SIGINT');
    await exits(running, 130, /Cancelled[^]*progressing {2}pod\/web/);
  });

  test('and nor does a browser that a login left open hold the process', async (rig) => {
    await rig.readyPod();
    const plugin = loginPlugin(`sleep 200 & echo $! > "$HERE/browser"; ${issue({ token: rig.cluster.token })}`);
    await rig.keep({ stop: () => process.kill(Number(readFileSync(join(plugin.folder, 'browser'), 'utf8'))) });
    await exits(rig.run('pod/web', { kubeconfig: rig.kubeconfigWith({ user: plugin.user }) }), 0);
  });
});

sideBySide('one process', (test) => {
  test('has a flat heap and flat handles over 500 waits', async (rig) => {
    await rig.readyPod('ready');
    await rig.create(pod('web', { status: podStatus.crashing() }));
    // Compiled code would grow the heap for the first few thousand waits.
    const running = rig.run(['repeat'], { program, env: { NODE_OPTIONS: '--expose-gc --jitless' } });
    const { before, after, outcomes } = (await exits(running, 0)).json;
    const told = JSON.stringify({ before, after, outcomes });
    console.log(
      `      heap: ${before.heap} bytes before, ${after.heap} after; sockets: ${before.sockets}, ${after.sockets}`,
    );
    assert.deepEqual(Object.keys(outcomes).sort(), ['cancelled', 'ready', 'timeout']);
    assert.ok(after.heap - before.heap < 500_000, told);
    assert.deepEqual([before.left, after.left], [[], []]);
    assert.ok(after.sockets <= before.sockets, told);
  });
});
