import assert from 'node:assert/strict';
import fc from 'fast-check';
import { judgeCustom } from '../../src/readiness/custom/index.ts';
import { describeFinding } from '../../src/report/causes/findings.ts';
import { customRules } from '../../src/readiness/custom/rules.ts';

function judge(groupKind, status, spec, annotations) {
  const [kind, ...group] = groupKind.split('.');
  const metadata = { name: 'x', namespace: 'shop', generation: 2, annotations };
  return judgeCustom({ apiVersion: `${group.join('.')}/v1`, kind, metadata, spec, status }, true);
}

/** `{ Ready: true, Synced: [false, 'Reason'] }` as conditions. */
const having = (types, rest) => ({
  conditions: Object.entries(types).map(([type, value]) => {
    const [status, reason] = [value].flat();
    return { type, status: status ? 'True' : 'False', reason };
  }),
  ...rest,
});

const messages = ({ findings }) => findings.map((finding) => describeFinding(finding).message);
const isReady = having({ Ready: true });
const rolledOut = having({ Progressing: [true, 'NewReplicationControllerAvailable'] });
const pods = (replicas, updatedReplicas) => ({ replicas, updatedReplicas, availableReplicas: replicas });
const machines = { machineCount: 2, readyMachineCount: 2, updatedMachineCount: 2 };
const programmed = having({ Accepted: true, Programmed: true });
const approval = having({ InstallPlanPending: [true, 'RequiresApproval'] }, { state: 'UpgradePending' });

const cases = {
  'ClusterOperator.config.openshift.io': [
    ['ready', 'healthy', having({ Available: true, Progressing: false, Degraded: false })],
    ['progressing', 'progressing', having({ Available: true, Progressing: true, Degraded: false })],
    ['progressing', 'it has no conditions', {}],
    ['blocked', 'unavailable', having({ Available: false, Progressing: false, Degraded: false })],
  ],
  'ClusterVersion.config.openshift.io': [
    ['ready', 'settled', having({ Available: true, Progressing: false, RetrievedUpdates: false })],
    ['blocked', 'failing', having({ Available: true, Progressing: true, Failing: true })],
  ],
  'MachineConfigPool.machineconfiguration.openshift.io': [
    ['ready', 'paused with no work left', having({ Updated: true }, machines), { paused: true }],
    ['progressing', 'a machine is old', having({ Updated: true }, { ...machines, updatedMachineCount: 1 })],
    ['blocked', 'paused with work left', having({ Updated: false }, machines), { paused: true }],
    ['blocked', 'a node is degraded', having({ Updated: false, NodeDegraded: true }, machines)],
  ],
  'DeploymentConfig.apps.openshift.io': [
    ['ready', 'rolled out', { ...rolledOut, ...pods(2, 2) }, { replicas: 2 }],
    ['progressing', 'an old Pod remains', { ...rolledOut, ...pods(3, 2) }, { replicas: 2 }],
    ['blocked', 'its rollout gave up', having({ Progressing: false }, pods(2, 0)), { replicas: 2 }],
  ],
  'Route.route.openshift.io': [
    ['ready', 'admitted', { ingress: [having({ Admitted: true })] }],
    ['progressing', 'no router has seen it', { ingress: [] }],
    ['blocked', 'one router refuses it', { ingress: [having({ Admitted: true }), having({ Admitted: false })] }],
  ],
  'Gateway.gateway.networking.k8s.io': [
    ['ready', 'accepted and programmed', programmed],
    ['progressing', 'only accepted', having({ Accepted: true })],
    ['blocked', 'a listener conflicts', { ...programmed, listeners: [having({ Conflicted: true })] }],
  ],
  'BackendTLSPolicy.gateway.networking.k8s.io': [['blocked', 'refused', { ancestors: [having({ Accepted: false })] }]],
  'ReferenceGrant.gateway.networking.k8s.io': [['ready', 'it exists']],
  'Workflow.argoproj.io': [
    ['ready', 'it has succeeded', { phase: 'Succeeded' }],
    ['progressing', 'running', { phase: 'Running' }],
    ['failed', 'it ended in error', { phase: 'Error' }],
  ],
  'CronWorkflow.argoproj.io': [
    ['ready', 'it never ran'],
    ['blocked', 'its spec is wrong', having({ SpecError: true })],
  ],
  'Rollout.argoproj.io': [
    ['ready', 'healthy', { phase: 'Healthy' }],
    ['progressing', 'an old Pod remains', having({ Available: true }, pods(3, 2)), { replicas: 2 }],
    [
      'progressing',
      'its workload changed',
      { phase: 'Healthy' },
      {},
      { 'rollout.argoproj.io/workload-generation': '2' },
    ],
  ],
  'CephCluster.ceph.rook.io': [['blocked', 'Ceph warns', { phase: 'Ready', ceph: { health: 'HEALTH_WARN' } }]],
  'Cluster.postgresql.cnpg.io': [['blocked', 'left alone', isReady, {}, { 'cnpg.io/reconciliationLoop': 'disabled' }]],
  'MachineHealthCheck.cluster.x-k8s.io': [['progressing', 'one is ill', { expectedMachines: 2, currentHealthy: 1 }]],
  'Provider.pkg.crossplane.io': [['progressing', 'only installed', having({ Installed: true })]],
  'Elasticsearch.elasticsearch.k8s.elastic.co': [
    ['progressing', 'a node is yet to join', { health: 'green', availableNodes: 1 }, { nodeSets: [{ count: 2 }] }],
  ],
  'Canary.flagger.app': [['ready', 'promoted', having({ Promoted: true }, { phase: 'Initialized' })]],
  'HelmRepository.source.toolkit.fluxcd.io': [['ready', 'it is an OCI address', {}, { type: 'oci' }]],
  'ScaledObject.keda.sh': [['blocked', 'in fallback', having({ Ready: true, Fallback: true })]],
  'InferenceService.serving.kserve.io': [
    ['progressing', 'a new model loads', { ...isReady, modelStatus: { transitionStatus: 'InProgress' } }],
  ],
  'OpenTelemetryCollector.opentelemetry.io': [['progressing', 'short of Pods', { scale: { statusReplicas: '1/2' } }]],
  'Subscription.operators.coreos.com': [
    ['ready', 'installed', { state: 'AtLatestKnown', installedCSV: 'db.v1' }],
    ['ready', 'only an upgrade awaits approval', { ...approval, installedCSV: 'db.v1' }],
    ['blocked', 'the first installation awaits approval', approval],
  ],
};

