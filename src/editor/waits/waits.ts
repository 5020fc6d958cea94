import { setMaxListeners } from 'node:events';
import { EventEmitter } from 'vscode';
import { record, text } from '../../kubernetes/fields.ts';
import { messageOf } from '../../text/words.ts';
import type { BrowseOptions } from '../../wait/browse.ts';
import type { Snapshot } from '../../wait/snapshot.ts';
import type { StartOptions } from '../../wait/start.ts';
import { refreshMs } from '../refresher.ts';
import { fromSetting } from '../settings.ts';
import { leftStale } from '../staleness.ts';
import { lastSnapshot } from './outcome.ts';
import { keyOf, pinned, startOptions, withDefaultTimeout, type Place, type WaitRequest } from './request.ts';
import { Wait, type Origin } from './wait.ts';

export type WaitEvent =
  /** `replaced` are the waits whose place it takes. */
  | { type: 'started'; wait: Wait; replaced: readonly Wait[] }
  | { type: 'removed'; wait: Wait }
  /** `before` is the snapshot that the wait's latest has replaced, or for a re-query the one last reported. */
  | { type: 'changed' | 'ended' | 'requeried'; wait: Wait; before: Snapshot };

export interface Caller extends Pick<StartOptions, 'signal' | 'onUpdate' | 'mayRunPrograms'>, Origin {
  /** Picks the waits that give way to the new one, besides ended ones that did the same. */
  replaces?: (old: Wait, started: Wait) => boolean;
  /** The context and namespace for a request that names none. Default: the kubeconfig's current ones. */
  place?: Place;
}

const mostEnded = 20;
/** Someone is watching, so a read of a re-query gets less time than that of a wait. */
const requeryMs = 8_000;

export const doTheSame = (a: Wait, b: Wait) => keyOf(a.repeat) === keyOf(b.repeat);

/** The window's waits: the one store behind every view. */
export class Waits {
  readonly #events = new EventEmitter<WaitEvent>();
  readonly #prompts = new EventEmitter<string>();
  readonly #lifetime = new AbortController();
  readonly onEvent = this.#events.event;
  /** What a login plugin has to say to the user. */
  readonly onPrompt = this.#prompts.event;
  /** For any read of a cluster: it shows a login's prompts, and ends with the window. */
  readonly readOptions: BrowseOptions & { signal: AbortSignal } = {
    signal: this.#lifetime.signal,
    onPrompt: (text) => this.#prompts.fire(text),
  };
  /** The newest first. */
  all: readonly Wait[] = [];
  #ticker?: NodeJS.Timeout;

  constructor() {
    setMaxListeners(0, this.#lifetime.signal);
  }

  get running(): Wait[] {
    return this.all.filter(({ isRunning }) => isRunning);
  }

  /** Resolves once the wait is under way. Bad input rejects, with an `InputError`. */
  async start(request: WaitRequest, caller: Caller = {}): Promise<Wait> {
    const { signal, onUpdate, place, replaces, mayRunPrograms } = caller;
    const controller = new AbortController();
    const signals = [controller.signal, this.#lifetime.signal, ...(signal ? [signal] : [])];
    const placed = place ? pinned(request, place) : request;
    const session = await this.#open(placed, {
      ...(mayRunPrograms === false && { mayRunPrograms }),
      signal: AbortSignal.any(signals),
      onUpdate: (snapshot) => {
        this.#show('changed', wait, snapshot);
        onUpdate?.(snapshot);
      },
    });
    const wait = new Wait(request, pinned(placed, session.access), session, controller, caller);
    const replaced = this.all.filter((old) => (!old.isRunning && doTheSame(old, wait)) || replaces?.(old, wait));
    const oldest = this.all.filter((old) => !old.isRunning && !replaced.includes(old)).slice(mostEnded);
    this.all = [wait, ...this.all];
    this.#events.fire({ type: 'started', wait, replaced });
    this.remove([...replaced, ...oldest]);
    void wait.done.then((last) => this.#show('ended', wait, (wait.reported = last)));
    return wait;
  }

  async requery(wait: Wait): Promise<void> {
    const { session, snapshot: asked } = wait;
    const answer = await (session?.requery() ?? this.#queryEnded(wait));
    // A wait that ended meanwhile has given its report.
    if (session && answer.outcome) return;
    const before = wait.reported ?? asked;
    if (answer.connection.state !== 'lost') wait.reported = answer;
    if (session) this.#show('changed', wait, answer);
    this.#show('requeried', wait, answer, before);
  }

  /** Has a running wait follow its files as they are now, and marks an ended one as behind them. Never rejects. */
  async filesChanged(wait: Wait): Promise<void> {
    const { session } = wait;
    try {
      await session?.reload();
      const isFollowed = session !== undefined && (wait.session !== undefined || session.plan !== wait.plan);
      wait.plan = session?.plan ?? wait.plan;
      wait.files = { are: isFollowed ? 'current' : 'changed' };
    } catch (error) {
      wait.files = { are: 'unreadable', why: messageOf(error) };
    }
    this.#show('changed', wait, wait.session?.snapshot ?? wait.snapshot);
  }

  remove(waits: readonly Wait[]): void {
    this.all = this.all.filter((wait) => !waits.includes(wait));
    for (const wait of waits) {
      wait.cancel();
      this.#events.fire({ type: 'removed', wait });
    }
    this.#tickWhileStale();
  }

  dispose(): void {
    // First, so that the end of the window does not pass for the user cancelling each monitor.
    this.#events.dispose();
    this.#prompts.dispose();
    this.remove(this.all);
    this.#lifetime.abort();
    void import('../../cluster/connection.ts').then(({ Connection }) => Connection.closeIdle());
  }

  async #queryEnded(wait: Wait): Promise<Snapshot> {
    const query = await this.#open({ ...wait.repeat, mode: 'query' }, { requestTimeoutMs: requeryMs });
    const answer = await lastSnapshot(query);
    if (answer.error && wait.snapshot.loaded) return leftStale(wait.snapshot, answer.error.message);
    wait.plan = query.plan;
    wait.files = { are: 'current' };
    return answer;
  }

  async #open(request: WaitRequest, options: StartOptions) {
    const { startWait } = await import('../../wait/start.ts');
    const all = { ...startOptions(request), ...this.readOptions, updateMs: refreshMs, yields: true, ...options };
    return startWait(withDefaultTimeout(request.definition), all).catch(async (error: unknown) => {
      const { resolveAccess } = await import('../../cluster/access/access.ts');
      const context = text(record(request.definition).context) || undefined;
      // If the user's kubeconfig cannot be used, say that, with the way to its setting.
      if (!request.kubeconfig) fromSetting('kubeconfig', () => resolveAccess(context, all));
      throw error;
    });
  }

  #show(type: 'changed' | 'ended' | 'requeried', wait: Wait, snapshot: Snapshot, before = wait.snapshot): void {
    wait.snapshot = snapshot;
    // A notification's Re-query button outlives the wait's row.
    if (this.all.includes(wait) || type === 'requeried') this.#events.fire({ type, wait, before });
    this.#tickWhileStale();
  }

  /** Nothing changes while the cluster is away, but the age of what is shown. */
  #tickWhileStale(): void {
    const stale = () => this.running.filter(({ snapshot }) => snapshot.connection.state === 'lost');
    if (stale().length > 0) {
      this.#ticker ??= setInterval(() => stale().forEach((wait) => this.#show('changed', wait, wait.run)), 1000);
    } else {
      clearInterval(this.#ticker);
      this.#ticker = undefined;
    }
  }
}
