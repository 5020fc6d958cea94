import { setTimeout as sleep } from 'node:timers/promises';

/** Resolves to the first truthy result of `condition`. `what` ends the sentence "Timed out waiting for". */
export async function until(condition, what, { timeout = 30_000, interval = 25 } = {}) {
  const deadline = performance.now() + timeout;
  for (;;) {
    const result = await condition();
    if (result) return result;
    if (performance.now() > deadline) {
      throw new Error(`Timed out waiting for ${typeof what === 'function' ? await what() : (what ?? condition)}`);
    }
    await sleep(interval);
  }
}
