import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { temporaryFolder } from '../../sandbox/processes.mjs';
import { condition, object, pod, podStatus, secret, warning } from '../../support/objects.mjs';
import { exits, issue, library, loginPlugin, sideBySide } from './rig.mjs';

const value = 'hunter2hunter2';
const encoded = btoa(value);

function assertHidden({ stdout, stderr }, secrets = ['hunter2', encoded]) {
  for (const each of secrets) assert.ok(!(stdout + stderr).includes(each), stdout + stderr);
}

/** Runs a short wait in each form of output, so that progress, report and objects are all there. */
const inEveryForm = (rig, args) =>
  Promise.all([[], ['-o', 'json']].map((form) => rig.run([...args, '--timeout', '3s', '--objects', ...form])));

sideBySide('a secret', (test) => {
  test('is not quoted from a kubeconfig with a mistake in it', async (rig) => {
    const mistakes = [
      `"${value}`,
      `${value}: x: y`,
      `*${value}`,
      `!!${value} x`,
      `!${value}!x y`,
      `[${value}`,
      `"\\q${value}"`,
    ];
    for (const token of [
      ...mistakes,
      `|${value}`,
      `@${value}`,
      `!!int ${value}`,
      `x\n%TAG ${value}`,
      `"${value}\\n${value}"`,
    ]) {
      const kubeconfig = join(temporaryFolder(), 'config');
      const start = `clusters: [{name: c, cluster: {server: "${rig.proxy.server}"}}]\ncurrent-context: c\n`;
      const context = 'contexts: [{name: c, context: {cluster: c, user: u}}]\n';
      writeFileSync(kubeconfig, `${start}${context}users:\n- name: u\n  user:\n    token: ${token}\n`);
      await assert.rejects(library.query({}, { kubeconfig }), (error) => {
        assert.ok(error instanceof library.InputError && !error.stack.includes('hunter2'), error.stack);
        return true;
      });
    }
  });

  test('is not quoted from a broken key, or from what a plugin printed', async (rig) => {
    const key = `-----BEGIN PRIVATE KEY-----\n${value}\n-----END PRIVATE KEY-----\n`;
    const scripts = [
      `echo '{"status": {"token": ${value}'`,
      `${issue({ token: value })}; exit 1`,
      issue({ token: `${value}\n${value}` }),
      issue({ clientCertificateData: rig.cluster.cert, clientKeyData: key }),
    ];
    const users = [
      ...scripts.map((script) => loginPlugin(script).user),
      loginPlugin('exit 1', { args: [value], env: [{ name: 'PASSWORD', value }] }).user,
      { ...rig.cluster.certificateUser, 'client-key-data': btoa(key) },
      { ...rig.cluster.certificateUser, 'client-key-data': encoded },
    ];
    for (const user of users) {
      const result = await rig.run('status pods', { kubeconfig: rig.kubeconfigWith({ user }) });
      assert.ok([2, 4].includes(result.code));
      assertHidden(result);
    }
  });

  test('is not quoted from a gateway that echoes the token, or from an answer that is cut short', async (rig) => {
    const { token } = rig.cluster;
    const answers = [
      { status: 502, body: { message: `upstream refused Authorization: Bearer ${token}` } },
      { status: 200, body: `{"items": [{"data": {"password": "${encoded}` },
    ];
    for (const answer of answers) {
      rig.proxy.onRequest = () => answer;
      assertHidden(await exits(rig.run('secrets --timeout 1s'), 4), [token, encoded]);
    }
  });

  test("is hidden in a Secret's object, its last-applied annotation included, unless asked for", async (rig) => {
    const applied = JSON.stringify(secret('db', { password: 'hunter2-before' }));
    const annotations = { 'kubectl.kubernetes.io/last-applied-configuration': applied };
    await rig.create(secret('db', { password: value }, { metadata: { annotations } }));
    for (const result of await inEveryForm(rig, ['secret/db', 'secret/dbb']))
      assertHidden(await exits(result, 1, /password/));
    const updates = [];
    const options = { kubeconfig: rig.kubeconfig, objects: true, onUpdate: (update) => updates.push(update) };
    updates.push(await library.wait({ targets: ['secret/db'], stableFor: 1 }, options));
    assertHidden({ stdout: JSON.stringify(updates), stderr: '' });
    await exits(rig.run('secret/db --objects --reveal-secrets'), 0, new RegExp(encoded));
  });

  for (const [flag, goal, code] of [
    ['--for', `jsonpath={.data.password}=${encoded}`, 0],
    ['--for', 'jsonpath={.data.password}=other', 1],
    ['--for', 'cel=int(data.password) > 0', 1],
    ['--for', `cel=data.password != "${encoded}"`, 1],
    ['--fail-on', `jsonpath={.data.password}=${encoded}`, 3],
  ]) {
    test(`is seen but not repeated by ${flag} ${goal.replace(encoded, 'VALUE')}`, async (rig) => {
      await rig.create(secret('db', { password: value }));
      const unmet = flag === '--fail-on' ? ['--for', 'condition=Never'] : [];
      for (const result of await inEveryForm(rig, ['secret/db', flag, goal, ...unmet]))
        assertHidden(await exits(result, code));
    });
  }

  const env = [{ name: 'PASSWORD', valueFrom: { secretKeyRef: { name: 'db', key: 'password' } } }];
  for (const [when, secrets, shown] of [
    ['', () => undefined, /cannot log in with \[hidden\] or \[hidden\]/],
    [', though the Secret is slow to read', () => sleep(300), /exits with code 3/],
    [', though the Secret cannot be read for now', () => ({ status: 500 }), /exits with code 3/],
  ]) {
    test(`is hidden in the log and last words of a container that refers to it${when}`, async ({ proxy, ...rig }) => {
      await rig.create(secret('db', { password: value }));
      const status = podStatus.crashing();
      status.containerStatuses[0].lastState.terminated.message = `bad password ${value}`;
      const spec = { containers: [{ name: 'app', image: 'app:1', env }] };
      await rig.createMany([pod('web', { spec, status }), pod('api', { spec, status: podStatus.crashing() })]);
      const log = { status: 200, body: `cannot log in with ${value} or ${encoded}\n` };
      proxy.onRequest = ({ path }) =>
        path.includes('/log?') ? log : path.includes('/secrets') ? secrets() : undefined;
      for (const result of await inEveryForm(rig, ['pods'])) assertHidden(await exits(result, 1, shown));
    });
  }

  test("that cannot be read keeps its containers' words out of a report, but not the kubelet's", async (rig) => {
    const spec = {
      containers: [{ name: 'app', image: 'app:1', env, readinessProbe: { exec: { command: ['check'] } } }],
    };
    const status = podStatus.crashing();
    status.containerStatuses[0].lastState.terminated.message = `bad password ${value}`;
    const [probed] = await rig.createMany([
      pod('probed', { spec, status: podStatus.unready() }),
      pod('web', { spec, status }),
      pod('unstarted', { spec, status: podStatus.waiting('CreateContainerConfigError', 'secret "db" not found') }),
      pod('plain', { status: podStatus.crashing(4) }),
    ]);
    await rig.create(warning(probed, 'Unhealthy', `Readiness probe failed: wrong password ${value}`));
    rig.proxy.onRequest = ({ path }) =>
      path.includes('/log?') ? { status: 200, body: path.includes('/plain/') ? 'no config' : value } : undefined;
    const rules = [{ apiGroups: [''], resources: ['pods', 'events'], verbs: ['list'] }];
    const { token } = await rig.cluster.userWith(rules, rig.namespace);
    const options = { kubeconfig: rig.kubeconfigWith({ user: { token } }) };

    const result = await exits(rig.run('status pods', options), 1, /output is left out.*Secret "db"/);
    assertHidden(result);
    for (const kept of [/secret "db" not found/, /\| no config/, /fails its readiness probe \(check\)/])
      assert.match(result.stdout, kept);
    await exits(rig.run('status pods --reveal-secrets', options), 1, new RegExp(`\\| ${value}`));
  });
});

