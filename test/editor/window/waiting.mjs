import assert from 'node:assert/strict';
import { reference, until } from '../../sandbox/shared.mjs';
import { object } from '../../support/objects.mjs';
import { behave, simulatedDeployment } from '../support/pods.mjs';

/** The editor drops a click that comes while it redraws the row. */
const unfold = (ui, fold, child) =>
  until(
    async () => {
      if ((await ui.row(fold).getAttribute('aria-expanded')) === 'false') await ui.row(fold).click();
      return ui.row(child).count();
    },
    'the fold to open',
    { interval: 500 },
  );

export default (s) => {
  it('follows a rollout from the palette in the tree and the status bar', async () => {
    const { ui, api } = s;
    await ui.picture('welcome');
    await s.create(simulatedDeployment('web', 2, { notReady: 'warming up' }));
    await ui.palette('Wait for resources ready');
    await ui.choice(`Everything in ${s.namespace}`).waitFor();
    await ui.picture('first-pick');
    await ui.pick('deploy', 'Deployment');
    await ui.choice('Several').or(ui.choice('app=web')).waitFor();
    await ui.picture('name-pick');
    await ui.pick('web', /^web/);
    await ui.row(/^deployment\/web, progressing · 0\/2 available/).waitFor();
    await ui.row(/warming up/).waitFor();
    await ui
      .status('0/1')
      .getByLabel(/Kube Ready: 0 of 1 ready/)
      .waitFor();
    assert.equal(await ui.page.locator('.activitybar .badge-content', { hasText: '1' }).count(), 1);

    for (const pod of await api.list(reference('v1', 'Pod', undefined, s.namespace)))
      await behave(api, pod, { notReady: null });
    await ui.row(/^deployment\/web, 1\/1 · Ready after/).waitFor();
    await ui.status(/1\/1 · Ready after/).waitFor();
    await ui.toast(/deployment\/web: Ready after .*1 of 1 ready/).waitFor();
    assert.equal(await ui.row('1 ready').getAttribute('aria-expanded'), 'false');

    await ui.run('workbench.view.explorer');
    await ui.status().click();
    await ui.row('1 ready').waitFor();
  });

  it('runs the same wait only once', async () => {
    const { ui } = s;
    const uri = s.write('twice.json', JSON.stringify(object('v1', 'ConfigMap', 'absent')));
    for (let click = 0; click < 2; click++)
      await ui.host(
        ({ commands, Uri }, path) => commands.executeCommand('kubeready.waitForFiles', Uri.file(path)),
        uri,
      );
    await ui.start({ targets: ['cm/other'] });
    await ui.row(/^configmap\/other, missing/).waitFor();
    assert.equal(await ui.row(/^twice.json/).count(), 1);
  });

  it('leaves the keyboard with a terminal that is in use when a wait ends badly', async () => {
    const { ui } = s;
    const { keyboard } = ui.page;
    await ui.host(({ window }) => window.createTerminal({ shellPath: '/bin/cat' }).show());
    try {
      await ui.page.locator('.xterm.focus').waitFor();
      await until(async () => {
        await keyboard.type('.');
        return ui.host(({ window }) => window.activeTerminal.state.isInteractedWith);
      }, 'the terminal to take keys');
      await ui.start({ targets: ['cm/absent'], timeout: '1s' });
      await ui.toast(/Timed out/).waitFor();
      await keyboard.type('still here');
      await ui.page.locator('.xterm-rows', { hasText: 'still here' }).waitFor();
    } finally {
      await ui.host(({ window }) => window.terminals.forEach((terminal) => terminal.dispose()));
    }
  });

  it('monitors more objects than it judges in one step, and follows them afterwards', async () => {
    const metadata = { namespace: s.namespace };
    const many = await s.api.createMany(
      Array.from({ length: 600 }, (_, index) => object('v1', 'Secret', `s${index}`, { metadata })),
    );
    await s.ui.run('kubeready.monitor', { targets: ['secrets'] });
    await s.ui.row('600 ready').waitFor();
    await s.api.remove(many[0]);
    await s.ui.status('599/599').waitFor();
  });

  it('leaves open what the user has unfolded, through changes and new waits', async () => {
    const { ui } = s;
    await s.create(object('v1', 'Secret', 'first'));
    await ui.run('kubeready.monitor', { targets: ['secrets'] });
    await unfold(ui, '1 ready', 'secret/first');
    await s.create(object('v1', 'Secret', 'second'));
    await ui.row('secret/second').waitFor();
    await ui.start({ targets: ['cm/absent'] });
    await ui.row(/^configmap\/absent, missing/).waitFor();
    await s.create(object('v1', 'Secret', 'third'));
    await ui.row('secret/third').waitFor();
  });

  it('keeps the folding, the selection, the focus and the badge through thousands of drawn rows', async () => {
    const { ui } = s;
    const add = (index) => s.create(object('v1', 'Secret', `secret-${index}`));
    await Promise.all(Array.from({ length: 100 }, (_, index) => add(index)));
    await ui.run('kubeready.monitor', { targets: ['secrets', 'cm/absent'] });
    await unfold(ui, '100 ready', 'secret/secret-0');
    // Each round draws the fold's hundred rows again.
    for (let count = 100; count < 125; count++) {
      await add(count);
      await ui.row(`${count + 1} ready`).waitFor();
    }
    await ui.row('secret/secret-0').waitFor();
    assert.equal(await ui.row('125 ready').getAttribute('aria-selected'), 'true');
    assert.equal(await ui.page.locator('.sidebar .monaco-list:focus').count(), 1);
    const badge = ui.page.locator('.activitybar .badge-content').filter({ visible: true });
    assert.equal(await badge.textContent(), '1');
    await ui.inline(ui.row(/Monitoring/), 'Cancel Wait');
    await ui.row(/Cancelled/).waitFor();
    await badge.waitFor({ state: 'hidden' });
  });

  it('counts several waits together, and cancels, repeats and clears one of them', async () => {
    const { ui } = s;
    await s.create(object('v1', 'ConfigMap', 'here'));
    await ui.start({ targets: ['cm/here', 'cm/absent'] });
    await ui.start({ targets: ['secret/other'] });
    await ui.status('1/3').waitFor();
    await ui.menu(ui.row(/^secret\/other, 0\/1/), 'Copy as a Command Line');
    const line = `kubeready wait secret/other --context=sandbox --namespace=${s.namespace} --timeout=5m`;
    await until(async () => (await ui.host(({ env }) => env.clipboard.readText())) === line, line);
    await ui.inline(ui.row(/^secret\/other, 0\/1/), 'Cancel Wait');
    await ui.status('1/2').waitFor();

    // Wait Again stays where the wait ran, though the kubeconfig has moved on.
    s.connect({ namespace: 'default' });
    await s.create(object('v1', 'Secret', 'other'));
    await ui.inline(ui.row(/Cancelled/), 'Wait Again');
    await ui.inline(ui.row(/^secret\/other, 1\/1 · Ready/), 'Clear Wait');
    await ui.row(/^secret\/other/).waitFor({ state: 'detached' });
    await ui.palette('Re-query');
    await ui.output(/Re-query\nWaiting: 1 of 2 ready/);
  });

  it("reaches a row's actions by keyboard", async () => {
    const { ui } = s;
    await ui.start({ targets: ['cm/absent'] });
    await ui.row(/^configmap\/absent, missing/).waitFor();
    await ui.palette('Focus on Waits View');
    await ui.page.locator('.sidebar .monaco-list:focus').waitFor();
    await ui.page.keyboard.press('Home');
    await ui.page.keyboard.press('Shift+F10');
    const cancel = ui.page.getByRole('menuitem', { name: 'Cancel Wait' });
    await cancel.waitFor();
    await until(
      async () => (await cancel.and(ui.page.locator(':focus')).count()) || ui.page.keyboard.press('ArrowDown'),
      'the focus',
    );
    await ui.page.keyboard.press('Enter');
    await ui.row(/Cancelled/).waitFor();
  });

  it('shows a cause while the wait runs, with its logs and its YAML', async () => {
    const { ui } = s;
    await s.create(simulatedDeployment('api', 2, { exitCode: 3, log: 'starting\nfatal: no database' }));
    await ui.start({});
    await ui.row(/^deployment\/api, blocked/).waitFor();
    await ui.row('fatal: no database').waitFor();
    await ui.inline(ui.row(/code 3/), 'Show Logs');
    await ui.text('.log', /starting\nfatal: no database/);
    await ui.picture('logs');
    await ui.menu(ui.row(/^deployment\/api, blocked/), 'Show YAML');
    assert.doesNotMatch(await ui.text('api.deployment.yaml', /kind: Deployment/), /managedFields/);
  });

  it('shows bad input as one line, and keeps quiet about endings when told to', async () => {
    const { ui } = s;
    await ui.set('kubeready.notifications', 'off');
    try {
      await ui.run('kubeready.wait', { targets: ['cm/absent'], timeout: 0 });
      await assert.rejects(ui.run('kubeready.wait', { timeout: 'soon' }));
      await ui.toast('Bad duration "soon" for timeout: write it like 30s, 5m or 1h30m.').waitFor();
      assert.equal(await ui.toast().count(), 1);
    } finally {
      await ui.set('kubeready.notifications', null);
    }
  });
};
