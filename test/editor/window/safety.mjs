import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { until } from '../../sandbox/shared.mjs';
import { condition, object, secret } from '../../support/objects.mjs';
import { simulatedPod } from '../support/pods.mjs';

const hostile = '[link](command:workbench.action.openSettings) $(bug) **bold** <img src=x> \x1b]0;title\x07\x1b[2J end';

export default (s) => {
  it('shows what the cluster says as plain text, everywhere', async () => {
    const { ui } = s;
    const { page } = ui;
    const { apiVersion, kind } = await s.api.defineKind({ group: 'hostile.example', kind: 'Taunt' });
    const taunt = await s.create(
      object(apiVersion, kind, 'one', { status: { conditions: [condition('Ready', 'False', '$(bug)', hostile)] } }),
    );
    s.write('taunt.yaml', `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata:\n  name: one\n`);
    const isPlain = async (place) => {
      await place.first().waitFor();
      assert.equal(await place.locator('.codicon-bug, a[href^="command:"], a[data-href], img, strong').count(), 0);
    };
    await ui.open('taunt.yaml');
    await ui.run('kubeready.wait', { targets: [{ manifest: 'taunt.yaml' }], timeout: '1s' });
    await isPlain(ui.toast(/\[link\].*bug/));
    await isPlain(ui.row(/link.*bug/));
    await isPlain(ui.status());
    await until(async () => {
      await page.mouse.move(600, 300);
      await ui
        .row(/link.*bug/)
        .first()
        .hover({ position: { x: 80, y: 10 } });
      return page
        .locator('.monaco-hover', { hasText: '**bold**' })
        .waitFor({ timeout: 3000 })
        .then(
          () => true,
          () => false,
        );
    }, 'the tooltip');
    await isPlain(page.locator('.monaco-hover', { hasText: '**bold**' }));
    assert.doesNotMatch(await ui.output(/\*\*bold\*\*/), /[^\n\P{Cc}]/u);
    await ui.run('workbench.actions.view.problems');
    await isPlain(page.locator('.markers-panel .monaco-list-row', { hasText: '**bold**' }));
    await ui.palette('Show Timeline');
    await isPlain(
      page.frameLocator('iframe.webview').frameLocator('#active-frame').locator('tr', { hasText: '<img src=x>' }),
    );
    await ui.picture('hostile');

    const saved = s.write('kubeready.yaml', 'waits: { taunt: { targets: [taunt/one], timeout: 0 } }');
    await ui.host(async ({ tasks }) => {
      await tasks.executeTask((await tasks.fetchTasks({ type: 'kubeready' })).find(({ name }) => name === 'taunt'));
    });
    // Had the terminal obeyed the escapes, it would have cleared all that came before them.
    await page.locator('.xterm-rows', { hasText: /Executing task.*<img src=x>\s+end/ }).waitFor();
    await ui.host(({ window }) => window.terminals.forEach((terminal) => terminal.dispose()));
    rmSync(saved);

    await s.api.setStatus(taunt, { conditions: [condition('$(bug)', 'False')] });
    await ui.open('taunt.yaml');
    await ui.run('kubeready.wait', { targets: [{ manifest: 'taunt.yaml' }], for: 'condition=$(bug)', timeout: 0 });
    await isPlain(ui.lens(/bug/));

    await s.api.create(object('rbac.authorization.k8s.io/v1', 'Role', '$(bug)', { namespace: s.namespace }));
    await ui.palette('Wait for resources ready');
    await ui.pick('roles', /^roles/);
    await isPlain(ui.choice(/bug/));
  });

  it("hides a Secret's values in its YAML and in the logs of a Pod that prints them", async () => {
    const { ui } = s;
    await s.create(secret('login', { password: 'swordfish' }));
    await s.create(
      simulatedPod(
        'leaky',
        { exitCode: 1, log: 'cannot log in with swordfish' },
        { envFrom: [{ secretRef: { name: 'login' } }] },
      ),
    );
    await ui.start({
      targets: ['pod/leaky', { kind: 'secret', name: 'login', for: 'jsonpath={.data.password}=other' }],
    });
    await ui.inline(ui.row('cannot log in with [hidden]'), 'Show Logs');
    const logs = await ui.text('leaky', /cannot log in/);
    await ui.inline(ui.row(/^secret\/login, /), 'Show YAML');
    const yaml = await ui.text('login.secret.yaml', /password: .\[hidden\]/);
    await ui.page.locator('.editor-instance .view-lines', { hasText: 'password' }).waitFor();
    await ui.menu(ui.row(/Waiting/), 'Show Report');
    const everything = [logs, yaml, await ui.output(/Report\n/), await ui.page.content()];
    assert.doesNotMatch(everything.join(), /swordfish|c3dvcmRmaXNo/);
  });

  it('asks before it shows a log that it could not check for Secret values', async () => {
    const { ui } = s;
    await s.create(secret('login', { password: 'swordfish' }));
    const container = { envFrom: [{ secretRef: { name: 'login' } }] };
    await s.create(simulatedPod('unchecked', { exitCode: 1, log: 'cannot log in with swordfish' }, container));
    const rules = [{ apiGroups: [''], resources: ['pods', 'pods/log'], verbs: ['get', 'list', 'watch'] }];
    s.connect({ user: { token: (await s.cluster.userWith(rules, s.namespace)).token } });
    await ui.start({ targets: ['pod/unchecked'] });
    await ui.inline(ui.row(/^Its output is left out/), 'Show Logs');
    const consent = ui.page.getByRole('button', { name: 'Show Anyway' });
    await consent.waitFor();
    assert.doesNotMatch(await ui.page.content(), /swordfish/);
    await ui.picture('unchecked-log');
    await consent.click();
    await ui.text('unchecked', /cannot log in with swordfish/);
  });
};
