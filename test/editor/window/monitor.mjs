import assert from 'node:assert/strict';
import { reference } from '../../sandbox/shared.mjs';
import { object } from '../../support/objects.mjs';
import { behave, probed, simulatedDeployment } from '../support/pods.mjs';

export default (s) => {
  const isAlarming = async () => (await s.ui.status().getAttribute('class')).includes('warning-kind');
  const needing = (name) => ({ spec: { template: { spec: probed({ envFrom: [{ configMapRef: { name } }] }) } } });

  /** Every notification so far, the oldest first. */
  async function told() {
    await s.ui.run('notifications.showList');
    const messages = s.ui.page.locator('.notifications-center .notification-list-item-message');
    await messages.first().waitFor();
    const texts = await messages.allTextContents();
    await s.ui.run('notifications.hideList');
    return texts.reverse();
  }

  it('keeps quiet through a healthy rollout, and tells of a blocked one, its cause and its recovery', async () => {
    const { ui, api } = s;
    const web = await s.create(simulatedDeployment('web', 1, { startDelay: 3 }));
    await ui.run('kubeready.monitor', { targets: ['deployment/web'] });
    await ui.status('1/1').waitFor();

    await api.patch(web, { spec: { template: { metadata: { annotations: { restarted: 'now' } } } } });
    await ui.status(/^\s*0\/1\s*$/).waitFor();
    assert.equal(await isAlarming(), false);
    await ui.status('1/1').waitFor();

    await api.patch(web, needing('settings'));
    await ui.toast(/deployment\/web is blocked: .*settings/).waitFor();
    await ui.status('0/1 · 1 blocked').waitFor();
    assert.equal(await isAlarming(), true);
    await ui.picture('monitor');
    await s.create(object('v1', 'ConfigMap', 'settings'));
    await ui.toast(/deployment\/web recovered/).waitFor();
    // Whether the monitor began before the first rollout ended is left to chance.
    const news = (await told()).filter((text) => !text.endsWith(' is ready.'));
    assert.deepEqual(
      news.map((text) => /is blocked|recovered/.exec(text)?.[0]),
      ['is blocked', 'recovered'],
    );
  });

  it('warns of availability that is lost outside a rollout, and of a deletion', async () => {
    const { ui, api } = s;
    const flag = await s.create(object('v1', 'ConfigMap', 'flag'));
    await s.create(simulatedDeployment('web', 1));
    await ui.run('kubeready.monitor', { targets: ['deployments', 'cm/flag'] });
    await ui.status('2/2').waitFor();
    const [pod] = await api.list(reference('v1', 'Pod', undefined, s.namespace));
    await behave(api, pod, { notReady: 'the disk is full' });
    await api.remove(flag);
    await ui.toast(/configmap\/flag was deleted/).waitFor();
    await ui.toast(/deployment\/web stopped being ready: .*the disk is full/).waitFor();
  });

  it('tells that a running wait is blocked, shows where its time went, and follows Wait Again', async () => {
    const { ui, api } = s;
    const web = simulatedDeployment('web', 2, { startDelay: 2, container: 'migrate', exitCode: 0, runFor: 2 });
    web.spec.template.spec.initContainers = [{ name: 'migrate', image: 'app:1' }];
    await s.create(web);
    await api.patch(await s.create(simulatedDeployment('api', 0)), {
      spec: { ...needing('settings').spec, replicas: 1 },
    });
    await ui.start({});
    await ui.toast(/deployment\/api is blocked: .*settings/).waitFor();
    await ui.run('kubeready.showTimeline');
    const timeline = ui.page.frameLocator('iframe.webview').frameLocator('#active-frame');
    await timeline.getByText(/deployment\/api is blocked after/).waitFor();
    await timeline.locator('.span.blocked', { hasText: 'settings' }).waitFor();
    const phases = timeline
      .locator('tr.whole')
      .getByRole('img', { name: /image pull \(\ds\), then init: migrate \(\ds\)/ });
    await phases.waitFor();
    await s.create(object('v1', 'ConfigMap', 'settings'));
    await timeline.getByRole('heading', { name: /^Ready after/ }).waitFor();
    await ui.run('notifications.clearAll');
    await ui.picture('timeline');

    // The second wait begins after the rollout has ended.
    await ui.run('kubeready.waitAgain');
    await timeline.locator('.span.blocked').waitFor({ state: 'detached' });
    await phases.waitFor();
  });

  it('keeps the colour of a wait that timed out beside a monitor', async () => {
    const { ui } = s;
    await s.create(object('v1', 'ConfigMap', 'flag'));
    await ui.run('kubeready.monitor', { targets: ['cm/flag'] });
    await ui.run('kubeready.wait', { targets: ['cm/absent'], timeout: '100ms' });
    await ui.status(/1\/1 · last wait: Timed out/).waitFor();
    assert.equal(await isAlarming(), true);
    await ui.run('kubeready.clearEnded');
    await ui.status(/^\s*1\/1\s*$/).waitFor();
    assert.equal(await isAlarming(), false);
  });
};
