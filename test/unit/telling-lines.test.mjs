import assert from 'node:assert/strict';
import fc from 'fast-check';
import { excerptOf } from '../../src/diagnosis/logs/excerpt.ts';
import { mostTelling, tellingLines } from '../../src/diagnosis/logs/telling-lines.ts';
import { Redactor } from '../../src/text/redactor.ts';

const times = (count, line) => Array.from({ length: count }, (_, n) => line.replaceAll('#', n));
const frames = times(20, '    at shop.Orders.step#(Orders.java:1#)');
const json = (fields) => JSON.stringify({ time: 1700000000, ...fields });

/** In each log, the lines that begin with `»` are those to quote. */
const logs = {
  'an exception, not its frames': [
    'starting',
    '»Exception in thread "main" shop.StockError: shelf 4 is empty',
    ...frames,
  ],
  'an exception with its cause': [
    '»shop.BootException: could not wire the shop',
    ...frames,
    '»Caused by: java.io.FileNotFoundException: rates.csv',
    ...frames,
    '    ... 12 more',
  ],
  'the end of a trace that shows its source': [
    'Traceback (most recent call last):',
    '  File "shop.py", line 3, in main',
    '    raise Missing("unknown error")',
    '»shop.Closed: come back tomorrow',
    '[INFO] Worker exiting',
    '[INFO] Shutting down',
  ],
  'a panic, not its goroutines': [
    '»panic: ledger is upside down',
    ...times(30, 'goroutine # [select]:').flatMap((line) => [line, 'main.onError(0x1)', '    /app/main.go:9 +0x49']),
  ],
  'the message on the line after a panic': [
    "»thread 'main' panicked at src/main.rs:2:5:",
    '»the till is open',
    '   0: shop::main',
  ],
  'the error above a usage text': [
    '»what is --colour?',
    'Usage: shop [flags]',
    ...times(9, '  --on-error-# fail if invalid'),
  ],
  'the error below a usage text': [
    'usage: shop [-h]',
    '            [--fail-fast]',
    '»shop: error: --queue is required',
  ],
  "the error above a supervisor's farewell": [
    '»cat: stock.ini: No such file or directory',
    'INFO child exited with code 1',
    'INFO stopping the others',
    'INFO bye',
  ],
  'the last error, not one that the program lived through': [
    'ERROR metrics sink refused the connection',
    ...times(12, 'INFO route # added'),
    '»ERROR port 80 is already in use',
  ],
  'no error that calls itself harmless': [
    'ERROR overrides not found, using defaults',
    '»FATAL the licence has expired',
  ],
  'the reason before a vague last line': [
    'LOG: listening',
    '»LOG: invalid method "trustt"',
    '»FATAL: could not load the rules',
  ],
  'the line that an indented reason belongs to': ['Traceback:', '»currency', '»  Field required'],
  'a repeated line once': [...times(30, 'attempt #: connection refused'), '»attempt 30: connection refused'],
  'the last lines of a log with no error': ['a', 'b', '»c', '»d', '»e', '»f', '»g'],
};

describe('the lines that tell', () => {
  for (const [what, log] of Object.entries(logs)) {
    it(`are ${what}`, () => {
      const expected = log.filter((line) => line.startsWith('»')).map((line) => line.slice(1).trim());
      assert.deepEqual(
        tellingLines(
          log.map((line) => line.replace('»', '')),
          'crashed',
        ),
        expected,
      );
    });
  }

  it('hold the deepest cause of a long chain', () => {
    const parts = ['till', 'cart', 'shelf', 'door', 'lamp', 'safe', 'sign'];
    const wrappers = parts.flatMap((part) => [`Caused by: shop.WiringException: invalid ${part}`, ...frames]);
    const quoted = tellingLines([...wrappers, 'Caused by: shop.Oops: no rates today', ...frames], 'crashed');
    assert.equal(quoted.at(-1), 'Caused by: shop.Oops: no rates today');
  });

  it('hold the first of many errors in a row', () => {
    const words = ['listn', 'on', 'port', 'eighty', 'with', 'tls', 'off'];
    assert.match(
      tellingLines(
        words.map((word) => `error: unknown word ${word}`),
        'crashed',
      )[0],
      /listn/,
    );
  });

  it('are the message and error of a JSON or logfmt line', () => {
    const err = {
      type: 'Error',
      message: 'disk is read-only',
      stack: 'Error: disk is read-only\n    at save (a.js:1:1)',
    };
    const log = [json({ level: 60, msg: 'cannot save', err, file: 'a.db' }), json({ level: 30, msg: 'pool closed' })];
    assert.deepEqual(tellingLines(log, 'crashed'), ['fatal: cannot save: disk is read-only (file=a.db)']);
    const logfmt = 'ts=1 caller=a.go:1 level=error msg="cannot load" err="no route \\"pager\\""';
    assert.deepEqual(tellingLines([logfmt], 'crashed'), ['error: cannot load: no route "pager"']);
  });

  it('end in what a stuck container last said, without its time', () => {
    const log = ['ERROR lock is in use', ...times(9, '2030-01-01T10:00:0#Z INFO waiting for the lock')];
    assert.deepEqual(tellingLines(log, 'stuck'), ['ERROR lock is in use', 'INFO waiting for the lock']);
  });

  it('shrink to the one that gives the reason', () => {
    assert.deepEqual(mostTelling(['rates.csv: permission denied', 'FATAL: giving up'], 1), [
      'rates.csv: permission denied',
    ]);
  });

  it('are one to five, whatever the log', () => {
    const line = fc.oneof(fc.constantFrom(...Object.values(logs).flat()), fc.json(), fc.string());
    const isFew = (lines) => [1, 2, 3, 4, 5].includes(tellingLines([...lines, 'end'], 'crashed').length);
    fc.assert(fc.property(fc.array(line), isFew), { seed: 1, numRuns: 300 });
  });

  it('are found in a log of very long lines', () => {
    const log = ['a', ' ', 'a=', '{"', '(', 'at ', 'a.', '1:', 'Aa', 'a="', '-'].map((piece) => piece.repeat(100_000));
    assert.ok(tellingLines([...log, 'FATAL: disk not found'], 'crashed').includes('FATAL: disk not found'));
  });
});

describe('an excerpt of a log', () => {
  const redactor = new Redactor();
  redactor.learn('Plum3Orchard', 'password');
  const quoting = { output: (text) => redactor.redact(text), version: '1' };

  it('keeps the end of a long line, and is redacted before it is cut', () => {
    const [line] = excerptOf(
      [`${'error: '.repeat(20)}xx Plum3Orchard ${'loading: '.repeat(40)}disk is full`],
      quoting,
      'crashed',
    );
    assert.match(line, /….*disk is full$/);
    assert.doesNotMatch(line, /Plum/);
  });

  it('holds no control character that was escaped in JSON', () => {
    assert.deepEqual(excerptOf([json({ msg: 'failed \x1b[2Jnow' })], quoting, 'crashed'), ['failed now']);
  });

  it('is the plain last lines when a number is asked for', () => {
    assert.deepEqual(excerptOf(['error: x', 'a', 'a', '', 'Plum3Orchard'], quoting, 3), ['a', 'a', '[hidden]']);
  });
});
