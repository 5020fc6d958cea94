import assert from 'node:assert/strict';
import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { startProxy } from '../sandbox/proxy.mjs';
import { folderWith } from '../support/files.mjs';
import { scene } from '../support/scene.mjs';

const configMap = 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: settings\n';
const aliasBomb = [...'abcdefghijk']
  .map((name, level, all) => `${name}: &${name} [${Array(9).fill(level ? `*${all[level - 1]}` : 'x')}]`)
  .join('\n');
const task = (options) => `- name: look\n  k8s_info:\n    kind: Pod\n    ${options}\n`;

const files = {
  'ok.yaml': configMap,
  'broken.yaml': `${configMap}data:\n  a: b\n c: d\n`,
  'pasted.yaml': `\`\`\`yaml\n${configMap}\`\`\`\n`,
  'tabs.yaml': configMap.replace('  ', '\t'),
  'spaces.yaml': configMap.replace('kind: ', 'kind:\u00a0'),
  'chart/web.yaml': 'apiVersion: v1\nkind: Service\nmetadata:\n  name: {{ .Release.Name }}\n',
  'whole-chart/Chart.yaml': 'name: shop\n',
  'whole-chart/templates/a.yaml': configMap,
  'comment.json': '// Settings\n{\n  "kind": "ConfigMap"\n}',
  'quoted.yaml': configMap.replace('settings', '"{{ .Release.Name }}-settings"'),
  'variable.yaml': `${configMap}  namespace: \${NAMESPACE}\n`,
  'nameless.yaml': 'apiVersion: v1\nkind: Pod\nmetadata:\n  generateName: web-\n',
  'joined.yaml': configMap + configMap.replace('settings', 'other'),
  'unclosed.yaml': `${configMap}data:\n  a: "b\n  c: d\n`,
  'empty/kubeready.yaml': 'waits:\n  app: { targets: [] }\n',
  'versionless.yaml': 'kind: Pod\nmetadata:\n  name: web\n',
  'comments.yaml': '# nothing yet\n---\n',
  'values/values.yaml': 'replicas: 3\n',
  'bomb.yaml': aliasBomb,
  'cycle.yaml': 'a: &a [*a]',
  'deep.yaml': `a: ${'['.repeat(200)}${']'.repeat(200)}`,
  'deep.json': `${'['.repeat(200)}${']'.repeat(200)}`,
  'huge.yaml': '',
  'cut.json': '{"items": [',
  'huge.json': '{"items": [',
  'jinja.yml': task('name: "{{ pod_name }}"'),
  'late-slip.yml': task('wait: yes') + task('wait: yes\n    wait_timeout: soon'),
  'kubeready.yaml': 'version: 1\nwaits:\n  app: { targets: [pods] }\n',
  'slip/kubeready.yaml': 'waits:\n  app:\n    targets:\n      - { kind: pods, selecter: a=b }\n',
  'access/kubeready.yaml': 'waits:\n  app: { kubeconfig: ./mine }\n',
  'newer/kubeready.yaml': 'version: 2\n',
  'rule/kubeready.yaml': 'rules:\n  - { apiVersion: a.b/v1, kind: Widget, current: "status.x ==" }\n',
};

