import assert from 'node:assert/strict';
import { gzipSync } from 'node:zlib';
import { templateChanges } from '../../src/diagnosis/template-changes.ts';
import { roots } from '../../src/report/roots.ts';
import { placed } from '../support/dumps.mjs';
import { app, diagnosed, revision, runningFor, service, stuckDeployment } from '../support/faults.mjs';
import {
  ago,
  condition,
  job,
  jobStatus,
  node,
  object,
  ownedBy,
  pod,
  podStatus,
  rolledOut,
  secret,
  workload,
} from '../support/objects.mjs';

const crashing = podStatus.crashing();
const cannotPull = podStatus.waiting('ErrImagePull', 'not found');
const env = (values) => ({ env: Object.entries(values).map(([name, value]) => ({ name, value })) });
const lacking = (name, configMap) =>
  stuckDeployment(
    name,
    app({ envFrom: [{ configMapRef: { name: configMap } }] }),
    podStatus.waiting('ContainerCreating'),
  );
const someConfig = object('v1', 'ConfigMap', 'unrelated');

describe('causes merge', () => {
  const names = ['checkout', 'payments', 'catalog', 'shipping'];
  const targets = ['deployments'];

  it('not when Deployments lack different ConfigMaps', async () => {
    const { report } = await diagnosed([...names.flatMap((name) => lacking(name, `${name}-config`)), someConfig], {
      targets,
    });
    for (const name of names) assert.match(report, new RegExp(`"${name}-config" not found`));
  });

  it('when they lack the same one', async () => {
    const { report, result } = await diagnosed([...names.flatMap((name) => lacking(name, 'shared')), someConfig], {
      targets,
    });
    assert.equal(report.match(/"shared" not found/g).length, 1);
    for (const name of names) assert.match(report, new RegExp(`deployment/${name}`));
    assert.equal(new Set(result.resources.map(({ causes }) => causes[0].root.name)).size, 1);
  });

  it('not when Deployments stand on different lost nodes', async () => {
    const objects = names.flatMap((name) => [
      ...stuckDeployment(name, app({}, { nodeName: `${name}-node` }), podStatus.unready()),
      node(`${name}-node`, 'Unknown', 'NodeStatusUnknown', 'Kubelet stopped posting node status.'),
    ]);
    const { report } = await diagnosed(objects, { targets });
    for (const name of names) assert.match(report, new RegExp(`node/${name}-node`));
  });

  it('not when 200 Deployments crash with different logs', async () => {
    const all = Array.from({ length: 200 }, (_, index) => `app${index}`);
    const logs = Object.fromEntries(all.map((name, index) => [`${name}-r1-a`, [`error: no table t${index}`]]));
    const { report, result } = await diagnosed(
      all.flatMap((name) => stuckDeployment(name, app(), crashing)),
      { targets, logs },
    );
    assert.equal(new Set(result.resources.map(({ causes }) => causes[0].logs[0])).size, 200);
    assert.equal(report.match(/no table/g).length, 200);
  });

  it('when the logs of replicas differ only in their times', async () => {
    const objects = stuckDeployment('web', app(), crashing);
    const twin = (name) => ({ ...objects[2], metadata: { ...objects[2].metadata, name, uid: name } });
    const logs = {
      'web-r1-a': ['10:00:01 error: disk'],
      'web-r1-b': ['10:00:07 error: disk'],
      'web-r1-c': ['10:00:07 error: port'],
    };
    const { causes } = await diagnosed([...objects, twin('web-r1-b'), twin('web-r1-c')], { logs });
    assert.deepEqual(
      causes.map(({ paths }) => paths.length),
      [2, 1],
    );
  });
});

describe('the log of a container that runs', () => {
  const logs = { web: ['waiting for the lock'] };
  const on = (seconds, container, options) =>
    diagnosed([pod('web', { spec: app(container), status: runningFor(seconds) })], { logs, ...options });

  it('is quoted once it has been unready for a while, with the command that gives more', async () => {
    const [cause] = (await on(60)).result.resources[0].causes;
    assert.deepEqual([cause.logs, cause.logsCommand], [logs.web, 'kubectl logs web -c app -n shop']);
  });

  it('is not quoted in its first seconds, or before its probe has had a turn', async () => {
    const [young] = (await on(2)).causes;
    assert.equal(young.logs, undefined);
    assert.ok(young.recheckAt > Date.now(), 'nothing would make the wait look again');
    assert.doesNotMatch(
      (await on(60, { readinessProbe: { tcpSocket: { port: 80 }, initialDelaySeconds: 90 } })).report,
      /lock/,
    );
  });

  it('is given whole as far as logLines asks, however long the report gets', async () => {
    const lines = Array.from({ length: 30 }, (_, index) => `line ${index}`);
    assert.equal((await on(60, {}, { logs: { web: lines }, logLines: 20 })).report.match(/\| line/g).length, 20);
  });
});

