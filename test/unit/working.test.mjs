import assert from 'node:assert/strict';
import { remember } from '../../src/readiness/memory.ts';
import { placed } from '../support/dumps.mjs';
import {
  ago,
  condition,
  job,
  jobStatus,
  object,
  ownedBy,
  pod,
  rolledOut,
  secret,
  warning,
  workload,
} from '../support/objects.mjs';
import { goalsOf, verdictOn } from '../support/verdicts.mjs';

const stateOf = (...args) => verdictOn(...args).state;
const get = (path, more) => ({ httpGet: { path, port: 80 }, ...more });
const labels = { app: 'web' };

/** A Ready Pod whose container started `age` seconds ago. */
const running = (age, container = {}, { readyFor = age, status, podStatus, ...rest } = {}) =>
  placed(
    pod('web-0', {
      labels,
      spec: { containers: [{ name: 'app', image: 'app:1', ...container }] },
      status: {
        phase: 'Running',
        conditions: [{ type: 'Ready', status: 'True', lastTransitionTime: ago(readyFor) }],
        containerStatuses: [
          { name: 'app', image: 'app:1', ready: true, state: { running: { startedAt: ago(age) } }, ...status },
        ],
        ...podStatus,
      },
      ...rest,
    }),
  );

describe('a Pod that has just started', () => {
  it('must run for five seconds, with a probe or without', () => {
    for (const container of [{}, { readinessProbe: get('/') }]) {
      assert.deepEqual(
        [4, 7].map((age) => stateOf(running(age, container))),
        ['progressing', 'ready'],
      );
      assert.equal(stateOf(running(0, container), [], { settle: false }), 'ready');
    }
  });

  it('counts from the report of Ready if it has no probe, unless it has long been up', () => {
    assert.equal(stateOf(running(12, {}, { readyFor: 1 })), 'progressing');
    assert.equal(stateOf(running(12, { readinessProbe: get('/') }, { readyFor: 1 })), 'ready');
    assert.equal(stateOf(running(3600, {}, { readyFor: 1 })), 'ready');
  });

  it('is held longer if the report of Ready reached the wait late, and so is its workload', () => {
    const web = running(8, { readinessProbe: get('/') });
    const owner = (available) => workload('StatefulSet', 'web', { status: rolledOut(1, available) });
    for (const [before, after] of [
      [pod('web-0'), web],
      [owner(0), owner(1)],
    ]) {
      const heard = (secondsAgo) => {
        const sighting = { now: Date.now() - secondsAgo * 1000, isWaiting: true };
        return stateOf(after, [web], { memory: remember(remember({}, before, sighting), after, sighting) });
      };
      assert.deepEqual([7.5, 4].map(heard), ['ready', 'progressing']);
    }
  });

  it('must outlive a failed run by as much longer as its report was late', () => {
    const lastState = { terminated: { exitCode: 1, startedAt: ago(18), finishedAt: ago(16) } };
    const web = running(15, {}, { status: { lastState, restartCount: 1 } });
    const heard = (secondsAgo) =>
      stateOf(web, [], { memory: { readyPods: { count: 1, roseAt: Date.now() - secondsAgo * 1000 } } });
    assert.deepEqual([14.5, 9].map(heard), ['ready', 'progressing']);
  });

  it('waits for a first liveness probe only if that asks something new, and soon', () => {
    const after = (age, livenessProbe, more) =>
      stateOf(running(age, { readinessProbe: get('/ready'), livenessProbe, ...more }));
    assert.deepEqual(
      [8, 14].map((age) => after(age, get('/live'))),
      ['progressing', 'ready'],
    );
    assert.equal(after(8, get('/ready', { failureThreshold: 9 })), 'ready');
    assert.equal(
      after(8, { httpGet: { path: '/ready', port: 'http' } }, { ports: [{ name: 'http', containerPort: 80 }] }),
      'ready',
    );
    assert.equal(after(8, get('/live', { initialDelaySeconds: 30 })), 'ready');
    assert.equal(after(8, get('/live'), { startupProbe: get('/live') }), 'ready');
  });

  it('is not ready while its liveness probe fails, nor while it is being killed for that', () => {
    const web = running(40, { livenessProbe: get('/live') });
    const failure = (secondsAgo, more) => ({
      ...warning(web, 'Unhealthy', 'Liveness probe failed: status 404', secondsAgo),
      ...more,
    });
    assert.match(
      verdictOn(web, [failure(3)], { settle: false }).said,
      /fails its liveness probe \(GET \/live\): status 404/,
    );
    assert.equal(stateOf(web, [failure(25)]), 'ready', 'it has passed since');
    assert.equal(stateOf(web, [failure(25, { count: 24 })]), 'progressing', 'further Events are held back');
    const killing = {
      ...warning(web, 'Killing', 'Container app failed liveness probe, will be restarted', 24),
      type: 'Normal',
    };
    assert.equal(stateOf(web, [failure(25), killing]), 'blocked');
  });

  it('does not quote what a liveness command printed', () => {
    const web = running(20, { livenessProbe: { exec: { command: ['check'] } } });
    assert.equal(
      verdictOn(web, [warning(web, 'Unhealthy', 'Liveness probe failed: walrus')]).said,
      'container "app" fails its liveness probe: running check',
    );
  });

  it('has crashed if it exited with 255, but not if its node restarted', () => {
    const after = (reason) => {
      const lastState = { terminated: { exitCode: 255, reason, startedAt: ago(900), finishedAt: ago(30) } };
      return stateOf(running(20, {}, { status: { lastState, restartCount: 1 } }));
    };
    assert.deepEqual(['Error', 'Unknown'].map(after), ['blocked', 'ready']);
  });
});

