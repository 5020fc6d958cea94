import assert from 'node:assert/strict';
import { judged, placed, reportOn } from '../support/dumps.mjs';
import {
  ago,
  condition,
  job,
  jobStatus,
  object,
  ownedBy,
  pod,
  podStatus,
  rolledOut,
  secret,
  warning,
  workload,
} from '../support/objects.mjs';

const app = (more) => ({ containers: [{ name: 'app', image: 'app:1', ...more }] });
const short = (kind) =>
  placed(workload(kind, 'web', { status: rolledOut(1, 0, { desiredNumberScheduled: 1, updatedNumberScheduled: 1 }) }));
const podOf = (owner, name, rest) => pod(name, { labels: { app: 'web' }, metadata: ownedBy(owner), ...rest });
const endedAgo = (seconds, status) => ({
  ...status,
  conditions: [{ ...condition('Ready', 'False'), lastTransitionTime: ago(seconds) }],
});

describe('a Pod that its controller has given up on', () => {
  const forbidden = (name, secondsAgo) => warning(placed(pod(name)), 'SysctlForbidden', 'forbidden sysctl', secondsAgo);

  for (const kind of ['StatefulSet', 'DaemonSet']) {
    it(`blocks a ${kind} if the kubelet turned it away, though it is deleted`, async () => {
      const owner = short(kind);
      const noise = warning(owner, 'FailedDaemonPod', 'Found failed daemon pod');
      const report = await reportOn([owner, podOf(owner, 'web-1'), forbidden('web-0', 1), noise]);
      assert.match(report, /blocked .*\n {2}pod\/web-0: rejected by its node \(SysctlForbidden\): forbidden sysctl$/m);
      assert.doesNotMatch(report, /scheduler|failed daemon/);
    });
  }

  it("is not blamed once it is long ago, once another is admitted, or if it is another workload's", async () => {
    const owner = short('StatefulSet');
    for (const objects of [
      [podOf(owner, 'web-1'), forbidden('web-0', 300)],
      [podOf(owner, 'web-1', { status: podStatus.unready() }), forbidden('web-0', 1)],
      [podOf(owner, 'web-1'), forbidden('web-admin-0', 1)],
    ])
      assert.doesNotMatch(await reportOn([owner, ...objects]), /blocked|sysctl/);
  });

  it('is not blamed while the rest of a mended StatefulSet comes up', async () => {
    const owner = { ...short('StatefulSet'), spec: { ...short('StatefulSet').spec, replicas: 3 } };
    const rejected = warning(placed(pod('web-0', { metadata: { uid: 'earlier' } })), 'OutOfcpu', 'too little', 5);
    assert.doesNotMatch(
      await reportOn([owner, podOf(owner, 'web-0', { status: podStatus.unready() }), rejected]),
      /OutOf/,
    );
  });

  it('is named beside its replacement if it was evicted lately, and does not block', async () => {
    const owner = short('ReplicaSet');
    const after = (seconds) =>
      reportOn([
        owner,
        podOf(owner, 'web-a', { status: endedAgo(seconds, podStatus.evicted()) }),
        podOf(owner, 'web-b', { status: podStatus.unready() }),
      ]);
    assert.match(await after(30), /progressing .*pod\/web-a: was evicted: The node was low on resource: memory/s);
    assert.doesNotMatch(await after(86_400), /evicted/);
  });

  it('still explains a failed Job, by its warnings', async () => {
    const gone = placed(pod('migrate-abcde'));
    const report = await reportOn([
      job('migrate', { status: jobStatus.failed() }),
      warning(gone, 'Failed', 'Failed to pull image "app:7": not found', 5),
      warning(gone, 'Failed', 'Error: ImagePullBackOff', 1),
    ]);
    assert.match(report, /pod\/migrate-abcde: before it was deleted: Failed to pull image "app:7": not found$/m);
  });
});