describe('a Job that was retried', () => {
  const migrate = placed(job('migrate', { status: jobStatus.failed() }));
  const tries = ['a', 'b', 'c'].map((name, index) =>
    pod(`migrate-${name}`, {
      metadata: { ...ownedBy(migrate), creationTimestamp: ago(90 - index) },
      status: podStatus.failed(),
    }),
  );
  const on = async (first) =>
    (await diagnosed([migrate, ...tries], { logs: { 'migrate-a': [first], 'migrate-c': ['error: locked'] } })).report;

  it("gives its first try's error beside the last", async () =>
    assert.match(await on('error: bad column'), /error: locked\n {2}pod\/migrate-a: on the first try.*\n.*bad column/));
  it('gives one error if all tries end alike', async () => {
    const report = await on('error: locked');
    assert.match(report, /3 Pods: container "app" exits/);
    assert.doesNotMatch(report, /first try/);
  });
});

describe('a custom resource', () => {
  const waiting = { conditions: [condition('Ready', 'False', 'Creating', 'waiting')] };
  const custom = (kind, name, owner, rest = { status: waiting }, apiVersion = 'example.com/v1') =>
    placed(object(apiVersion, kind, name, { metadata: owner && ownedBy(owner), ...rest }));
  const database = custom('Database', 'orders');

  it('is followed through what it owns, at any depth', async () => {
    const shard = custom('Shard', 'orders-0', database, {});
    const { report } = await diagnosed([
      database,
      shard,
      ...stuckDeployment('pg', app(), cannotPull, { metadata: ownedBy(shard) }),
    ]);
    assert.match(
      report,
      /^blocked.*\n {2}shard\/orders-0 > deployment\/pg > pod\/pg-r1-a: container "app" cannot pull/m,
    );
  });

  it('is not blamed for what it does not own, for what is ready, or for a run that a later one made good', async () => {
    const run = (name, age, status) =>
      job(name, { metadata: { ...ownedBy(database), creationTimestamp: ago(age) }, status });
    const { state, causes } = await diagnosed([
      database,
      ...stuckDeployment('other', app(), cannotPull),
      workload('Deployment', 'pool', { metadata: ownedBy(database), status: rolledOut() }),
      run('backup-1', 900, jobStatus.failed()),
      run('backup-2', 60, jobStatus.complete()),
    ]);
    assert.deepEqual([state, causes.map(({ subject }) => subject.name)], ['progressing', ['orders']]);
  });

  it('that owns its own owner is followed once', async () => {
    const shard = custom('Shard', 'orders-0', database);
    assert.equal((await diagnosed([custom('Database', 'orders', shard), shard])).causes.length, 2);
  });

  const web = stuckDeployment('web', app(), cannotPull);
  const application = (server) =>
    custom(
      'Application',
      'shop',
      undefined,
      {
        spec: { destination: { server } },
        status: {
          health: { status: 'Progressing' },
          sync: { status: 'Synced' },
          resources: [{ group: 'apps', kind: 'Deployment', namespace: 'shop', name: 'web' }],
        },
      },
      'argoproj.io/v1alpha1',
    );

  it('is followed to what its Flux inventory lists', async () => {
    const status = { ...waiting, inventory: { entries: [{ id: 'shop_web_apps_Deployment' }] } };
    const apps = custom('Kustomization', 'apps', undefined, { status }, 'kustomize.toolkit.fluxcd.io/v1');
    assert.match((await diagnosed([apps, ...web])).report, /deployment\/web > .*cannot pull/);
  });

  it('is followed to the resources of its Helm release', async () => {
    const manifest = JSON.stringify({ apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name: 'web' } });
    const release = { name: 'store', namespace: 'shop', version: 1, info: { status: 'pending-install' }, manifest };
    const record = object('v1', 'Secret', 'sh.helm.release.v1.store.v1', {
      metadata: { labels: { owner: 'helm', name: 'store', version: '1', status: 'pending-install' } },
      data: { release: btoa(gzipSync(JSON.stringify(release)).toString('base64')) },
    });
    const named = (releaseName) =>
      custom('HelmRelease', 'shop', undefined, { spec: { releaseName }, status: waiting }, 'helm.toolkit.fluxcd.io/v2');
    assert.match((await diagnosed([named('store'), record, ...web])).report, /deployment\/web > .*cannot pull/);
    assert.doesNotMatch((await diagnosed([named('other'), record, ...web])).report, /cannot pull/);
  });

  it('is followed to what Argo CD lists, unless that is in another cluster', async () => {
    assert.match((await diagnosed([application('https://kubernetes.default.svc'), ...web])).report, /cannot pull/);
    assert.doesNotMatch((await diagnosed([application('https://edge.example.com'), ...web])).report, /cannot pull/);
  });
});

