import { Reader } from '../../cluster/reader.ts';
import type { Resource, StateChange } from '../snapshot.ts';
import type { Board } from './board.ts';

export interface Standing {
  recheckAt?: number;
  /** It waits only for related objects to be read, and may well be ready. */
  isProvisional?: boolean;
  /** It can hold the wait, but never fail it. */
  isHarmless?: boolean;
}

const longestHistory = 50;

/** One line of a wait: it works out a resource, and does so again when something that it read changes. */
export abstract class Cell extends Reader {
  /** Absent while it has no part in the wait. */
  resource?: Resource;
  protected readonly board: Board;
  #history?: StateChange[];

  constructor(board: Board) {
    super();
    this.board = board;
  }

  protected abstract assess(): void;

  invalidate(): void {
    this.board.staleCells.add(this);
    this.board.wake();
  }

  update(): void {
    this.board.staleCells.delete(this);
    this.board.rechecks.delete(this);
    this.unsubscribe();
    this.assess();
  }

  /** Takes it out of the wait. */
  withdraw(): void {
    const { board } = this;
    this.unsubscribe();
    for (const index of [board.staleCells, board.unready, board.rechecks, board.blocked]) index.delete(this);
    if (this.resource) board.version++;
    this.resource = undefined;
  }

  protected publish(
    resource: Omit<Resource, 'history'>,
    { recheckAt = Infinity, isProvisional, isHarmless }: Standing = {},
  ): void {
    const { board } = this;
    const { state } = resource;
    if (!this.#history || state !== this.#history.at(-1)?.state) {
      const earlier = this.#history?.slice(1 - longestHistory) ?? [];
      this.#history = board.isLoaded ? [...earlier, { state, atMs: board.elapsedMs }] : [{ state, atMs: 0 }];
    }
    this.resource = Object.assign(resource, { history: this.#history });
    board.version++;

    const isUnready = state !== 'ready' && !isProvisional;
    board.hasDropped ||= isUnready;
    board.hasFailed ||= state === 'failed';
    if (isUnready) board.unready.add(this);
    else board.unready.delete(this);
    if (recheckAt < Infinity) board.rechecks.set(this, recheckAt);
    if (state !== 'blocked' || isHarmless) board.blocked.delete(this);
    else if (!board.blocked.has(this)) board.blocked.set(this, board.elapsedMs);
  }
}
