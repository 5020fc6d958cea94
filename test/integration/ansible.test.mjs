import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { newestAnsible, oldestAnsible } from '../sandbox/ansible.mjs';
import { startCluster } from '../sandbox/cluster.mjs';
import { startProxy } from '../sandbox/proxy.mjs';
import { run } from '../sandbox/tools.mjs';
import { startConnectProxy } from '../sandbox/tunnels.mjs';
import { until } from '../sandbox/until.mjs';
import { withCollection } from '../support/ansible.mjs';
import { userNode } from '../support/cli.mjs';
import { folderWith } from '../support/files.mjs';
import { condition, node, object, pod, podStatus, secret, workload } from '../support/objects.mjs';
import { scene } from '../support/scene.mjs';

const info = (register, options, keywords) => ({ 'kubeready.core.k8s_info': options, register, ...keywords });
const namesIn = ({ resources }) => resources.map(({ metadata }) => metadata.name);
const noPods = { currentNumberScheduled: 0, desiredNumberScheduled: 0, numberMisscheduled: 0, numberReady: 0 };

async function addNodesAndOperators({ api }) {
  const nodes = { a: ['True', 'KubeletReady'], b: ['True', 'KubeletReady'], down: ['False', 'KubeletNotReady'] };
  await api.createMany(
    Object.entries(nodes).map(([name, state]) => node(name, ...state, 'as reported', { pool: 'blue' })),
  );
  const { apiVersion, kind } = await api.defineKind({
    group: 'config.openshift.io',
    kind: 'ClusterOperator',
    scope: 'Cluster',
    shortNames: ['co'],
  });
  const operator = (name, degraded) =>
    object(apiVersion, kind, name, {
      status: { conditions: [condition('Available'), condition('Progressing', 'False'), degraded] },
    });
  await api.create(operator('dns', condition('Degraded', 'False')));
  await api.create(operator('ingress', condition('Degraded', 'True', 'RouterDown', 'no router is up')));
}

/** One run of a playbook with variables. What arrives late is made once its task is seen to watch for it. */
async function foundingCases(ansible, cluster) {
  const s = await scene(cluster);
  const proxy = await startProxy(cluster);
  await s.create(workload('DaemonSet', 'agent', { status: { ...noPods, observedGeneration: 1 } }));
  const waiting = { wait: '{{ waits }}', wait_timeout: '{{ seconds }}' };
  const briefly = { wait: true, wait_timeout: 1 };
  const nodeCondition = { type: 'Ready', status: true, reason: '{{ reason }}' };
  const tasks = [
    info('nodes', { kind: 'Node', label_selectors: ['pool = {{ pool }}'], wait_condition: nodeCondition, ...briefly }),
    info('late', { kind: 'Pod', label_selectors: 'app={{ app }}', ...waiting }),
    info('never', { kind: 'Pod', name: '{{ app }}-canary', ...briefly }),
    info('token', { kind: 'Secret', name: '{{ app }}', ...waiting }, { check_mode: true }),
    info('operators', { api: 'config.openshift.io/v1', kind: 'ClusterOperator', ...briefly }),
    info('agents', { api_version: 'apps/v1', kind: 'DaemonSet', name: '{{ item }}', ...waiting }, { loop: ['agent'] }),
    info('polled', { kind: 'Pod' }, { until: 'polled.resources | length == 1', retries: 1 }),
    { 'kubeready.core.wait': { targets: ['pod/{{ app }}', { manifest: 'more.yaml' }], timeout: 0 }, register: 'whole' },
  ];
  const keywords = {
    vars: { app: 'web', pool: 'blue', reason: 'KubeletReady', waits: 'yes', config: 'config', seconds: '60' },
    module_defaults: {
      'group/kubeready.core.k8s': { namespace: s.namespace },
      'group/kubernetes.core.k8s': {
        kubeconfig: '{{ config }}',
        context: '{{ absent | default(omit) }}',
        wait_sleep: 1,
      },
    },
  };
  const files = {
    'files/config': readFileSync(cluster.writeKubeconfig({ server: proxy.server })),
    'more.yaml': JSON.stringify(object('v1', 'ConfigMap', 'absent')),
  };
  async function arrive() {
    const watched = (path) => until(() => proxy.openWatches(path)[0], `a watch of ${path}`, { timeout: 90_000 });
    await watched(`${s.namespace}/pods`);
    await s.create(pod('web', { labels: { app: 'web' }, status: podStatus.ready() }));
    await watched(/secrets\?.*web/);
    await s.create(secret('web', { key: 'swordfish' }));
  }
  const [results] = await Promise.all([ansible.play(tasks, { keywords, files }), arrive()]).finally(() => proxy.stop());
  return results;
}