describe('the cause', () => {
  it("of a rollout that waits for its own old Pod's place names that Pod", async () => {
    const web = short('Deployment');
    const [old, next] = ['1', '2'].map((revision) => {
      const annotations = { 'deployment.kubernetes.io/revision': revision };
      const metadata = { ...ownedBy(web), annotations };
      return placed(workload('ReplicaSet', `web-${revision}`, { labels: { app: 'web' }, metadata }));
    });
    const report = await reportOn([
      ...[web, old, next],
      podOf(old, 'web-1-a', { spec: { nodeName: 'n1' }, status: podStatus.ready() }),
      podOf(next, 'web-2-a', { status: podStatus.unschedulable("1 node(s) didn't have free ports") }),
    ]);
    assert.match(report, /own old pod\/web-1-a holds such a place.*maxUnavailable/);
  });

  it("of a memory limit in thousandths replaces the kubelet's words on disk space", async () => {
    const limited = (memory) =>
      placed(
        pod('web', {
          spec: app({ resources: { limits: { memory } } }),
          status: podStatus.waiting('ContainerCreating'),
        }),
      );
    const full = warning(limited(), 'FailedMount', 'write token: no space left on device');
    const report = await reportOn([limited('128m'), full]);
    assert.match(report, /blocked .*Did you mean "128Mi"\?/s);
    assert.doesNotMatch(report, /no space/);
    assert.match(await reportOn([limited('1288490188800m'), full]), /no space/);
  });

  it("of a probe on a port that is not declared offers the container's own", async () => {
    const spec = app({ ports: [{ name: 'http' }], readinessProbe: { httpGet: { port: 'htpp' } } });
    const report = await reportOn([pod('web', { spec, status: podStatus.unready() })]);
    assert.match(report, /blocked .*no port named "htpp", which its readiness probe uses. Did you mean "http"\?/s);
  });

  it('of a crash includes a subPath that is no key', async () => {
    const spec = {
      ...app({ volumeMounts: [{ name: 'settings', subPath: 'app.yml' }] }),
      volumes: [{ name: 'settings', configMap: { name: 'settings' } }],
    };
    const settings = object('v1', 'ConfigMap', 'settings', { data: { 'app.yaml': '' } });
    const on = (status) => reportOn([pod('web', { spec, status }), settings]);
    assert.match(await on(podStatus.crashing()), /has no key "app.yml".*Did you mean "app.yaml"\?/);
    assert.doesNotMatch(await on(podStatus.waiting('ContainerCreating')), /app.yml/);
  });

  it('of a missing pull Secret is given once', async () => {
    const spec = { imagePullSecrets: [{ name: 'registry' }] };
    const web = placed(pod('web', { spec, status: podStatus.waiting('ErrImagePull', 'denied') }));
    const unable = warning(
      web,
      'FailedToRetrieveImagePullSecret',
      'Unable to retrieve some image pull secrets (registry)',
    );
    const report = await reportOn([web, unable, object('v1', 'Secret', 'other')]);
    assert.deepEqual(report.match(/.*registry.*/g), ['  Secret "registry" not found']);
  });

  it('of a crash quotes a termination message that is the log as the log', async () => {
    const status = podStatus.crashing();
    status.containerStatuses[0].lastState.terminated.message = `${'trace\n'.repeat(80)}fatal: boom\n`;
    const web = placed(pod('web', { spec: app({ terminationMessagePolicy: 'FallbackToLogsOnError' }), status }));
    const causeWith = async (options) => (await judged([web], {}, options)).resources[0].causes[0];
    const { fact, logs } = await causeWith({});
    assert.equal(fact.quote, '');
    assert.equal(logs.at(-1), 'fatal: boom');
    assert.equal((await causeWith({ logs: false })).logs, undefined);
  });

  it('of an Ingress includes a port that its Service lacks', async () => {
    const defaultBackend = { service: { name: 'web', port: { number: 8080 } } };
    const report = await reportOn([
      object('networking.k8s.io/v1', 'Ingress', 'web', { spec: { defaultBackend } }),
      object('v1', 'Service', 'web', { spec: { ports: [{ port: 80 }] } }),
    ]);
    assert.match(report, /service\/web: it has no port 8080. It has 80./);
  });
});

describe('what looks like a fault', () => {
  it('is none in a sidecar that was stopped because the work is done', async () => {
    const [done] = podStatus.succeeded().containerStatuses;
    const [killed] = podStatus.failed(143).containerStatuses;
    const spec = { restartPolicy: 'Never', initContainers: [{ name: 'app', restartPolicy: 'Always' }] };
    const on = (main) =>
      reportOn([
        pod('web', { spec, status: { phase: 'Running', initContainerStatuses: [killed], containerStatuses: [main] } }),
      ]);
    assert.match(await on(done), /^progressing/m);
    assert.match(await on(podStatus.unready().containerStatuses[0]), /^blocked/m);
  });

  it('is none once the Secret or key that the kubelet lacked is there', async () => {
    for (const said of ['secret "db" not found', "couldn't find key url in Secret shop/db"]) {
      const web = pod('web', { status: podStatus.waiting('CreateContainerConfigError', said) });
      assert.match(await reportOn([web, secret('db', { url: 'postgres' })]), /^progressing.*\n.*is there now/m);
      assert.match(await reportOn([web, secret('other', {})]), /^blocked/m);
    }
  });
});

