import assert from 'node:assert/strict';
import { quoteOf } from '../../src/diagnosis/cause.ts';
import { withEarlier } from '../../src/diagnosis/earlier.ts';
import { withoutWrapping } from '../../src/diagnosis/events.ts';
import { changeLines } from '../../src/report/changes.ts';
import { placed } from '../support/dumps.mjs';
import { app, diagnosed, revision, runningFor, service, stuckDeployment, withContainer } from '../support/faults.mjs';
import {
  ago,
  condition,
  node,
  object,
  ownedBy,
  pod,
  podStatus,
  rolledOut,
  warning,
  workload,
} from '../support/objects.mjs';

const web = (spec, status) => placed(pod('web', { spec, status }));
const reportOf = async (...given) => (await diagnosed(...given)).report;
const ended = (terminated) => withContainer(podStatus.crashing(), { lastState: { terminated } });

describe('a probe that finds nothing listening', () => {
  const probe = { httpGet: { path: '/', port: 80 } };
  const probed = (seconds, result, kind = 'readiness', container = { [`${kind}Probe`]: probe }) => {
    const each = web(app(container), runningFor(seconds));
    return reportOf([each, warning(each, 'Unhealthy', `${kind} probe failed: ${result}`)], {
      logs: { web: ['Listening on http://127.0.0.1:80'] },
    });
  };
  const refused = 'dial tcp 10.0.0.1:80: connect: connection refused';

  it('is not said to fail in the first seconds of a container, though any other answer is', async () => {
    assert.doesNotMatch(await probed(2, refused), /fails|refused/);
    assert.match(await probed(2, 'HTTP probe failed with statuscode: 404'), /fails its readiness probe.*404/);
    assert.match(await probed(60, refused), /fails its readiness probe.*refused/);
  });

  it('has only not passed while it is a startup probe with tries left', async () =>
    assert.match(await probed(60, refused, 'startup'), /has not passed its startup probe.*refused/));

  it('is explained by a log that is "Listening" on loopback at that port', async () => {
    assert.match(await probed(60, refused), /listens on 127.0.0.1:80, which/);
    assert.doesNotMatch(
      await probed(60, refused, 'readiness', { readinessProbe: { tcpSocket: { port: 81 } } }),
      /listens on/,
    );
  });

  it('says how long the app had to start, unless it was killed long after that', async () => {
    const killedAfter = (seconds) => {
      const each = web(
        app({ livenessProbe: probe }),
        ended({ exitCode: 137, startedAt: ago(seconds + 5), finishedAt: ago(5) }),
      );
      return reportOf([each, warning(each, 'Unhealthy', `Liveness probe failed: ${refused}`, 10)]);
    };
    assert.match(await killedAfter(55), /It gets about 30s to start; if it needs longer, add a startupProbe/);
    assert.doesNotMatch(await killedAfter(900), /to start/);
  });
});

