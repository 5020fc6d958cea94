import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { dump } from 'js-yaml';
import { kubeready } from '../../support/cli.mjs';
import { object, workload } from '../../support/objects.mjs';

const configMap = (name, data) => object('v1', 'ConfigMap', name, { data });

export default (s) => {
  const task = (name, options, keywords) => ({
    name,
    'kubernetes.core.k8s_info': { kind: 'ConfigMap', namespace: s.namespace, ...options },
    ...keywords,
  });

  it('runs the k8s_info tasks of a playbook from their lenses, and shows the result there', async () => {
    const { ui } = s;
    await s.create(configMap('settings', { DATABASE_URL: 'db' }));
    const tasks = [
      task('Read the settings', { name: 'settings', hidden_fields: ['metadata.uid'] }),
      task('Await the flag', { name: 'flag', wait: 'yes' }),
    ];
    s.write('play.yaml', dump(tasks));
    await ui.open('play.yaml');
    await ui.lens('Run all 2').click();
    assert.doesNotMatch(await ui.output(/DATABASE_URL: db/), /uid:/);
    await ui.lens('Waiting: 0 of 1 ready').waitFor();
    await ui.picture('playbook');
    await s.create(configMap('flag'));
    await ui.row(/^Await the flag, 1\/1 · Ready/).waitFor();
    await ui.lens(/Ready after .*: 1 of 1 ready/).waitFor();
  });

  it("fills in a role's defaults, asks for the rest, and runs the edited task on Wait Again", async () => {
    const { ui } = s;
    await s.create(configMap('web-blue'));
    const file = 'roles/web/tasks/main.yml';
    const tasks = (name) => [task('Await the colour', { name, namespace: '{{ place }}', wait: true, wait_timeout: 0 })];
    s.write('roles/web/defaults/main.yml', `place: ${s.namespace}\n`);
    s.write(file, dump(tasks('wbe-{{ colour }}')));
    await ui.open(file);
    await ui.lens('Run with Kube Ready').click();
    await ui.answer('The value of {{ colour }}', 'blue');
    await ui.lens('Not ready: 0 of 1 ready').waitFor();
    await ui.output(/configmap\/wbe-blue[^]*Run with .*colour = blue/);

    const retype = ({ window, Range }, text) =>
      window.activeTextEditor.edit((edit) => edit.replace(new Range(0, 0, 99, 0), text));
    await ui.open(file);
    await ui.host(retype, dump([task('A task that came later', {}), ...tasks('web-{{ colour }}')]));
    await ui.inline(ui.row(/^Await the colour/), 'Wait Again');
    await ui.row(/^Await the colour, 1\/1 · Ready/).waitFor();
    await ui.lens('Ready: 1 of 1 ready').waitFor();
  });

  it('offers its own rule for a task with until, and does not run the whole file past it', async () => {
    const { ui } = s;
    const polling = task('Poll the flag', { name: 'flag' }, { until: 'found.resources', register: 'found' });
    s.write('until.yaml', dump([polling, task('Read', {})]));
    await ui.open('until.yaml');
    await ui.lens('Run all 2').click();
    await ui.toast(/until\.yaml:1: The task waits by "until".*kubeready\.core\.k8s_info/).waitFor();
    await ui.picture('playbook-until');
    await ui.lens('by Kube Ready\'s rule, not the task\'s "until"').click();
    await ui.row(/^Poll the flag, 0\/1 · Waiting/).waitFor();
    await s.create(configMap('flag'));
    await ui.row(/^Poll the flag, 1\/1 · Ready/).waitFor();
  });

  it('saves a task with no api_version as a wait that passes', async () => {
    const { ui } = s;
    const saved = join(ui.folder, 'kubeready.yaml');
    rmSync(saved, { force: true });
    await s.create(workload('Deployment', 'idle', { spec: { replicas: 0 } }));
    s.write('idle.yaml', dump([task('Idle', { kind: 'Deployment', name: 'idle', wait: true })]));
    await ui.open('idle.yaml');
    await ui.lens('Run with Kube Ready').click();
    await ui.row(/^Idle, 1\/1 · Ready/).waitFor();
    await ui.palette('Kube Ready: Save');
    await ui.answer('Its name in', 'idle');
    await ui.text('kubeready.yaml', /idle:/);
    const { code, stdout } = await kubeready('run idle --timeout 0', { kubeconfig: s.kubeconfig, cwd: ui.folder });
    rmSync(saved);
    assert.equal(code, 0, stdout);
  });
};
