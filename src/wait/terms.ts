import type { Plan } from '../definition/plan.ts';
import type { Mode } from './snapshot.ts';

/** All that differs between a wait, a single check and a monitor. The engine never asks which of them it runs. */
export interface Terms {
  /** 0 for a single check. Infinite for a monitor, which never ends by itself. */
  timeoutMs: number;
  stableForMs: number;
  failAfterMs: number;
  /** Whether a failure that was there at the start may yet be mended, so that it blocks and does not fail. */
  isWaiting: boolean;
  /** Whether a resource keeps its failure, and a Job its result, whatever becomes of the object. */
  keepsResults: boolean;
}

const singleCheck: Terms = {
  timeoutMs: 0,
  stableForMs: 0,
  failAfterMs: Infinity,
  isWaiting: false,
  keepsResults: true,
};

export function termsOf(mode: Mode, { timeoutMs, stableForMs = 0, failAfterMs = Infinity }: Plan): Terms {
  return {
    wait: { timeoutMs, stableForMs, failAfterMs, isWaiting: true, keepsResults: true },
    monitor: { ...singleCheck, timeoutMs: Infinity, isWaiting: true, keepsResults: false },
    query: singleCheck,
    inspect: singleCheck,
  }[mode];
}
