import assert from 'node:assert/strict';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { run, tool } from '../../sandbox/tools.mjs';
import { folderWith } from '../../support/files.mjs';
import { object, workload } from '../../support/objects.mjs';

export default (s) => {
  /** As a quick typist does it, with no look at the list. */
  async function enter(text) {
    await s.ui.page.keyboard.type(text);
    await s.ui.page.keyboard.press('Enter');
  }
  async function open(...answers) {
    await s.ui.host(({ commands }) => void commands.executeCommand('kubeready.wait'));
    await s.ui.asks('Pick what');
    for (const [text, nextQuestion] of answers) {
      await enter(text);
      if (nextQuestion) await s.ui.asks(nextQuestion);
    }
  }

  it('waits for the name or selector that was typed, though another begins with it', async () => {
    const { ui } = s;
    await s.create(workload('Deployment', 'cart-v2', { labels: { app: 'web' }, spec: { replicas: 0 } }));
    for (const [typed, title] of [
      ['cart', /^deployment\/cart, 0\/1/],
      ['app=we', /^deployment app=we, 0\/1/],
      ['cart-v2', /^deployment\/cart-v2, 1\/1/],
    ]) {
      await open(['deployments', 'Pick a name']);
      await ui.choice('cart-v2').waitFor();
      await enter(typed);
      await ui.row(title).waitFor();
    }
    await open(['deploy', 'Pick a name']);
    await ui.page.keyboard.type('car');
    await ui.choice(/^\s*car\s*as typed/).waitFor();
    await ui.choice('cart-v2').waitFor();
    await ui.picture('typed-name');
    await ui.page.keyboard.press('ArrowDown');
    await ui.page.keyboard.press('Enter');
    await ui.row(/^deployment\/cart-v2, 1\/1/).waitFor();
    assert.equal(await ui.row(/^deployment\/car, /).count(), 0);
  });

  it('says that a delete wait ended as deleted, and does not lend its goal to a name that is typed again', async () => {
    const { ui } = s;
    await ui.run('kubeready.wait', { targets: ['deployment/x'], for: 'delete', timeout: '9s' });
    await ui.toast(/deployment\/x \(delete\): Deleted.* 1 of 1 deleted/).waitFor();
    await open();
    await ui.choice(/deployment\/x \(delete\).*timeout 9s/).waitFor();
    await enter('deployment/x');
    await ui.row(/^deployment\/x, 0\/1 · Waiting/).waitFor();
  });

  it('takes an option or a kind by its name, however fast it is typed', async () => {
    const { ui } = s;
    await open(['namespace', 'Pick a namespace']);
    await ui.page.keyboard.press('Escape');
    await ui.asks('Pick what');
    await ui.page.keyboard.press('Escape');
    const kinds = { sts: 'statefulsets', ns: 'namespaces', sa: 'serviceaccounts', configm: 'configmaps' };
    for (const [typed, plural] of Object.entries(kinds)) {
      await open([typed, 'Pick a name']);
      await ui.choice(`All ${plural}`).waitFor();
      await ui.page.keyboard.press('Escape');
    }
  });

  it('refuses a bad namespace, selector or target in place', async () => {
    const { ui } = s;
    async function isRefused(text, why) {
      await enter(text);
      await ui.choice(why).waitFor();
      await ui.page.keyboard.press('ControlOrMeta+A');
    }
    await open();
    await isRefused('a/b/c', /Bad target/);
    await enter('namespace');
    await ui.asks('Pick a namespace');
    await isRefused('My_Shop', /Bad namespace "My_Shop"/);
    await enter(s.namespace);
    await ui.asks('Pick what');
    await enter('pods');
    await ui.asks('Pick a name');
    await isRefused('app in (web', /selector/);
    await ui.picture('refused');
    await enter('app in (web)');
    await ui.row(/^pod app in \(web\), 0\/1/).waitFor();
    assert.equal(await ui.toast().count(), 0);
  });

  it('offers another context when the certificate of the current one is gone', async () => {
    const { ui } = s;
    const config = JSON.parse(readFileSync(s.kubeconfig, 'utf8'));
    config.users.push({ name: 'old', user: { 'client-certificate': 'gone.crt', 'client-key': 'gone.key' } });
    config.contexts.push({ name: 'old', context: { cluster: 'sandbox', user: 'old' } });
    writeFileSync(s.kubeconfig, JSON.stringify({ ...config, 'current-context': 'old' }));
    await ui.palette('Wait for resources ready');
    await ui.choice(/Choose a context.*gone\.crt/).waitFor();
    await ui.picture('broken-context');
    await ui.page.keyboard.press('Enter');
    await ui.choice(/old\s*current/).waitFor();
    await enter('sand');
    await ui.asks('Pick what');
    await enter('cm/absent');
    await ui.row(/^configmap\/absent, missing/).waitFor();
  });

  it('leads to the setting when there is no kubeconfig', async () => {
    const { ui } = s;
    rmSync(s.kubeconfig);
    const button = ui.toast(/No kubeconfig/).getByRole('button', { name: 'Open Setting' });
    await assert.rejects(ui.run('kubeready.wait', {}));
    await button.waitFor();
    await ui.run('notifications.clearAll');
    await ui.run('kubeready.wait');
    await button.click();
    await ui.page.locator('.settings-editor [data-key="kubeready.kubeconfig"]').waitFor();
  });

  it('offers the Helm releases of the namespace, and takes one that is not installed yet', async () => {
    const { ui } = s;
    const chart = folderWith({
      'Chart.yaml': 'apiVersion: v2\nname: shop\nversion: 1.0.0\n',
      'templates/flag.yaml': JSON.stringify(object('v1', 'ConfigMap', 'flag')),
    });
    await run(await tool('helm'), ['install', 'shop-v2', chart, '--kubeconfig', s.kubeconfig]);
    await open(['helm', 'Pick a release']);
    await ui.choice(/shop-v2\s*shop · revision 1 · deployed/).click();
    await ui.row(/^shop-v2, .*Ready/).waitFor();
    await open(['helm', 'Pick a release'], ['shop']);
    await ui.row(/^shop, 0\/1 · Waiting/).waitFor();
  });

  it('waits in all namespaces, and names the namespace of each object there', async () => {
    const { ui } = s;
    await s.create(object('v1', 'ConfigMap', 'only-here'));
    await open(['namespace', 'Pick a namespace'], ['', 'Pick what'], ['cm', 'Pick a name']);
    await ui.page.keyboard.type('only');
    await ui.choice(new RegExp(`only-here\\s*${s.namespace}`)).click();
    await ui.row(/^configmap\/only-here, 1\/1 · Ready/).waitFor();
  });

  it('passes on the image and whether files must match', async () => {
    const { ui } = s;
    await open(['image', /The image that must run/], ['web:2', 'Pick what'], ['match']);
    await ui.choice(/Match files\s*off/).waitFor();
    await enter('deployment/web');
    await ui.row(/^deployment\/web \(web:2\), 0\/1/).waitFor();
    await ui.run('kubeready.copyCommandLine');
    assert.match(await ui.host(({ env }) => env.clipboard.readText()), /--image=web:2 .*--no-match/);
  });

  it('repeats a wait once, from its row and from its notification', async () => {
    const { ui } = s;
    await ui.set('kubeready.timeout', '100ms');
    await ui.run('kubeready.wait', { targets: ['cm/twice'] }).finally(() => ui.set('kubeready.timeout', null));
    await ui.inline(ui.row(/^cm\/twice, .*Timed out/), 'Wait Again');
    await ui.row(/^cm\/twice, .*Waiting/).waitFor();
    await ui
      .toast(/Timed out/)
      .getByRole('button', { name: 'Wait Again' })
      .click();
    await ui.output(/(\[cm\/twice\] Waiting[^]*){3}/);
    await s.create(object('v1', 'ConfigMap', 'twice'));
    await ui.row(/^cm\/twice, 1\/1/).waitFor();
    assert.equal(await ui.row(/^cm\/twice, /).count(), 1);
  });

  it('changes the options in one step, takes a name that does not exist yet, and re-queries after the timeout', async () => {
    const { ui } = s;
    const elsewhere = await s.api.namespace();
    await ui.palette('Wait for resources ready');
    await ui.pick('Timeout');
    await ui.answer(/such as 30s/, 'soon');
    await ui.answer(/Bad duration "soon"/, '1s');
    await ui.choice(/Timeout…\s*1s/).waitFor();
    await ui.pick('Goal…');
    await ui.answer(/The goal/, 'create');
    await ui.choice(/Goal…\s*create/).waitFor();
    await ui.pick('Context…');
    await ui.choice(/sandbox\s*current/).click();
    await ui.asks('Pick what');
    await ui.pick('Namespace…');
    await ui.choice('All namespaces').waitFor();
    await ui.pick(elsewhere, new RegExp(`^${elsewhere}`));
    await ui.choice(`Everything in ${elsewhere}`).waitFor();
    await ui.pick('configmaps', 'ConfigMap');
    await ui.asks('Pick a name');
    await ui.pick('late', 'need not exist yet');

    await ui.output(/Timed out after 1s: 0 of 1 \w+ in .*\n\nmissing {2}configmap\/late/);
    assert.equal(await ui.page.locator('.part.panel:focus-within').count(), 0, 'the panel must not take the focus');
    await ui.status(/0\/1 · Timed out/).waitFor();
    const toast = ui.toast(/Held up by configmap\/late/);
    await toast.waitFor();
    await ui.picture('timeout');
    await s.api.create(object('v1', 'ConfigMap', 'late', { namespace: elsewhere }));
    await toast.getByRole('button', { name: 'Re-query' }).click();
    await ui.output(/Re-query\n\w+: 1 of 1 .*\n\nChanged since the last look:\n {2}ready {2}configmap\/late/);
    await ui.inline(ui.row(/^configmap\/late \(create\), 1\/1/), 'Re-query');
    await ui.output(/No change since the last look/);
    await ui.picture('requery');
  });

  it('picks several names, or a selector that is typed', async () => {
    const { ui } = s;
    for (const name of ['one', 'two', 'three'])
      await s.create(object('v1', 'Secret', name, { metadata: { labels: { name } } }));
    async function openSecrets() {
      await ui.palette('Wait for resources ready');
      await ui.pick('secrets', /^secrets/);
      await ui.choice('Several by name').waitFor();
    }
    await openSecrets();
    await ui.pick('name in (one, two, three)', 'with these labels');
    await ui.row(/^secret name in .*, 3\/3 · Ready/).waitFor();
    await openSecrets();
    await ui.choice('Several by name').click();
    await ui.choice('Several').waitFor({ state: 'hidden' });
    for (const name of ['one', 'two'])
      await ui
        .choice()
        .and(ui.page.getByLabel(name, { exact: true }))
        .click();
    await ui.page.getByRole('button', { name: 'OK', exact: true }).click();
    await ui.row(/^secret\/one and secret\/two, 2\/2 · Ready/).waitFor();
  });
};
