import assert from 'node:assert/strict';
import { join } from 'node:path';
import { allTasks, readTask } from '../../src/definition/playbook-task.ts';
import { bareValues, variablesOf } from '../../src/definition/playbook-variables.ts';
import { parsePlaybook } from '../../src/definition/playbook.ts';
import { folderWith } from '../support/files.mjs';

const tasksOf = (source) => allTasks(parsePlaybook(source, 'play.yml'));
const read = (source, reading) => readTask(tasksOf(source)[0], { folder: '/play', environment: {}, ...reading });
const query = '- k8s_info: { kind: Pod }\n';

describe('a playbook that is run without Ansible', () => {
  const refused = {
    until: [`${query}  until: found.resources`, /play\.yml:1: .*"until"/],
    failed_when: [`${query}  failed_when: not found.resources`, /"failed_when"/],
    'until beside wait': ['- k8s_info: { kind: Pod, wait: true }\n  until: x', /"until"/],
    'a k8s task with wait': [
      `${query}- kubernetes.core.k8s: { src: a.yml, wait: yes }`,
      /play\.yml:2: This k8s task has "wait"/,
    ],
    'a k8s task whose wait is a variable': [`${query}- k8s: src=a.yml wait={{ waits }}`, /"wait"/],
    'a k8s task that has wait by default': [
      `- module_defaults: { k8s: { wait: true } }\n  block: [k8s: { src: a }]`,
      /"wait"/,
    ],
    'a scaling, which waits unless told not to': [`${query}- k8s_scale: { replicas: 2 }`, /k8s_scale/],
    'a Helm task with wait': [`${query}- kubernetes.core.helm: { wait: true }`, /helm/],
    'kubectl with until': [`${query}- command: kubectl get pods\n  until: x`, /"until"/],
    'defaults from a template': [`${query}  module_defaults: "{{ all }}"`, /"module_defaults"/],
    'an environment from a template': [`${query}  environment: "{{ all }}"`, /"environment" holds/],
    'a context from a template': [`${query}  environment: { K8S_AUTH_CONTEXT: "{{ c }}" }`, /"K8S_AUTH_CONTEXT" holds/],
    'options from a template': ['- k8s_info: "{{ item }}"', /\{\{ item \}\}/],
    'a Jinja statement': ['- k8s_info: { kind: "{% if a %}Pod{% endif %}" }', /Jinja statement/],
  };
  for (const [what, [source, message]] of Object.entries(refused)) {
    it(`is refused for ${what}, with the module's name`, () => {
      assert.throws(() => read(source), { name: 'InputError', message });
      assert.throws(() => read(source), /kubeready\.core\.k8s_info/);
    });
  }

  it('is not refused for tasks that do not wait for the cluster', () => {
    const others =
      '  failed_when: false\n- k8s: { src: a.yml, wait: no }\n- helm: { name: a }\n- uri: { url: a }\n  until: x\n';
    assert.match(read(query + others).notes.join(), /line 5 waits by "until", and has not run/);
  });

  it('takes the connection from the task, then its environment, then the shell', () => {
    const environment = { K8S_AUTH_CONTEXT: 'shell' };
    const play = (own) =>
      `- hosts: a\n  environment: [{ K8S_AUTH_CONTEXT: play }, { KUBECONFIG: own, A: "{{ a }}" }]\n  tasks: [${own}]`;
    const sources = [query, play('k8s_info: { kind: Pod }'), play('k8s_info: { kind: Pod, context: task }')];
    assert.deepEqual(
      sources.map((source) => read(source, { environment }).definition.context),
      ['shell', 'play', 'task'],
    );
    assert.equal(read(sources[1]).access.kubeconfig, '/play/own');
  });

  it("takes module_defaults as a list, with a module's before a group's", () => {
    const defaults =
      '[{ k8s_info: { namespace: own } }, { group/kubernetes.core.k8s: { namespace: group, context: c } }]';
    const { namespace, context } = read(`${query}  module_defaults: ${defaults}`).definition;
    assert.deepEqual([namespace, context], ['own', 'c']);
  });

  it("notes a block's when as it does a task's", () => {
    const { notes } = read('- when: a\n  block:\n    - k8s_info: { kind: Pod, wait: true }\n      when: b');
    assert.deepEqual(
      notes.map((note) => note.split(' is not evaluated')[0]),
      ['The "when" of the block at line 1', 'The task\'s "when"'],
    );
  });

  it('gives a definition that needs nothing else to find its kind', () => {
    const versionOf = (options) => read(`- k8s_info: { ${options} }`).definition.targets[0].apiVersion;
    const written = [
      'kind: Deployment',
      'kind: Widget',
      'kind: Ingress, api: extensions/v1beta1',
      'kind: Service, api: serving.knative.dev/v1',
    ];
    assert.deepEqual(written.map(versionOf), ['apps/v1', undefined, 'networking.k8s.io/v1', 'serving.knative.dev/v1']);
  });

  it('is refused an inline connection in the editor, before its credential is asked for', () => {
    const inEditor = (options, environment = {}) =>
      read(`- k8s_info: { kind: Pod, ${options} }`, { needsKubeconfig: true, environment });
    assert.throws(() => inEditor('api_key: "{{ token }}"'), /"api_key" gives the connection inline/);
    assert.throws(() => inEditor('kubeconfig: { users: [] }'), /"kubeconfig" gives the connection inline/);
    assert.throws(() => inEditor('', { K8S_AUTH_HOST: 'a' }), /"K8S_AUTH_HOST" gives/);
    assert.deepEqual(inEditor('validate_certs: no').access.overrides, { cluster: {}, user: {} });
  });
});