describe('what changed', () => {
  const on = async (before, after, status = crashing, ...more) => {
    const objects = stuckDeployment('web', app(after), status, { number: 5 });
    const earlier = [
      ...revision(objects[0], 3, app(before), podStatus.ready()),
      ...revision(objects[0], 4, app({ image: 'app:bad' }), cannotPull),
    ];
    return (await diagnosed([...objects, ...earlier, ...more])).report;
  };
  const limit = (memory) => ({ resources: { limits: { memory } } });

  it('is told against the last revision that works', async () =>
    assert.match(
      await on(
        { ...env({ QUEUE_HOST: 'mq' }), ...limit('512Mi') },
        { ...env({ BROKER_HOST: 'mq' }), ...limit('64Mi') },
      ),
      /^ {2}since revision 3: env QUEUE_HOST renamed to BROKER_HOST; memory limit 512Mi > 64Mi$/m,
    ));

  it('is not told of a rollout that is only under way', async () =>
    assert.doesNotMatch(await on({}, { image: 'app:2' }, runningFor(1)), /since revision/));

  it('shows no credential', async () => {
    const from = { envFrom: [{ secretRef: { name: 'db' } }] };
    const report = await on(
      {
        ...from,
        ...env({ DB_PASSWORD: 'hunter-one', DB: 'pg://u:hunter-two@db/a', NOTE: 'x' }),
        args: ['--password=hunter-six'],
      },
      {
        ...from,
        ...env({ DB_PASSWORD: 'hunter-three', DB: 'pg://u:hunter-four@db/b', NOTE: 'hunter-five' }),
        args: ['--password=hunter-ten'],
      },
      crashing,
      secret('db', { TOKEN: 'hunter-five' }),
    );
    assert.match(report, /env DB_PASSWORD changed/);
    assert.doesNotMatch(report, /hunter/);
  });

  it('shows no credential in a flag or a header', async () => {
    const using = (value) => ({
      args: ['--token', value],
      readinessProbe: { httpGet: { port: 80, httpHeaders: [{ name: 'Authorization', value: `Bearer ${value}x` }] } },
    });
    const report = await on(using('hunter-one-1'), using('hunter-two-2'));
    assert.match(report, /args.*Authorization/);
    assert.doesNotMatch(report, /hunter/);
  });

  it('counts an added probe, volume or container as one change each', () => {
    const after = app(
      { livenessProbe: { httpGet: { path: '/', port: 80 }, periodSeconds: 1 } },
      { volumes: [{ name: 'v', secret: { secretName: 's', defaultMode: 420 } }] },
    );
    after.containers.push({ name: 'proxy', image: 'proxy:1' });
    assert.deepEqual(
      templateChanges({ spec: app() }, { spec: after }).map(({ field, how }) => `${field} ${how}`),
      ['livenessProbe added', 'container proxy added', 'volumes[v] added'],
    );
  });

  it('includes a ConfigMap that was edited after the Pod started, and not one from before', async () => {
    const reading = pod('web', {
      spec: app({ envFrom: [{ configMapRef: { name: 'tuning' } }] }),
      status: { ...crashing, startTime: ago(100) },
    });
    const edited = async (seconds) => {
      const metadata = {
        creationTimestamp: ago(900),
        managedFields: [{ time: ago(seconds), fieldsV1: { 'f:data': {} } }],
      };
      return (await diagnosed([reading, object('v1', 'ConfigMap', 'tuning', { metadata })])).report;
    };
    assert.match(await edited(30), /ConfigMap "tuning" changed after the Pods that read it started/);
    assert.doesNotMatch(await edited(300), /changed/);
  });
});

