import assert from 'node:assert/strict';
import fc from 'fast-check';
import { textReport } from '../../src/report/text.ts';
import { OutcomeRule } from '../../src/wait/outcome.ts';
import { fakeClock } from '../support/fake-clock.mjs';
import { pod, podStatus } from '../support/objects.mjs';
import { refusal, scriptedTransport, sessionOn, unreachable } from '../support/scripted-transport.mjs';

const podWith = (name, status) => pod(name, { namespace: 'shop', metadata: { uid: name }, status });
const podThat = (name, isReady) => podWith(name, isReady ? podStatus.ready() : podStatus.unready());

/** Runs a wait to its end. `prepare` gets the script, and `at`, which does something some milliseconds in. */
async function run(definition, prepare, options) {
  const clock = fakeClock(Date.now());
  const script = scriptedTransport(clock);
  prepare(script, clock.after, clock);
  const session = await sessionOn(script, clock, { targets: ['pod/web'], timeout: '60s', ...definition }, options);
  await clock.runTo(200_000, () => session.last);
  return { ...session.last, script, report: textReport(session.last) };
}

describe('the outcome of a wait', () => {
  it('is ready after one list when all is ready', async () => {
    const { outcome, script } = await run({}, (script) => script.put(podThat('web', true)));
    assert.deepEqual([outcome, script.requests.length], ['ready', 1]);
  });

  it('completes a hold behind a gateway that cuts every stream', async () => {
    const { outcome, elapsedMs } = await run({ stableFor: '15s' }, (script, at) => {
      script.put(podThat('web', true));
      for (let ms = 4_000; ms < 60_000; ms += 4_000) at(ms, () => script.cut());
    });
    assert.deepEqual([outcome, elapsedMs], ['ready', 15_000]);
  });

  it('starts a hold again when events were lost, or the machine slept', async () => {
    for (const lose of [(script) => script.cut(refusal(410)), (_, clock) => clock.jump(6_000)]) {
      const { outcome, elapsedMs } = await run({ stableFor: '15s' }, (script, at, clock) => {
        script.put(podThat('web', true));
        at(10_000, () => lose(script, clock));
      });
      assert.ok(outcome === 'ready' && elapsedMs >= 25_000, `${outcome} after ${elapsedMs}`);
    }
  });

  it('of a single check waits out a Retry-After that is within its time, and no other', async () => {
    for (const [requestTimeoutMs, outcome, elapsedMs] of [
      [undefined, 'ready', 8_000],
      [5_000, 'error', 0],
    ]) {
      const throttle = (script) => {
        script.put(podThat('web', true));
        script.fault = ({ ms }) => (ms === 0 ? refusal(429, { retryAfterMs: 8_000 }) : undefined);
      };
      const result = await run({}, throttle, { mode: 'query', requestTimeoutMs });
      assert.deepEqual([result.outcome, result.elapsedMs], [outcome, elapsedMs]);
    }
  });

  for (const [fault, headline] of [
    [refusal(403), /^Permission denied/],
    [refusal(401), /^No access to the cluster/],
    [refusal(500), /^Error from the cluster/],
    [unreachable(), /^No answer from the cluster/],
    [new TypeError('a bug'), /^Kube Ready itself failed/],
  ]) {
    it(`has a headline that says what happened for "${fault.message}"`, async () => {
      assert.match((await run({}, (script) => (script.fault = () => fault))).report, headline);
    });
  }

  it('stays for evidence while it arrives, and names what never does', async () => {
    const slowLog = (ms) => (script) => {
      script.put(podWith('web', podStatus.crashing()));
      script.latencyMs = 1_500;
      script.fault = ({ verb }) => (verb === 'log' ? ms : undefined);
      script.logOf = () => ['error: no licence'];
    };
    assert.match((await run({}, slowLog(2_500), { mode: 'query' })).report, /no licence/);
    const { report, elapsedMs } = await run({}, slowLog(100_000), { mode: 'query' });
    assert.match(report, /No answer came in time for logs/);
    assert.ok(elapsedMs < 10_000);
  });

  it('is not ready while a verdict still waits for a related read, though every list is current', () => {
    const progress = {
      isLoaded: true,
      isComplete: true,
      isUpToDate: true,
      unready: 0,
      drops: 0,
      blockedAtMs: Infinity,
    };
    for (const timeoutMs of [0, 60_000]) {
      const rule = new OutcomeRule({ startedAt: 0, timeoutMs, stableForMs: 0, failAfterMs: Infinity });
      assert.equal(rule.decide(10, { ...progress, unverified: 1 }, []).is, 'wait');
      assert.equal(rule.decide(20, { ...progress, unverified: 0 }, []).ending.outcome, 'ready');
    }
  });

  it('reads a few logs for Pods that fail alike, and each for Pods that only look alike', async () => {
    const reads = async (logOf) => {
      const { script } = await run({ targets: ['pods'], timeout: '1s' }, (script) => {
        for (const letter of 'abcdefghij') script.put(podWith(letter, podStatus.crashing()));
        script.logOf = logOf;
      });
      return script.requests.filter(({ verb }) => verb === 'log').length;
    };
    assert.equal(await reads(() => ['error: no licence']), 3);
    assert.equal(await reads(({ pod }) => [`error: no file ${pod}`]), 10);
  });

  it('is never ready before a deploy command has exited and the cluster was read again', async () => {
    let exit;
    const deploy = new Promise((resolve) => (exit = resolve));
    const prepare = (script, at) => {
      script.put(podThat('web', true));
      at(5_000, () => [script.stall(), script.put(podThat('web', false)), exit({ succeeded: true })]);
      at(9_000, () => script.put(podThat('web', true)));
    };
    const { outcome, elapsedMs } = await run({}, prepare, { deploy });
    assert.deepEqual([outcome, elapsedMs], ['ready', 9_000]);
  });

  it('has failed when a deploy command has, and times out while it runs, though all is ready', async () => {
    const prepare = (script) => script.put(podThat('web', true));
    assert.equal((await run({}, prepare, { deploy: Promise.resolve({ succeeded: false }) })).outcome, 'failed');
    assert.equal((await run({}, prepare, { deploy: new Promise(() => {}) })).outcome, 'timeout');
  });

  it('shows as lost after a re-query that gets no answer, until one comes', async () => {
    const clock = fakeClock(Date.now());
    const script = scriptedTransport(clock);
    script.put(podThat('web', true));
    const session = await sessionOn(script, clock, { targets: ['pod/web'] }, { mode: 'monitor' });
    await clock.runTo(1_000);
    script.stall();
    script.latencyMs = 10_000;
    const answer = session.requery();
    await clock.runTo(7_000);
    assert.match((await answer).connection.message, /No answer/);
    await clock.runTo(12_000);
    assert.equal(session.snapshot.connection.state, 'live');
  });
});