sideBySide('text from the cluster', (test) => {
  const hostile = 'x\x1b]0;title\x07\x1b[2J\x9b2J\u202e\r\nFORGED ready\u2028FORGED\u0085FORGED';

  function assertHarmless({ stdout, stderr }) {
    const output = stdout + stderr;
    assert.match(output, /FORGED/);
    assert.doesNotMatch(output.replaceAll('\n', ''), /[\p{Cc}\u2028\u202e]/u);
    assert.doesNotMatch(output, /^\s*FORGED/m);
  }

  test('cannot put an escape or a line of its own in the output', async ({ proxy, api, ...rig }) => {
    const { apiVersion, kind } = await api.defineKind({ group: `${rig.namespace}.test`, kind: 'Cog' });
    const [pulling] = await rig.createMany([
      pod('pulling', { status: podStatus.waiting(hostile, hostile), metadata: { annotations: { note: hostile } } }),
      pod('crashing', { status: podStatus.crashing() }),
      object(apiVersion, kind, 'a', { status: { conditions: [condition('Ready', 'False', hostile, hostile)] } }),
      object(apiVersion, kind, 'b', { status: { phase: hostile, [hostile]: hostile } }),
    ]);
    await rig.create(warning(pulling, 'FailedMount', hostile));
    proxy.answer({ match: '/log?', times: Infinity, status: 200, body: hostile });
    for (const result of await inEveryForm(rig, [`pods,cogs.${rig.namespace}.test`]))
      assertHarmless(await exits(result, 1));
  });

  test("cannot do so through the server's error either", async (rig) => {
    rig.proxy.answer({ times: Infinity, status: 500, body: { message: hostile } });
    for (const result of await inEveryForm(rig, ['pods'])) assertHarmless(await exits(result, 4));
  });
});

