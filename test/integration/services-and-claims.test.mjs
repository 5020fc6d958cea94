import assert from 'node:assert/strict';
import { uniqueName } from '../sandbox/shared.mjs';
import { object, pod, podStatus, rolledOut, workload } from '../support/objects.mjs';
import { scene, statesOf } from '../support/scene.mjs';

const service = (name, spec) => object('v1', 'Service', name, { spec: { ports: [{ port: 80 }], ...spec } });
const cronJob = (name, spec) =>
  object('batch/v1', 'CronJob', name, {
    spec: {
      schedule: '0 0 1 1 *',
      jobTemplate: { spec: { template: { spec: pod(name, { spec: { restartPolicy: 'Never', ...spec } }).spec } } },
    },
  });

describe('Services, Ingresses and claims', () => {
  let s;
  beforeEach(async () => (s = await scene()));
  const manifestOf = (...objects) => ({ input: objects.map((each) => JSON.stringify(each)).join('\n---\n') });

  it('is ready with a manifest when its Deployment and Service are, whatever else it holds', async () => {
    const objects = [
      workload('Deployment', 'web'),
      service('web', { selector: { app: 'web' } }),
      object('v1', 'ServiceAccount', 'web'),
      cronJob('nightly'),
    ];
    const [web] = await s.createMany(objects);
    const waiting = s.run('-f -', manifestOf(...objects));
    await waiting.shows(/service\/web/);
    await s.api.setStatus(web, rolledOut());
    await waiting.shows(/ready {2}deployment\/web/);
    assert.ok(waiting.isRunning());
    const metadata = { labels: { 'kubernetes.io/service-name': 'web' } };
    await s.create(
      object('discovery.k8s.io/v1', 'EndpointSlice', 'web-1', {
        metadata,
        addressType: 'IPv4',
        endpoints: [{ addresses: ['192.0.2.7'], conditions: { ready: true } }],
      }),
    );
    assert.match((await waiting).stdout, /^Ready.*4 of 4/);
  });

  it('calls a Service ready that has no selector, an external name, or a workload scaled to zero', async () => {
    await s.createMany([
      service('manual'),
      service('external', { type: 'ExternalName', externalName: 'db.example.com' }),
      service('idle', { selector: { app: 'idle' } }),
      workload('Deployment', 'idle', { spec: { replicas: 0 } }),
    ]);
    assert.deepEqual(statesOf((await s.run('status svc -o json')).json), {
      manual: 'ready',
      external: 'ready',
      idle: 'ready',
    });
  });

  it('says that a selector with a slip in it matches no Pod, and offers the near match', async () => {
    await s.createMany([
      service('web', { selector: { app: 'wbe' } }),
      pod('web', { labels: { app: 'web' }, status: podStatus.ready() }),
    ]);
    assert.match((await s.run('status svc/web')).stdout, /selector app=wbe matches no Pod\. Did you mean "app=web"\?/);
  });

  it("gives a Service its Pods' causes", async () => {
    await s.createMany([
      service('web', { selector: { app: 'web' } }),
      pod('web', { labels: { app: 'web' }, status: podStatus.crashing() }),
    ]);
    assert.match(
      (await s.run('status svc/web')).stdout,
      /blocked {2}service\/web.*pod\/web: container "app" exits with code 3/s,
    );
  });

  it('says that an Ingress has no address, and names its class', async () => {
    const spec = { ingressClassName: 'nginx', defaultBackend: { service: { name: 'web', port: { number: 80 } } } };
    const ingress = await s.create(object('networking.k8s.io/v1', 'Ingress', 'public', { spec }));
    assert.match(
      (await s.run('status ing/public')).stdout,
      /progressing.*no controller of class "nginx" has given it an address/s,
    );
    await s.api.setStatus(ingress, { loadBalancer: { ingress: [{ hostname: 'lb.example.com' }] } });
    await s.create(service('web', {}));
    assert.equal((await s.run('status ing/public')).code, 0);
  });

  it('notes the missing TLS Secret of an Ingress, and waits for it once a Certificate is to make it', async () => {
    const spec = {
      tls: [{ secretName: 'shop-tls' }],
      defaultBackend: { service: { name: 'web', port: { number: 80 } } },
    };
    const status = { loadBalancer: { ingress: [{ hostname: 'lb.example.com' }] } };
    await s.createMany([service('web', {}), object('networking.k8s.io/v1', 'Ingress', 'public', { spec, status })]);
    assert.match((await s.run('ing/public')).stdout, /1 of 1 ready.*"shop-tls" does not exist/s);
    await s.api.defineKind({ group: 'cert-manager.io', kind: 'Certificate' });
    await s.create(
      object('cert-manager.io/v1', 'Certificate', 'shop', {
        spec: { secretName: 'shop-tls', issuerRef: { name: 'acme' } },
      }),
    );
    const waiting = s.run('ing/public');
    await waiting.shows(/"shop-tls" has not been made yet by issuer "acme"/);
    await s.create(object('v1', 'Secret', 'shop-tls'));
    assert.equal((await waiting).code, 0);
    await s.api.remove(object('apiextensions.k8s.io/v1', 'CustomResourceDefinition', 'certificates.cert-manager.io'));
  });

  it('notes a claim that waits for a consumer that does not exist, unless it is named alone or has one', async () => {
    const storageClassName = uniqueName('lazy');
    await s.api.create(
      object('storage.k8s.io/v1', 'StorageClass', storageClassName, {
        provisioner: 'example.com/disk',
        volumeBindingMode: 'WaitForFirstConsumer',
      }),
    );
    const volumes = [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }];
    const spec = { storageClassName, accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };
    const objects = [object('v1', 'PersistentVolumeClaim', 'data', { spec }), cronJob('backup', { volumes })];
    await s.createMany(objects);

    const { code, stdout } = await s.run('-f -', manifestOf(...objects));
    assert.equal(code, 0);
    assert.match(stdout, /note {2}pvc\/data: .*first consumer/);
    assert.match((await s.run('status pvc/data')).stdout, /progressing.*first consumer/s);
    await s.create(pod('user', { spec: { volumes }, status: podStatus.unschedulable() }));
    assert.match(
      (await s.run('status -f -', manifestOf(...objects))).stdout,
      /blocked {2}pvc\/data.*pod\/user: cannot be scheduled/s,
    );
  });
});
