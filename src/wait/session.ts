import type { Access } from '../cluster/access/access.ts';
import type { LoginOptions } from '../cluster/access/plugin.ts';
import { Client } from '../cluster/client.ts';
import type { Feed } from '../cluster/live/feed.ts';
import { LiveStore } from '../cluster/live/live-store.ts';
import { Need } from '../cluster/store.ts';
import type { Plan } from '../definition/plan.ts';
import { InputError } from '../input/error.ts';
import type { UserRule } from '../readiness/rules.ts';
import { messageOf } from '../text/words.ts';
import { connectionOf } from './connection-state.ts';
import { Pacer, Throttle } from './pacing.ts';
import { hasAnswered, Referee, requeryMs, type Ending } from './referee.ts';
import type { ConnectionState, Mode, Outcome, Snapshot } from './snapshot.ts';
import { Tracker } from './tracking/tracker.ts';

export interface SessionOptions extends LoginOptions {
  /** Default: `wait`. */
  mode?: Exclude<Mode, 'inspect'>;
  /** Ends the wait as `cancelled`. */
  signal?: AbortSignal;
  /** Called at once on a change, then at most every `updateMs`. The last snapshot goes to `done` instead. */
  onUpdate?: (snapshot: Snapshot) => void;
  updateMs?: number;
  revealSecrets?: boolean;
  /** Finds a kind by its name alone when it is not in the stated `apiVersion`, and says so in a note. */
  kindInAnyGroup?: boolean;
  /** False leaves container logs out of the causes. */
  logs?: boolean;
  logLines?: number;
  requestTimeoutMs?: number;
  deploy?: Promise<{ succeeded: boolean }>;
  keepEvidence?: boolean;
}

const tickMs = 1_000;
/** A tick this late means that the machine slept. */
const sleptMs = 5_000;

/** One running wait. */
export class Session {
  /** Its last snapshot. It never rejects. */
  readonly done: Promise<Snapshot>;
  readonly plan: Plan;
  readonly access: Access;
  readonly #mode: Mode;
  readonly #startedAt = Date.now();
  readonly #client: Client;
  readonly #store: LiveStore;
  readonly #tracker: Tracker;
  readonly #referee: Referee;
  readonly #pacer = new Pacer(() => this.#step());
  readonly #updates: Throttle;
  readonly #requeries = new Map<() => void, number>();
  #resolve!: (snapshot: Snapshot) => void;
  #final?: Snapshot;
  #ending?: Ending;
  #steppedAt = Date.now();
  #shown = '';
  /** How long an ending wait stays for a read that can only add to its causes. */
  #graceMs = 700;

