import type { Store } from '../../cluster/store.ts';
import type { Plan } from '../../definition/plan.ts';
import { declaredTargets, type Target } from '../../definition/targets.ts';
import { InputError } from '../../input/error.ts';
import { findType, wellKnownTypes } from '../../kubernetes/kinds.ts';
import { compareStates } from '../../readiness/state.ts';
import { suggesting } from '../../text/near-match.ts';
import type { Resource, Snapshot } from '../snapshot.ts';
import { Board, type Settings } from './board.ts';
import { Release } from './release.ts';
import { TargetSet } from './target-set.ts';

export type Tally = Pick<Snapshot, 'resources' | 'ready' | 'total' | 'namespace'>;

/** The state of every resource of a plan, kept in step with a store. It has no clock and does no I/O of its own. */
export class Tracker {
  readonly board: Board;
  readonly #ownSets: TargetSet[];
  readonly #exclude: Plan['exclude'];
  readonly #releases: Release[];
  /** Targets that cannot tell yet, or any more, what their objects are. */
  #unsettled: { isLoading: boolean; denial?: string }[] = [{ isLoading: true }];
  #tally?: { version: number; tally: Tally };

  constructor(
    plan: Plan,
    store: Store,
    namespace: string,
    settings: Pick<Settings, 'mode' | 'logs' | 'revealSecrets' | 'userRules'>,
    wake = () => {},
  ) {
    const [first, second] = plan.targets;
    const alone = !second && first?.name !== undefined && !first.declared && plan.releases.length === 0;
    const board = (this.board = new Board(store, { ...settings, alone, settle: plan.stableForMs === undefined }, wake));
    const setsOf = (targets: Target[]) =>
      targets.map((target) => new TargetSet(board, target, namespace, plan.exclude));
    this.#exclude = plan.exclude;
    this.#ownSets = setsOf(plan.targets);
    for (const note of plan.notes) board.notes.add(note);
    this.#releases = plan.releases.map(
      ({ name, criteria }) =>
        new Release(board, {
          name,
          namespace: criteria.namespace ?? namespace,
          wantsReady: criteria.goals.for.some(({ type }) => type === 'ready'),
          setsFor: (resources) => setsOf(declaredTargets(resources, criteria, plan.definition)),
        }),
    );
  }

  get #sets(): TargetSet[] {
    return [...this.#ownSets, ...this.#releases.flatMap(({ sets }) => sets)];
  }

  /** Whether it is known which resources there are. */
  get isComplete(): boolean {
    return this.#unsettled.length === 0;
  }

  /** Why a target cannot be read, if one cannot. */
  get denial(): string | undefined {
    return this.#unsettled.find(({ denial }) => denial)?.denial;
  }

  /** When time alone will next change a verdict, by the cluster's clock. */
  get recheckAt(): number {
    let soonest = Infinity;
    for (const at of this.board.rechecks.values()) soonest = Math.min(soonest, at);
    return soonest;
  }

  /** Judges again whatever has changed or come due. */
  update(now: number, elapsedMs: number): void {
    const { board } = this;
    Object.assign(board, { now, elapsedMs });
    for (const [cell, at] of board.rechecks) if (at <= now) board.staleCells.add(cell);
    for (const set of board.postponedSets) board.staleSets.add(set);
    board.postponedSets.clear();
    const hadStaleSets = board.staleSets.size > 0;
    while (board.hasWork) {
      for (const set of board.staleSets) {
        board.staleSets.delete(set);
        set.update();
      }
      for (const cell of board.staleCells) cell.update();
    }
    if (!hadStaleSets) return;
    const wasComplete = this.isComplete;
    this.#unsettled = [...this.#releases, ...this.#sets].filter(({ isLoading, denial }) => isLoading || denial);
    if (this.isComplete && !wasComplete) this.#checkExclusions();
  }

  #checkExclusions(): void {
    const sets = this.#sets;
    if (sets.every(({ isExcluded }) => isExcluded)) throw new InputError('"exclude" leaves nothing to wait for.');
    if (this.#exclude.length === 0) return;
    const types = [...wellKnownTypes, ...sets.flatMap((set) => set.types)];
    const names = types.flatMap(({ kind, shortNames }) => [kind.toLowerCase(), ...shortNames]);
    for (const { kind } of this.#exclude.filter((each) => !findType(types, each)))
      this.board.notes.add(suggesting(`"exclude" names "${kind}", which is no kind of this wait`, kind, names));
  }

  /** Every resource once. One that several targets pick stands as the worst of them sees it. */
  get tally(): Tally {
    const { version } = this.board;
    if (this.#tally?.version !== version) this.#tally = { version, tally: this.#count() };
    return this.#tally.tally;
  }

  #count(): Tally {
    const byId = new Map<string, Resource>();
    for (const { cells } of [...this.#sets, ...this.#releases.map(({ hold }) => ({ cells: [hold] }))]) {
      for (const { resource } of cells) {
        const other = resource && byId.get(resource.id);
        if (resource && (!other || compareStates(resource.state, other.state) < 0)) byId.set(resource.id, resource);
      }
    }
    const resources = [...byId.values()];
    const namespaces = new Set<string>();
    let [ready, total] = [0, 0];
    for (const { state, lacking = 1, namespace } of resources) {
      total += lacking;
      if (state === 'ready') ready += lacking;
      if (namespace) namespaces.add(namespace);
    }
    return { resources, ready, total, namespace: namespaces.size === 1 ? [...namespaces][0] : undefined };
  }
}