describe('waits over random changes and faults, on a fake clock', () => {
  const timeoutMs = 60_000;
  /** A watch that has spoken this recently is trusted. */
  const quietMs = 250;
  const latencyMs = 10;
  const failing = (error) => (script, at, forMs) => {
    script.fault = () => error;
    script.cut();
    at(forMs, () => (script.fault = undefined));
  };
  const faults = {
    cut: (script) => script.cut(),
    end: (script) => script.cut('end'),
    expiry: (script) => script.cut(refusal(410)),
    stall: (script) => script.stall(),
    outage: failing(unreachable()),
    overload: failing(refusal(503)),
    throttling: failing(refusal(429, { retryAfterMs: 2_000 })),
  };
  const moment = fc.integer({ min: 0, max: 110 }).map((half) => half * 500 + 7);
  const scripts = fc.record({
    isSet: fc.boolean(),
    stableForMs: fc.constantFrom(0, 3_000, 15_000),
    initial: fc.array(fc.boolean(), { minLength: 2, maxLength: 2 }),
    changes: fc.array(fc.record({ ms: moment, pod: fc.nat(1), isReady: fc.constantFrom(true, true, false) })),
    troubles: fc.array(fc.record({ ms: moment, fault: fc.constantFrom(...Object.keys(faults)), forMs: fc.nat(4_000) })),
  });

  /** The stretches in which both Pods were ready. */
  function readySpans({ initial, changes }) {
    const [states, spans] = [[...initial], initial.every(Boolean) ? [[0, Infinity]] : []];
    for (const { ms, pod, isReady } of changes.toSorted((a, b) => a.ms - b.ms)) {
      const wasReady = states.every(Boolean);
      states[pod] = isReady;
      if (!wasReady && states.every(Boolean)) spans.push([ms, Infinity]);
      if (wasReady && !isReady) spans.at(-1)[1] = ms;
    }
    return spans;
  }

  it('give no false ready and no false timeout, and leave no watch open', async () => {
    const outcomes = new Set();
    const holds = async (planned) => {
      const { isSet, stableForMs, initial, changes, troubles } = planned;
      const definition = { targets: isSet ? ['pods'] : ['pod/p0', 'pod/p1'], stableFor: `${stableForMs}ms` };
      const { outcome, elapsedMs, script } = await run(definition, (script, at) => {
        script.latencyMs = latencyMs;
        initial.forEach((isReady, index) => script.put(podThat(`p${index}`, isReady)));
        for (const { ms, pod, isReady } of changes) at(ms, () => script.put(podThat(`p${pod}`, isReady)));
        for (const { ms, fault, forMs } of troubles) at(ms, () => faults[fault](script, at, forMs));
      });
      outcomes.add(outcome);
      assert.deepEqual(script.openWatches(), []);
      const spans = readySpans(planned);
      const lasted = ([from, to], until) => Math.min(to, until) - from;
      if (outcome === 'ready') {
        const isTrue = spans.some(
          (span) => lasted([span[0], span[1] + quietMs + 2 * latencyMs], elapsedMs) >= stableForMs,
        );
        return assert.ok(isTrue, 'false ready');
      }
      if (outcome === 'error')
        return assert.ok(
          troubles.some(({ ms, forMs }) => ms + forMs > timeoutMs),
          'false error',
        );
      assert.equal(outcome, 'timeout');
      assert.ok(stableForMs > 0 || spans.at(-1)?.[1] !== Infinity, 'it was ready at the deadline');
      // A stream that is cut or ended loses nothing, unless that happens twice in a row at once.
      const isLossless = troubles.every(({ fault, ms }, index) => {
        const isAlone = troubles.every((other, at) => at === index || Math.abs(other.ms - ms) > 500);
        return isAlone && (fault === 'cut' || fault === 'end');
      });
      assert.ok(
        !isLossless || !spans.some((span) => lasted(span, timeoutMs) > stableForMs + 100),
        'it missed a ready spell',
      );
    };
    await fc.assert(fc.asyncProperty(scripts, holds), { seed: 1, numRuns: Number(process.env.KUBEREADY_RUNS ?? 300) });
    assert.ok(outcomes.has('ready') && outcomes.has('timeout'));
  });
});
