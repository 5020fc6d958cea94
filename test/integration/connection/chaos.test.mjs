// KUBEREADY_CHAOS_WAITS sets the number of waits, and KUBEREADY_CHAOS_SEED their scripts.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { scene } from '../../support/scene.mjs';
import { play, script } from './chaos.mjs';

const count = Number(process.env.KUBEREADY_CHAOS_WAITS ?? 48);
const seed = process.env.KUBEREADY_CHAOS_SEED ?? '1';
const width = 16;
/** For this long after a watch has spoken, the engine takes it to be up to date. */
const quietMs = 250;

/** However loaded the machine, no more than this is put down to it. */
const mostLagMs = 1_000;

function seeded(name) {
  let drawn = 0;
  return () => createHash('sha256').update(`${name} ${drawn++}`).digest().readUInt32BE() / 2 ** 32;
}

/** The spans in which every slot was met. `span` gives one slot's, from the write that met it and the next. */
function together(histories, within, span) {
  const overlaps = (spans, history) =>
    history.flatMap((write, index) => {
      const [from, to] = span(write, history[index + 1] ?? { from: Infinity, to: Infinity });
      return write.isMet ? spans.map(([start, end]) => [Math.max(start, from), Math.min(end, to)]) : [];
    });
  return histories.reduce(overlaps, [within]).filter(([start, end]) => start <= end);
}

/** What is wrong with an outcome, if anything. `lagMs` is how far behind a loaded machine may have been. */
function fault({ stableForMs }, { result, histories, startedAt, deadline, endedAt, ...run }, lagMs) {
  const lasts = (ms) => (span) => span[1] - span[0] >= ms;
  const possibly = (slackMs) => together(histories, [startedAt, endedAt], (met, next) => [met.from, next.to + slackMs]);
  const surely = (within) => together(histories, within, (met, next) => [met.to, next.from]);
  if (result.outcome === 'ready') {
    // One object with no hold leaves no room for delay: it was met at some moment or it was not.
    const slackMs = histories.length === 1 && stableForMs === 0 ? 0 : quietMs + lagMs;
    return possibly(slackMs).some(lasts(stableForMs)) ? undefined : 'false ready';
  }
  if (result.outcome === 'error') return run.wasAwayAtEnd ? undefined : 'false error';
  if (result.outcome !== 'timeout') return `false ${result.outcome}`;
  const wasMetAtEnd = surely([deadline - lagMs, endedAt]).some(lasts(endedAt - deadline + lagMs));
  if (wasMetAtEnd && (stableForMs === 0 || result.ready < result.total)) return 'false timeout';
  // A fault may hide a passing state or restart a hold, but with none, nothing may be missed.
  const wasMissed = !run.wasTroubled && surely([startedAt, deadline]).some(lasts(stableForMs + 1000 + lagMs));
  return wasMissed ? 'false timeout' : undefined;
}

describe('waits over random changes and faults', () => {
  it(`give no false ready and no false timeout (${count} waits, seed ${seed})`, async function () {
    this.timeout(120_000 + count * 1000);
    const own = await scene();
    const counts = {};
    const wrong = [];
    const lags = new Set();
    let tickedAt = Date.now();
    const ticker = setInterval(() => {
      for (const lag of lags) lag.ms = Math.max(lag.ms, Date.now() - tickedAt);
      tickedAt = Date.now();
    }, 10);
    const queue = Array(count).keys();
    async function work() {
      for (const index of queue) {
        const [planned, lag] = [script(seeded(`${seed} ${index}`)), { ms: 0 }];
        lags.add(lag);
        const run = await play(own, `wait-${index}`, planned);
        lags.delete(lag);
        const problem = fault(planned, run, Math.min(mostLagMs, 2 * lag.ms));
        counts[run.result.outcome] = (counts[run.result.outcome] ?? 0) + 1;
        if (problem) wrong.push(JSON.stringify({ problem, index, planned, run }));
      }
    }
    await Promise.all(Array.from({ length: width }, work)).finally(() => clearInterval(ticker));
    console.log(`      ${JSON.stringify(counts)}, ${wrong.length} wrong`);
    assert.ok(wrong.length === 0, wrong.join('\n'));
  });
});