describe('rules for custom kinds', () => {
  for (const [groupKind, rows] of Object.entries(cases)) {
    for (const [state, when, ...object] of rows) {
      it(`call ${groupKind} ${state} when ${when}`, () => assert.equal(judge(groupKind, ...object).state, state));
    }
  }

  it('quote each offending condition of a ClusterOperator', () => {
    const status = having({ Available: true, Progressing: [true, 'Rolling'], Degraded: [true, 'NoQuorum'] });
    const verdict = judge('ClusterOperator.config.openshift.io', status);
    assert.equal(verdict.state, 'blocked');
    assert.deepEqual(messages(verdict), ['Progressing=True (Rolling)', 'Degraded=True (NoQuorum)']);
  });

  it('match on the group as well as the kind', () => assert.equal(judge('Route.example.com', isReady).state, 'ready'));

  it('never throw on malformed status, and always say why an object is not ready', () => {
    // Random keys would seldom reach a rule, so the names and words come from the cases above.
    const vocabulary = [...new Set(JSON.stringify(cases).match(/[A-Za-z]+/g))];
    const word = fc.constantFrom(...vocabulary, 'parents', 'parentRefs', 'parentRef', 'error', '__proto__');
    const { value, fields } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 3 },
        word,
        fc.jsonValue({ maxDepth: 1 }),
        fc.array(tie('fields'), { maxLength: 2 }),
        tie('fields'),
      ),
      fields: fc.dictionary(word, tie('value'), { maxKeys: 4 }),
    }));
    const condition = fc.record({ type: word, status: fc.oneof(fc.boolean(), value), reason: value });
    const samples = Object.values(cases).flatMap((rows) => rows.map((row) => row[2] ?? {}));
    const corrupted = fc
      .tuple(fc.constantFrom(...samples), fc.array(value, { minLength: 1, maxLength: 3 }), fields)
      .map(([sample, junk, extra]) => ({
        ...Object.fromEntries(Object.entries(sample).map(([key, sound], i) => [key, junk[i] ?? sound])),
        ...extra,
      }));
    const status = fc.oneof(value, corrupted, fc.record({ conditions: fc.array(condition, { maxLength: 3 }) }));
    fc.assert(
      fc.property(status, value, (status, spec) => {
        for (const groupKind of [...customRules.keys(), 'Widget.example.com', 'WidgetRun.example.com']) {
          const { state, findings } = judge(groupKind, status, spec);
          assert.equal(findings.length === 0, state === 'ready', groupKind);
        }
      }),
      { seed: 1, numRuns: 200 },
    );
  }).timeout(10_000);
});

