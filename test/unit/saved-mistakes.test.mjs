import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { mistakesInSaved } from '../../src/definition/saved-mistakes.ts';

/** Each mistake as its line, the text that it covers, and its message. */
async function mistakes(source) {
  const lines = source.split('\n');
  return (await mistakesInSaved(source)).map(
    ({ line, column, endColumn, message }) =>
      `${line} <${lines[line - 1].slice(column - 1, endColumn - 1)}> ${message}`,
  );
}

function assertEach(found, patterns) {
  assert.equal(found.length, patterns.length, found.join('\n'));
  patterns.forEach((pattern, index) => assert.match(found[index], pattern));
}

describe('the mistakes in kubeready.yaml', () => {
  it('are none in a right file, or an empty one', async () => {
    const stored = readFileSync(new URL('../fixtures/formats-1/kubeready.yaml', import.meta.url), 'utf8');
    for (const source of [stored, '', '# Nothing yet\n', 'waits:\n']) assert.deepEqual(await mistakes(source), []);
  });

  it('are all told, each on its own text', async () => {
    const source = `version: 2
waits:
  app:
    timout: 2m
    stableFor: soon
    for: [ready, redy]
    targets:
      - deployment/a/b
      - { kind: pods, selector: 'app=(', min: -1 }
      - { manifets: k8s }
  other:
    namespace: ''
    image: web
rules:
  - apiVersion: example.com/v1
    kind: Widget
    current: status.phase ==
  - { apiVersion: example.com/v1, kind: Gadget }
`;
    assertEach(await mistakes(source), [
      /^1 <2> version must be 1/,
      /^4 <timout> .*unknown key "timout". Did you mean "timeout"\?/,
      /^5 <soon> Bad duration/,
      /^6 <redy> Bad goal/,
      /^8 <deployment\/a\/b> Bad target/,
      /^9 <app=\(> Bad label selector/,
      /^9 <-1> .*min must be a whole number/,
      /^10 <manifets> .*Did you mean "manifest"\?/,
      /^12 <namespace> .*namespace is empty/,
      /^13 <web> Bad image/,
      /^17 <status.phase ==> Bad CEL expression/,
      /^18 <apiVersion> .*"current" is missing/,
    ]);
    assert.equal((await mistakesInSaved(source))[1].suggestion, 'timeout');
  });

  it('include keys that contradict each other', async () =>
    assertEach(
      await mistakes(
        'waits:\n  none: { targets: [] }\n  gone: { for: [delete, ready] }\n  both:\n    selector: a=b\n    targets: [pods, pod/web]\n',
      ),
      [
        /^2 <targets> The list of targets is empty/,
        /^3 <gone> The goal "delete"/,
        /^6 <pod\/web> Give a name or a selector/,
      ],
    ));

  it('include what is wrong with its YAML', async () => {
    assertEach(await mistakes('waits:\n  app: {}\n  app: {}\n'), [/^3 <app: \{\}> not valid YAML: duplicated/]);
    assertEach(await mistakes('waits:\n\tapp: {}\n'), [/^2 .*indented with a tab/]);
    assertEach(await mistakes('version: 1\n---\nwaits: {}\n'), [/^3 <waits> .*one YAML document/]);
    assertEach(await mistakes('- app\n'), [/^1 <app> .*not a list/]);
  });
});
