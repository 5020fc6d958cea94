import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { commandLine, shellOf } from '../../src/report/command-line.ts';
import { syntaxes } from '../../src/report/shells.ts';
import { parseArguments } from '../../src/terminal/arguments.ts';
import { accessOptionsOf, definitionOf, readingOptionsOf } from '../../src/terminal/definition.ts';

const valuesOf = (line) => parseArguments(line.split(' ')).values;

function wordsBySh(line) {
  const printed = execFileSync('sh', ['-c', `kubeready() { printf '%s\\0' "$@"; }; ${line}`], { encoding: 'utf8' });
  return printed.split('\0').slice(0, -1);
}

describe('the flags', () => {
  it('give the options of a read', () => {
    const { requestTimeoutMs, logLines, logs } = readingOptionsOf(valuesOf('--request-timeout 5s --log-lines 20'));
    assert.deepEqual([requestTimeoutMs, logLines, logs], [5000, 20, true]);
    assert.equal(readingOptionsOf(valuesOf('--request-timeout 0')).requestTimeoutMs, undefined);
    assert.equal(readingOptionsOf(valuesOf('--log-lines 0')).logs, false);
    assert.throws(() => readingOptionsOf(valuesOf('--log-lines many')), /whole number/);
  });

  it("gather a user's extras by key", () => {
    const { overrides } = accessOptionsOf(valuesOf('--as-user-extra a=1 --as-user-extra a=x=y --as-user-extra b='));
    assert.deepEqual(overrides.user['as-user-extra'], { a: ['1', 'x=y'], b: [''] });
    assert.throws(() => accessOptionsOf(valuesOf('--as-user-extra a')), /KEY=VALUE/);
  });

  it('refuse an empty namespace, and a chart with no release', () => {
    assert.throws(() => definitionOf(valuesOf('-n='), []), /namespace is empty/);
    assert.throws(() => definitionOf(valuesOf('--chart shop'), []), /--helm-release/);
  });
});

describe('a copied command line', () => {
  it('gives back its definition', () => {
    const definition = { targets: [{ helmRelease: 'shop', chart: 'my chart' }], match: false, image: ['a:1', 'b:2'] };
    const { values, positionals } = parseArguments(wordsBySh(commandLine(definition, 'wait')));
    assert.deepEqual(definitionOf(values, positionals.slice(1)), definition);
  });

  it('keeps any word whole in a POSIX shell', () => {
    const words = fc.sample(fc.string({ unit: fc.constantFrom(...'-=a \'"$`\\\n*~#!;&|é') }), {
      seed: 1,
      numRuns: 500,
    });
    assert.deepEqual(wordsBySh(`kubeready ${words.map(syntaxes.posix.quoted).join(' ')}`), words);
  });

  it('suits the PowerShell that comes with Windows', () => {
    const targets = [{ kind: 'pod', selector: 'a in (b,c)' }, { manifest: "C:\\Jo's $app" }];
    assert.equal(
      commandLine({ targets }, 'wait', undefined, 'powershell'),
      "kubeready wait pod '--selector=a in (b,c)'; if ($?) { kubeready wait -f 'C:\\Jo''s $app' }",
    );
  });

  it('escapes double quotes for that PowerShell alone, which would drop them', () => {
    const lineFor = (shell) => commandLine({ for: ['cel=a == "b"'] }, 'wait', undefined, shell);
    assert.equal(lineFor('powershell'), String.raw`kubeready wait '--for=cel=a == \"b\"'`);
    assert.equal(lineFor('pwsh'), `kubeready wait '--for=cel=a == "b"'`);
  });

  it("knows a shell by its program's path", () => {
    const paths = [
      'C:\\Windows\\System32\\CMD.EXE',
      'C:\\Program Files\\PowerShell\\7\\pwsh.exe',
      'C:\\Git\\bin\\bash.exe',
    ];
    assert.deepEqual(paths.map(shellOf), ['cmd', 'pwsh', 'posix']);
  });
});
