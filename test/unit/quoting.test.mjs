import assert from 'node:assert/strict';
import { quotingFor } from '../../src/diagnosis/logs/quoting.ts';
import { absent, found, pending, unreadable } from '../../src/kubernetes/read.ts';
import { hideSecretValues } from '../../src/kubernetes/secrets.ts';
import { Redactor } from '../../src/text/redactor.ts';
import { ago, object, pod, podStatus, secret, workload } from '../support/objects.mjs';

const given = (more) => ({ containers: [{ name: 'app', envFrom: [{ secretRef: { name: 'db', ...more } }] }] });
const web = (spec = given()) => pod('web', { spec, metadata: { creationTimestamp: ago(60) } });
const db = (password, age = 100) =>
  found(secret('db', { password }, { metadata: { resourceVersion: password, creationTimestamp: ago(age) } }));
const quoting = (read, redactor = new Redactor(), own = web()) =>
  quotingFor(own, { lookup: { get: () => read }, redactor, revealSecrets: false });

describe("a container's output", () => {
  it('is withheld while its Secret is being read', () => {
    const { output, withheldFor } = quoting(pending);
    assert.deepEqual([output('swordfish'), withheldFor], ['', undefined]);
  });

  for (const read of [absent, unreadable('No permission')]) {
    it(`is withheld if its Secret is ${read.is} and was never seen, but the kubelet's words are not`, () => {
      const { output, message, withheldFor } = quoting(read);
      assert.deepEqual([output('swordfish'), message('no mount'), withheldFor.name], ['', 'no mount', 'db']);
    });
  }

  it('is cleared of every value that its Secret has had, once that is deleted', () => {
    const redactor = new Redactor();
    for (const value of ['swordfish', 'marlinspike']) quoting(db(value), redactor);
    assert.equal(quoting(absent, redactor).output('swordfish or marlinspike'), '[hidden] or [hidden]');
  });

  it('loses words that look generated only if it may hold a value that was never seen', () => {
    const text = 'refused Oak7Fern2';
    assert.equal(quoting(db('swordfish')).output(text), text);
    assert.equal(quoting(absent, undefined, web(given({ optional: true }))).output(text), 'refused [hidden]');
    const redactor = new Redactor();
    assert.equal(quoting(db('swordfish', 5), redactor).output(text), 'refused [hidden]');
    assert.equal(redactor.redactAsBefore(text), 'refused [hidden]');
  });

  it('is cleared of a password that its spec gives in the clear', () => {
    const env = Object.entries({ DB_PASSWORD: 'swordfish', DB_USER: 'marlin' }).map(([name, value]) => ({
      name,
      value,
    }));
    assert.equal(
      quoting(absent, undefined, web({ containers: [{ env }] })).output('marlin swordfish'),
      'marlin [hidden]',
    );
  });
});

describe('an object that is shown', () => {
  it('loses the credentials in its spec, data and status', () => {
    const container = { args: ['--token', 'swordfish'], env: [{ name: 'API_KEY', value: 'swordfish' }] };
    for (const each of [
      workload('Deployment', 'web', { pod: { containers: [container] } }),
      object('v1', 'ConfigMap', 'conf', { data: { 'app.ini': 'password = swordfish\n' } }),
      object('a.test/v1', 'Db', 'db', { spec: { password: 'swordfish' }, status: { message: 'db://a:swordfish@b' } }),
      pod('web', { spec: given(), status: podStatus.waiting('RunContainerError', 'exec: "swordfish": not found') }),
    ])
      assert.doesNotMatch(JSON.stringify(hideSecretValues(each)), /swordfish/);
  });

  it('keeps the names of Secrets and of their keys', () => {
    const spec = {
      tlsSecret: 'web-tls',
      clientCASecret: 'ca',
      passwordKey: 'main-pw',
      password: { name: 'db', key: 'pw1' },
    };
    for (const each of [web(), object('a.test/v1', 'Db', 'db', { spec })]) assert.equal(hideSecretValues(each), each);
  });
});
