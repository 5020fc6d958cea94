import assert from 'node:assert/strict';
import { join } from 'node:path';
import fc from 'fast-check';
import { parseManifest } from '../../src/definition/manifest.ts';
import { parseDocuments } from '../../src/input/documents.ts';
import { run, tool } from '../sandbox/tools.mjs';
import { folderWith } from '../support/files.mjs';

const head = (name = 'a') => `apiVersion: example.com/v1\nkind: Widget\nmetadata:\n  name: ${name}\n`;
const json = (name) => JSON.stringify({ apiVersion: 'example.com/v1', kind: 'Widget', metadata: { name } });
const spec = (...lines) => `${head()}spec:\n${lines.join('\n')}\n`;

const files = {
  'a bracket in line with its key': spec('  a: [', '    1, "x"', '  ]'),
  'a mapping at any indentation': spec('  a: {', "b: 1, # it's", 'c: [', '"]"', ']}'),
  'brackets and quotes that are only text': spec(
    '  t: |',
    '    x: [',
    '    y',
    '  u: it\'s "a',
    '    [b',
    '  v: [',
    '  ]',
  ),
  "a quoted text that goes on at its key's indent": spec('  a: "good', '  morning"', "  b: 'x", '', "y''z'"),
  'an escaped line end in a list item': spec('  - "a\\', ' b"'),
  'a list indented with tabs': spec('  a: [', '\t1,', '\t2', '  ]'),
  'a block text in line with its key': spec('  a:', '  |', '    x', '  b:', '  >-', '   x', '   y'),
  'a dash as an argument': spec('  a: [apply, -f, -]'),
  'an escaped apostrophe': spec('  a: "it\\\'s \\\\"'),
  'comments with no space before them': spec('  a: "x"# c', '  b: [1]# c', '  c: |#c', '    x'),
  'the numbers of YAML 1.1': spec('  a: [0644, 0o17, 0x1F, 1_000, 0b11, 1e3, 1.0, .5, +1, 09, 1:30, 0.1.2, 1_0.5]'),
  'the booleans of YAML 1.1': spec('  a: [yes, No, on, OFF, y, n, tRUE, "yes", ~, Null]', '  on: 1'),
  'dates and tags': spec(
    '  a: 2001-01-01',
    '  b: !!binary aGk=',
    '  c: !!str 1',
    '  d: !!timestamp 2001-01-01',
    '  e: !x y',
  ),
  'merged keys': spec(
    '  p: &p {x: 1, z: 1}',
    '  q: &q {x: 2, w: 2}',
    '  r:',
    '    z: 9',
    '    <<: [*p, *q]',
    '    w: 7',
  ),
  'an alias as a key': spec('  a: &k b', '  *k: c'),
  'a key that stands twice': `${spec('  a: 1', '  a: 2')}kind: Widget\n`,
  'a byte-order mark on a later document': `${head()}---\n\ufeff${head('b')}`,
  'separators with comments, and empty documents': `---\n${head()}---#c\n~\n--- # c\n${head('b')}...\n---`,
  'JSON objects in a row': `${json('a')}${json('b')} ${json('c')}\n${json('d')}`,
  'JSON and YAML in one file': `${json('a')}\n---\n${head('b')}`,
  'a List with a name': `apiVersion: v1\nkind: List\nmetadata: { name: all }\nitems:\n- ${json('a')}\n`,
  'a typed list': 'apiVersion: example.com/v1\nkind: WidgetList\nitems:\n- metadata: { name: a }\n',
  'a resource whose kind ends in List': head().replace('Widget', 'AllowList'),
};

async function assertReadAlike(source) {
  const path = join(folderWith({ 'file.yaml': source }), 'file.yaml');
  const echo = ['patch', '--local', '-f', path, '--type=merge', '-p', '{}', '-o', 'json'];
  const { stdout } = await run(await tool('kubectl'), echo, { maxBuffer: Infinity });
  const ours = parseManifest(source, 'file.yaml', path).resources.map(({ object }) => object);
  assert.deepEqual(ours, parseDocuments(stdout, 'output'));
}

describe('a manifest is read as kubectl reads it', () => {
  for (const [what, source] of Object.entries(files)) it(`with ${what}`, () => assertReadAlike(source));

  it('with lists, mappings and quoted texts broken over lines at random', async () => {
    const gap = fc.constantFrom(' ', '\n', '\n ', '\n  ', '\n      ', '\r\n', ' # a ["comment\n', '\n\n');
    const fold = fc.constantFrom(' ', '\n', '\n  ', '\n\n ');
    const { value } = fc.letrec((part) => ({
      scalar: fc.oneof(
        fc.constantFrom('1', "it's", 'a b', '-', '"]"', "'#}'", 'http://x:80/y'),
        fc.tuple(fc.constantFrom('"', "'"), fold).map(([quote, between]) => `${quote}a: [${between}- b${quote}`),
      ),
      list: fc
        .tuple(fc.array(fc.tuple(gap, part('value')), { maxLength: 3 }), gap)
        .map(([items, last]) => `[${items.map((item) => item.join('')).join(',')}${last}]`),
      mapping: fc.tuple(gap, part('value'), gap).map(([first, inner, last]) => `{${first}k: ${inner}${last}}`),
      value: fc.oneof({ maxDepth: 3 }, part('scalar'), part('list'), part('mapping')),
    }));
    // A dash with a space after it would begin a list item.
    const values = value.filter((text) => !/(^|[[,:\s])-(\s(?!b)|$)/.test(text));
    const documents = fc.sample(fc.tuple(values, values), { seed: 9, numRuns: 300 });
    await assertReadAlike(
      documents.map(([a, b]) => spec(`  a: ${a}`, '  t: |', '    "[', '  b:', `  - ${b}`)).join('---\n'),
    );
  });
});
