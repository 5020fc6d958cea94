import assert from 'node:assert/strict';
import { parseFieldPath } from '../../src/kubernetes/field-path.ts';
import { toResult } from '../../src/report/result.ts';
import { textReport } from '../../src/report/text.ts';
import { judged, placed } from '../support/dumps.mjs';
import {
  ago,
  condition,
  object,
  ownedBy,
  pod,
  podStatus,
  rolledOut,
  secret,
  warning,
  workload,
} from '../support/objects.mjs';

const stateOf = async (...objects) => (await judged(objects.map(placed))).resources[0].state;

describe('inspecting a dump', () => {
  const web = placed(workload('Deployment', 'web', { status: rolledOut(1, 0) }));
  const set = placed(workload('ReplicaSet', 'web-1', { labels: { app: 'web' }, metadata: ownedBy(web) }));
  const crashing = placed(
    pod('web-1-a', { labels: { app: 'web' }, metadata: ownedBy(set), status: podStatus.crashing() }),
  );

  it('judges what has no owner in it, bar Events', async () => {
    const { resources, outcome } = await judged([web, set, crashing, warning(crashing, 'BackOff', 'backing off')]);
    assert.deepEqual([outcome, resources.map(({ name, state }) => [name, state])], ['timeout', [['web', 'blocked']]]);
  });

  it('judges by what there is when a related kind is absent, and says so', async () => {
    assert.match(textReport(await judged([{ ...web, status: rolledOut() }])), /^Ready.*The dump holds no pods/s);
  });

  it('never takes a misspelt kind for one that is ready by existing', async () => {
    assert.equal(await stateOf({ ...crashing, kind: 'pod' }), 'blocked');
    await assert.rejects(async () => judged([{ ...crashing, kind: 'Pod ' }]), /not a Kubernetes object/);
  });

  it('takes targets and selectors', async () => {
    const names = async (definition) =>
      (await judged([web, set, crashing], definition)).resources.map(({ name }) => name);
    assert.deepEqual(await names({ targets: ['rs', { kind: 'po', fieldSelector: 'status.phase=Running' }] }), [
      'web-1',
      'web-1-a',
    ]);
    assert.deepEqual(await names({ targets: ['pods'], selector: 'app=db' }), ['app=db']);
  });

  it('hides a field of one item of a list, or of each', async () => {
    const snapshot = await judged([crashing]);
    const types = (path) =>
      toResult(snapshot, { objects: true, hide: [parseFieldPath(path)] }).resources[0].object.status.conditions.map(
        ({ type }) => type,
      );
    assert.deepEqual(types('status.conditions[0].type'), [undefined, 'Ready']);
    assert.deepEqual(types('status.conditions[*].type'), [undefined, undefined]);
  });

  it("hides a Secret's values where a container repeats them", async () => {
    const status = podStatus.failed();
    status.containerStatuses[0].state.terminated.message = 'bad password swordfish';
    const spec = { containers: [{ name: 'app', envFrom: [{ secretRef: { name: 'login' } }] }] };
    const report = textReport(
      await judged([pod('web', { spec, status }), secret('login', { password: 'swordfish' })].map(placed)),
    );
    assert.match(report, /bad password \[hidden\]/);
  });
});

