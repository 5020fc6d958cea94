import assert from 'node:assert/strict';
import fc from 'fast-check';
import { usesImage } from '../../src/readiness/image.ts';
import { mismatchesOf } from '../../src/readiness/match/declared.ts';
import { placed } from '../support/dumps.mjs';
import { ago, job, jobStatus, object, ownedBy, pod, podStatus, rolledOut, workload } from '../support/objects.mjs';
import { goalsOf, verdictOn } from '../support/verdicts.mjs';

const widget = (spec, metadata) => object('example.com/v1', 'Widget', 'w', { spec, metadata });
const matches = (declared, live) => mismatchesOf(widget(declared), widget(live)).length === 0;

describe('a value in a file', () => {
  const cases = [
    [
      'image',
      'web',
      ['web:1', 'registry.example.com/team/web:abc@sha256:1', 'docker.io/library/web'],
      ['web-2', 'my-web:1'],
    ],
    ['image', 'web:2', ['localhost:5000/web:2', 'web:2@sha256:1', 'web@sha256:1'], ['web:1', 'web', 'web:1@sha256:1']],
    [
      'image',
      'a.example/web:latest',
      ['a.example/web', 'mirror/a.example/web', 'mine/a_example_web:latest'],
      ['b.example/web'],
    ],
    ['image', 'web@sha256:1', ['web:1@sha256:1'], ['web@sha256:2', 'web:1']],
    ['image', '${REGISTRY}/web:${TAG}', ['example.com/web:1'], []],
    [
      'url',
      'https://${HOST}:$PORT/v2',
      ['https://a:1/v2', 'https://${HOST}:1/v2'],
      ['https://a:1/v1', 'https://${OTHER}:1/v2'],
    ],
    ['replicas', '${COUNT:=1}', [3, undefined], []],
    ['word', 'pa$word1', [], ['pa$word2']],
    ['version', '1.10', [], ['1.1']],
    ['size', '1024Mi', ['1Gi'], ['1G']],
    ['renew', '90m', ['1h30m0s'], ['1h0m0s']],
    ['at', '2024-01-01T12:00:00+02:00', ['2024-01-01T10:00:00Z'], ['2024-01-01T12:00:00Z']],
    ['enabled', false, [undefined], [true]],
    ['count', 0, [undefined], [1]],
    ['hosts', ['a', 'b'], [], [['a'], ['b', 'a'], ['a', 'b', 'c'], 'a', undefined]],
    ['steps', [{ run: 'a' }], [[{ run: 'first' }, { run: 'a', retries: 1 }]], [[{ run: 'b' }], [], { run: 'a' }]],
  ];
  for (const [key, declared, same, other] of cases) {
    it(`${key}: ${JSON.stringify(declared)} matches its other forms, and no other value`, () => {
      const matching = [...same, ...other].filter((live) => matches({ [key]: declared }, { [key]: live }));
      assert.deepEqual(matching, same);
    });
  }

  it('always matches itself, and never makes the comparison throw', () => {
    const property = fc.property(fc.json(), fc.json(), (one, other) => {
      matches(JSON.parse(one), JSON.parse(other));
      return matches(JSON.parse(one), JSON.parse(one));
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});

describe('a field that was sent by server-side apply, and differs', () => {
  const webhooks = object('admissionregistration.k8s.io/v1', 'MutatingWebhookConfiguration', 'policy', {
    webhooks: [{ name: 'policy', rules: [{ apiGroups: ['*'], resources: ['*'], operations: ['*'] }] }],
  });
  const judged = (field, secondsAgo, others, denied) => {
    const fieldsV1 = { 'f:spec': { [`f:${field}`]: {} } };
    const live = widget(
      { [field]: 'a' },
      { managedFields: [{ manager: 'flux', operation: 'Apply', time: ago(secondsAgo), fieldsV1 }] },
    );
    return verdictOn(live, others, { declared: widget({ [field]: 'b' }), hasStatus: false, denied });
  };

  it('is not applied where no webhook could have rewritten it', () => {
    assert.equal(judged('schedulerName', 1, []).state, 'progressing');
  });

  it("is taken for a webhook's work, with a note, if it was just written or is a matter of policy", () => {
    assert.match(judged('colour', 1, [webhooks]).notes.join(), /differs from the file in spec\.colour/);
    assert.equal(judged('schedulerName', 3600, [webhooks]).state, 'ready');
    assert.equal(judged('colour', 3600, [webhooks]).state, 'progressing');
    assert.equal(judged('version', 1, [webhooks]).state, 'progressing');
  });

  it('is left to Argo CD if it is the label that it tracks by', () => {
    const key = 'app.kubernetes.io/instance';
    const stateUnder = (manager) => {
      const managedFields = [
        { manager, operation: 'Apply', fieldsV1: { 'f:metadata': { 'f:labels': { [`f:${key}`]: {} } } } },
      ];
      const declared = widget({}, { labels: { [key]: 'own' } });
      return verdictOn(widget({}, { labels: { [key]: 'app' }, managedFields }), [], { declared, hasStatus: false })
        .state;
    };
    assert.deepEqual(['argocd-controller', 'kubectl'].map(stateUnder), ['ready', 'progressing']);
  });

  it('is excused only as a matter of policy where webhooks cannot be read', () => {
    const states = ['schedulerName', 'colour'].map((field) => judged(field, 1, [], [webhooks.kind]).state);
    assert.deepEqual(states, ['ready', 'progressing']);
  });
});

describe('a Deployment whose template changed, and whose ReplicaSets cannot be read', () => {
  it('was rolled back only if it ends on Pods from before the change', () => {
    const progressing = (reason, set, secondsAgo) => [
      { type: 'Progressing', status: 'True', reason, message: `ReplicaSet "${set}"`, lastUpdateTime: ago(secondsAgo) },
    ];
    const state = (image, conditions) =>
      placed(
        workload('Deployment', 'web', {
          pod: { containers: [{ name: 'app', image }] },
          status: rolledOut(1, 1, { conditions }),
        }),
      );
    const rollouts = [
      state('app:2', progressing('ReplicaSetUpdated', 'web-b', 60)),
      state('app:1', progressing('NewReplicaSetAvailable', 'web-a', 20)),
    ];
    const stateOn = (secondsAgo) => {
      const metadata = { creationTimestamp: ago(secondsAgo), ...ownedBy(workload('ReplicaSet', 'web-a')) };
      const pods = [pod('web-a-1', { labels: { app: 'web' }, metadata, status: podStatus.ready(secondsAgo) })];
      return verdictOn(rollouts[1], pods, { memory: { rollouts }, denied: ['ReplicaSet'] }).state;
    };
    assert.deepEqual([600, 30].map(stateOn), ['failed', 'ready']);
  });
});

describe('an image that a wait asks for', () => {
  const containers = (...images) => ({ containers: images.map((image, index) => ({ name: `c${index}`, image })) });
  const web = (...images) => workload('Deployment', 'web', { pod: containers(...images), status: rolledOut() });
  const images = ['web:2'];

  it('must be what every container of its repository has', () => {
    assert.equal(verdictOn(web('example.com/web:2', 'proxy:1'), [], { images }).state, 'ready');
    assert.equal(
      verdictOn(web('web:2', 'web:1'), [], { images }).said,
      'container "c1" has image "web:1", not "web:2"',
    );
    assert.equal(verdictOn(web('web@sha256:1'), [], { images }).state, 'progressing');
    assert.deepEqual(
      [web('web:2@sha256:1'), web('web:1'), web('proxy:2')].map((each) => usesImage(each, 'web:2')),
      [true, false, false],
    );
  });

  it('holds back any goal', async () => {
    assert.equal(verdictOn(web('web:1'), [], { images, goals: await goalsOf('create') }).state, 'progressing');
  });

  it("must be what a ReplicaSet's Pods run, and a Deployment's under any goal on its status", async () => {
    for (const [kind, goal] of [
      ['ReplicaSet', 'ready'],
      ['Deployment', 'jsonpath={.status.readyReplicas}=1'],
    ]) {
      const owner = placed(workload(kind, 'web', { pod: containers('web:2'), status: rolledOut() }));
      const goals = await goalsOf(goal);
      const stateOn = (image) => {
        const running = pod('web-0', {
          labels: { app: 'web' },
          metadata: ownedBy(owner),
          spec: containers(image),
          status: podStatus.ready(),
        });
        return verdictOn(owner, [running], { images, goals }).state;
      };
      assert.deepEqual(['web:1', 'web:2'].map(stateOn), ['progressing', 'ready'], kind);
    }
  });

  it('must be what the Pods run that a rollout leaves alone', () => {
    const spec = { updateStrategy: { type: 'OnDelete' } };
    const set = placed(workload('StatefulSet', 'web', { spec, pod: containers('web:2'), status: rolledOut() }));
    const running = (image) =>
      pod('web-0', {
        labels: { app: 'web' },
        metadata: ownedBy(set),
        spec: containers(image),
        status: podStatus.ready(),
      });
    assert.match(verdictOn(set, [running('web:1')], { images }).said, /Pod web-0: .*"web:1"/);
    assert.equal(verdictOn(set, [running('web:2')], { images }).state, 'ready');
  });

  it("is asked of a finished Job, but not of a CronJob's earlier runs", () => {
    const run = (metadata) =>
      job('run', { metadata, spec: { template: { spec: containers('web:1') } }, status: jobStatus.complete() });
    assert.equal(verdictOn(run(), [], { images }).state, 'progressing');
    assert.equal(
      verdictOn(run(ownedBy(placed(object('batch/v1', 'CronJob', 'nightly')))), [], { images }).state,
      'ready',
    );
  });
});
