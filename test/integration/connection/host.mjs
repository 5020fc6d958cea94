// A program that uses the library, so that tests can see what waits leave behind in a process.
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import library from '../../../dist/index.js';

/** What keeps the process alive, bar its standard streams. Closing takes a few turns of the event loop. */
async function left() {
  const active = () => process.getActiveResourcesInfo().filter((name) => name !== 'PipeWrap');
  for (let tries = 0; tries < 100 && active().length > 0; tries++) await sleep(20);
  return active();
}

/** Cancels a wait at the first interrupt, and stays until the second. */
async function cancel() {
  const controller = new AbortController();
  process.once('SIGINT', () => controller.abort());
  const { outcome } = await library.wait({ targets: ['pod/web'] }, { signal: controller.signal });
  const result = { outcome, left: await left() };
  const staying = setInterval(() => {}, 1000);
  const interrupted = once(process, 'SIGINT');
  console.error('ended');
  await interrupted;
  clearInterval(staying);
  return result;
}

async function repeat() {
  const outcomes = {};
  // One signal for all, as a long-lived caller has, shows listeners that are left on it.
  const { signal } = new AbortController();
  const cancelled = () => {
    const controller = new AbortController();
    const onUpdate = ({ total }) => total > 0 && setTimeout(() => controller.abort(), 40);
    return library.wait({ targets: ['pod/web'] }, { signal: controller.signal, onUpdate });
  };
  const waits = [
    () => library.wait({ targets: ['pod/ready'] }, { signal }),
    () => library.wait({ targets: ['pod/ready'], stableFor: '50ms' }, { signal }),
    () => library.wait({ targets: ['pods'], timeout: '50ms' }, { signal }),
    () => library.query({ targets: ['pod/absent'] }, { signal }),
    cancelled,
  ];
  async function measureAfter(count) {
    for (let done = 0; done < count; done += waits.length) {
      for (const { outcome } of await Promise.all(waits.map((start) => start()))) outcomes[outcome] = true;
    }
    // Idle sockets are kept for the next wait, in a number that varies, unless the last one was cancelled.
    await cancelled();
    const active = await left();
    await sleep(100);
    globalThis.gc();
    const sockets = process.report.getReport().libuv.filter(({ type }) => type === 'tcp').length;
    return { heap: process.memoryUsage().heapUsed, sockets, left: active };
  }
  process.report.excludeNetwork = true;
  return { before: await measureAfter(100), after: await measureAfter(500), outcomes };
}

console.log(JSON.stringify(await { cancel, repeat }[process.argv[2]]()));
