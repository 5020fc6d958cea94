import type { Access } from '../cluster/access/access.ts';
import type { Clock } from '../cluster/clock.ts';
import { LiveStore, type NeededRead } from '../cluster/live/live-store.ts';
import { defaultRequestTimeoutMs, type Transport } from '../cluster/transport.ts';
import type { Plan } from '../definition/plan.ts';
import { messageOf } from '../text/words.ts';
import { errorOf, lostAs, lostConnection, refusalOf, thrownError } from './connection-state.ts';
import { EarlierRows } from './earlier-rows.ts';
import { EvidenceWait } from './evidence-wait.ts';
import { savedEvidence } from './evidence.ts';
import { OutcomeRule, rereadMs, type Ending } from './outcome.ts';
import { Pacer, Throttle } from './pacing.ts';
import { Requeries } from './requeries.ts';
import type { ConnectionState, Mode, Outcome, Snapshot, WaitError } from './snapshot.ts';
import { termsOf, type Terms } from './terms.ts';
import type { JudgeOptions } from './tracking/tracking.ts';
import { Tracker } from './tracking/tracker.ts';

export interface SessionOptions extends JudgeOptions {
  /** Default: `wait`. */
  mode?: Exclude<Mode, 'inspect'>;
  /** Ends the wait as `cancelled`. */
  signal?: AbortSignal;
  /** Called at once on a change, then at most every `updateMs`. The last snapshot goes to `done` instead. */
  onUpdate?: (snapshot: Snapshot) => void;
  updateMs?: number;
  /** Finds a kind by its name alone when it is not in the stated `apiVersion`, and says so in a note. */
  kindInAnyGroup?: boolean;
  /** How long one request may take, and a single check may go on trying it. */
  requestTimeoutMs?: number;
  /** A deploy command's end. Nothing is ready, or has failed, until then. */
  deploy?: Promise<{ succeeded: boolean }>;
  /** Works in short slices, for a process that has other work to do, as an editor has. */
  yields?: boolean;
}

/** What a session is given of the world. */
export interface Surroundings {
  access: Access;
  transport: Transport;
  clock: Clock;
  /** Reads the wait's files again. */
  replan(): Promise<Plan>;
}

type Phase =
  | { is: 'waiting' }
  /** The outcome is known, and the causes are being completed. */
  | { is: 'explaining'; ending: Ending; evidence: EvidenceWait }
  | { is: 'ended'; snapshot: Snapshot };

const tickMs = 1_000;
/** A tick this late means that the machine slept. */
const sleptMs = 5_000;
const sliceMs = 12;
/** How long a first read waits for a related kind, once something is known not to be ready. */
const firstReadPatienceMs = 700;

/** One running wait. Each step judges what has changed, decides, starts the reads that are needed, and tells. */
export class Session {
  /** Its last snapshot. It never rejects. */
  readonly done: Promise<Snapshot>;
  readonly access: Access;
  readonly #world: Surroundings;
  readonly #options: SessionOptions;
  readonly #terms: Terms;
  readonly #startedAt: number;
  readonly #store: LiveStore;
  readonly #tracker: Tracker;
  readonly #outcome: OutcomeRule;
  readonly #pacer: Pacer;
  readonly #updates: Throttle;
  readonly #requeries = new Requeries();
  readonly #earlier = new EarlierRows();
  #resolve!: (snapshot: Snapshot) => void;
  #phase: Phase = { is: 'waiting' };
  #steppedAt: number;
  #loadMs = 0;
  #reload: { problem?: string } = {};
  #shown = '';