describe('a Pod whose image has been changed', () => {
  const spec = app({ image: 'app:2' });
  const web = placed(pod('web', { metadata: { generation: 2 }, spec, status: podStatus.ready() }));
  const killing = (secondsAgo) => ({
    ...warning(web, 'Killing', 'Container app definition changed, will be restarted', secondsAgo),
    type: 'Normal',
  });

  it('is not ready while the old container is being stopped', async () =>
    assert.match(await reportOn([web, killing(1)]), /^progressing.*\n.*still runs "app:1"/m));

  it('is ready once it has been restarted, though the image goes by its other name', async () =>
    assert.match(await reportOn([web, killing(200)]), /^Ready/));
});

describe("a Secret's value", () => {
  const spec = app({ command: ['migrate $(PASSWORD)'], envFrom: [{ secretRef: { name: 'db' } }] });
  const message = 'exec: "migrate swordfish": executable file not found';
  const status = podStatus.failed();
  Object.assign(status.containerStatuses[0].state.terminated, { reason: 'StartError', message });
  const failedJob = job('migrate', { spec: { template: { spec } }, status: jobStatus.failed() });

  for (const [whether, secrets] of [
    ['can', [secret('db', { PASSWORD: 'swordfish' })]],
    ['cannot', []],
  ]) {
    it(`in a command that could not be started is hidden, if the Secret ${whether} be read`, async () => {
      for (const objects of [
        [pod('web', { spec, status })],
        [failedJob, warning(placed(pod('migrate-a')), 'Failed', message)],
      ]) {
        const report = await reportOn([...objects, ...secrets]);
        assert.match(report, /exec: .*\[hidden\]/);
        assert.doesNotMatch(report, /swordfish/);
      }
    });
  }

  it('in an Event is left out of its object', async () => {
    const events = [message, 'Readiness probe failed: bad swordfish', 'Back-off'].map((said, index) =>
      warning(placed(pod('web')), 'Failed', said, index),
    );
    const { resources } = await judged(events, { targets: ['events'] });
    assert.deepEqual(
      resources.map(({ object }) => object.message),
      ['exec: [hidden]', 'Readiness probe failed: [hidden]', 'Back-off'],
    );
  });

  it('in a termination message is not quoted by a goal', async () => {
    const goal = 'jsonpath={.status.containerStatuses[0].state.terminated.message}=x';
    assert.doesNotMatch(await reportOn([pod('web', { spec, status })], { for: goal }), /swordfish/);
  });
});

describe('a Service with named target ports', () => {
  const web = pod('web-a', {
    labels: { app: 'web' },
    spec: app({ ports: [{ name: 'http' }] }),
    status: podStatus.ready(),
  });
  const service = (...targets) =>
    object('v1', 'Service', 'web', {
      spec: {
        selector: { app: 'web' },
        ports: targets.map((targetPort, index) => ({ name: `p${index}`, port: 80 + index, targetPort })),
      },
    });
  const slice = (...names) =>
    object('discovery.k8s.io/v1', 'EndpointSlice', 'web-1', {
      metadata: { labels: { 'kubernetes.io/service-name': 'web' } },
      endpoints: [{ conditions: { ready: true } }],
      ports: names.map((name) => ({ name })),
    });

  for (const [by, evidence] of [
    ['its slices', (...names) => [web, slice(...names)]],
    ['its Pods alone', () => [web]],
  ]) {
    const on = (...objects) => reportOn(objects, { targets: ['svc/web'] });
    it(`is blocked if no Pod has any of them, going by ${by}`, async () =>
      assert.match(await on(service('htp'), ...evidence()), /blocked .*no port named "htp". Did you mean "http"\?/s));
    it(`is ready with a note if one of them is served, going by ${by}`, async () =>
      assert.match(await on(service('http', 'metrics'), ...evidence('p0')), /^Ready.*Port 81 has no endpoint/s));
  }
});

describe('goals', () => {
  const web = workload('Deployment', 'web', { status: rolledOut() });

  it('are all named when several are not met', async () => {
    const report = await reportOn([web], { for: ['jsonpath={.status.replicas}=5', 'ready', 'condition=Warm'] });
    assert.match(report, /the value is "1".*no Warm condition/s);
  });

  it('under failOn get a note if they cannot be evaluated', async () => {
    assert.match(
      await reportOn([web], { failOn: 'cel=status.replicas > "1"' }),
      /^Ready.*failOn: .*cannot be evaluated/s,
    );
  });
});

describe('exclude', () => {
  it('gets a note for a kind that is not in the wait', async () => {
    const objects = [workload('Deployment', 'web', { status: rolledOut() }), object('example.com/v1', 'Widget', 'w')];
    const report = await reportOn(objects, { exclude: ['deplyo', 'widgets', 'ing'] });
    assert.deepEqual(report.match(/"exclude".*/g), [
      '"exclude" names "deplyo", which is no kind of this wait. Did you mean "deploy"?',
    ]);
  });
});
