import assert from 'node:assert/strict';
import fc from 'fast-check';
import { spanMover } from '../../src/editor/manifests/edits.ts';
import { replacementFor } from '../../src/editor/manifests/replacement.ts';
import { shortName, shortPhrase } from '../../src/editor/tree/short-names.ts';

describe('a value in a file that is edited', () => {
  const before = 'kind: Pod\nenv:\n  - { name: A, secret: logn }\n  - name: B\n    secret: logn\n';
  const start = before.lastIndexOf('logn');
  /** The text up to the end of the value, once moved. */
  const upToValue = (after) => {
    const span = spanMover(before, after)({ start, end: start + 4 });
    return span && after.slice(0, span.end);
  };

  it('is found after edits above it, on its own line, and to an equal value elsewhere', () => {
    const edits = [
      (text) => `# one\n# two\n${text}`,
      (text) => text.replace('logn', 'login'),
      (text) => text.replace(/^ {2}/gm, ''),
      (text) => text.replace(/logn\n/, 'logn # why?\n'),
    ];
    for (const after of edits.map((edit) => edit(before)))
      assert.equal(upToValue(after), after.slice(0, after.lastIndexOf('logn') + 4));
  });

  it('is gone once it is changed, typed onto or deleted', () => {
    for (const value of ['login', 'logn2', ''])
      assert.equal(upToValue(before.replace(/logn\n/, `${value}\n`)), undefined);
  });

  it('is never found at other text', () => {
    const text = fc.array(fc.constantFrom('a', 'b: ', 'ab', '\n', ' ', '"', '- ')).map((parts) => parts.join(''));
    const property = fc.property(text, text, fc.nat(12), fc.nat(3), (old, edited, at, length) => {
      const span = spanMover(old, edited)({ start: at, end: at + length });
      return !span || edited.slice(span.start, span.end) === old.slice(at, at + length);
    });
    fc.assert(property, { seed: 1 });
  });
});

describe('the text of a Quick Fix', () => {
  const cases = [
    ['a name', ['logn', ''], 'name', 'logn', 'login', 'login'],
    ['a name in quotes', ['logn', "'"], 'name', 'logn', 'login', "'login'"],
    ['a name to which an overlay adds a prefix', ['logn', ''], 'name', 'prod-logn', 'prod-login', 'login'],
    ['the tag of an image', ['1.O', '"'], 'image', 'web:1.O', 'web:1.0', '"1.0"'],
    ['a key that would read as a boolean', ['onn', ''], 'key', 'onn', 'on', '"on"'],
    ["a port's number", ['8081', ''], 'targetPort', '8081', '8080', '8080'],
    ["a port's number in place of a name", ['htp', '"'], 'port', 'htp', '80', '80'],
    ["a port's name in place of a number, which JSON must quote", ['81', ''], 'port', '81', 'http', '"http"'],
    ['nothing where the file is mended already', ['login', ''], 'name', 'logn', 'login', undefined],
    ['nothing for a template expression', ['{{ .Values.name }}', ''], 'name', 'logn', 'login', undefined],
    ['nothing where the mistake is in the prefix', ['login', ''], 'name', 'prd-login', 'prod-login', undefined],
    ['nothing that would change the structure of the file', ['a', ''], 'name', 'a', 'b\nhostNetwork: true', undefined],
  ];
  for (const [title, [text, quote], key, value, suggestion, expected] of cases) {
    it(`is ${title}`, () => {
      const fix = replacementFor({ text, quote }, { path: ['spec', key], value }, suggestion);
      assert.equal(fix && fix.quote + fix.text + fix.quote, expected);
    });
  }
});

describe('a long name in the tree', () => {
  it('keeps its end', () => {
    assert.equal(shortName('checkout-service-production-worker', 19), 'checko…ction-worker');
    assert.equal(shortName('web', 19), 'web');
    assert.match(shortPhrase('Image not found: registry.example/shop/web:1.2', 30), /^Image not found: ….*web:1\.2$/);
  });

  it('keeps what tells it from its look-alikes, wherever that stands', () => {
    const names = ['eu', 'us', 'eu2'].map((region) => `checkout-service-${region}-production-worker`);
    const short = names.map((name) => shortName(name, 19, names));
    assert.equal(new Set(short).size, 3);
    assert.ok(short.every((name) => name.length <= 19));
  });
});
