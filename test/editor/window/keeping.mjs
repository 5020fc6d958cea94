import assert from 'node:assert/strict';
import { readFileSync, rmSync } from 'node:fs';
import { startProxy } from '../../sandbox/proxy.mjs';
import { until } from '../../sandbox/shared.mjs';
import { object } from '../../support/objects.mjs';

export default (s) => {
  const flag = { targets: ['cm/flag'] };
  beforeEach(() => s.create(object('v1', 'ConfigMap', 'flag')));

  it('saves a wait beside the comments of kubeready.yaml, offers it, and leaves a broken file alone', async () => {
    const { ui } = s;
    const path = s.write('kubeready.yaml', '# Ours.\nversion: 1\nwaits:\n  old: { targets: [nodes] } # keep me\n');
    try {
      await ui.run('kubeready.wait', flag);
      await ui.menu(ui.row(/^cm\/flag/), 'Save This Wait');
      await ui.answer(/Its name/, 'old');
      await ui.answer(/of that name already/, 'the-flag');
      await until(() => /# Ours[^]*the-flag:[^]*# keep me/.test(readFileSync(path, 'utf8')), 'the saved wait');
      // The file opens once it is saved, and takes the focus from any picker that is open by then.
      await ui.page.locator('.editor-instance .monaco-editor.focused', { hasText: 'the-flag' }).waitFor();
      await ui.picture('saved');
      await ui.palette('Wait for resources ready');
      await ui.pick('the-flag');
      await ui.row(/^the-flag, 1\/1 · Ready/).waitFor();

      s.write('kubeready.yaml', 'waits: [unclosed\n');
      await ui.text('kubeready.yaml', /unclosed/);
      await ui.menu(ui.row(/^cm\/flag/), 'Save This Wait');
      await ui.toast(/kubeready\.yaml:\d: not valid YAML/).waitFor();
      assert.equal(readFileSync(path, 'utf8'), 'waits: [unclosed\n');
    } finally {
      rmSync(path);
    }
  });

  it('repeats a saved wait as its file has it now, whatever is wrong with the others', async () => {
    const { ui } = s;
    const save = (name) =>
      s.write('kubeready.yaml', `waits:\n  app: { targets: [cm/${name}], timeout: 0 }\n  bad: { timeuot: 1 }`);
    const path = save('flga');
    try {
      await ui.palette('Wait for resources ready');
      await ui.choice(/wait "bad": unknown key "timeuot"/).waitFor();
      await ui.pick('app', 'cm/flga');
      await ui.row(/^configmap\/flga, missing/).waitFor();
      save('flag');
      await ui.inline(ui.row(/^app, 0\/1/), 'Wait Again');
      await ui.row(new RegExp(`^app, 1/1 · Ready · ${s.namespace} · sandbox`)).waitFor();
    } finally {
      rmSync(path);
    }
  });

  it('closes its sockets with the window, and after a reload resumes a monitor only on a click', async () => {
    const { ui } = s;
    const proxy = await startProxy(s.cluster);
    try {
      s.connect({ server: proxy.server });
      await ui.run('kubeready.wait', { targets: ['cm/earlier'], timeout: 0 });
      await ui.run('kubeready.monitor', flag);
      await ui.row(/^cm\/flag, 1\/1 · Monitoring/).waitFor();
      await ui.reload();
      await until(() => proxy.openSockets() === 0, 'the sockets to close');
      proxy.requests.length = 0;
      await ui.status('1 monitor paused').waitFor();
      await ui.run('kubeready.waits.focus');
      await ui.row(/^cm\/flag, Paused/).waitFor();
      await ui.picture('paused');
      assert.deepEqual(proxy.requests, []);
      await ui.row(/^cm\/flag, Paused/).dblclick();
      await ui.row(/^cm\/flag, 1\/1 · Monitoring/).waitFor();
      assert.equal(await ui.row(/Paused/).count(), 0);
      await ui.status(/^\s*1\/1\s*$/).waitFor();
      assert.equal(await ui.row(/^cm\/flag, /).count(), 1);
      await ui.palette('Wait for resources ready');
      await ui.choice('cm/earlier').waitFor();
    } finally {
      await proxy.stop();
    }
  });
};