describe('a Gateway API route', () => {
  const attached = having({ Accepted: true, ResolvedRefs: true });
  const route = (parentRefs, ...parents) => judge('HTTPRoute.gateway.networking.k8s.io', { parents }, { parentRefs });
  const edge = { name: 'edge' };

  it('matches a parent whose defaults the controller wrote out', () => {
    const parentRef = { ...edge, group: 'gateway.networking.k8s.io', kind: 'Gateway', namespace: 'shop' };
    assert.equal(route([edge], { parentRef, ...attached }).state, 'ready');
  });

  it('waits for every parent in its spec, and names the silent one', () => {
    const verdict = route([edge, { ...edge, sectionName: 'tls' }], { parentRef: edge, ...attached });
    assert.equal(verdict.state, 'progressing');
    assert.match(messages(verdict).join(), /^Gateway shop\/edge section "tls": has not reported/);
  });

  it('ignores a parent that has left its spec', () => {
    const former = { parentRef: { name: 'old' }, ...having({ Accepted: false }) };
    assert.equal(route([edge], former, { parentRef: edge, ...attached }).state, 'ready');
  });

  it('is blocked by a backend that does not resolve', () => {
    const verdict = route([edge], { parentRef: edge, ...having({ Accepted: true, ResolvedRefs: [false, 'Gone'] }) });
    assert.equal(verdict.state, 'blocked');
    assert.deepEqual(messages(verdict), ['Gateway shop/edge: ResolvedRefs=False (Gone)']);
  });
});

describe('an Argo CD Application', () => {
  const well = { health: { status: 'Healthy' }, sync: { status: 'Synced' }, operationState: { phase: 'Succeeded' } };
  const application = (changes) => judge('Application.argoproj.io', { ...well, ...changes });

  it('is ready when Healthy and Synced, whatever it warns of', () => {
    assert.equal(application({ conditions: [{ type: 'OrphanedResourceWarning', message: 'one' }] }).state, 'ready');
  });

  it('names what is out of sync, and what is not healthy', () => {
    const resources = [
      { kind: 'Service', name: 'web', status: 'OutOfSync' },
      { kind: 'Deployment', name: 'web', status: 'Synced', health: { status: 'Degraded', message: 'too slow' } },
    ];
    assert.deepEqual(messages(application({ sync: { status: 'OutOfSync' }, resources })), [
      'sync.status is OutOfSync: Service/web',
    ]);
    assert.match(
      messages(application({ health: { status: 'Degraded' }, resources })).join(),
      /Deployment\/web is Degraded: too slow/,
    );
  });

  it('is blocked by an error condition or a failed sync, and waits for one that runs', () => {
    assert.equal(application({ conditions: [{ type: 'ComparisonError', message: 'no chart' }] }).state, 'blocked');
    assert.equal(application({ operationState: { phase: 'Running' } }).state, 'progressing');
    const resources = [{ kind: 'Job', name: 'seed', hookPhase: 'Failed', message: 'backoff limit' }];
    const verdict = application({
      operationState: { phase: 'Failed', message: 'a task failed', syncResult: { resources } },
    });
    assert.equal(verdict.state, 'blocked');
    assert.match(messages(verdict).join(), /a task failed.*Job\/seed is Failed: backoff limit/);
  });
});

describe('a custom resource that is not ready', () => {
  it('quotes each failing condition once, and none that is false when all is well', () => {
    const conditions = [
      ['Ready', 'NotReady', 'a part is down'],
      ['CacheReady', 'NotReady', 'a part is down'],
      ['DatabaseReady', 'Waiting', 'no primary'],
      ['Credentials', 'SecretNotFound', 'no such Secret'],
      ['Degraded', 'NoErrors', 'fine'],
      ['BackupReady', 'Disabled', 'backups are off'],
    ].map(([type, reason, message]) => ({ type, status: 'False', reason, message }));
    const quoted = judge('Shop.example.com', { conditions }).findings.map(({ condition }) => condition);
    assert.deepEqual(quoted, ['Ready', 'DatabaseReady', 'Credentials']);
  });

  it("names OLM's unmet requirements", () => {
    const requirementStatus = [
      {
        kind: 'CustomResourceDefinition',
        name: 'queues.example.com',
        status: 'NotPresent',
        message: 'CRD is not present',
      },
      { kind: 'ServiceAccount', name: 'operator', status: 'Present' },
    ];
    const verdict = judge('ClusterServiceVersion.operators.coreos.com', { phase: 'Pending', requirementStatus });
    assert.deepEqual(messages(verdict), [
      'phase is Pending',
      'required CustomResourceDefinition "queues.example.com" is NotPresent: CRD is not present',
    ]);
  });
});