describe('the rule for', () => {
  const of = (apiVersion, kind, status, more) => object(apiVersion, kind, 'x', { status, ...more });
  const restarted = (ranFor, runningFor) => () => {
    const status = podStatus.ready(runningFor);
    const terminated = { exitCode: 1, startedAt: ago(1000 + ranFor), finishedAt: ago(1000) };
    Object.assign(status.containerStatuses[0], { restartCount: 1, lastState: { terminated } });
    return pod('x', { status });
  };
  const hpa = (currentReplicas, ...conditions) =>
    of(
      'autoscaling/v2',
      'HorizontalPodAutoscaler',
      { currentReplicas, conditions: [condition('AbleToScale'), ...conditions] },
      { spec: { minReplicas: 2 } },
    );
  const daemonSet = (status, spec) =>
    workload('DaemonSet', 'x', { spec, status: { desiredNumberScheduled: 2, numberAvailable: 2, ...status } });
  const token = (data) => object('v1', 'Secret', 'x', { type: 'kubernetes.io/service-account-token', data });
  const csr = (status) => of('certificates.k8s.io/v1', 'CertificateSigningRequest', status);
  const slice = (ready) =>
    object('discovery.k8s.io/v1', 'EndpointSlice', 'x', { endpoints: [{ conditions: { ready } }] });

  for (const [what, state, subject] of [
    ['a Pod that has not outlived its failed run by 10 s', 'blocked', restarted(20, 25)],
    ['a Pod that has', 'ready', restarted(20, 35)],
    ['a Pod that has run for a minute after a long failed run', 'ready', restarted(900, 65)],
    ['a Pod whose node has a clock far ahead', 'ready', pod('x', { status: podStatus.ready(-3600) })],
    [
      'a Deployment with an old Pod left',
      'progressing',
      workload('Deployment', 'x', { status: rolledOut(2, 2, { updatedReplicas: 1 }) }),
    ],
    [
      'a paused Deployment with no work left',
      'ready',
      workload('Deployment', 'x', { spec: { paused: true }, status: rolledOut() }),
    ],
    ['a ReplicationController', 'ready', of('v1', 'ReplicationController', rolledOut())],
    ['a DaemonSet that is being updated', 'progressing', daemonSet({ updatedNumberScheduled: 1 })],
    ['an OnDelete DaemonSet', 'ready', daemonSet({}, { updateStrategy: { type: 'OnDelete' } })],
    ['a suspended Job', 'blocked', of('batch/v1', 'Job', {}, { spec: { suspend: true } })],
    ['a Job that is failing', 'failed', of('batch/v1', 'Job', { conditions: [condition('FailureTarget')] })],
    ["another group's Deployment", 'progressing', of('example.com/v1', 'Deployment')],
    ['a lost claim', 'failed', of('v1', 'PersistentVolumeClaim', { phase: 'Lost' })],
    ['an available volume', 'ready', of('v1', 'PersistentVolume', { phase: 'Available' })],
    ['a released volume', 'blocked', of('v1', 'PersistentVolume', { phase: 'Released' })],
    [
      'a cordoned Node under pressure',
      'ready',
      of(
        'v1',
        'Node',
        { conditions: [condition('Ready'), condition('DiskPressure')] },
        { spec: { unschedulable: true } },
      ),
    ],
    [
      'a Node whose newest Ready is False',
      'blocked',
      of('v1', 'Node', {
        conditions: [{ ...condition('Ready', 'False'), lastTransitionTime: ago(1) }, condition('Ready')],
      }),
    ],
    ['an active Namespace', 'ready', of('v1', 'Namespace', { phase: 'Active' })],
    [
      'a CRD whose names are taken',
      'blocked',
      of('apiextensions.k8s.io/v1', 'CustomResourceDefinition', { conditions: [condition('NamesAccepted', 'False')] }),
    ],
    [
      'an APIService that is down',
      'blocked',
      of('apiregistration.k8s.io/v1', 'APIService', { conditions: [condition('Available', 'False')] }),
    ],
    ['an HPA at its minimum', 'ready', hpa(2, condition('ScalingActive'))],
    ['an HPA whose target is scaled to zero', 'ready', hpa(0, condition('ScalingActive', 'False', 'ScalingDisabled'))],
    ['an HPA with no metrics', 'blocked', hpa(2, condition('ScalingActive', 'False', 'FailedGetResourceMetric'))],
    [
      'a disruption budget that is short',
      'progressing',
      of('policy/v1', 'PodDisruptionBudget', { currentHealthy: 1, desiredHealthy: 2 }),
    ],
    ['an approved request with no certificate', 'progressing', csr({ conditions: [condition('Approved')] })],
    ['a denied request', 'failed', csr({ conditions: [condition('Denied')] })],
    ['an issued request', 'ready', csr({ certificate: 'abc' })],
    ['an EndpointSlice with no ready address', 'progressing', slice(false)],
    ['an EndpointSlice with one', 'ready', slice(true)],
    ['an empty token Secret', 'progressing', token({})],
    ['a filled one', 'ready', token({ token: 'abc' })],
    ['a NetworkPolicy', 'ready', of('networking.k8s.io/v1', 'NetworkPolicy')],
  ]) {
    it(`${what} says ${state}`, async () =>
      assert.equal(await stateOf(typeof subject === 'function' ? subject() : subject), state));
  }
});
