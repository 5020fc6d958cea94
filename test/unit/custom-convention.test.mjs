import assert from 'node:assert/strict';
import { judgeCustom } from '../../src/readiness/custom/index.ts';
import { describeFinding } from '../../src/report/causes/findings.ts';

const widget = (status, rest) => ({
  apiVersion: 'example.com/v1',
  kind: 'Widget',
  metadata: { name: 'w', generation: 2 },
  status,
  ...rest,
});

/** `Ready=False:Reason` for each condition. */
const having = (...conditions) => ({
  conditions: conditions.map((condition) => {
    const [type, status, reason] = condition.split(/[=:]/);
    return { type, status, reason };
  }),
});

const judge = (status, rest) => judgeCustom(widget(status, rest), true);
const run = { kind: 'PipelineRun' };
const completionTime = '2025-01-01T00:00:00Z';

describe('the conventions for custom resources', () => {
  const cases = {
    ready: [
      [
        'a true condition names a fault before its Ready',
        having('Ready=True', 'ErrorPagesReady=True', 'ScalingReady=True'),
      ],
      ['such a condition stands alone', having('FailoverReady=True:PrimaryLost')],
      ['it is Created and Ready', { phase: 'Created', ...having('Ready=True') }],
      ['parts deep down are well', { ...having('Ready=True'), links: [{ tasks: [{ state: 'RUNNING' }] }] }],
      ['a failure is in a history deep down', { ...having('Ready=True'), sync: { history: [{ state: 'Failed' }] } }],
      [
        'its last operation went well',
        { ...having('Ready=True', 'LastAsyncOperation=True:Success'), lastOperation: { state: 'Succeeded' } },
      ],
      ['no upgrade can be looked up', having('Ready=True', 'UpgradeAvailable=False:CheckFailed')],
      ['a backup is complete', { phase: 'Completed', completionTime }, { kind: 'Backup' }],
      ['Ready is true', having('Ready=True')],
      ['an optional part is false beside Ready', having('Ready=True', 'BackupReady=False', 'Active=False')],
      ['every part is true', having('DatabaseReady=True', 'example.com/Deployed=True', 'UpgradeAvailable=False')],
      ['Progressing tells of success', having('Available=True', 'Progressing=True:NewReplicaSetAvailable')],
      ['a condition denies a fault', having('Ready=True', 'NoErrors=True', 'Degraded=False')],
      ['the phase is a good word', { phase: 'RUNNING' }],
      ['a nested health is good', { health: { status: 'Healthy' } }],
      ['only a qualified field speaks', { widgetState: 'Online' }],
      ['a side matter has failed beside Ready', { ...having('Ready=True'), exportStatus: 'Failed' }],
      ['a flag is set', { ready: true }],
      ['all replicas are ready', { readyReplicas: 2 }, { spec: { replicas: 2 } }],
      ['a failure is only history', { phase: 'Ready', history: [{ phase: 'Failed' }] }],
      ['a run has succeeded', having('Succeeded=True'), run],
      ['a run succeeded past a failed step', { phase: 'Succeeded', steps: [{ state: 'Failed' }] }, run],
      ['a scheduled backup is running', { phase: 'Running' }, { kind: 'ScheduledBackup' }],
      ['a snapshot is created', { state: 'Created' }, { kind: 'DiskSnapshot' }],
      ['it no longer runs because it is complete', having('Running=False', 'Complete=True')],
      ["its controller's loop ran well", having('Running=True:Successful')],
      ['an optional feature is at fault beside Available', having('Available=True', 'Upgradeable=False:Unsupported')],
      ['the phase is up', { phase: 'Up' }],
      ['a fraction is whole', { ready: '3/3' }],
      ['spare nodes are fewer than all', { phase: 'Ready', availableNodes: 1, nodes: 3 }],
      ['it was pending once', { phase: 'Ready', transitions: [{ phase: 'Pending' }] }],
    ],
    progressing: [
      ['it is only Created', { phase: 'Created' }],
      ['there is no status', undefined],
      ['conditions are null', { conditions: null, observedGeneration: 2 }],
      ['Ready is false for a harmless reason', having('Ready=False:Creating')],
      ['it is reconciling though Ready', having('Ready=True', 'Reconciling=True')],
      ['one part is false', having('DatabaseReady=True', 'CacheReady=False')],
      ['the phase names a step', { phase: 'WarmingCaches' }],
      ['the phase denies a good word', { phase: 'NotReady' }],
      ['a flag is unset', { ready: false }],
      ['replicas are short though the phase is good', { phase: 'Running', replicas: 3, readyReplicas: 1 }],
      ['a member is pending', { phase: 'Ready', members: [{ state: 'Pending' }] }],
      ['a run is running', { phase: 'Running' }, run],
      ['a backup is running', { phase: 'running' }, { kind: 'Backup' }],
      ['a migration has a Running condition', having('Accepted=True', 'Running=True'), { kind: 'DataMigration' }],
      ['Progressing tells of one step', having('Available=True', 'Progressing=True:NewReplicaSetCreated')],
      ['a part does not run', having('ConfigApplied=True', 'PodRunning=False')],
      ['a good word is part of a step', { phase: 'ScaleUp', state: 'Ready' }],
      ['it is only ready for the next step', { phase: 'ReadyToDeploy' }],
      ['instances are short', { phase: 'Running', readyInstances: 1 }, { spec: { instances: 3 } }],
      ['a fraction is short', { phase: 'Running', ready: '1/3' }],
      ['daemons are short', { phase: 'Running', numberReady: 1, desiredNumberScheduled: 3 }],
      ['replicas are unavailable', { phase: 'Running', replicas: 3, unavailableReplicas: 2 }],
      ['a nested part is being set up', { operationalStatus: 'OK', disk: { state: 'provisioning' } }],
      ['its generation goes by another name', { phase: 'Ready', reconciledGeneration: 1 }],
      ['a managed resource is only synced', having('Synced=True'), { spec: { forProvider: {} } }],
    ],
    blocked: [
      ['it has shut down', { phase: 'ShutdownComplete' }],
      ['a part has failed deep down', { ...having('Ready=True'), links: [{ tasks: [{ state: 'FAILED' }] }] }],
      ['an operation failed beside Ready', having('Ready=True', 'LastAsyncOperation=False:ApplyFailure')],
      ['its last operation failed', { ...having('Ready=True'), lastOperation: { state: 'Failed' } }],
      ['a backup on a schedule failed', { phase: 'Failed' }, { kind: 'Backup', spec: { schedule: '@daily' } }],
      ['a backup is still finishing', { phase: 'FinalizingPartiallyFailed' }, { kind: 'Backup' }],
      ['it is suspended though Ready', having('Ready=True'), { spec: { suspend: true } }],
      ['an annotation pauses it', {}, { metadata: { name: 'w', annotations: { 'example.com/paused': 'true' } } }],
      ['Ready is false with an error that may be retried', having('Ready=False:InstallFailed', 'Reconciling=True')],
      ['it is degraded though available', having('Available=True', 'Degraded=True')],
      ['it is out of sync though Ready', having('Ready=True', 'Synced=False:ReconcileError')],
      ['it completed badly', having('Complete=True:ExportFailed')],
      ['the phase is Failed but it is no run', { phase: 'Failed', completionTime }],
      ['a run has failed but not ended', { phase: 'Failed' }, run],
      ['a nested part is at fault', { phase: 'Ready', storage: { health: 'HEALTH_ERR' } }],
      ['a neutral condition has a fault for its reason', having('Deployed=True', 'Irreconcilable=True:ReconcileError')],
      ['a neutral condition is false for a fault', having('Accepted=True', 'ResolvedRefs=False:InvalidRef')],
      ['it was rolled back', { state: 'ROLLBACK_COMPLETE' }],
      ['its status says that it is paused', { phase: 'Running', paused: true }],
      ['an error field is filled', { error: { message: 'disk full' } }],
    ],
    failed: [
      ['a backup has partly failed', { phase: 'PartiallyFailed' }, { kind: 'Backup' }],
      ['a restore was refused', { phase: 'FailedValidation' }, { kind: 'Restore' }],
      ['a migration has ended in an error', { phase: 'Error', completionTime }, { kind: 'Migration' }],
      ['it is stalled', having('Ready=False', 'Stalled=True')],
      ['a run did not succeed', having('Succeeded=False'), run],
      ['a run ended in a failed phase', { phase: 'Failed', completionTime }, run],
      ['a run ended with a Failed condition', { ...having('Failed=True'), completionTime }, run],
    ],
    unknown: [
      ['the phase is no known word', { phase: 'Purple' }],
      ['only something is running', having('Running=True:Running')],
      ['replicas are only updated', { replicas: 1, updatedReplicas: 1 }],
    ],
  };
  for (const [state, rows] of Object.entries(cases)) {
    for (const [when, status, rest] of rows) {
      it(`say ${state} when ${when}`, () => assert.equal(judge(status, rest).state, state));
    }
  }

  it('void what a condition from an older generation says, good or bad', () => {
    for (const type of ['Ready', 'Stalled']) {
      const verdict = judge({ phase: 'Failed', conditions: [{ type, status: 'True', observedGeneration: 1 }] });
      assert.equal(verdict.state, 'progressing');
      assert.match(describeFinding(verdict.findings[0]).message, /has not seen generation 2/);
    }
  });

  it('ignore the age of a condition that they do not read', () => {
    const old = { type: 'CacheWarm', status: 'True', observedGeneration: 1 };
    assert.equal(judge({ conditions: [old, { type: 'Ready', status: 'True' }] }).state, 'ready');
  });

  it("quote the controller's reason and message", () => {
    const condition = { type: 'Ready', status: 'False', reason: 'AuthFailed', message: 'bad token' };
    assert.equal(
      describeFinding(judge({ conditions: [condition] }).findings[0]).message,
      'Ready=False (AuthFailed): bad token',
    );
    assert.equal(
      describeFinding(judge({ phase: 'Error', message: 'bad token' }).findings[0]).message,
      'phase is Error: bad token',
    );
  });

  it('show a status that they do not understand, and suggest a goal', () => {
    const [byCondition] = judge({ ...having('Polished=True'), size: 3 }).findings.map(describeFinding);
    assert.equal(byCondition.message, 'its status holds Polished=True, size=3');
    assert.match(byCondition.hint, /--for condition=Polished$/);
    assert.match(describeFinding(judge({ url: 'http://w' }).findings[0]).hint, /--for 'jsonpath=\{\.status\.url\}'$/);
  });

  it('take a kind with no status subresource as ready, unless its status carries a signal', () => {
    const states = [undefined, { size: 3 }, { phase: 'Pending' }].map((s) => judgeCustom(widget(s), false).state);
    assert.deepEqual(states, ['ready', 'ready', 'progressing']);
  });

  it('take configuration as ready without a status', () => {
    assert.equal(judge(undefined, { apiVersion: 'networking.istio.io/v1', kind: 'Gateway' }).state, 'ready');
    assert.equal(judge({}, { apiVersion: 'monitoring.coreos.com/v1', kind: 'ServiceMonitor' }).state, 'ready');
  });
});