const cases = [
  ['pods --timout 5s', /Unknown flag --timout\. Did you mean "--timeout"\?/],
  ['pods --timeout', /--timeout needs a value/],
  ['pods --timeout soon', /Bad duration "soon" for timeout/],
  ['pods --min many', /min must be a whole number/],
  ['pods -l app=(', /Bad label selector "app=\("/],
  ['pods --field-selector phase', /Bad field selector "phase"/],
  ['pod/web -l app=web', /a name or a selector, not both/],
  ['pod/web --all', /names or --all, not both/],
  ['pod/a/b', /Bad target "pod\/a\/b"/],
  ['pod ..', /Bad name "\.\."/],
  ['deploy web svc/web', /Write every target as KIND\/NAME/],
  ['pods -n ../kube-system', /Bad namespace/],
  ['pods --for redy', /Did you mean "ready"\?/],
  ['pods --for condition=Ready=Maybe', /STATUS is True, False or Unknown/],
  ['pods --for delete --for ready', /"delete" cannot hold together/],
  ['pods --reason KubeletReady', /A reason needs a goal of the form condition=/],
  ['pods --for jsonpath={.status.conditions[x]}', /Bad JSONPath .* at position 20/],
  ['pods --fail-on cel=status.phase==', /Bad CEL expression at position 15/],
  [`pods --for cel=${'1+'.repeat(2100)}1==0`, /longer than the limit of 4 KB/],
  ['pods -o yaml', /must be text or json, not "yaml"/],
  ['pods --selector=', /selector is empty/],
  ['pods --local', /use kubeready inspect/],
  ['pods --hide spec..x', /Bad field "spec\.\.x"/],
  ['pods --context sandbx', /No context "sandbx".*Did you mean "sandbox"\?/],
  ['pods --kubeconfig absent', /Cannot read kubeconfig .*absent: no such file/],
  ['-f absent.yaml', /Cannot read absent.yaml: no such file/],
  ['-f broken.yaml', /broken.yaml:7: not valid YAML/],
  ['-f pasted.yaml', /pasted.yaml:1: .*Markdown fence/],
  ['-f tabs.yaml', /tabs.yaml:4: .*indented with a tab/],
  ['-f spaces.yaml', /spaces.yaml:2: .*no-break space/],
  ['-f chart', /chart\/web.yaml:4: this is an unrendered template/],
  ['-f whole-chart -R', /whole-chart is a Helm chart. Wait for its release/],
  ['-f comment.json', /comment.json:1: not valid JSON: remove this comment/],
  ['-f quoted.yaml', /quoted.yaml leaves nothing to wait for.*holds a placeholder: quoted.yaml:1/],
  ['-f variable.yaml', /variable.yaml leaves nothing to wait for.*holds a placeholder/],
  ['-f nameless.yaml', /nameless.yaml leaves nothing to wait for.*generateName gives no name/],
  ['-f joined.yaml', /joined.yaml:5: a second resource begins here/],
  ['inspect joined.yaml', /joined.yaml:5: a second resource begins here/],
  ['-f unclosed.yaml', /unclosed.yaml:6: .*never closed/],
  ['pods --namespace=', /namespace is empty/],
  ['pods --image web', /Bad image "web": write NAME:TAG/],
  ['inspect huge.yaml', /larger than the limit of 50 MB/],
  ['inspect cut.json', /cut.json is not valid JSON. It may have been cut short/],
  ['inspect huge.json', /larger than the limit of 500 MB/],
  ['run app', /list of targets is empty/, 'empty'],
  ['-f versionless.yaml', /versionless.yaml:1: apiVersion is missing/],
  ['-f comments.yaml', /comments.yaml holds no Kubernetes resource/],
  ['-f values', /values holds no Kubernetes resource/],
  ['-f -', /standard input holds no Kubernetes resource/],
  ['-f ok.yaml --only pod/web', /No resource of the manifest matches pod\/web/],
  ['-f bomb.yaml', /aliases expand past the limit/],
  ['-f cycle.yaml', /nested more deeply than the limit of 100/],
  ['-f deep.yaml', /nested more deeply than the limit of 100/],
  ['-f huge.yaml', /larger than the limit of 50 MB/],
  ['-f /dev/zero', /larger than the limit of 50 MB/],
  ['-k values', /kubectl kustomize values failed: .*kustomization/],
  ['inspect', /inspect needs a file/],
  ['inspect deep.json', /nested more deeply than the limit of 100/],
  ['inspect values/values.yaml', /entry 1 is not a Kubernetes object/],
  ['ansible ok.yaml', /holds no k8s_info task/],
  ['ansible jinja.yml', /jinja.yml:1: "name" holds the Jinja expression \{\{ pod_name \}\}/],
  ['ansible late-slip.yml', /late-slip.yml:5: Bad duration "soon"/],
  ['run ap', /no wait named "ap".*Did you mean "app"\?/],
  [
    'run app',
    /kubeready.yaml:4, wait "app": in targets\[0\], unknown key "selecter"\. Did you mean "selector"\?/,
    'slip',
  ],
  ['run app', /unknown key "kubeconfig"/, 'access'],
  ['run app', /kubeready.yaml:1: version must be 1/, 'newer'],
  ['pods', /In "current" of the rule for Widget: Bad CEL expression at position 12/, 'rule'],
];

describe('bad input is exit 2 and one clear line, before any request', () => {
  let s, proxy, folder;
  before(async () => {
    s = await scene();
    proxy = await startProxy(s.cluster);
    folder = folderWith(files);
    truncateSync(join(folder, 'huge.yaml'), 51 * 2 ** 20);
    truncateSync(join(folder, 'huge.json'), 501 * 2 ** 20);
    truncateSync(join(folder, 'cut.json'), 51 * 2 ** 20);
  });
  after(() => proxy.stop());

  const assertRefused = ({ code, stdout, stderr }, message) => {
    assert.match(stderr, message);
    assert.match(stderr, /^kubeready: .*\n$/);
    assert.deepEqual([code, stdout], [2, '']);
  };

  for (const [line, message, inside = ''] of cases) {
    it(`${line.slice(0, 50)} ${inside}`, async () => {
      assertRefused(await s.run(line, { kubeconfig: proxy.kubeconfig, cwd: join(folder, inside) }), message);
      assert.deepEqual(proxy.requests, []);
    });
  }

  it('no kubeconfig', async () =>
    assertRefused(await s.run('pods', { kubeconfig: join(folder, 'absent') }), /No kubeconfig/));

  it('more objects than the limit', async () => {
    const items = Array.from({ length: 100_001 }, (_, index) => ({ metadata: { name: `p${index}` } }));
    assertRefused(
      await s.run('inspect -', { input: JSON.stringify({ apiVersion: 'v1', kind: 'PodList', items }) }),
      /limit of 100000 objects/,
    );
  });

  it('bar a field that only the server can refuse', async () =>
    assertRefused(await s.run('pods --field-selector spec.colour=red'), /spec\.colour/));
});