  constructor(plan: Plan, world: Surroundings, options: SessionOptions) {
    const { clock, transport, access } = (this.#world = world);
    const { mode = 'wait', signal, onUpdate, updateMs = 100, deploy } = (this.#options = options);
    const terms = (this.#terms = termsOf(mode, plan));
    const startedAt = (this.#startedAt = this.#steppedAt = clock.now());
    const requestTimeoutMs = options.requestTimeoutMs ?? defaultRequestTimeoutMs;
    this.access = access;
    this.done = new Promise((resolve) => (this.#resolve = resolve));
    this.#pacer = new Pacer(clock, () => this.#guarded(() => this.#step()));
    this.#updates = new Throttle(clock, updateMs, () => this.#guarded(() => onUpdate?.(this.snapshot)));
    this.#outcome = new OutcomeRule({ ...terms, startedAt, requestTimeoutMs }, deploy !== undefined);
    this.#store = new LiveStore({
      transport,
      clock,
      follows: terms.timeoutMs > 0,
      deadline: startedAt + terms.timeoutMs,
      kindInAnyGroup: options.kindInAnyGroup ?? false,
      logLines: options.logLines,
      onChange: () => this.#pacer.soon(),
      onLostEvents: () => this.#outcome.lostEvents(),
      onError: (error) => this.#finish('error', thrownError(error)),
    });
    this.#tracker = new Tracker(
      plan,
      this.#store,
      { ...options, terms, hasDeploy: deploy !== undefined, namespace: access.namespace },
      () => this.#pacer.soon(),
    );

    void deploy?.then(({ succeeded }) => {
      this.#outcome.deployExited(succeeded);
      this.#pacer.soon();
    });
    const cancel = () => this.#finish('cancelled');
    signal?.addEventListener('abort', cancel);
    void this.done.then(() => signal?.removeEventListener('abort', cancel));
    if (signal?.aborted) cancel();
    else this.#pacer.soon();
  }

  get plan(): Plan {
    return this.#tracker.plan;
  }

  get snapshot(): Snapshot {
    if (this.#phase.is === 'ended') return this.#phase.snapshot;
    const { clock, transport } = this.#world;
    const { mode = 'wait' } = this.#options;
    const { timeoutMs, stableForMs } = this.#terms;
    const { readySince } = this.#outcome;
    const now = clock.now();
    const tally = this.#tracker.tally;
    return {
      ...tally,
      mode,
      context: this.access.context,
      startedAt: this.#startedAt,
      elapsedMs: now - this.#startedAt,
      timeoutMs: mode === 'wait' ? timeoutMs : undefined,
      clusterTime: now + transport.connection.clockOffsetMs,
      connection: this.#connection(),
      hold: stableForMs > 0 && readySince ? { heldMs: now - readySince, forMs: stableForMs } : undefined,
      notes: [...new Set([...tally.notes, ...this.#ownNotes])],
    };
  }

  /** Reads everything again, on new connections. If no answer comes in time, the snapshot's connection is lost. */
  async requery(): Promise<Snapshot> {
    if (this.#phase.is === 'ended') return this.snapshot;
    const evidence = new EvidenceWait(this.#world.clock.now(), this.#loadMs);
    this.#world.transport.connection.allowLogin();
    this.#store.refresh('all');
    this.#pacer.soon();
    await this.#requeries.add(evidence);
    return this.snapshot;
  }

  /** Reads its files again, and goes on with what they now say. If they cannot be read it rejects, and says so. */
  async reload(): Promise<void> {
    const reload: { problem?: string } = (this.#reload = {});
    try {
      const plan = await this.#world.replan();
      if (reload === this.#reload && this.#phase.is === 'waiting') this.#tracker.follow(plan);
    } catch (error) {
      reload.problem = `The wait goes on with its files as they were, since they cannot be read. ${messageOf(error)}`;
      throw error;
    } finally {
      this.#pacer.soon();
    }
  }

  get #ownNotes(): string[] {
    const endingNote = this.#phase.is === 'explaining' ? this.#phase.ending.note : undefined;
    return [...this.#store.notes, this.#reload.problem, endingNote].filter((note) => note !== undefined);
  }

  get #essentialReads(): NeededRead[] {
    return this.#store.reads.filter(({ need }) => need !== 'evidence');
  }

  #connection(): ConnectionState {
    const { transport, clock } = this.#world;
    const { denial, isLoaded } = this.#tracker.progress;
    if (denial) return { state: 'lost', message: denial };
    const lost = lostConnection(this.#essentialReads, transport, clock.now(), this.#requeries.missedAt);
    return lost ?? { state: isLoaded ? 'live' : 'connecting' };
  }

  #step(): void {
    const { clock, transport } = this.#world;
    const now = clock.now();
    if (now - this.#steppedAt > sleptMs && this.#phase.is === 'waiting') this.#store.interrupt();
    this.#judge(now, this.#options.yields ? now + sliceMs : Infinity);
    const reads = this.#essentialReads;
    this.#noteFirstRead(now, reads);
    const refusal = this.#refusal(reads);
    if (refusal) return this.#finish('error', refusal);

    const decisionAt = this.#terms.timeoutMs < Infinity ? this.#decide(now, reads) : Infinity;
    if (this.#phase.is === 'ended') return;
    this.#store.reconcile();
    const explainedAt = this.#phase.is === 'explaining' ? this.#evidenceEndsAt(this.#phase.evidence, now) : Infinity;
    if (this.#phase.is === 'explaining' && explainedAt <= now) return this.#finishExplained(this.#phase.ending);

    this.#requeries.answer(now, this.#essentialReads, (evidence) => this.#evidenceEndsAt(evidence, now) <= now);
    if (this.#options.keepEvidence && this.#outcome.isDeploying) this.#earlier.note(this.#tracker.rows);
    this.#announce();
    this.#steppedAt = clock.now();
    const recheckAt = this.#tracker.nextAt - transport.connection.clockOffsetMs;
    this.#pacer.at(Math.min(decisionAt, explainedAt, recheckAt, now + tickMs));
  }

  #judge(now: number, yieldAt: number): void {
    const { clock, transport } = this.#world;
    const isOutOfTime = yieldAt < Infinity ? () => clock.now() >= yieldAt : () => false;
    const moment = {
      now: now + transport.connection.clockOffsetMs,
      elapsedMs: now - this.#startedAt,
      isDeploying: this.#outcome.isDeploying,
    };
    do {
      this.#tracker.update(moment, isOutOfTime);
      this.#store.regroup();
    } while (!this.#tracker.progress.isUpToDate && !isOutOfTime());
  }

  #noteFirstRead(now: number, reads: NeededRead[]): void {
    const { isLoaded, isComplete, isUpToDate, unready } = this.#tracker.progress;
    if (isLoaded || !isComplete || !isUpToDate) return;
    const isAwaited = ({ sync, failure, readingSince = now }: NeededRead) =>
      sync.is === 'never' && !failure && !(unready > 0 && now - readingSince > firstReadPatienceMs);
    if (reads.some(isAwaited)) return;
    this.#tracker.markLoaded();
    this.#loadMs = now - this.#startedAt;
  }

  /** A monitor that has worked stays on, and shows a refusal as a lost connection. */
  #refusal(reads: NeededRead[]): WaitError | undefined {
    const { denial, isLoaded } = this.#tracker.progress;
    if (isLoaded && this.#terms.timeoutMs === Infinity) return undefined;
    return refusalOf(denial, reads);
  }

  /** Carries out the next decision, and tells when another is due. */
  #decide(now: number, reads: NeededRead[]): number {
    const { progress } = this.#tracker;
    const earlier = this.#phase.is === 'explaining' ? this.#phase : undefined;
    // What turns ready while the causes are gathered would leave a timeout with nothing to name.
    if (earlier && (earlier.ending.outcome !== 'timeout' || progress.unready > 0)) return Infinity;
    const decision = this.#outcome.decide(now, progress, reads);
    if (decision.is === 'wait') {
      this.#phase = { is: 'waiting' };
      if (decision.rewatch) this.#store.rewatch();
      if (decision.reread) this.#store.refresh(decision.reread);
      return decision.until;
    }
    const { ending } = decision;
    this.#phase = { is: 'explaining', ending, evidence: earlier?.evidence ?? new EvidenceWait(now, this.#loadMs) };
    if (ending.outcome === 'ready') this.#finish('ready');
    if (ending.unanswered) {
      const error = errorOf(ending.unanswered, this.#world.transport);
      this.#finish('error', error, lostAs(error, ending.unanswered));
    }
    return Infinity;
  }

  #evidenceEndsAt(evidence: EvidenceWait, now: number): number {
    const endsAt = evidence.endsAt(now, this.#store.awaited(evidence.since));
    return this.#tracker.progress.isUpToDate || now > evidence.since + rereadMs ? endsAt : Math.max(endsAt, now + 1);
  }

  #finishExplained({ outcome }: Ending): void {
    this.#store.stopAwaiting();
    this.#judge(this.#world.clock.now(), Infinity);
    this.#finish(outcome);
  }

  #announce(): void {
    const shown = JSON.stringify([this.#tracker.version, this.#ownNotes, this.#connection(), this.#outcome.readySince]);
    if (shown !== this.#shown) this.#updates.call();
    this.#shown = shown;
  }

  #guarded(work: () => void): void {
    try {
      if (this.#phase.is !== 'ended') work();
    } catch (error) {
      this.#finish('error', thrownError(error));
    }
  }

  #finish(outcome: Outcome, error?: WaitError, connection = this.#connection()): void {
    if (this.#phase.is === 'ended') return;
    if (this.#tracker.progress.isComplete) this.#tracker.markLoaded();
    const snapshot = { ...this.snapshot, outcome, connection, error };
    if (this.#options.keepEvidence && outcome !== 'ready')
      snapshot.evidence = savedEvidence(snapshot, this.#tracker, this.#earlier.rows);
    this.#phase = { is: 'ended', snapshot };
    this.#pacer.stop();
    this.#updates.stop();
    this.#store.close();
    this.#world.transport.connection.close(outcome !== 'cancelled' && outcome !== 'error');
    this.#requeries.close();
    this.#resolve(snapshot);
  }
}