describe('a container that cannot run', () => {
  const unstarted = (command, message) =>
    reportOf([web(app({ command }), ended({ exitCode: 128, reason: 'StartError', message }))]);

  it('is told when its whole command line is one word', async () => {
    assert.match(
      await unstarted(['npm start'], 'exec: "npm start": executable file not found in $PATH'),
      /taken for one word/,
    );
    assert.match(
      await unstarted(['npm start'], 'executable file `npm start` not found in $PATH'),
      /taken for one word/,
    );
    assert.doesNotMatch(
      await unstarted(['npm', 'start'], 'exec: "npm": executable file not found in $PATH'),
      /one word/,
    );
  });

  it('is told what an exec format error means', async () => {
    const crashed = (line) => reportOf([web(app(), podStatus.crashing(255))], { logs: { web: [line] } });
    assert.match(await crashed('exec /app: exec format error'), /built for another CPU/);
    assert.doesNotMatch(await crashed('bad flag'), /another CPU/);
  });

  it('is pointed to imagePullSecrets when the registry denies it, and only then', async () => {
    const pulled = (message, spec) => reportOf([web(app({}, spec), podStatus.waiting('ErrImagePull', message))]);
    assert.match(await pulled('401 Unauthorized'), /has no imagePullSecrets/);
    assert.match(
      await pulled('401 Unauthorized', { imagePullSecrets: [{ name: 'hub' }] }),
      /login in its imagePullSecrets \(hub\)/,
    );
    assert.doesNotMatch(await pulled('not found'), /imagePullSecrets/);
  });

  it('is said to have an empty log only if that was read', async () => {
    const crashed = (logs) => reportOf([web(app(), podStatus.crashing())], { logs });
    assert.match(await crashed({ web: [] }), /Its log is empty/);
    for (const logs of [{}, { web: ['bad flag'] }]) assert.doesNotMatch(await crashed(logs), /is empty/);
  });

  it('quotes what its failed postStart hook printed', async () => {
    const hooked = app({ lifecycle: { postStart: { exec: { command: ['seed'] } } } });
    const said = `Exec lifecycle hook ([seed]) for Container "app" in Pod "web_shop(1)" failed - error: command 'seed' exited with 1: no such table`;
    const report = await reportOf([web(hooked, podStatus.waiting('PostStartHookError', said))]);
    assert.match(report, /postStart hook fails \(seed\): command 'seed' exited with 1: no such table/);
  });

  it('has its end told once, though an earlier look could not yet quote its last words', async () => {
    const failed = (message) =>
      web(
        app({}, { restartPolicy: 'Never' }),
        withContainer(podStatus.failed(), { state: { terminated: { exitCode: 1, message } } }),
      );
    const [earlier, present] = [await diagnosed([failed('')]), await diagnosed([failed('bad token')])];
    assert.deepEqual(
      withEarlier(failed('bad token'), 'failed', present.causes, earlier.causes).map(quoteOf),
      present.causes.map(quoteOf),
    );
  });

  it('is not blamed for a restart of its node, but is for its own code 255', async () => {
    const lost = await diagnosed([web(app(), ended({ exitCode: 255, reason: 'Unknown' }))]);
    assert.match(lost.report, /was lost by its node/);
    assert.equal(lost.state, 'progressing');
    assert.equal((await diagnosed([web(app(), ended({ exitCode: 255, reason: 'Error' }))])).state, 'blocked');
  });
});

describe('a helper in the Pod', () => {
  const beside = (own, helpers) => {
    const status = podStatus.crashing();
    status.containerStatuses.push({ name: 'proxy', ready: true, state: { running: { startedAt: ago(100) } } });
    const spec = { containers: [...app().containers, { name: 'proxy', image: 'proxy:1' }] };
    return reportOf([web(spec, status)], { logs: { web: [own], 'web/proxy': ['proxy started', helpers] } });
  };
  const [local, complaint] = ['dial tcp 127.0.0.1:5432: connection refused', 'error: instance "orders" not found'];

  it('has its errors quoted when the app fails to reach localhost', async () =>
    assert.match(
      await beside(local, complaint),
      /"proxy" runs beside it, and logs errors\n {2}\| error: instance "orders" not found$/m,
    ));

  it('is left out when it is well, or the app fails for another reason', async () => {
    assert.doesNotMatch(await beside(local, 'ready for new connections'), /proxy/);
    assert.doesNotMatch(await beside('panic: no region', complaint), /proxy/);
  });
});