describe('a Pod that was changed in place', () => {
  it('is not ready on its old image, also where Pods have no generation', () => {
    const web = running(100, { image: 'app:2' });
    const stopping = {
      ...warning(web, 'Killing', 'Container app definition changed, will be restarted'),
      type: 'Normal',
    };
    assert.match(verdictOn(web, [stopping]).said, /still runs "app:1"/);
    assert.equal(stateOf(web), 'ready', 'one image may have two tags');
  });

  it('notes a resize that is pending, by a condition or by the older field', () => {
    const conditions = [condition('Ready'), condition('PodResizePending', 'True', 'Infeasible', 'too little cpu')];
    assert.deepEqual(verdictOn(running(100, {}, { podStatus: { conditions } })).notes, [
      'Its resize cannot be done: too little cpu.',
    ]);
    assert.deepEqual(verdictOn(running(100, {}, { podStatus: { resize: 'Deferred' } })).notes, [
      'Its resize is deferred.',
    ]);
    assert.deepEqual(verdictOn(running(100)).notes, []);
  });
});

describe('a workload whose counts say ready', () => {
  it('does not count a terminating Pod, unless it has been replaced', () => {
    const status = { observedGeneration: 1, desiredNumberScheduled: 1, updatedNumberScheduled: 1, numberAvailable: 1 };
    for (const owner of [
      workload('DaemonSet', 'web', { status }),
      workload('StatefulSet', 'web', { status: rolledOut() }),
    ].map(placed)) {
      const leaving = running(100, {}, { metadata: { ...ownedBy(owner), deletionTimestamp: ago(-30) } });
      assert.match(verdictOn(owner, [leaving]).said, /1 Pod that it counts as available is terminating/);
      assert.equal(stateOf(owner, [leaving, running(100, {}, { metadata: ownedBy(owner) })]), 'ready');
    }
  });

  it('is blocked if a DaemonSet lost all its nodes to a change during the wait, and not if it never had any', () => {
    const on = (desiredNumberScheduled) =>
      workload('DaemonSet', 'web', { status: { observedGeneration: 1, desiredNumberScheduled } });
    assert.deepEqual(
      [2, 0].map((before) => stateOf(on(0), [], { memory: { rollouts: [on(before), on(0)] } })),
      ['blocked', 'ready'],
    );
  });

  it('must keep them for five seconds where Pods cannot be read', () => {
    const written = (secondsAgo) =>
      workload('StatefulSet', 'web', {
        status: rolledOut(),
        metadata: { managedFields: [{ subresource: 'status', time: ago(secondsAgo) }] },
      });
    const denied = ['Pod'];
    assert.deepEqual(
      [2, 7].map((age) => stateOf(written(age), [], { denied })),
      ['progressing', 'ready'],
    );
    assert.equal(stateOf(written(2), [], { denied, settle: false }), 'ready');
    assert.equal(stateOf(written(2), [running(100)]), 'ready');
  });
});

