import type { Access } from '../../cluster/access/access.ts';
import type { Plan } from '../../definition/plan.ts';
import type { Target } from '../../definition/targets.ts';
import type { Session } from '../../wait/session.ts';
import type { Snapshot } from '../../wait/snapshot.ts';
import { titleOf, upToDate, type WaitRequest } from './request.ts';

/** How a wait came to be. */
export interface Origin {
  /** Whoever starts it tells the user how it ended. */
  isQuiet?: boolean;
  /** Reads its request anew from where that was written, for Wait Again. Nothing if the user gives up. */
  again?: () => Promise<WaitRequest | undefined>;
}

/** Whether what a wait shows is about its files as they are now. */
export type Files =
  | { are: 'current' }
  /** They have changed since an ended wait read them. */
  | { are: 'changed' }
  /** A running wait could not read them again, and goes on with what it had. */
  | { are: 'unreadable'; why: string };

let lastId = 0;

/** One wait in the editor, running or ended. */
export class Wait {
  readonly id = ++lastId;
  /** As it was asked for. */
  readonly request: WaitRequest;
  /** What runs it again in the same place. */
  readonly repeat: WaitRequest;
  readonly title: string;
  readonly access: Access;
  readonly isQuiet: boolean;
  readonly again: () => Promise<WaitRequest | undefined>;
  readonly done: Promise<Snapshot>;
  /** The latest, which may be that of a re-query after the end. Every view derives from it. */
  snapshot: Snapshot;
  /** What the last report or answered re-query showed. */
  reported?: Snapshot;
  /** What `snapshot` was planned from. */
  plan: Plan;
  files: Files = { are: 'current' };
  readonly #controller: AbortController;
  /** The session while it runs. Then only its last snapshot is kept, so that what it read can be freed. */
  #run: Session | Snapshot;

  constructor(
    request: WaitRequest,
    repeat: WaitRequest,
    session: Session,
    controller: AbortController,
    origin: Origin,
  ) {
    this.request = request;
    this.repeat = repeat;
    this.title = titleOf(repeat);
    this.access = session.access;
    this.plan = session.plan;
    this.isQuiet = origin.isQuiet ?? false;
    this.again = origin.again ?? (() => Promise.resolve(request).then(upToDate));
    this.snapshot = session.snapshot;
    this.#controller = controller;
    this.#run = session;
    this.done = session.done.then((last) => (this.#run = last));
  }

  /** Those of its targets that stand in a file. */
  get fileTargets(): Target[] {
    return this.plan.targets.filter(({ declared }) => declared?.source);
  }

  get session(): Session | undefined {
    return 'done' in this.#run ? this.#run : undefined;
  }

  get isRunning(): boolean {
    return this.snapshot.outcome === undefined;
  }

  /** The wait itself as of this moment, whatever re-queries have found since its end. */
  get run(): Snapshot {
    return 'done' in this.#run ? this.#run.snapshot : this.#run;
  }

  cancel(): void {
    this.#controller.abort();
  }
}