describe('an address in the env of a failing app', () => {
  const using = (value, line, ...others) =>
    diagnosed([web(app({ env: [{ name: 'DB_HOST', value }] }), podStatus.crashing()), ...others], {
      logs: { web: [line] },
    });

  it('is named when it does not resolve and no Service has that name', async () => {
    assert.match(
      (await using('mysql', 'lookup mysql: no such host', service('web'))).report,
      /host "mysql", and no Service has that name/,
    );
    for (const [value, line] of [
      ['mysql', 'mysql: access denied'],
      ['db.example.com', 'lookup db.example.com: no such host'],
    ])
      assert.doesNotMatch((await using(value, line, service('web'))).report, /no Service has/);
  });

  it('is put together from a HOST and a PORT', async () => {
    const on = (value) => {
      const env = [
        { name: 'DB_HOST', value: 'db' },
        { name: 'DB_PORT', value },
      ];
      return reportOf([web(app({ env }), podStatus.crashing()), service('db')], { logs: { web: ['cannot connect'] } });
    };
    assert.match(await on('81'), /it uses db:81, and service\/db has no such port/);
    assert.doesNotMatch(await on('80'), /no such port/);
  });

  it('leads to a workload that is scaled to 0', async () => {
    const others = [
      service('db'),
      object('discovery.k8s.io/v1', 'EndpointSlice', 'other'),
      workload('Deployment', 'db', { spec: { replicas: 0 } }),
    ];
    assert.match((await using('db', 'cannot connect', ...others)).report, /deployment\/db is scaled to 0 replicas/);
  });

  it('is named when its Service lacks the port, unless that Service is headless', async () => {
    const { report, causes } = await using('db:8080', 'connection timed out', service('db'));
    assert.match(report, /it uses db:8080, and service\/db has no such port. It has 80./);
    assert.equal(causes.find(({ suggestion }) => suggestion).suggestion, 'db:80');
    assert.doesNotMatch((await using('db:80', 'connection timed out', service('db'))).report, /no such port/);
    assert.doesNotMatch(
      (await using('db:8080', 'connection timed out', service('db', { clusterIP: 'None' }))).report,
      /no such port/,
    );
  });
});

describe('an error that comes of what Kubernetes does', () => {
  const failing = (spec, line, ...others) =>
    reportOf([web(spec, podStatus.crashing()), ...others], { logs: { web: [line] } });
  const env = [{ name: 'PORT', value: '80' }];
  const scripts = (script) => object('v1', 'ConfigMap', 'scripts', { data: { 'run.sh': script } });
  const running = (program, defaultMode) =>
    app(
      { command: [program], volumeMounts: [{ name: 'v', mountPath: '/app' }] },
      { volumes: [{ name: 'v', configMap: { name: 'scripts', defaultMode } }] },
    );
  const broker = service('broker', { clusterIP: '10.0.0.9' });
  const badPort = 'invalid port "tcp://10.0.0.9:80"';
  const absent = (name) => `exec /app/${name}: no such file or directory`;

  for (const [what, says, faulty, twin] of [
    [
      'a variable that only a shell expands',
      /write \$\(PORT\)/,
      [app({ args: ['${PORT}'], env }), 'bad port ${PORT}'],
      [app({ command: ['sh', '-c', 'run ${PORT}'], env }), 'bad port ${PORT}'],
    ],
    [
      'a variable that is not set',
      /Set HOST in env/,
      [app({ args: ['$(HOST)'] }), 'bad host $(HOST)'],
      [app({ args: ['$(HOST)'] }), 'bad flag'],
    ],
    [
      'a variable that a Service sets',
      /sets BROKER_PORT/,
      [app(), badPort, broker],
      [app({}, { enableServiceLinks: false }), badPort, broker],
    ],
    [
      'a script that is not executable',
      /defaultMode/,
      [running('/app/run.sh'), '/app/run.sh: permission denied'],
      [running('/app/run.sh', 0o755), '/app/run.sh: permission denied'],
    ],
    [
      'a script from Windows',
      /Windows line ends/,
      [running('/app/run.sh'), absent('run.sh'), scripts('#!/bin/sh\r\n')],
      [running('/app/run.sh'), absent('run.sh'), scripts('#!/bin/sh\n')],
    ],
    [
      'a program that a mount hides',
      /hides what the image has in \/app/,
      [running('/app/server'), absent('server'), scripts('')],
      [running('/apps/server'), 'exec /apps/server: not found', scripts('')],
    ],
  ]) {
    it(`is explained for ${what}, and not for its look-alike`, async () => {
      assert.match(await failing(...faulty), says);
      assert.doesNotMatch(await failing(...twin), says);
    });
  }

  it('is explained for a member that waits for one which its StatefulSet has yet to make', async () => {
    const waiting = (podManagementPolicy) => {
      const set = placed(
        workload('StatefulSet', 'zk', { spec: { replicas: 3, podManagementPolicy }, status: rolledOut(1, 0) }),
      );
      const first = pod('zk-0', { labels: { app: 'zk' }, metadata: ownedBy(set), status: runningFor(60) });
      return reportOf([set, first], { logs: { 'zk-0': ['cannot reach zk-1.zk:2888'] } });
    };
    assert.match(await waiting('OrderedReady'), /names pod\/zk-1, which is not made until/);
    assert.doesNotMatch(await waiting('Parallel'), /not made until/);
  });
});