describe('one root', () => {
  const stack = (container, dbStatus = cannotPull) => [
    ...stuckDeployment('api', app(container), crashing),
    service('api'),
    ...stuckDeployment('db', app(), dbStatus),
    service('db'),
  ];
  const targets = ['deployments', 'services'];

  it('comes first, with its Service, before what probably needs it', async () => {
    const { snapshot, report, result } = await diagnosed(stack(env({ DB_HOST: 'db' })), { targets });
    const named = ({ kind, name }) => `${kind}/${name}`;
    assert.deepEqual(
      roots(snapshot).map(({ resource, heldUp }) => [resource, ...heldUp.map((each) => each.resource)].map(named)),
      [
        ['Deployment/db', 'Service/db'],
        ['Deployment/api', 'Service/api'],
      ],
    );
    assert.equal(report.match(/cannot pull/g).length, 1);
    assert.match(report, /deployment\/api .*probably held up by service\/db/);
    const rootsOf = (name) =>
      result.resources.find((each) => named(each) === name).causes.map(({ root }) => [named(root), root.probably]);
    assert.deepEqual(rootsOf('Service/db'), [['Deployment/db', undefined]]);
    assert.deepEqual(rootsOf('Deployment/api'), [
      ['Deployment/api', undefined],
      ['Deployment/db', true],
    ]);
  });

  for (const [where, container, line] of [
    ['a URL', env({ STORE: 'postgres://app@db.shop.svc.cluster.local/orders' })],
    ['an argument', { args: ['--host=db'] }],
    ['the log', {}, 'dial tcp db:5432: connection refused'],
  ]) {
    it(`is found by a name in ${where}, and told though it is outside the wait`, async () =>
      assert.match(
        (await diagnosed(stack(container), { logs: { 'api-r1-a': [line ?? 'error'] } })).report,
        /probably held up by service\/db.*\n {2}service\/db > .*cannot pull/,
      ));
  }

  it('is not guessed from a Service that serves, a plain word, a host elsewhere or its own Service', async () => {
    for (const objects of [
      stack(env({ DB_HOST: 'db' }), podStatus.ready()),
      stack(env({ ROLE: 'db' })),
      stack(env({ DB_HOST: 'db.example.com' })),
      stack(env({ SELF_URL: 'http://api:80' })),
    ])
      assert.doesNotMatch(
        (await diagnosed(objects, { logs: { 'api-r1-a': ['error: db is empty'] } })).report,
        /probably/,
      );
  });

  it('keeps both of two workloads that name each other', async () => {
    const objects = ['api', 'db'].flatMap((name, index) => [
      ...stuckDeployment(name, app(env({ PEER_HOST: ['db', 'api'][index] })), crashing),
      service(name),
    ]);
    assert.equal(roots((await diagnosed(objects, { targets })).snapshot).length, 2);
  });

  it('is a misspelt host if the log complains of it', async () => {
    const objects = [...stuckDeployment('api', app(env({ URL: 'http://serach:80' })), crashing), service('search')];
    const on = async (line) =>
      (await diagnosed(objects, { logs: { 'api-r1-a': [line] } })).causes.map(({ suggestion }) => suggestion);
    assert.deepEqual(await on('error: lookup serach: no such host'), [undefined, 'http://search:80']);
    assert.deepEqual(await on('error: disk full'), [undefined]);
  });

  it('leaves room for three crashes in 15 lines, by quoting less of each', async () => {
    const names = ['one', 'two', 'three'];
    const logs = Object.fromEntries(
      names.map((name) => [`${name}-r1-a`, ['a', 'b', 'c', 'd', 'e'].map((word) => `error: ${word} of ${name}`)]),
    );
    const { report } = await diagnosed(
      names.flatMap((name) => stuckDeployment(name, app(), crashing)),
      { targets: ['deployments'], logs },
    );
    assert.ok(report.split('\n').length <= 15, report);
    for (const name of names) assert.match(report, new RegExp(`of ${name}`));
  });
});
