import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { generatedFiles } from '../../scripts/schema.mjs';
import { parseSaved } from '../../src/definition/saved.ts';
import { inert } from '../../src/editor/inert.ts';
import { withSavedWait } from '../../src/editor/saved-text.ts';
import { commandLine } from '../../src/report/command-line.ts';
import { parseArguments } from '../../src/terminal/arguments.ts';
import { definitionOf } from '../../src/terminal/definition.ts';

describe("the editor's JSON Schemas", () => {
  it('are current: if not, run scripts/schema.mjs', () => {
    for (const [path, value] of generatedFiles()) assert.deepEqual(JSON.parse(readFileSync(path, 'utf8')), value);
  });
});

describe('text for the editor', () => {
  it('holds no link, icon or control character, however it is put together', () => {
    const piece = fc.constantFrom('[a]', '$', '(', 'command:x)', ']', '\x1b[0m', '\n', '\x9b', '\\');
    fc.assert(fc.property(fc.array(piece), (pieces) => !/[$\]]\(|\p{Cc}/u.test(inert(pieces.join('')))));
  });
});

describe('a wait as a command line', () => {
  /** The definition that the command line makes of it, once a real shell has split it. */
  function reread(line) {
    const words = execFileSync('sh', ['-c', `kubeready() { printf '%s\\0' "$@"; }; ${line}`]).toString();
    const { values, positionals } = parseArguments(words.split('\0').slice(1, -1));
    return definitionOf(values, positionals);
  }

  it('gives the same definition back', () => {
    const definition = {
      targets: ['deployment/web', "role/it's $(odd)", 'nodes', { manifest: 'my k8s/' }, { helmRelease: 'shop' }],
      context: 'a b',
      allNamespaces: true,
      for: ['jsonpath={.status.phase}=Running', 'cel=spec.name == "x"'],
      exclude: ['ingress/public'],
      min: '0',
      timeout: '2m',
      stableFor: '10s',
    };
    assert.deepEqual(reread(commandLine(definition, 'wait')), definition);
  });

  it("turns a target's own keys into flags, and takes a command for each that differs", () => {
    const targets = [
      { kind: 'Pod', selector: 'app=web', min: 3 },
      { kind: 'Cake', apiVersion: 'a.example/v1', name: 'x' },
      'nodes',
      'pvc',
    ];
    assert.equal(
      commandLine({ targets }, 'wait'),
      'kubeready wait Pod --selector=app=web --min=3 && kubeready wait Cake.a.example/x nodes && kubeready wait pvc',
    );
  });

  it('gives a monitor no timeout', () => {
    assert.equal(commandLine({ timeout: '5m' }, 'monitor', 'config'), 'kubeready watch --kubeconfig=config');
  });
});

describe('saving a wait', () => {
  const wait = { targets: ['nodes'] };
  const sources = [
    '',
    '# note\n',
    '# note\nwaits:\n',
    'waits: # note\nrules: []\n',
    'waits: {} # note\n',
    '---\n# note\nversion: 1\r\n',
  ];
  for (const source of sources) {
    it(`adds to ${JSON.stringify(source)}, and keeps its comment`, async () => {
      const text = await withSavedWait(source, 'true', wait);
      assert.deepEqual([...parseSaved(text, '.').waits], [['true', wait]]);
      assert.equal(text.includes('# note'), source.includes('# note'));
    });
  }

  it('changes no other line of a file in the usual layout', async () => {
    const rest = '    # note\n    old:   { targets: [a] }\n\nrules: []\n';
    const added = '    new:\n      targets:\n        - nodes\n';
    assert.equal(await withSavedWait(`waits: # ours\n${rest}`, 'new', wait), `waits: # ours\n${added}${rest}`);
  });

  it('refuses a text that it does not understand', async () => {
    for (const source of ['waits: [', 'version: 2', 'other: 1', '- a', 'waits: {}\n---\nwaits: {}'])
      await assert.rejects(withSavedWait(source, 'a', wait), /^InputError: kubeready\.yaml/);
  });
});
