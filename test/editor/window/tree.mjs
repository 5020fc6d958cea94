import assert from 'node:assert/strict';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { dump } from 'js-yaml';
import { until } from '../../sandbox/until.mjs';
import { condition, object, ownedBy, secret } from '../../support/objects.mjs';
import { behave, simulatedDeployment } from '../support/pods.mjs';

const yaml = (...objects) => objects.map((each) => dump(JSON.parse(JSON.stringify(each)))).join('---\n');
const selectedText = ({ window: { activeTextEditor: editor } }) => editor?.document.getText(editor.selection);

export default (s) => {
  const kubectl = (...args) => s.cluster.kubectl(...args, '-n', s.namespace);
  const monitor = (...targets) => s.ui.run('kubeready.monitor', { targets });
  const levelOf = async (name) => Number(await s.ui.row(name).getAttribute('aria-level'));
  const podsOf = (app) =>
    s.api.list(object('v1', 'Pod', undefined, { namespace: s.namespace }), { labelSelector: `app=${app}` });

  /** A row's label, which must not reach past the edge of the side bar. */
  async function shownLabel(name) {
    const label = s.ui.row(name).first().locator('.label-name');
    const [own, sidebar] = await Promise.all([label.boundingBox(), s.ui.page.locator('.part.sidebar').boundingBox()]);
    const text = await label.innerText();
    assert.ok(sidebar.width <= 300 && own.x + own.width <= sidebar.x + sidebar.width, `"${text}" is cut off`);
    return text;
  }
  async function open(name) {
    const row = s.ui.row(name).first();
    if ((await row.getAttribute('aria-expanded')) === 'false') await row.locator('.monaco-tl-twistie').click();
  }

  it("shows the sample app's shared root cause first, and goes from it to ready through a Quick Fix", async () => {
    const { ui } = s;
    const sample = join(import.meta.dirname, '../../fixtures/sample-app/orders');
    for (const file of readdirSync(sample))
      s.write(`orders/${file}`, readFileSync(join(sample, file), 'utf8').replace(/ +namespace: shop\n/g, ''));
    const folder = join(ui.folder, 'orders');
    await kubectl('apply', '-f', folder);
    await monitor({ manifest: 'orders' });
    const root = /^Secret not found: queue-logn, holds up 3/;
    assert.equal(await shownLabel(root), 'Secret not found: queue-logn');
    for (const name of [/^deployment\/mailer/, /^deployment\/orders/, /^service\/orders/])
      assert.equal(await levelOf(name), (await levelOf(root)) + 1);

    await ui.row(/^Did you mean/).click();
    await until(async () => (await ui.host(selectedText)) === 'queue-logn', 'the misspelt name to be selected');
    await ui.page.locator('.editor-instance .squiggly-error').waitFor();
    await ui.page.locator('.action-widget').getByText('Change to "queue-login" in all 2 places').waitFor();
    await ui.picture('quick-fix');
    await ui.page.keyboard.press('Enter');
    await until(() =>
      ui.host(({ workspace }) => workspace.textDocuments.some((each) => /name: queue-login\s*$/.test(each.getText()))),
    );
    await ui.host(({ workspace }) => workspace.saveAll());
    await ui
      .row(/^Not applied/)
      .first()
      .waitFor();
    await ui.row('Edited, not yet applied').waitFor();
    assert.equal(await ui.row(/^Did you mean/).count(), 0);
    await until(async () => (await ui.problems()).every(({ message }) => !/not found/.test(message)), 'no old cause');
    await ui.picture('not-applied');
    await kubectl('apply', '-f', folder);
    await ui.row(/^orders, 4\/4 · Monitoring/).waitFor();
    await until(async () => (await ui.problems()).length === 0, 'no problem');
  });

  it('puts the fact first, and keeps the end of long names, at the default width', async () => {
    const { ui } = s;
    for (const end of ['worker', 'mailer']) {
      const deployment = simulatedDeployment(`checkout-service-production-${end}`, 1);
      deployment.spec.template.spec.containers[0].image = `registry.example/shop/${end}:1.2-typo`;
      await s.create(deployment);
    }
    await monitor('deployments');
    await ui
      .row(/^Image not found/)
      .nth(1)
      .waitFor();
    await ui.picture('long-names');
    assert.match(await shownLabel(/^deployment\/checkout-service-production-worker/), /^deploy\/.*….*-worker$/);
    assert.match(await shownLabel(/^Image not found.*worker/), /^Image not found: .*:1\.2-typo$/);

    await open(/^1 Pod/);
    await ui.inline(ui.row(/^pod\/checkout/), 'Show Logs');
    await ui.toast(/no log|not started/).waitFor();
  });

  it("asks which overlay a folder means, and opens the overlay's line at a click on the cause", async () => {
    const { ui } = s;
    s.write('app/base/web.yaml', yaml(simulatedDeployment('web', 1)));
    s.write('app/base/kustomization.yaml', 'resources: [web.yaml]');
    for (const name of ['dev', 'prod']) {
      const images = [{ name: 'app', newTag: `${name}-typo` }];
      s.write(`app/${name}/kustomization.yaml`, dump({ resources: ['../base'], namePrefix: `${name}-`, images }));
    }
    await kubectl('apply', '-k', join(ui.folder, 'app/prod'));
    await ui.host(
      ({ commands, Uri }, path) => void commands.executeCommand('kubeready.monitorFiles', Uri.file(path)),
      join(ui.folder, 'app'),
    );
    await ui.pick('prod');
    await ui.row(/^Image not found: app:prod-typo/).click();
    await until(async () => (await ui.host(selectedText)) === 'prod-typo', 'the tag to be selected');
  });

  it("suggests the name that an overlay's files use, and tells when the mended line is not applied", async () => {
    const { ui } = s;
    const namespace = await s.api.namespace();
    const worker = simulatedDeployment('invoice-renderer-worker', 1);
    worker.spec.template.spec.containers[0].envFrom = [{ configMapRef: { name: 'setings' } }];
    s.write('billing/worker.yaml', yaml(worker));
    const configMapGenerator = [{ name: 'settings', literals: ['A=b'] }];
    const overlay = { resources: ['worker.yaml'], namespace, namePrefix: 'staging-', configMapGenerator };
    s.write('billing/kustomization.yaml', dump(overlay));
    await s.cluster.kubectl('apply', '-k', join(ui.folder, 'billing'));
    const only = 'deployment/staging-invoice-renderer-worker';
    await ui.run('kubeready.monitor', { targets: [{ kustomize: 'billing' }], only });
    assert.match(await shownLabel(`${only}, 0/1 · Monitoring · ${namespace}`), /^deploy\/.*….*-worker$/);
    const isSuggested = ({ message }) => message.endsWith('not found. Did you mean "settings"?');
    await until(async () => (await ui.problems()).some(isSuggested), 'a suggestion in Problems');

    await ui.row('Did you mean "settings"?').click();
    await ui.page.locator('.action-widget').getByText('Change to "settings"').waitFor();
    await ui.page.keyboard.press('Enter');
    await ui.row('Edited, not yet applied').waitFor();
    await ui.run('workbench.action.files.revert');
    await ui.row('Did you mean "settings"?').waitFor();
  });

  it('says once why an edit is not followed', async () => {
    const { ui } = s;
    await kubectl('apply', '-f', s.write('typed.yaml', yaml(secret('login', {}))));
    await monitor({ manifest: 'typed.yaml' });
    await ui.row('1 ready').waitFor();
    s.write('typed.yaml', 'data: [');
    await ui.row(/^Edit not followed/).waitFor();
    await ui.run('kubeready.requery');
    assert.equal(await ui.row(/not valid YAML/).count(), 1);
  });

  it("judges what a custom resource owns by the user's rules", async () => {
    const { apiVersion, kind } = await s.api.defineKind({ group: 'rules.tree.example', kind: 'Shard' });
    const shard = (name, phase) => object(apiVersion, kind, name, { status: { phase } });
    const main = await s.create(shard('main', 'Green'));
    const part = shard('part', 'Purple');
    await s.create({ ...part, metadata: { ...part.metadata, ...ownedBy(main) } });
    const rules = [{ apiVersion, kind, failed: 'status.phase == "Purple"', current: 'status.phase == "Green"' }];
    const saved = s.write('kubeready.yaml', dump({ rules }));
    try {
      await monitor('shard/main');
      await open('1 ready');
      await open(/^shard\/main, ready/);
      await s.ui.row(/^shard\/part/).hover();
      await s.ui.page.locator('.monaco-hover', { hasText: 'shard/part: failed' }).waitFor();
    } finally {
      rmSync(saved);
    }
  });

  it('opens a custom resource to what it owns, and a workload to its Pods', async () => {
    const { ui } = s;
    const { apiVersion, kind } = await s.api.defineKind({ group: 'tree.example', kind: 'Store' });
    const store = await s.create(object(apiVersion, kind, 'main', { status: { conditions: [condition('Ready')] } }));
    const web = simulatedDeployment('web', 2);
    await s.create({ ...web, metadata: { ...web.metadata, ...ownedBy(store) } });
    await monitor('store/main');
    await open('1 ready');
    await open(/^store\/main, ready/);
    await open(/^deployment\/web/);
    await ui
      .row(/^pod\/web-.*, Ready/)
      .nth(1)
      .waitFor();
    await ui.picture('owned');
    await ui.menu(ui.row(/^pod\/web-/).first(), 'Show YAML');
    await ui.text('.pod.yaml', /kind: Pod/);
  });

  it("follows the logs of a workload's Pods across restarts, with Secrets hidden", async () => {
    const { ui } = s;
    await s.create(secret('login', { password: 'correct-horse' }));
    const web = simulatedDeployment('web', 2, { log: 'serving with correct-horse' });
    web.spec.template.spec.containers[0].envFrom = [{ secretRef: { name: 'login' } }];
    await s.create(web);
    await monitor('deployment/web');
    await open('1 ready');
    await ui.menu(ui.row(/^deployment\/web, ready/), 'Follow Logs');
    const terminal = ui.page.locator('.terminal-wrapper.active .xterm-rows');
    const lines = (hasText) => terminal.locator('> div', { hasText });
    await lines(/serving with \[hidden\]/)
      .nth(1)
      .waitFor();
    const [first] = await podsOf('web');
    await behave(s.api, first, { exitCode: 3, log: 'fatal: the disk is full' });
    await lines(/fatal: the disk is full/)
      .first()
      .waitFor();
    assert.doesNotMatch(await terminal.innerText(), /correct-horse/);

    await ui
      .row(/code 3/i)
      .first()
      .hover();
    await ui.page
      .locator('.monaco-hover', { hasText: `kubectl logs ${first.metadata.name} -c app -n ${s.namespace}` })
      .waitFor();
    await ui.picture('follow-logs');
    await terminal.click({ force: true });
    await ui.page.keyboard.press('Control+C');
    await lines('Stopped.').waitFor();
    await ui.host(({ window }) => window.terminals.forEach((each) => each.dispose()));
  });

  it('shows what changed since the last good revision, and what the cluster lacks of the file', async () => {
    const { ui } = s;
    function write(image, password) {
      const web = simulatedDeployment('web', 1);
      Object.assign(web.spec.template.spec.containers[0], { image, env: [{ name: 'DB_PASSWORD', value: password }] });
      return s.write('changed.yaml', yaml(web));
    }
    await kubectl('apply', '-f', write('app:1', 'first-password'));
    await monitor({ manifest: 'changed.yaml' });
    await ui.row('1 ready').waitFor();
    const path = write('app:missing', 'second-password');
    await ui.inline(ui.row(/^Not applied/), 'Show What Changed');
    const texts = [await ui.text('.cluster.yaml', /image: app:1/), await ui.text('.file.yaml', /image: app:missing/)];

    await kubectl('apply', '-f', path);
    await ui.row(/^Image not found/).waitFor();
    assert.equal(await shownLabel(/^Changed: image/), 'Changed: image to app:missing');
    await ui.menu(ui.row(/^deployment\/web, blocked/), 'Show What Changed');
    texts.push(await ui.text('revision%201', /image: app:1/), await ui.text('revision%202', /image: app:missing/));
    await ui.page.getByRole('tab', { name: /revision 1 \(last good\) ↔ revision 2/ }).waitFor();
    await ui.picture('changes');
    assert.doesNotMatch(texts.join(), /first-password|second-password/);
    assert.match(texts[3], /\[hidden\] \(changed\)/);
  });

  it('leads from the empty view to the walkthrough', async () => {
    const { page } = s.ui;
    await page.locator('.sidebar').getByText('Get started').click();
    for (const step of ['Wait for something', 'Read the cause', 'Mend it in the file', 'Leave a monitor on'])
      await page.locator('.getting-started-step', { hasText: step }).waitFor();
    await s.ui.picture('walkthrough');
  });
};