const service = (ports = [{ name: 'http', port: 80 }]) =>
  object('v1', 'Service', 'web', { spec: { selector: labels, ports } });
const slice = (ready) =>
  object('discovery.k8s.io/v1', 'EndpointSlice', 'web-1', {
    metadata: { labels: { 'kubernetes.io/service-name': 'web' } },
    endpoints: [{ conditions: { ready } }],
  });

describe('an Ingress that has an address', () => {
  const ingress = (port = { number: 80 }, { tls, annotations } = {}) =>
    object('networking.k8s.io/v1', 'Ingress', 'shop', {
      metadata: { annotations },
      spec: { tls, rules: [{ http: { paths: [{ backend: { service: { name: 'web', port } } }] } }] },
      status: { loadBalancer: { ingress: [{ ip: '192.0.2.1' }] } },
    });
  const serving = [service(), slice(true)];

  it('needs its backends to exist, to have the port and to serve', () => {
    assert.equal(verdictOn(ingress()).summary, 'no Service web');
    assert.equal(verdictOn(ingress({ number: 81 }), serving).summary, 'no port 81 on web');
    assert.equal(verdictOn(ingress(), [service(), slice(false)]).summary, 'web is not serving');
    for (const port of [{ number: 80 }, { name: 'http' }]) assert.equal(stateOf(ingress(port), serving), 'ready');
  });

  it('is not held by an action, by what is scaled to zero or by what cannot be read', () => {
    assert.equal(stateOf(ingress({ name: 'use-annotation' })), 'ready');
    assert.equal(stateOf(ingress(), [service(), workload('Deployment', 'web', { spec: { replicas: 0 } })]), 'ready');
    assert.equal(stateOf(ingress(), [], { denied: ['Service'] }), 'ready');
  });

  it('waits for a TLS Secret that an issuer is to make, and notes any other', () => {
    const tls = [{ secretName: 'shop-tls' }];
    const issued = ingress(undefined, { tls, annotations: { 'cert-manager.io/cluster-issuer': 'acme' } });
    assert.match(verdictOn(issued, serving).said, /"shop-tls" has not been made yet by issuer "acme"/);
    assert.equal(stateOf(issued, [...serving, secret('shop-tls')]), 'ready');
    const certificate = object('cert-manager.io/v1', 'Certificate', 'c', {
      spec: { secretName: 'shop-tls', issuerRef: { name: 'own' } },
    });
    assert.match(verdictOn(ingress(undefined, { tls }), [...serving, certificate]).said, /issuer "own"/);
    const { state, notes } = verdictOn(ingress(undefined, { tls }), serving);
    assert.equal(state, 'ready');
    assert.match(notes.join(), /"shop-tls" does not exist/);
  });
});

describe('an indexed Job that has failed', () => {
  it('names its failed indexes', () => {
    const status = {
      failedIndexes: '2,5',
      conditions: [condition('Failed', 'True', 'FailedIndexes', 'Job has failed indexes')],
    };
    assert.match(verdictOn(job('shards', { status })).said, /failed indexes \(2,5\)/);
  });
});

