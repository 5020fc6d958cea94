import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { textReport } from '../../src/report/text.ts';
import { replay } from '../support/replay.mjs';

const folder = new URL('../fixtures/recordings/', import.meta.url);

/** When the target's own counts and conditions last changed. */
function rolloutEndMs({ timeline, wait }) {
  const own = timeline.filter(({ object }) => `${object.kind.toLowerCase()}/${object.metadata.name}` === wait);
  const gist = ({ object: { status } }) =>
    JSON.stringify([
      status.phase,
      status.observedGeneration,
      status.replicas,
      status.updatedReplicas,
      status.availableReplicas,
      status.succeeded,
    ]);
  return own.findLast((event, index) => index === 0 || gist(event) !== gist(own[index - 1])).ms;
}

describe('recorded rollouts', () => {
  for (const file of readdirSync(folder).filter((name) => name.endsWith('.json'))) {
    const recording = JSON.parse(readFileSync(new URL(file, folder), 'utf8'));
    const { state, mentions } = recording.expect;

    it(`${file.replace('.json', '')} ends ${state}`, async () => {
      const { result, snapshots } = await replay(recording);
      const report = textReport(result);
      if (process.env.SHOW_REPORTS) console.log(report);
      assert.equal(result.outcome, { ready: 'ready', failed: 'failed' }[state] ?? 'timeout', report);
      assert.equal(result.resources[0].state, state, report);
      for (const mention of mentions)
        assert.ok(report.toLowerCase().includes(mention.toLowerCase()), `"${mention}" is not in:\n${report}`);
      assert.ok(report.split('\n').length <= 15, report);

      const firstReady = snapshots.find((snapshot) => snapshot.state === 'ready');
      if (state !== 'ready') return assert.equal(firstReady?.ms, undefined, 'a wait would have passed');
      assert.ok(!snapshots.some((snapshot) => snapshot.state === 'failed'), 'it was failed on the way');
      // A Pod that has no probe and runs to its end is ready either way.
      if (!recording.wait.startsWith('pod/'))
        assert.ok(firstReady.ms >= rolloutEndMs(recording), `ready at ${firstReady.ms} ms`);
      assert.ok(
        snapshots.every(
          (snapshot) => snapshot.ms < firstReady.ms || snapshot.state === 'ready' || snapshot.ms === firstReady.ms,
        ),
      );
    });
  }
});
