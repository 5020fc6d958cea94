import assert from 'node:assert/strict';
import { withoutWrapping } from '../../src/diagnosis/events.ts';
import { valueAt } from '../../src/kubernetes/field-path.ts';
import { describeCause } from '../../src/report/causes/describe.ts';
import { placed } from '../support/dumps.mjs';
import {
  app,
  diagnosed,
  normal,
  revision,
  runningFor,
  service,
  stuckDeployment,
  withContainer,
} from '../support/faults.mjs';
import { ago, condition, job, object, ownedBy, pod, podStatus, secret, warning } from '../support/objects.mjs';

const creating = podStatus.waiting('ContainerCreating');
const web = (spec, status, metadata) => placed(pod('web', { spec, status, metadata }));

describe('the fields of a cause', () => {
  const keyRef = (name, key) => ({ valueFrom: { secretKeyRef: { name, key } } });
  const ingress = (name, number) =>
    object('networking.k8s.io/v1', 'Ingress', 'shop', {
      spec: { defaultBackend: { service: { name, port: { number } } } },
      status: { loadBalancer: { ingress: [{ ip: '203.0.113.1' }] } },
    });
  const claim = object('v1', 'PersistentVolumeClaim', 'data', { spec: { storageClassName: 'fsat' } });
  const deployed = (container, spec, status = creating) => stuckDeployment('web', app(container, spec), status);
  const env = (...entries) => ({ env: entries.map((entry, index) => ({ name: `V${index}`, ...entry })) });
  const database = secret('database', { password: 'swordfish' });

  for (const [title, objects, values, suggestion] of [
    [
      'Secret not found: databse',
      [...deployed(env(keyRef('databse', 'a'), keyRef('databse', 'b'))), database],
      ['databse', 'databse'],
      'database',
    ],
    ['Key not found: pasword', [...deployed(env(keyRef('database', 'pasword'))), database], ['pasword'], 'password'],
    [
      'ConfigMap not found: setings',
      [
        ...deployed({}, { volumes: [{ name: 'v', configMap: { name: 'setings' } }] }),
        object('v1', 'ConfigMap', 'settings'),
      ],
      ['setings'],
      'settings',
    ],
    ['StorageClass not found: fsat', [claim, object('storage.k8s.io/v1', 'StorageClass', 'fast')], ['fsat'], 'fast'],
    ['Service not found: wbe', [ingress('wbe', 80), service('web')], ['wbe'], 'web'],
    ['Service port not found: 8080', [ingress('web', 8080), service('web', { selector: {} })], ['8080'], '80'],
    [
      'Readiness probe not passed: app',
      deployed({ ports: [{ containerPort: 8080 }], readinessProbe: { tcpSocket: { port: 3000 } } }, {}, runningFor(60)),
      ['3000'],
      '8080',
    ],
    [
      'Image not found: web:1.2',
      deployed({ image: 'example.com/web:1.2' }, {}, podStatus.waiting('ErrImagePull', 'not found')),
      ['example.com/web:1.2'],
    ],
  ]) {
    it(`for "${title}" are every place with the fault, in what a person writes`, async () => {
      const [cause] = (await diagnosed(objects)).causes;
      assert.equal(describeCause(cause).title, title);
      assert.equal(cause.suggestion, suggestion);
      assert.deepEqual(
        cause.fields.map(({ object, path, value }) => [object.kind, String(valueAt(objects[0], path)), value]),
        values.map((value) => [objects[0].kind, value, value]),
      );
    });
  }
});