describe("a task's variables", () => {
  function valuesIn(files, path = Object.keys(files)[0]) {
    const [task] = parsePlaybook(files[path], path).tasks;
    return bareValues(variablesOf(task.variables, join(folderWith(files), path)));
  }

  it('come from the play, its files, its blocks and the task, the nearest first', () => {
    const lookUp = valuesIn({
      'play.yml': `- hosts: a\n  vars: { a: play, b: play, c: play, d: { e: "{{ a }}-{{ c }}" } }\n  vars_files: [more.yml, absent.yml]\n  tasks:\n    - vars: { c: block }\n      block: [k8s_info: {}]`,
      'more.yml': 'b: file',
    });
    assert.deepEqual(['a', 'b', 'c', 'd.e'].map(lookUp), ['play', 'file', 'block', 'play-block']);
  });

  it("come from a role's defaults and vars", () => {
    const lookUp = valuesIn({
      'roles/web/tasks/more/wait.yml': query,
      'roles/web/defaults/main.yml': 'a: default\nb: default',
      'roles/web/vars/main.yaml': 'b: var',
    });
    assert.deepEqual(['a', 'b'].map(lookUp), ['default', 'var']);
  });

  it('are unknown where only Ansible could tell', () => {
    const vars =
      '{ loop: "{{ loop }}", fact: old, locked: !vault "$ANSIBLE_VAULT;1.1", made: "{{ a | upper }}", a: b }';
    const lookUp = valuesIn({
      'play.yml': `- hosts: a\n  vars: ${vars}\n  tasks: [set_fact: { fact: new }, k8s_info: {}]`,
    });
    for (const name of ['loop', 'fact', 'locked', 'made', 'a | upper', 'absent', 'constructor'])
      assert.equal(lookUp(name), undefined, name);
  });

  it('keep their type when they stand alone', () => {
    const lookUp = bareValues({ labels: ['a=b', 'c'], app: 'web', n: 2 });
    const { targets } = read('- k8s_info: kind=Pod name={{ app }}-{{n}} label_selectors="{{ labels }}"', {
      lookUp,
    }).definition;
    assert.deepEqual([targets[0].name, targets[0].selector], ['web-2', 'a=b,c']);
  });
});