sideBySide("a request's path", (test) => {
  test('is not altered by a name, a namespace or a selector', async ({ proxy, namespace, ...rig }) => {
    // With `get` alone, names go into the path itself.
    const { token } = await rig.cluster.userWith([{ apiGroups: [''], resources: ['pods'], verbs: ['get'] }], namespace);
    const kubeconfigs = [rig.kubeconfig, rig.kubeconfigWith({ user: { token } })];
    const tricks = [
      '..',
      '../secrets',
      'a/log',
      '%2e%2e',
      'a?watch=true',
      'a#b',
      'a&watch=true',
      'a\\..\\b',
      'a b\r\nX: y',
      'a,b=c',
    ];
    const definitions = tricks.flatMap((trick) => [
      { targets: [{ kind: 'pod', name: trick }] },
      { targets: [{ kind: 'pod', selector: `app=${trick}` }] },
      { targets: [{ kind: 'pod', fieldSelector: `metadata.name=${trick}` }] },
      { targets: ['pods'], namespace: trick },
    ]);
    for (const kubeconfig of kubeconfigs) {
      for (const definition of definitions) {
        const refused = (error) => assert.ok(error instanceof library.InputError, error.stack);
        assert.notEqual((await library.query(definition, { kubeconfig }).catch(refused))?.outcome, 'ready');
      }
    }
    const expected = new RegExp(`^/api/v1/namespaces(/${namespace}(/pods(/[^/]+)?)?)?$`);
    for (const { path } of proxy.requests) {
      const { pathname, searchParams, hash } = new URL(path, proxy.server);
      assert.match(pathname, expected);
      assert.ok(path.startsWith(pathname) && !hash && !searchParams.has('watch'), path);
    }
    assert.ok(proxy.requests.some(({ path }) => path.endsWith('/pods/a%3Fwatch%3Dtrue')));
  });

  test('is not altered by a name that an object refers to', async ({ proxy, ...rig }) => {
    const rules = [{ apiGroups: [''], resources: ['pods', 'configmaps'], verbs: ['get'] }];
    const { token } = await rig.cluster.userWith(rules, rig.namespace);
    const volumes = ['../secrets/db', '..'].map((name, index) => ({ name: `v${index}`, configMap: { name } }));
    await rig.create(pod('web', { spec: { volumes }, status: podStatus.waiting('ContainerCreating') }));
    await exits(rig.run('status pod/web', { kubeconfig: rig.kubeconfigWith({ user: { token } }) }), 1);
    for (const { path } of proxy.requests) assert.doesNotMatch(path.split('?')[0], /\.\.|secrets/);
  });
});