describe('the words of a network plugin', () => {
  it('lose the plugins that they passed through', () => {
    const said =
      'plugin type="multus" name="m" failed (add): [shop/web/3f1c:ovn]: error adding container to network "ovn": no address left';
    assert.equal(withoutWrapping(said), 'no address left');
  });
});

describe('a ConfigMap with a new suffix', () => {
  const reading = (name) => app({ envFrom: [{ configMapRef: { name } }] });
  const replacing = (name) => {
    const stuck = stuckDeployment('web', reading('config-b2'), podStatus.crashing(), { number: 2 });
    return reportOf([
      ...stuck,
      ...revision(stuck[0], 1, reading(name), podStatus.ready()),
      object('v1', 'ConfigMap', name, { data: { MODE: 'fast', SAME: '1', PASSWORD: 'swordfish', file: 'a\nb' } }),
      object('v1', 'ConfigMap', 'config-b2', { data: { MODE: 'fsat', SAME: '1', PASSWORD: 'marlin99', file: 'a\nc' } }),
    ]);
  };

  it('has its keys compared, with no credential and no file shown', async () => {
    const report = await replacing('config-a1');
    assert.match(
      report,
      /key MODE of ConfigMap "config-b2" fast > fsat; key PASSWORD of \S+ \S+ changed; key file of \S+ \S+ changed/,
    );
    assert.doesNotMatch(report, /SAME|swordfish|marlin/);
  });

  it('is not compared with an unrelated one', async () => assert.doesNotMatch(await replacing('other-a1'), /key MODE/));
});

describe('what changed in a list', () => {
  it('is called by what the item is, and not by its place', async () => {
    const from = (...names) => app({ envFrom: names.map((name) => ({ configMapRef: { name, optional: true } })) });
    const stuck = stuckDeployment('web', from('b'), podStatus.crashing(), { number: 2 });
    assert.match(
      await reportOf([...stuck, ...revision(stuck[0], 1, from('a', 'b'), podStatus.ready())]),
      /since revision 1: envFrom\[ConfigMap a\] removed$/m,
    );
  });
});

