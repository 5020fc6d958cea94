import assert from 'node:assert/strict';
import { parseGoal } from '../../src/definition/goals/parse.ts';
import { pod, podStatus } from '../support/objects.mjs';
import { scene } from '../support/scene.mjs';

const sameAsKubectl = [
  '{.status.phase}=Running',
  '{.status.phase}=running',
  "{.status.phase}='Running'",
  '{status.phase}=Running',
  '.status.phase=Running',
  'status.phase=Pending',
  '{.status.phase}',
  '{.status.nothing}',
  '{.status.nothing.deeper}=x',
  "{.status['phase']}=Running",
  '{.metadata.labels.app\\.kubernetes\\.io/name}=web',
  "{.metadata.labels['app\\.kubernetes\\.io/name']}=web",
  '{.metadata.labels.app.kubernetes.io/name}=web',
  '{.metadata.labels.*}=web',
  '{.spec.containers[0].name}=app',
  '{.spec.containers[-1].name}=side',
  '{.spec.containers[1:].name}=side',
  '{.spec.containers[:1].name}=app',
  '{.spec.containers[0:2:2].name}=app',
  '{.spec.containers[0,1].name}=app',
  '{.spec.containers[*].name}=app',
  '{.spec.containers[5].name}',
  '{.spec.containers}',
  '{.spec.containers}=app',
  '{.spec.containers[?(@.ports)].name}=side',
  '{.spec.containers[?(@.name=="side")].ports[0].containerPort}=8080',
  '{.spec.containers[1].ports[?(@.containerPort>80)].containerPort}=8080',
  '{.spec.containers[1].ports[?(@.containerPort<80)]}',
  "{.status.conditions[?(@.type=='Ready')].status}=True",
  '{.status.conditions[?(@.type == "Ready")].status}=False',
  '{.status.conditions[?(@.type=="Nothing")].status}',
  '{.status.containerStatuses[?(@.ready==true)].name}=app',
  '{.status.containerStatuses[0].ready}=true',
  '{.status.containerStatuses[0].restartCount}=0',
  '{.status.containerStatuses[0].restartCount}',
  '{.status..restartCount}=0',
  '{.status.phase}=',
  '{.status.phase',
  '{.status.conditions[}',
  '{.status.conditions[?(@.type=="Ready"]}',
  '{}',
];

describe('jsonpath goals', () => {
  let s, web;
  before(async () => {
    s = await scene();
    const containers = [
      { name: 'app', image: 'app:1' },
      { name: 'side', image: 'app:1', ports: [{ containerPort: 8080 }] },
    ];
    web = await s.create(
      pod('web', { labels: { 'app.kubernetes.io/name': 'web' }, spec: { containers }, status: podStatus.ready() }),
    );
    delete web.metadata.managedFields;
  });
  const ours = (expression, object = web) =>
    parseGoal(`jsonpath=${expression}`).then(
      (goal) => goal.test(object).met,
      () => false,
    );

  for (const expression of sameAsKubectl) {
    it(`agree with kubectl wait on ${expression}`, async () => {
      const theirs = s.cluster.kubectl(
        'wait',
        '-n',
        s.namespace,
        'pod/web',
        '--timeout=0',
        `--for=jsonpath=${expression}`,
      );
      assert.equal(
        await ours(expression),
        await theirs.then(
          () => true,
          () => false,
        ),
      );
    });
  }

  it('take several values for present, where kubectl gives up', async () => {
    assert.equal(await ours('{.spec.containers[*].name}'), true);
  });

  it('take null, an empty text and an empty list for not present', async () => {
    const status = { nothing: null, blank: '', none: [], zero: 0, no: false };
    const present = await Promise.all(Object.keys(status).map((key) => ours(`{.status.${key}}`, { status })));
    assert.deepEqual(present, [false, false, false, true, true]);
  });
});
