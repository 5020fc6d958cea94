import assert from 'node:assert/strict';
import fc from 'fast-check';
import { parseDuration } from '../../src/definition/duration.ts';
import { parseGoal } from '../../src/definition/goals/parse.ts';
import { parseReference } from '../../src/definition/names.ts';
import { planWait } from '../../src/definition/plan.ts';
import { InputError } from '../../src/input/error.ts';
import { matchesLabels, parseFieldSelector, parseLabelSelector, selectorText } from '../../src/kubernetes/selector.ts';
import { parseFieldPath, without } from '../../src/kubernetes/field-path.ts';
import { parseArguments } from '../../src/terminal/arguments.ts';
import { duration } from '../../src/text/words.ts';
import { pod, podStatus } from '../support/objects.mjs';

const runs = { seed: 1, numRuns: 2000 };
const madeOf = (...pieces) =>
  fc
    .array(
      fc.oneof({ weight: 9, arbitrary: fc.constantFrom(...pieces) }, fc.string({ unit: 'binary', maxLength: 2 })),
      { maxLength: 12 },
    )
    .map((all) => all.join(''));
const sample = pod('web', { labels: { app: 'web' }, status: podStatus.ready() });

/** Holds when `parse` gives an answer, or an InputError of one printable line. */
const answersClearly = (input, parse) =>
  fc.assert(
    fc.asyncProperty(input, async (value) => {
      try {
        await parse(value);
      } catch (error) {
        assert.ok(error instanceof InputError, error);
        assert.match(error.message, /^\P{Cc}{10,}$/u);
      }
    }),
    runs,
  );

describe('parsers give an answer or a clear error', () => {
  it('for targets', () =>
    answersClearly(madeOf('pod', 'deploy', '/', '.', ',', 'apps', '..', '%2F', ' ', 'web'), parseReference));
  it('for durations', () =>
    answersClearly(madeOf('1', '0', '.', '-', 's', 'm', 'h', 'ms', 'e', '9999999999', ' '), (text) =>
      assert.ok(parseDuration(text, 'timeout') >= 0),
    ));
  it('for label selectors', () =>
    answersClearly(
      madeOf('a', 'b/c', '=', '==', '!', ',', ' in ', ' notin ', '(', ')', '>', '1', ' '),
      parseLabelSelector,
    ));
  it('for field selectors', () => answersClearly(madeOf('spec.x', '=', '!=', ',', '\\', 'v'), parseFieldSelector));
  it('for fields to hide', () =>
    answersClearly(madeOf('spec', '.', '[', ']', '0', 'containers'), (text) => without(sample, parseFieldPath(text))));
  it('for flags', () =>
    answersClearly(
      fc.array(madeOf('-', '--', 'n', 'A', '=', 'timeout', 'all', '__proto__', 'constructor')),
      parseArguments,
    ));

  const tested = (prefix) => async (text) =>
    assert.equal(typeof (await parseGoal(prefix + text)).test(sample).met, 'boolean');
  it('for JSONPath', () =>
    answersClearly(
      madeOf(
        '{',
        '}',
        '.',
        '..',
        'status',
        'conditions',
        '[',
        ']',
        '*',
        '-1',
        ':',
        '?(',
        ')',
        '@',
        '==',
        '=',
        '"',
        "'",
        '\\',
        ',',
      ),
      tested('jsonpath='),
    ));
  it('for CEL', () =>
    answersClearly(
      madeOf('status', '.', 'phase', '==', '"a"', '1', '(', ')', '[', ']', '&&', 'has', '.matches(', '.all(x,'),
      tested('cel='),
    ));

  it('for any definition', () => {
    const keys = fc.constantFrom(
      'targets',
      'kind',
      'name',
      'for',
      'min',
      'timeout',
      'selector',
      'namespace',
      'exclude',
      'reason',
      'nmae',
    );
    const { definition } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 3 },
        fc.constantFrom('pods', 'ready', '', 2, -1, true, null),
        fc.array(tie('value'), { maxLength: 2 }),
        tie('definition'),
      ),
      definition: fc.dictionary(keys, tie('value'), { maxKeys: 3 }),
    }));
    return answersClearly(fc.oneof(definition, fc.jsonValue()), planWait);
  });
});

describe('durations', () => {
  it('are read as Go reads them, with bare seconds and days', () => {
    const read = ['90', 2.5, '1m30s', '1.5h', '250ms', '2d', '0', '-1s'].map((text) => parseDuration(text, 'timeout'));
    assert.deepEqual(read, [90_000, 2500, 90_000, 5_400_000, 250, 172_800_000, 0, 604_800_000]);
    for (const bad of ['', '5 m', 'm', '1.2.3', '1x', '1m30'])
      assert.throws(() => parseDuration(bad, 'timeout'), /Bad duration/, bad);
    assert.throws(() => parseDuration('-1s', 'stableFor'), /cannot be negative/);
  });

  it('are written in at most two units', () => {
    assert.deepEqual([0, 340, 1500, 45_000, 150_000, 3_605_000, 273_600_000].map(duration), [
      '0s',
      '340ms',
      '1.5s',
      '45s',
      '2m30s',
      '1h',
      '3d4h',
    ]);
  });
});

describe('label selectors', () => {
  it('match as the API server does', () => {
    const matches = (text) => matchesLabels(parseLabelSelector(text), { app: 'web', tier: '2', empty: '' });
    for (const yes of [
      'app=web',
      'app == web, !other',
      'app in (a, web),tier>1',
      'other!=x',
      'other notin (x)',
      'empty=',
      'app',
    ])
      assert.ok(matches(yes), yes);
    for (const no of ['app=db', '!app', 'tier<2', 'other', 'other=', 'constructor']) assert.ok(!matches(no), no);
  });

  it('are written back as they were read', () => {
    const text = 'app=web,tier in (a,b),zone notin (c),canary,!old';
    assert.equal(selectorText(parseLabelSelector(text)), text);
  });
});

describe('CEL', () => {
  const test = async (source, object = sample) => (await parseGoal(`cel=${source}`)).test(object);

  it('has the top-level fields as variables, and whole numbers as integers', async () => {
    assert.ok((await test('kind == "Pod" && status.containerStatuses[0].restartCount + 1 == 1')).met);
    assert.ok((await test('status.conditions.filter(c, c.type == "Ready").all(c, c.status == "True")')).met);
  });

  it('takes a missing field for false', async () => {
    for (const source of ['status.nope.deeper == 1', 'data.key == "x"', 'status.conditions[9].type == "x"']) {
      const { met, unanswerable } = await test(source);
      assert.deepEqual([met, unanswerable], [false, undefined], source);
    }
  });

  it('matches without backtracking', async () => {
    assert.equal((await test('metadata.name.matches("^(a+)+$")', pod(`${'a'.repeat(200)}!`))).met, false);
    assert.equal((await test('metadata.name.matches("(?i)^WE")')).met, true);
  });

  it('stops an expression that would run for ever', async () => {
    const endless = [...'abcdefghijkl'].reduce((inner, name) => `[0,1,2,3,4,5,6,7,8,9].all(${name}, ${inner})`, 'true');
    await assert.rejects(test(endless), /longer than the limit of 500 ms/);
  });

  it('gives the position of a mistake', async () => {
    await assert.rejects(test('status.phase == )'), /position 17/);
    await assert.rejects(test('kind.matches("(")'), /position 14/);
    await assert.rejects(test('1 + 1'), /gives int, not true or false/);
  });
});