describe('a Pod that cannot be scheduled', () => {
  const tainted = (name, key) => ({ ...node(name, 'True'), spec: { taints: [{ key, effect: 'NoSchedule' }] } });
  const master = tainted('master', 'node-role.kubernetes.io/control-plane');

  it('is told to tolerate the control plane only if there is no other node', async () => {
    const waiting = web(app(), podStatus.unschedulable('0/2 nodes are available: 2 node(s) had untolerated taint(s).'));
    assert.match(await reportOf([waiting, master, tainted('a', 'gpu')]), /does not tolerate gpu:NoSchedule\./);
    assert.match(await reportOf([waiting, master]), /does not tolerate node-role/);
  });

  it('has the reason for which Karpenter adds no node, which the scheduler does not pass for', async () => {
    const waiting = web(app(), podStatus.unschedulable());
    const from = (component) =>
      reportOf([waiting, { ...warning(waiting, 'FailedScheduling', 'no instance type fits'), source: { component } }]);
    assert.match(await from('karpenter'), /the autoscaler adds no node: no instance type fits/);
    assert.doesNotMatch(await from('default-scheduler'), /autoscaler/);
  });

  it('is told where its volume lies, if that is what the scheduler objects to', async () => {
    const nodeSelectorTerms = [{ matchExpressions: [{ key: 'zone', operator: 'In', values: ['a'] }] }];
    const storage = [
      object('v1', 'PersistentVolumeClaim', 'data', { spec: { volumeName: 'disk' }, status: { phase: 'Bound' } }),
      object('v1', 'PersistentVolume', 'disk', { spec: { nodeAffinity: { required: { nodeSelectorTerms } } } }),
    ];
    const spec = app({}, { volumes: [{ name: 'v', persistentVolumeClaim: { claimName: 'data' } }] });
    const objecting = (why) => reportOf([web(spec, podStatus.unschedulable(why)), ...storage]);
    assert.match(
      await objecting('1 node(s) had volume node affinity conflict'),
      /The volume of claim "data" needs a node with zone( in \(a\)|=a)/,
    );
    assert.doesNotMatch(await objecting('1 Insufficient cpu'), /The volume/);
  });
});

describe('what a custom resource needs and does not own', () => {
  const custom = (apiVersion, kind, name, spec, ready = 'False', message = 'waiting') =>
    object(apiVersion, kind, name, {
      spec,
      status: { observedGeneration: 1, conditions: [condition('Ready', ready, 'Failed', message)] },
    });
  const flux = 'kustomize.toolkit.fluxcd.io/v1';

  for (const [apiVersion, kind, spec, neededKind] of [
    [flux, 'Kustomization', { dependsOn: [{ name: 'base' }] }, 'Kustomization'],
    ['cert-manager.io/v1', 'Certificate', { issuerRef: { name: 'base' } }, 'Issuer'],
    ['external-secrets.io/v1', 'ExternalSecret', { secretStoreRef: { name: 'base' } }, 'SecretStore'],
    [
      'example.com/v1',
      'Claim',
      { resourceRefs: [{ apiVersion: 'example.com/v1', kind: 'Bucket', name: 'base' }] },
      'Bucket',
    ],
  ]) {
    it(`is followed from a ${kind} to its ${neededKind}, unless that is ready`, async () => {
      const needing = (ready) =>
        reportOf([
          custom(apiVersion, kind, 'top', spec),
          custom(apiVersion, neededKind, 'base', {}, ready, 'token expired'),
        ]);
      assert.match(await needing('False'), /\/base: .*token expired/);
      assert.doesNotMatch(await needing('True'), /\/base/);
    });
  }

  it('is the root of a workload that lacks the Secret which it is to make', async () => {
    const lacking = stuckDeployment(
      'web',
      app({ envFrom: [{ secretRef: { name: 'db' } }] }),
      podStatus.waiting('ContainerCreating'),
    );
    const making = (name) =>
      reportOf(
        [
          ...lacking,
          custom('external-secrets.io/v1', 'ExternalSecret', 'vault', { target: { name } }),
          object('v1', 'Secret', 'x'),
        ],
        {
          targets: ['deployment/web', 'externalsecret/vault'],
        },
      );
    assert.match(await making('db'), /externalsecret\/vault.*also holds up deployment\/web/s);
    assert.doesNotMatch(await making('other'), /holds up/);
  });
});

describe('the log of progress', () => {
  it("does not repeat a workload's news for its Service", async () => {
    const slices = object('discovery.k8s.io/v1', 'EndpointSlice', 'other');
    const at = async (status, targets) =>
      (await diagnosed([...stuckDeployment('web', app(), status), service('web'), slices], { targets })).snapshot;
    const news = async (...targets) =>
      changeLines(await at(podStatus.crashing(1), targets), await at(podStatus.crashing(2), targets)).map(
        (line) => line.split('  ')[1],
      );
    assert.deepEqual(await news('deployment/web', 'service/web'), ['deployment/web']);
    assert.deepEqual(await news('service/web'), ['service/web']);
  });
});
