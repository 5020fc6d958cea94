import * as v from 'valibot';
import { EventEmitter, type Disposable, type Memento } from 'vscode';
import { definitionSchema } from '../../definition/schema.ts';
import { keyOf, type WaitRequest } from './request.ts';
import type { WaitEvent, Waits } from './waits.ts';

const storageKey = 'waits';
const mostRecent = 8;

const requests = v.array(
  v.object({
    definition: definitionSchema,
    mode: v.picklist(['wait', 'query', 'monitor']),
    name: v.optional(v.string()),
    folder: v.optional(v.string()),
    kubeconfig: v.optional(v.string()),
    kindInAnyGroup: v.optional(v.boolean()),
    notes: v.optional(v.array(v.string())),
  }),
);
const stored = v.object({ version: v.literal(1), recent: requests, monitors: requests });

const without = (list: readonly WaitRequest[], request: WaitRequest) =>
  list.filter((each) => keyOf(each) !== keyOf(request));

/** What survives a reload. It holds requests only, never what a cluster said. */
export class Memory {
  readonly #changes = new EventEmitter<void>();
  readonly onDidChangePaused = this.#changes.event;
  /** The newest first. */
  recent: readonly WaitRequest[] = [];
  /** Monitors that ran when the window closed. They stay off the cluster until the user resumes them. */
  paused: readonly WaitRequest[] = [];
  readonly #storage: Memento;
  readonly #waits: Waits;
  readonly #listener: Disposable;

  constructor(storage: Memento, waits: Waits) {
    this.#storage = storage;
    this.#waits = waits;
    this.#listener = waits.onEvent((event) => this.#note(event));
    // What another version wrote is left unread, rather than misread.
    const { success, output } = v.safeParse(stored, storage.get(storageKey));
    if (success) [this.recent, this.paused] = [output.recent, output.monitors];
  }

  forget(request: WaitRequest): void {
    this.paused = without(this.paused, request);
    this.#changes.fire();
    this.#save();
  }

  dispose(): void {
    this.#listener.dispose();
    this.#changes.dispose();
  }

  #note({ type, wait }: WaitEvent): void {
    if (type === 'changed' || type === 'requeried' || wait.isQuiet) return;
    if (type === 'started') this.recent = [wait.request, ...without(this.recent, wait.request)].slice(0, mostRecent);
    if (type === 'started' && wait.request.mode === 'monitor') this.forget(wait.repeat);
    else this.#save();
  }

  #save(): void {
    const running = this.#waits.running.map(({ repeat }) => repeat).filter(({ mode }) => mode === 'monitor');
    const value = { version: 1, recent: this.recent, monitors: [...running, ...this.paused] };
    if (JSON.stringify(value) !== JSON.stringify(this.#storage.get(storageKey)))
      void this.#storage.update(storageKey, value);
  }
}
