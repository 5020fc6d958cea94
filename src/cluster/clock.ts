export type Cancel = () => void;

/** Time and chance, given from outside so that tests can run hours of faults in milliseconds. */
export interface Clock {
  now(): number;
  /** With no delay, the action still waits for pending I/O. */
  after(ms: number, action: () => void): Cancel;
  /** From 0 up to 1. */
  random(): number;
}

export const systemClock: Clock = {
  now: () => Date.now(),
  random: () => Math.random(),
  after(ms, action) {
    if (ms > 1) {
      const timer = setTimeout(action, ms);
      return () => clearTimeout(timer);
    }
    const immediate = setImmediate(action);
    return () => clearImmediate(immediate);
  },
};
