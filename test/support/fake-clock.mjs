import { setImmediate } from 'node:timers/promises';

/** A clock that moves only when it is told to, and then jumps from one timer to the next. */
export function fakeClock(start = Date.parse('2026-01-01T00:00:00Z')) {
  const timers = new Set();
  let now = start;
  let draws = 0;
  const clock = {
    start,
    now: () => now,
    random: () => (++draws * 0.618034) % 1,
    after(ms, action) {
      const timer = { at: now + Math.max(0, Math.ceil(ms)), action };
      timers.add(timer);
      return () => timers.delete(timer);
    },
    timers: () => timers.size,
    /** Runs every timer that is due by `ms` after the start, and the promises that each sets off. */
    async runTo(ms, isDone = () => false) {
      for (;;) {
        await setImmediate();
        if (isDone()) return;
        const next = [...timers].reduce((first, each) => (each.at < first.at ? each : first), { at: Infinity });
        if (next.at > start + ms) break;
        timers.delete(next);
        now = Math.max(now, next.at);
        next.action();
      }
      now = Math.max(now, start + ms);
    },
    /** Time passes with no timer running, as while a machine sleeps. */
    jump: (ms) => void (now += ms),
  };
  return clock;
}
