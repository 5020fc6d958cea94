import assert from 'node:assert/strict';
import { gzipSync } from 'node:zlib';
import { readRelease } from '../../src/definition/helm.ts';
import { heldByHelm } from '../../src/readiness/helm.ts';

function heldBy(description, hooks = []) {
  const manifest = 'apiVersion: v1\nkind: ConfigMap\nmetadata: { name: a }\n';
  const release = gzipSync(JSON.stringify({ manifest, hooks, info: { description } })).toString('base64');
  const metadata = { labels: { version: '2', status: 'failed' } };
  return heldByHelm(readRelease('shop', { kind: 'ConfigMap', metadata, data: { release } }))?.findings[0].quote;
}

const hook = (event, phase) => [{ name: 'migrate', events: [event], last_run: { phase } }];

describe('a failed Helm revision', () => {
  it('holds the wait unless Helm only stopped waiting for its resources', () => {
    for (const description of [
      'Upgrade "shop" failed: pre-upgrade hooks failed: timed out waiting for the condition',
      'failed pre-install: context deadline exceeded',
      'Upgrade "shop" failed: cannot patch "db" with kind StatefulSet',
      'something that no Helm has said yet',
    ])
      assert.equal(heldBy(description), description);
    assert.match(heldBy('context canceled', hook('pre-upgrade', 'Running')), /while hook "migrate" ran/);
  });

  it('does not hold it if so, whatever its resources are called', () => {
    for (const description of [
      'Upgrade "shop" failed: context canceled',
      'Release "webhook" failed: timed out waiting for the condition',
      'Release "shop" failed: resource Deployment/shop/webhook not ready. status: InProgress\ncontext deadline exceeded',
    ])
      assert.equal(heldBy(description, [...hook('pre-upgrade', 'Succeeded'), ...hook('test', 'Failed')]), undefined);
  });

  it('does not repeat what the server said of a Secret', () => {
    const said = heldBy('cannot patch "db" with kind Secret: "" is invalid: patch: {"stringData":{"key":"swordfish"}}');
    assert.equal(said, 'cannot patch "db" with kind Secret');
  });
});
