import assert from 'node:assert/strict';
import { reportOn } from '../support/dumps.mjs';
import { object, pod, podStatus } from '../support/objects.mjs';

describe('a claim for a volume that is made by hand', () => {
  const shared = { storageClassName: 'manual', accessModes: ['ReadWriteOnce'] };
  const claim = object('v1', 'PersistentVolumeClaim', 'data', {
    spec: { ...shared, resources: { requests: { storage: '1Gi' } }, selector: { matchLabels: { disk: 'ssd' } } },
  });
  const volume = (spec, status, disk = 'ssd') =>
    object('v1', 'PersistentVolume', 'v', {
      metadata: { labels: { disk } },
      spec: { ...shared, capacity: { storage: '1024Mi' }, ...spec },
      status,
    });
  const storageClass = (name) =>
    object('storage.k8s.io/v1', 'StorageClass', name, { provisioner: 'kubernetes.io/no-provisioner' });

  for (const className of ['manual', 'other']) {
    const on = (each) => reportOn([claim, each, storageClass(className)], { targets: ['pvc/data'] });
    const where = className === 'manual' ? 'with a StorageClass' : 'with no StorageClass';

    it(`says why no volume fits, ${where}`, async () => {
      for (const [unfit, why] of [
        [volume({ capacity: { storage: '1G' } }), /holds 1G, not 1Gi/],
        [volume({ accessModes: ['ReadOnlyMany'] }), /is not ReadWriteOnce/],
        [volume({ volumeMode: 'Block' }), /is not of volumeMode Filesystem/],
        [volume({}, {}, 'hdd'), /does not match the selector/],
        [volume({ claimRef: { name: 'data', namespace: 'shop' } }, { phase: 'Released' }), /is Released/],
        [volume({ claimRef: { name: 'other', namespace: 'shop' } }), /all are taken/],
      ])
        assert.match(await on(unfit), new RegExp(`blocked .*\n  no volume of class "manual" fits: .*${why.source}`));
    });

    it(`is on its way while one fits, ${where}`, async () => assert.match(await on(volume()), /^progressing/m));
  }
});

describe('a Pod that cannot be scheduled', () => {
  const node = object('v1', 'Node', 'n1', { metadata: { labels: { os: 'linux' } } });
  const nodeSelectorTerms = [{ matchExpressions: [{ key: 'os', operator: 'In', values: ['linx'] }] }];
  for (const [said, spec, hint] of [
    [
      "didn't match Pod's node affinity/selector",
      { affinity: { nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } } } },
      /No node has the label os=linx. Did you mean "os=linux"\?/,
    ],
    ['Insufficient cpu.', { containers: [{ resources: { requests: { cpu: '500' } } }] }, /It requests cpu: 500\./],
    ['(missing required label)', { topologySpreadConstraints: [{ topologyKey: 'zone' }] }, /must have the label zone/],
  ]) {
    it(`is told what it asks for when the scheduler says "${said}"`, async () =>
      assert.match(await reportOn([pod('web', { spec, status: podStatus.unschedulable(said) }), node]), hint));
  }
});

describe('a disruption budget that matches no Pod', () => {
  it('says so, whether or not it is met', async () => {
    for (const desiredHealthy of [0, 1]) {
      const status = { expectedPods: 0, desiredHealthy };
      assert.match(
        await reportOn([object('policy/v1', 'PodDisruptionBudget', 'b', { status })]),
        /selector matches no/,
      );
    }
  });
});