  constructor(plan: Plan, access: Access, userRules: ReadonlyMap<string, UserRule>, options: SessionOptions) {
    const {
      mode = 'wait',
      signal,
      onUpdate,
      updateMs = 100,
      revealSecrets = false,
      logs = true,
      kindInAnyGroup = false,
    } = options;
    this.plan = plan;
    this.access = access;
    this.#mode = mode;
    this.done = new Promise((resolve) => (this.#resolve = resolve));
    const deadline = this.#startedAt + { wait: plan.timeoutMs, query: 0, monitor: Infinity }[mode];
    const wake = () => this.#pacer.soon();
    this.#client = new Client(access, options);
    this.#store = new LiveStore({
      client: this.#client,
      follows: deadline > this.#startedAt,
      deadline,
      kindInAnyGroup,
      wake,
      gap: () => this.#referee.gap(),
      crash: (error) => this.#crash(error),
    });
    this.#tracker = new Tracker(plan, this.#store, access.namespace, { mode, logs, revealSecrets, userRules }, wake);
    this.#referee = new Referee(this.#tracker, this.#store, {
      startedAt: this.#startedAt,
      deadline,
      stableForMs: mode === 'wait' ? (plan.stableForMs ?? 0) : 0,
      failAfterMs: (mode === 'wait' ? plan.failAfterMs : undefined) ?? Infinity,
    });
    this.#updates = new Throttle(updateMs, () => this.#guarded(() => onUpdate?.(this.snapshot)));

    const cancel = () => this.#finish('cancelled');
    signal?.addEventListener('abort', cancel);
    void this.done.then(() => signal?.removeEventListener('abort', cancel));
    if (signal?.aborted) cancel();
    else this.#pacer.soon();
  }

  get snapshot(): Snapshot {
    if (this.#final) return this.#final;
    const now = Date.now();
    const { board } = this.#tracker;
    const { stableForMs, timeoutMs } = this.plan;
    const { readySince } = this.#referee;
    const { resources, ready, total, namespace } = board.isLoaded
      ? this.#tracker.tally
      : { resources: [], ready: 0, total: 0, namespace: undefined };
    return {
      mode: this.#mode,
      context: this.access.context,
      namespace,
      startedAt: this.#startedAt,
      elapsedMs: now - this.#startedAt,
      timeoutMs: this.#mode === 'wait' ? timeoutMs : undefined,
      clusterTime: now + this.#client.clockOffsetMs,
      connection: this.#connection(),
      loaded: board.isLoaded,
      hold:
        stableForMs && readySince && this.#mode === 'wait'
          ? { heldMs: now - readySince, forMs: stableForMs }
          : undefined,
      ready,
      total,
      resources,
      notes: [...board.notes, ...this.#store.notes],
    };
  }

  /** Reads everything again, on new connections, and gives the state once that is done or has overrun. */
  async requery(): Promise<Snapshot> {
    if (this.#final) return this.#final;
    this.#client.allowLogin();
    this.#store.refresh();
    await new Promise<void>((resolve) => this.#requeries.set(resolve, Date.now() + requeryMs));
    return this.snapshot;
  }

  reload(): Promise<void> {
    return Promise.resolve();
  }

  #connection(): ConnectionState {
    return connectionOf(this.#tracker, this.#store, this.access.server);
  }

  #step(): void {
    this.#guarded(() => {
      const now = Date.now();
      const tracker = this.#tracker;
      const { board } = tracker;
      if (now - this.#steppedAt > sleptMs && !this.#ending) this.#store.interrupt();
      do {
        tracker.update(now + this.#client.clockOffsetMs, now - this.#startedAt);
        this.#store.tidy();
      } while (board.hasWork);
      this.#noteFirstLoad(now);

      const refusal =
        tracker.denial ??
        this.#store.feeds(Need.related).find(({ failure }) => failure?.isRejection)?.failure?.error.message;
      if (refusal && !(this.#mode === 'monitor' && board.isLoaded)) return this.#finish('error', refusal);
      // What turns ready while the causes are gathered would leave a timeout with nothing to name.
      if (this.#ending?.outcome === 'timeout' && board.unready.size === 0) this.#ending = undefined;
      if (this.#mode !== 'monitor') this.#ending ??= this.#referee.decide(now);
      if (this.#ending?.outcome === 'ready' || this.#ending?.outcome === 'error') return this.#end(this.#ending);
      this.#store.start();
      const endsAt = this.#ending ? this.#store.evidenceDueBy(this.#graceMs) : Infinity;
      if (this.#ending && endsAt <= now) return this.#end(this.#ending);

      this.#answerRequeries(now);
      this.#announce();
      this.#steppedAt = Date.now();
      const dueAt = this.#ending
        ? endsAt
        : Math.min(this.#referee.nextAt, tracker.recheckAt - this.#client.clockOffsetMs);
      this.#pacer.at(Math.min(dueAt, now + tickMs));
    });
  }

  #noteFirstLoad(now: number): void {
    const { board, isComplete } = this.#tracker;
    if (board.isLoaded || !isComplete) return;
    const isAwaited = ({ heardAt, failure, readingSince = now }: Feed) =>
      !heardAt && !failure && !(board.unready.size > 0 && now - readingSince > this.#graceMs);
    board.isLoaded = !this.#store.feeds(Need.related).some(isAwaited);
    // A cluster that is far away needs longer for its evidence too.
    if (board.isLoaded) this.#graceMs = Math.min(3_000, Math.max(this.#graceMs, now - this.#startedAt));
  }

  #answerRequeries(now: number): void {
    if (this.#requeries.size === 0) return;
    const isOver = (feed: Feed) => hasAnswered(feed) || (feed.failure && feed.readingSince === undefined);
    const isRead = this.#store.feeds(Need.related).every(isOver) && this.#store.evidenceDueBy(this.#graceMs) <= now;
    const isDone = isRead && this.#tracker.board.postponedSets.size === 0;
    for (const [resolve, limit] of this.#requeries) {
      if (!isDone && now < limit) continue;
      this.#requeries.delete(resolve);
      resolve();
    }
  }

  #announce(): void {
    const { version, isLoaded, notes } = this.#tracker.board;
    const shown = JSON.stringify([
      isLoaded && version,
      notes.size,
      this.#store.notes.size,
      this.#connection(),
      this.#referee.readySince,
    ]);
    if (shown !== this.#shown) this.#updates.call();
    this.#shown = shown;
  }

  #guarded(work: () => void): void {
    try {
      if (!this.#final) work();
    } catch (error) {
      this.#crash(error);
    }
  }

  #crash(error: unknown): void {
    this.#finish('error', messageOf(error), error instanceof InputError);
  }

  #end({ outcome, unanswered, note }: Ending): void {
    if (note) this.#tracker.board.notes.add(note);
    if (!unanswered) return this.#finish(outcome);
    const silence = this.#client.isLoggingIn
      ? 'The login plugin has not finished'
      : `No answer from ${this.access.server}`;
    const message = unanswered.failure?.error.message ?? silence;
    this.#finish(outcome, message, false, { state: 'lost', message, lastSeenAt: unanswered.lastSeenAt });
  }

  #finish(outcome: Outcome, message?: string, isBadInput = false, connection = this.#connection()): void {
    if (this.#final) return;
    this.#tracker.board.isLoaded ||= this.#tracker.isComplete;
    this.#final = {
      ...this.snapshot,
      outcome,
      connection,
      error: message === undefined ? undefined : { message, isBadInput },
    };
    this.#pacer.stop();
    this.#updates.stop();
    this.#store.close();
    this.#client.close(outcome !== 'cancelled' && outcome !== 'error');
    for (const resolve of this.#requeries.keys()) resolve();
    this.#resolve(this.#final);
  }
}
