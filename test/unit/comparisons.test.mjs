import assert from 'node:assert/strict';
import { Redactor } from '../../src/text/redactor.ts';
import { asInCluster, hiddenPair } from '../../src/wait/comparisons.ts';
import { object, pod, secret } from '../support/objects.mjs';

describe('the cluster against a file', () => {
  const withContainer = (fields) => pod('web', { spec: { containers: [{ name: 'app', image: 'app:1', ...fields }] } });

  it("shows no difference for defaults, status, a webhook's container or another form of a quantity", () => {
    const declared = withContainer({ resources: { limits: { cpu: 0.5 } } });
    const live = withContainer({ resources: { limits: { cpu: '500m' } }, imagePullPolicy: 'Always' });
    live.spec.containers.unshift({ name: 'mesh', image: 'mesh:1' });
    assert.deepEqual(asInCluster(declared, { ...live, status: { phase: 'Running' } }), declared);
  });

  it('has the values of the cluster, and lacks what the cluster lacks', () => {
    const variable = (name, value) => ({ name, value });
    const declared = withContainer({ image: 'app:2', env: [variable('NEW', '1'), variable('LEVEL', 'debug')] });
    const live = withContainer({ env: [variable('LEVEL', 'info')] });
    assert.deepEqual(asInCluster(declared, live), live);
  });

  it("tells which of a Secret's values differs, and shows none", () => {
    const declared = secret('login', { password: 'battery-staple', token: 'same-as-ever' });
    const data = { password: btoa('correct-horse'), token: btoa('same-as-ever') };
    const live = object('v1', 'Secret', 'login', { data });
    const { before, after } = hiddenPair(asInCluster(declared, live), declared, new Redactor());
    assert.deepEqual(before.stringData, { password: '[hidden]', token: '[hidden]' });
    assert.deepEqual(after.stringData, { password: '[hidden] (changed)', token: '[hidden]' });
  });
});
