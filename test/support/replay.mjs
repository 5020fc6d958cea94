import { fakeClock } from './fake-clock.mjs';
import { refusal, scriptedTransport, sessionOn } from './scripted-transport.mjs';

/**
 * Runs a wait and a monitor on a recording, with the code of a live session. Gives the wait's last snapshot, and each
 * of the monitor's with its `ms` and `state`. The wait times out where the recording ends.
 */
export async function replay({ timeline, logs, namespace, wait, startedAt, waitStartsAtMs, endedAtMs }) {
  const clock = fakeClock(Date.parse(startedAt));
  const script = scriptedTransport(clock);
  // Kinds with no namespace were not recorded.
  script.fault = ({ type }) => (type?.namespaced === false ? refusal(403) : undefined);
  script.logOf = ({ pod, name, previous }) =>
    logs[`${pod}/${name}`]?.[previous ? 'previous' : 'current']?.trim().split('\n') ?? [];
  for (const { ms, type, object } of timeline.filter(({ ms }) => ms <= endedAtMs))
    clock.after(ms, () => script[type === 'DELETED' ? 'remove' : 'put'](object));
  await clock.runTo(waitStartsAtMs);

  const snapshots = [];
  const onUpdate = (snapshot) => {
    if (snapshot.loaded)
      snapshots.push({ ...snapshot, ms: clock.now() - clock.start, state: snapshot.resources[0].state });
  };
  const stop = new AbortController();
  const definition = { targets: [wait], timeout: `${endedAtMs - waitStartsAtMs}ms` };
  const session = await sessionOn(script, clock, definition, { namespace });
  await sessionOn(script, clock, definition, {
    namespace,
    mode: 'monitor',
    onUpdate,
    updateMs: 0,
    signal: stop.signal,
  });
  await clock.runTo(endedAtMs);
  stop.abort();
  await clock.runTo(endedAtMs + 10_000, () => session.last);
  return { result: session.last, snapshots };
}
