import { EventEmitter, type Disposable, type Memento } from 'vscode';
import { keyOf, type WaitRequest } from './request.ts';
import { fromStorage, toStorage } from './stored.ts';
import type { WaitEvent, Waits } from './waits.ts';

const storageKey = 'waits';
const mostRecent = 8;

const without = (list: readonly WaitRequest[], request: WaitRequest) =>
  list.filter((each) => keyOf(each) !== keyOf(request));

/** What survives a reload. */
export class Memory {
  readonly #changes = new EventEmitter<void>();
  readonly onDidChangePaused = this.#changes.event;
  /** The newest first. */
  recent: readonly WaitRequest[];
  /** Monitors that ran when the window closed. They stay off the cluster until the user resumes them. */
  paused: readonly WaitRequest[];
  readonly #storage: Memento;
  readonly #waits: Waits;
  readonly #listener: Disposable;

  constructor(storage: Memento, waits: Waits) {
    this.#storage = storage;
    this.#waits = waits;
    this.#listener = waits.onEvent((event) => this.#note(event));
    ({ recent: this.recent, monitors: this.paused } = fromStorage(storage.get(storageKey)));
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
    const value = toStorage({ recent: this.recent, monitors: [...running, ...this.paused] });
    if (JSON.stringify(value) !== JSON.stringify(this.#storage.get(storageKey)))
      void this.#storage.update(storageKey, value);
  }
}