describe('a container that was killed', () => {
  const killedAfter = (seconds, exitCode = 137) =>
    withContainer(podStatus.crashing(), {
      lastState: { terminated: { exitCode, reason: 'Error', startedAt: ago(seconds + 5), finishedAt: ago(5) } },
    });
  const probed = app({ livenessProbe: { httpGet: { path: '/live', port: 80 } } });

  it('is blamed on its liveness probe by the Normal Event that outlasts the warning', async () => {
    const killed = web(probed, killedAfter(900));
    const { report } = await diagnosed([
      killed,
      normal(killed, 'Killing', 'Container app failed liveness probe, will be restarted', 35),
    ]);
    assert.match(report, /is killed for failing its liveness probe \(GET \/live on port 80\)/);
  });

  it('is probably blamed on it with no Event at all, if the run lasted as long as the probe allows', async () =>
    assert.match(
      (await diagnosed([web(probed, killedAfter(60))])).report,
      /is probably killed for failing its liveness/,
    ));

  it('is not blamed on it after a run of another length, with its own exit code, or with no probe', async () => {
    for (const each of [
      web(probed, killedAfter(3)),
      web(probed, killedAfter(900)),
      web(probed, killedAfter(60, 1)),
      web(app(), killedAfter(60)),
    ])
      assert.doesNotMatch((await diagnosed([each])).report, /liveness/);
  });
});

describe('a probe that fails', () => {
  const on = async (port, said) => {
    const failing = web(
      app({ ports: [{ containerPort: 8080 }], readinessProbe: { httpGet: { port } } }),
      runningFor(60),
    );
    return (await diagnosed([failing, warning(failing, 'Unhealthy', `Readiness probe failed: ${said}`)])).report;
  };

  it('is told of the declared port only if nothing answers on an undeclared one', async () => {
    assert.match(await on(3000, 'connection refused'), /this one declares 8080/);
    assert.doesNotMatch(await on(8080, 'connection refused'), /declares/);
    assert.doesNotMatch(await on(3000, 'HTTP probe failed with statuscode: 503'), /declares/);
  });

  it('is told its timeout if it got no answer in time', async () =>
    assert.match(await on(8080, 'context deadline exceeded'), /timeoutSeconds is 1/));
});

describe('a Pod whose containers are being created', () => {
  const hooked = app({ lifecycle: { postStart: { exec: { command: ['register'] } } } });
  const on = async (age, ...reasons) => {
    const starting = web(hooked, { ...creating, conditions: [] }, { creationTimestamp: ago(age) });
    return (await diagnosed([starting, ...reasons.map((reason, index) => normal(starting, reason, reason, 9 - index))]))
      .report;
  };

  it('is held by a postStart hook once its container has started', async () =>
    assert.match(await on(60, 'Pulling', 'Pulled', 'Started'), /waits for its postStart hook \(register\)/));
  it('is held by its image, and not by the hook, while that is pulled', async () =>
    assert.match(await on(60, 'Pulling'), /"app" is still pulling image "app:1"/));
  it('is left in peace for its first seconds', async () => assert.match(await on(1, 'Started'), /creating containers/));
});

describe('a claim that an old Pod has', () => {
  const on = async (mode, nodeName) => {
    const spec = (node) =>
      app({}, { nodeName: node, volumes: [{ name: 'v', persistentVolumeClaim: { claimName: 'data' } }] });
    const objects = stuckDeployment('web', spec(nodeName), { ...creating, conditions: [] }, { number: 2 });
    const claim = object('v1', 'PersistentVolumeClaim', 'data', {
      spec: { accessModes: [mode] },
      status: { phase: 'Bound' },
    });
    return diagnosed([...objects, ...revision(objects[0], 1, spec('n1'), podStatus.ready()), claim]);
  };

  it('blocks a new Pod on another node if it is ReadWriteOnce', async () =>
    assert.match(
      (await on('ReadWriteOnce', 'n2')).report,
      /blocked.*old pod\/web-r1-a holds it on node "n1".*Recreate/s,
    ));
  it('does not on the same node, or if it is ReadWriteMany', async () => {
    assert.equal((await on('ReadWriteOnce', 'n1')).state, 'progressing');
    assert.equal((await on('ReadWriteMany', 'n2')).state, 'progressing');
  });
});

