import type { Access } from '../../cluster/access/access.ts';
import type { Target } from '../../definition/targets.ts';
import type { Session } from '../../wait/session.ts';
import type { Snapshot } from '../../wait/snapshot.ts';
import { titleOf, type WaitRequest } from './request.ts';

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
  /** Those of its targets that stand in a file. */
  readonly fileTargets: Target[];
  /** Whether whoever started it tells the user how it ended. */
  readonly isQuiet: boolean;
  readonly done: Promise<Snapshot>;
  /** The latest, which may be that of a re-query after the end. Every view derives from it. */
  snapshot: Snapshot;
  /** What the last report or re-query showed. */
  reported?: Snapshot;
  readonly #controller: AbortController;
  /** The session while it runs. Then only its last snapshot is kept, so that what it read can be freed. */
  #run: Session | Snapshot;

  constructor(
    request: WaitRequest,
    repeat: WaitRequest,
    session: Session,
    controller: AbortController,
    isQuiet: boolean,
  ) {
    this.request = request;
    this.repeat = repeat;
    this.title = titleOf(this.repeat);
    this.access = session.access;
    this.fileTargets = session.plan.targets.filter(({ declared }) => declared?.source);
    this.isQuiet = isQuiet;
    this.snapshot = session.snapshot;
    this.#controller = controller;
    this.#run = session;
    this.done = session.done.then((last) => (this.#run = last));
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
