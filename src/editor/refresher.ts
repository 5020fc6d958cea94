import { systemClock } from '../cluster/clock.ts';
import { Throttle } from '../wait/pacing.ts';

/** The editor holds back a tree's changes until none has come for 200 ms, so a quicker pace would freeze it. */
export const refreshMs = 250;

/** Redraws a view at once, and then no more often than the editor can take. */
export class Refresher extends Throttle {
  constructor(draw: () => void, ms = refreshMs) {
    super(systemClock, ms, draw);
  }

  dispose(): void {
    this.stop();
  }
}