describe('a Pod with no node', () => {
  const near = [{ topologyKey: 'zone', labelSelector: { matchLabels: { app: 'cache' } } }];
  const taints = [
    { key: 'gpu', value: 'a100', effect: 'NoSchedule' },
    { key: 'spot', effect: 'NoSchedule' },
  ];
  const requesting = (name, cpu) => ({ name, resources: { requests: { cpu } } });
  for (const [said, spec, told] of [
    [
      'had untolerated taint(s)',
      { tolerations: [{ key: 'spot', operator: 'Exists' }] },
      /not tolerate gpu=a100:NoSchedule\.$/m,
    ],
    ["didn't have free ports", app({ ports: [{ containerPort: 80, hostPort: 8443 }] }), /needs host port 8443/],
    [
      "didn't match pod affinity rules",
      { affinity: { podAffinity: { requiredDuringSchedulingIgnoredDuringExecution: near } } },
      /must share its zone with a Pod that has app=cache/,
    ],
    [
      'Insufficient cpu',
      { containers: [requesting('app', '900m'), requesting('proxy', '2')] },
      /cpu: 2 for "proxy" and 900m for "app"/,
    ],
  ]) {
    it(`is told what the scheduler means by "${said}"`, async () => {
      const node = object('v1', 'Node', 'n1', { spec: { taints } });
      assert.match((await diagnosed([web(spec, podStatus.unschedulable(said)), node])).report, told);
    });
  }

  it('is told what it asks for, and not that no node has it, if Nodes cannot be read', async () => {
    const { report } = await diagnosed([
      web({ nodeSelector: { disk: 'nvme' } }, podStatus.unschedulable('node affinity/selector')),
    ]);
    assert.match(report, /It asks for a node with disk=nvme/);
    assert.doesNotMatch(report, /No node has/);
  });

  it('is not blocked while the autoscaler brings one, and is again once that is overdue', async () => {
    const waiting = web({}, podStatus.unschedulable());
    const after = (seconds) =>
      diagnosed([waiting, normal(waiting, 'TriggeredScaleUp', 'pod triggered scale-up', seconds)]);
    assert.match((await after(30)).report, /^progressing.*\n.*a node is on its way/m);
    assert.equal((await after(3600)).state, 'blocked');
  });

  it('is told of a ResourceClaim only if that does not exist', async () => {
    const claiming = web({ resourceClaims: [{ name: 'device', resourceClaimName: 'gpu' }] }, { phase: 'Pending' });
    const beside = async (name) =>
      (await diagnosed([claiming, object('resource.k8s.io/v1', 'ResourceClaim', name)])).report;
    assert.match(await beside('nic'), /ResourceClaim "gpu" not found/);
    assert.doesNotMatch(await beside('gpu'), /not found/);
    assert.doesNotMatch((await diagnosed([claiming])).report, /not found/);
  });
});

describe('an image that cannot be pulled', () => {
  it("is the volume's or the container's own, whichever the kubelet names", async () => {
    const spec = app({}, { volumes: [{ name: 'model', image: { reference: 'weights:1' } }] });
    const on = async (image) =>
      (await diagnosed([web(spec, podStatus.waiting('ImagePullBackOff', `Back-off pulling image "${image}"`))])).report;
    assert.match(await on('weights:1'), /volume "model" cannot pull image "weights:1"/);
    assert.match(await on('app:1'), /container "app" cannot pull image "app:1"/);
  });
});

describe('a Job', () => {
  const migrate = placed(job('migrate'));

  it('names a container that outlives its work, but not at once', async () => {
    const on = async (endedAgo) => {
      const status = runningFor(60);
      status.containerStatuses.push({
        name: 'work',
        state: { terminated: { exitCode: 0, finishedAt: ago(endedAgo) } },
      });
      const spec = app({}, { restartPolicy: 'Never' });
      return (await diagnosed([migrate, pod('migrate-a', { metadata: ownedBy(migrate), spec, status })])).report;
    };
    assert.match(await on(30), /"app" still runs after "work" ended/);
    assert.doesNotMatch(await on(0), /still runs after/);
  });

  it('that is gone is known by its Events', async () => {
    const on = async (event) =>
      (await diagnosed([job('other'), event], { targets: [{ kind: 'Job', name: 'migrate', namespace: 'shop' }] }))
        .report;
    assert.match(await on(normal(migrate, 'Completed', 'Job completed')), /had completed, and has been removed/);
    assert.match(
      await on(warning(migrate, 'BackoffLimitExceeded', 'too many')),
      /had failed, and has been removed: too many/,
    );
    assert.doesNotMatch(await on(normal(migrate, 'SuccessfulCreate', 'Created pod')), /removed/);
  });
});