describe('a CronJob', () => {
  const cronJob = (container, status) =>
    placed(
      object('batch/v1', 'CronJob', 'backup', {
        spec: { jobTemplate: { spec: { template: { spec: { containers: [{ name: 'app', ...container }] } } } } },
        status,
      }),
    );
  const needing = (more) =>
    cronJob({ env: [{ name: 'KEY', valueFrom: { secretKeyRef: { name: 'bucket', key: 'key', ...more } } }] });

  it('needs what its template refers to, unless that is optional or cannot be read', () => {
    assert.equal(verdictOn(needing()).summary, 'no Secret bucket');
    assert.equal(verdictOn(needing(), [secret('bucket', { other: 'x' })]).summary, 'no key key in Secret bucket');
    assert.equal(stateOf(needing(), [secret('bucket', { key: 'x' })]), 'ready');
    assert.equal(stateOf(needing({ optional: true })), 'ready');
    assert.equal(stateOf(needing(), [], { denied: ['Secret'] }), 'ready');
  });

  it('notes a last run that failed, and not one that is under way or succeeded', () => {
    const notes = (status, runs) => verdictOn(cronJob({}, { lastScheduleTime: ago(60), ...status }), runs).notes.join();
    const failed = job('backup-1', { metadata: ownedBy(cronJob()), status: jobStatus.failed() });
    assert.match(notes({}, [failed]), /job\/backup-1, failed: BackoffLimitExceeded/);
    assert.match(notes({}), /did not succeed/);
    assert.equal(notes({ active: [{ name: 'backup-2' }] }), '');
    assert.equal(notes({ lastSuccessfulTime: ago(50) }, [failed]), '');
  });
});

describe('what is ready with a note', () => {
  it('a Service whose targetPort its Pods do not declare, while they declare another', () => {
    const notes = (targetPort, ports) =>
      verdictOn(service([{ port: 80, targetPort }]), [slice(true), running(100, { ports })]).notes;
    assert.deepEqual(notes(3000, [{ containerPort: 8080 }]), [
      'Port 80 goes to targetPort 3000, but its Pods declare only 8080.',
    ]);
    assert.deepEqual([notes(8080, [{ containerPort: 8080 }]), notes(3000)], [[], []]);
  });

  it('a claim that is smaller than it asks for', () => {
    const notes = (storage) =>
      verdictOn(
        object('v1', 'PersistentVolumeClaim', 'data', {
          spec: { resources: { requests: { storage: '2Gi' } } },
          status: { phase: 'Bound', capacity: { storage } },
        }),
      ).notes;
    assert.deepEqual(['1Gi', '2048Mi', '5Gi'].map(notes), [['Its resize from 1Gi to 2Gi is pending.'], [], []]);
  });
});

describe('an autoscaling/v1 autoscaler', () => {
  it('is judged by the conditions in its annotation', () => {
    const autoscaler = (active) => {
      const conditions = JSON.stringify([condition('AbleToScale'), condition('ScalingActive', active, 'Metrics')]);
      return object('autoscaling/v1', 'HorizontalPodAutoscaler', 'web', {
        metadata: { annotations: { 'autoscaling.alpha.kubernetes.io/conditions': conditions } },
        status: { currentReplicas: 1 },
      });
    };
    assert.deepEqual(
      ['True', 'False'].map((active) => stateOf(autoscaler(active))),
      ['ready', 'blocked'],
    );
  });
});

describe('a goal', () => {
  const stateFor = async (goal, each) => stateOf(each, [], { goals: await goalsOf(goal) });

  it('is met by a terminating object only through its deletion, whatever words it holds', async () => {
    const metadata = { deletionTimestamp: ago(1), labels: { 'deletion-protection': 'off', terminating: 'no' } };
    const leaving = object('v1', 'Namespace', 'shop', {
      metadata,
      status: { phase: 'Terminating', conditions: [condition('NamespaceContentRemaining')] },
    });
    for (const goal of [
      'jsonpath={.metadata.labels.deletion-protection}=off',
      'cel=metadata.labels.terminating == "no"',
    ])
      assert.equal(await stateFor(goal, leaving), 'terminating');
    for (const goal of [
      'jsonpath={.metadata.deletionTimestamp}',
      'jsonpath={.status.phase}=Terminating',
      'condition=NamespaceContentRemaining',
    ])
      assert.equal(await stateFor(goal, leaving), 'ready', goal);
  });

  it('waits for a current status only if it reads the status', async () => {
    const stale = workload('Deployment', 'web', {
      metadata: { generation: 2, labels: { status: 'live' } },
      status: rolledOut(),
    });
    assert.equal(await stateFor('jsonpath={.metadata.labels.status}=live', stale), 'ready');
    for (const goal of ['jsonpath={.status.replicas}=1', 'jsonpath={..readyReplicas}=1', 'cel=status.replicas == 1'])
      assert.equal(await stateFor(goal, stale), 'progressing', goal);
  });
});
