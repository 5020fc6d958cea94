import { duration } from '../text/words.ts';
import type { Snapshot } from '../wait/snapshot.ts';
import { changeLines } from './changes.ts';
import { headline } from './wording.ts';

export interface Progress {
  show(snapshot: Snapshot): void;
  /** Writes something that stays, such as a login's prompt. */
  interject(text: string): void;
  end(): void;
}

/** One line for each change, as a log wants it. */
export function loggedProgress(write: (text: string) => void, isMonitor: boolean): Progress {
  let last: Snapshot | undefined;
  return {
    show(snapshot) {
      const stamp = `[${duration(Math.round(snapshot.elapsedMs / 100) * 100).padStart(5)}]`;
      // A monitor that finds all ready has nothing else to say for now.
      const first = isMonitor && snapshot.loaded && !last?.loaded ? [headline(snapshot)] : [];
      write([...first, ...changeLines(last, snapshot)].map((line) => `${stamp} ${line}\n`).join(''));
      last = snapshot;
    },
    interject: write,
    end() {},
  };
}