describe('a Pod that is being deleted', () => {
  it('names its preStop hook once that has taken a while', async () => {
    const on = async (seconds) => {
      const metadata = { deletionTimestamp: ago(seconds - 300), deletionGracePeriodSeconds: 300 };
      const spec = app({ lifecycle: { preStop: { exec: { command: ['drain'] } } } });
      return (await diagnosed([web(spec, podStatus.ready(), metadata)])).report;
    };
    assert.match(await on(60), /preStop hook \(drain\).*grace period of 300s/);
    assert.doesNotMatch(await on(1), /preStop/);
  });
});

describe('a restriction in the spec', () => {
  for (const [securityContext, line, told] of [
    [{ readOnlyRootFilesystem: true }, 'mkdir /cache: Read-only file system', /has readOnlyRootFilesystem: true/],
    [{ runAsUser: 1000 }, 'open /data/db: permission denied', /runs as user 1000/],
  ]) {
    it(`is named beside "${line}", and only there`, async () => {
      const on = async (container, said) =>
        (await diagnosed([web(app(container), podStatus.crashing())], { logs: { web: [said] } })).report;
      assert.match(await on({ securityContext }, line), told);
      assert.doesNotMatch(await on({ securityContext }, 'ERROR: permission denied for table orders'), told);
      assert.doesNotMatch(await on({}, line), told);
    });
  }

  it('includes listening on loopback while a probe is refused', async () => {
    const probed = web(app({ readinessProbe: { tcpSocket: { port: 8000 } } }), runningFor(60));
    const refused = warning(probed, 'Unhealthy', 'Readiness probe failed: connection refused');
    const on = async (line) => (await diagnosed([probed, refused], { logs: { web: [line] } })).report;
    assert.match(await on('Running on http://127.0.0.1:8000'), /listens on 127.0.0.1:8000/);
    assert.doesNotMatch(await on('Admin listening on 127.0.0.1:9000'), /listens on/);
  });
});

describe("the runtime's wrapping", () => {
  const id = 'ab12'.repeat(16);
  for (const [runtime, said, gist] of [
    [
      'containerd',
      'failed to create containerd task: failed to create shim task: OCI runtime create failed: runc create failed: unable to start container process: exec: "run": not found: unknown',
      'exec: "run": not found',
    ],
    [
      'containerd',
      `rpc error: code = Unknown desc = failed to setup network for sandbox "${id}": no IP addresses`,
      'no IP addresses',
    ],
    [
      'CRI-O',
      'container create failed: time="2025-01-01T00:00:00Z" level=error msg="runc create failed: unable to start container process: exec: \\"run\\": not found"\n',
      'exec: "run": not found',
    ],
    [
      'CRI-O',
      'rpc error: code = Unknown desc = initializing source docker://quay.io/a/b:1: reading manifest 1 in quay.io/a/b: manifest unknown',
      'manifest unknown',
    ],
    [
      'crun',
      'container create failed: executable file `run` not found in $PATH',
      'executable file `run` not found in $PATH',
    ],
  ]) {
    it(`of ${runtime} is stripped from "${gist}"`, () => assert.equal(withoutWrapping(said), gist));
  }
  it('does not include the digest of an image', () =>
    assert.equal(withoutWrapping(`no sha256:${id}`), `no sha256:${id}`));
});

describe('a resource with no cause', () => {
  it('is not said to report no fault while its Pods are unread', async () => {
    const [deployment] = stuckDeployment('web', app(), creating);
    deployment.status.conditions = [condition('Progressing')];
    assert.match((await diagnosed([deployment])).report, /no cause is known/);
  });
});