describe('the Ansible collection', function () {
  this.timeout(600_000);
  let cluster, ansibles;
  before(async () => {
    const install = async (programs) => withCollection(await programs());
    const [started, oldest, newest] = await Promise.all([
      startCluster(),
      install(oldestAnsible),
      install(newestAnsible),
    ]);
    [cluster, ansibles] = [started, { oldest, newest }];
    await addNodesAndOperators(cluster);
  });
  after(() => cluster?.stop());

  const runs = {};
  for (const age of ['oldest', 'newest']) {
    describe(`on the ${age} ansible-core`, () => {
      let results;
      before(async () => {
        for (const [each, ansible] of Object.entries(ansibles))
          (runs[each] ??= foundingCases(ansible, cluster)).catch(() => {});
        results = await runs[age];
      });

      it('names exactly the Nodes that lack a condition, and still returns all', () => {
        const { nodes } = results;
        assert.deepEqual(
          [nodes.failed, nodes.msg.match(/node\/\w+/g), namesIn(nodes)],
          [true, ['node/down'], ['a', 'b', 'down']],
        );
        assert.match(nodes.msg, /^Timed out after 1s: 2 of 3 ready[^]*KubeletNotReady/);
      });

      it('waits through absence, and never succeeds on nothing', () => {
        const { late, never } = results;
        assert.deepEqual([late.failed, namesIn(late)], [false, ['web']]);
        assert.deepEqual([never.failed, never.resources, never.api_found], [true, [], true]);
        assert.match(never.msg, /missing {2}pod\/web-canary/);
      });

      it("returns a late Secret's values, in check mode too", () => {
        const { failed, changed, resources } = results.token;
        assert.deepEqual([failed, changed, resources[0].data], [false, false, { key: btoa('swordfish') }]);
      });

      it('names the ClusterOperator that is degraded', () => {
        const { failed, msg } = results.operators;
        assert.deepEqual([failed, msg.match(/clusteroperator\/\w+/g)], [true, ['clusteroperator/ingress']]);
      });

      it('passes a DaemonSet that matches no node, in a loop', () => {
        assert.deepEqual(
          results.agents.results.map((each) => [each.failed, namesIn(each)]),
          [[false, ['agent']]],
        );
      });

      it('serves until', () => assert.deepEqual([results.polled.failed, results.polled.attempts], [false, 1]));

      it('returns the result of a wait definition', () => {
        const { failed, outcome, ready, total, resources } = results.whole;
        assert.deepEqual([failed, outcome, ready, total], [true, 'timeout', 1, 2]);
        assert.equal(resources.find(({ name }) => name === 'absent').state, 'missing');
      });

      it('shows both modules in ansible-doc', async () => {
        const { stdout } = await ansibles[age].program('ansible-doc', [
          'kubeready.core.k8s_info',
          'kubeready.core.wait',
        ]);
        assert.match(stdout, /k8s_info[^]*api_key[^]*wait_condition[^]*api_found[^]*stable_for[^]*outcome/i);
      });
    });
  }

  describe('beside kubernetes.core.k8s_info', () => {
    const hiding = (...hidden_fields) => ({ kind: 'Pod', name: 'a', hidden_fields });
    const queries = {
      'a list': { kind: 'Pod' },
      'every namespace': { kind: 'Pod', namespace: null, label_selectors: ['suite=table'] },
      'a Secret by its plural': { kind: 'secrets', name: 'token' },
      'an absent object': { kind: 'Pod', name: 'absent' },
      'a name with no namespace': { kind: 'Pod', name: 'a', namespace: null },
      'a name beside a selector': { kind: 'po', name: 'a', label_selectors: ['app=b'] },
      selectors: { kind: 'Pod', label_selectors: ['app in (a, b)', '!absent'], field_selectors: 'metadata.name!=a' },
      'a kind of another group with no api_version': { kind: 'DaemonSet' },
      'a custom kind by its short name': { version: 'config.openshift.io/v1', kind: 'co' },
      'a version that is not served': { api_version: 'apps/v1beta9', kind: 'DaemonSet' },
      'an unknown kind': { kind: 'Pdo' },
      'hidden fields': hiding(
        'metadata.managedFields',
        'metadata.annotations[example.com/note]',
        'spec.containers[0].image',
        'spec.tolerations[0]',
        'spec.securityContext.absent',
        'no.such[3]',
      ),
      'a wait': { kind: 'Pod', wait: true, wait_condition: { type: 'Ready' } },
    };
    let results;
    before(async () => {
      const s = await scene(cluster);
      const metadata = { annotations: { 'example.com/note': 'é {{ 1 + 1 }}' } };
      for (const app of ['a', 'b'])
        await s.create(pod(app, { labels: { app, suite: 'table' }, metadata, status: podStatus.ready() }));
      await s.create(secret('token', { key: 'swordfish' }));
      await s.create(workload('DaemonSet', 'agent'));
      const task = (module, register) => ({ [module]: '{{ item }}', loop: Object.values(queries), register });
      // The defaults are those of kubernetes.core, as in a playbook where only the module's name was changed.
      const defaults = {
        namespace: s.namespace,
        host: cluster.server,
        api_key: cluster.token,
        ca_cert: cluster.caFile,
      };
      const options = {
        keywords: { module_defaults: { 'group/kubernetes.core.k8s': defaults } },
        env: { TMPDIR: ansibles.newest.home },
      };
      const tasks = [task('kubernetes.core.k8s_info', 'theirs'), task('kubeready.core.k8s_info', 'ours')];
      results = Object.assign(...(await Promise.all(tasks.map((each) => ansibles.newest.play([each], options)))));
    });

    for (const [index, title] of Object.keys(queries).entries()) {
      it(`gives the same for ${title}`, () => {
        const [theirs, ours] = [results.theirs, results.ours].map(({ results }) => {
          const { resources, api_found, failed, changed } = results[index];
          return { resources, api_found, failed, changed };
        });
        assert.equal(theirs.failed, false, results.theirs.results[index].msg);
        assert.equal(ours.failed, false, results.ours.results[index].msg);
        assert.deepEqual(ours, theirs);
      });
    }
  });

  describe('a module, started as Ansible starts it,', () => {
    let s;
    before(async () => {
      s = await scene(cluster);
      await s.create(pod('web', { status: podStatus.ready() }));
    });
    async function call(options, { env, module = 'k8s_info' } = {}) {
      const path = join(
        ansibles.newest.home,
        `collections/ansible_collections/kubeready/core/plugins/modules/${module}.js`,
      );
      const cwd = folderWith({ args: JSON.stringify({ namespace: s.namespace, _ansible_verbosity: 0, ...options }) });
      const { stdout } = await run(userNode, [path, 'args'], {
        cwd,
        env: { KUBECONFIG: '/nonexistent', ...env },
      }).catch((error) => error);
      return { ...JSON.parse(stdout), stdout };
    }
    const pods = (options, more) => call({ kind: 'Pod', ...options }, more);
    const login = () => ({ host: cluster.server, api_key: cluster.token, ca_cert: cluster.caFile });

    it('connects in each way that kubernetes.core does', async () => {
      const { server: host, token, caFile, kubeconfig } = cluster;
      const files = folderWith({ cert: cluster.cert, key: cluster.key });
      const ways = [
        [{ host, api_key: token, verify_ssl: 'no' }],
        [{ host, cert_file: join(files, 'cert'), key_file: '$KEYS/key', ssl_ca_cert: caFile }, { KEYS: files }],
        [{ kubeconfig: JSON.parse(readFileSync(kubeconfig, 'utf8')), context: 'sandbox' }],
        [{ kubeconfig: `/nonexistent:${kubeconfig}` }],
        [{ kubeconfig: cluster.writeKubeconfig({ user: { token: 'stale' } }), api_key: token }],
        [{}, { K8S_AUTH_HOST: host, K8S_AUTH_API_KEY: token, K8S_AUTH_VERIFY_SSL: 'False' }],
        [{ context: 'sandbox' }, { K8S_AUTH_KUBECONFIG: kubeconfig, K8S_AUTH_CONTEXT: 'absent' }],
      ];
      for (const answer of await Promise.all(ways.map(([options, env]) => pods(options, { env }))))
        assert.deepEqual(namesIn(answer), ['web'], answer.msg);
    });

    it('goes through the proxy that it is given, with its headers, unless no_proxy exempts the host', async () => {
      const tunnel = await startConnectProxy({ login: 'me:p@ss' });
      const options = {
        ...login(),
        proxy: tunnel.url,
        proxy_headers: { proxy_basic_auth: 'me:p@ss', user_agent: 'mine' },
      };
      try {
        assert.deepEqual(
          [namesIn(await pods({ ...options, no_proxy: 'a.example,127.0.0.0/8' })), tunnel.tunnels],
          [['web'], []],
        );
        assert.deepEqual([namesIn(await pods(options)), tunnel.tunnels[0].headers['user-agent']], [['web'], 'mine']);
      } finally {
        await tunnel.stop();
      }
    });

    it('fails by name on what it cannot do, and quotes no credential', async () => {
      const faults = [
        [{ labl_selectors: [] }, /no option "labl_selectors"\. Did you mean "label_selectors"/],
        [{ validate_certs: 'swordfish' }, /"validate_certs" must be yes or no/],
        [{ api_key: 'swordfish' }, /401/],
        [{ api_key: 'swordfish', wait: true }, /401/],
        [{ api_key: 'swordfish', host: 'http://127.0.0.1:1' }, /"api_key" cannot be honoured/],
        [{ client_cert: 'a', client_key: '-----BEGIN PRIVATE KEY-----\nswordfish' }, /"client_key" must be the path/],
        [
          { host: null, kubeconfig: 'users:\n- user: { token: swordfish }' },
          /"kubeconfig" must be a path or a mapping/,
        ],
        [{ proxy: 'ftp://me:swordfish@127.0.0.1:1' }, /proxy's address/],
        [{ impersonate_user: 'nobody', impersonate_groups: 'a,b' }, /403.*"nobody" cannot list/],
        [{ label_selectors: ['a b c'] }, /400/],
      ];
      for (const [options, message] of faults) {
        const { failed, msg, resources, stdout } = await pods({ ...login(), ...options });
        assert.deepEqual([failed, resources], [true, []]);
        assert.match(msg, message);
        assert.doesNotMatch(stdout, /swordfish/);
      }
    });

    it('fails a wait for a kind that never comes', async () => {
      const { failed, api_found } = await call({
        ...login(),
        kind: 'Service',
        api_version: 'serving.example.com/v1',
        wait: true,
        wait_timeout: 0,
      });
      assert.deepEqual([failed, api_found], [true, false]);
    });

    it('returns metadata alone when asked to', async () => {
      const [{ metadata, spec }] = (await pods({ ...login(), metadata_only: true })).resources;
      assert.deepEqual([metadata.name, spec], ['web', undefined]);
    });

    it('keeps a 64-bit integer whole', async () => {
      const manifest = JSON.stringify(
        pod('long', { namespace: s.namespace, spec: { terminationGracePeriodSeconds: 7 } }),
      );
      const folder = folderWith({ 'pod.json': manifest.replace('Seconds":7', 'Seconds":9007199254740993') });
      await cluster.kubectl('create', '-n', s.namespace, '-f', join(folder, 'pod.json'));
      assert.match((await pods({ ...login(), name: 'long' })).stdout, /Seconds":9007199254740993[,}]/);
    });

    it('runs below a package.json that makes .js files ES modules', async () => {
      writeFileSync(join(ansibles.newest.home, 'package.json'), '{ "type": "module" }');
      const { outcome } = await call(
        { ...login(), targets: 'pod/web', for: 'cel=metadata.name.matches("^w")', stable_for: 0 },
        { module: 'wait' },
      );
      assert.equal(outcome, 'ready');
    });
  });
});
