import type { Reference } from '../../definition/names.ts';
import type { Target } from '../../definition/targets.ts';
import { InputError } from '../../input/error.ts';
import { assumedType, type ResourceType } from '../../kubernetes/kinds.ts';
import { wantsDeletion } from '../../readiness/judge.ts';
import type { Board } from './board.ts';
import type { Cell } from './cell.ts';
import { KindSet, type Owner } from './kind-set.ts';
import { Vacancy, type Lack } from './vacancy.ts';

/** One target: its objects of each kind, and what it lacks. */
export class TargetSet implements Owner {
  readonly board: Board;
  readonly target: Target;
  readonly namespace: string | undefined;
  readonly exclude: readonly Reference[];
  /** Why it cannot be read, if so. */
  denial?: string;
  isLoading = true;
  readonly #sets: KindSet[];
  readonly #vacancy: Vacancy;

  constructor(board: Board, target: Target, defaultNamespace: string, exclude: readonly Reference[]) {
    this.board = board;
    this.target = target;
    this.namespace = target.allNamespaces ? undefined : (target.namespace ?? defaultNamespace);
    this.exclude = exclude;
    this.#sets = target.kinds.map((kind) => new KindSet(this, kind));
    this.#vacancy = new Vacancy(board, target, this.namespace);
  }

  get isExcluded(): boolean {
    return this.#sets.every(({ standing }) => standing.is === 'excluded');
  }

  get cells(): Cell[] {
    return [...this.#sets.flatMap(({ members }) => [...members.values()]), this.#vacancy];
  }

  get types(): ResourceType[] {
    return this.#sets.map(({ type, kind }) => type ?? assumedType(kind));
  }

  /** Takes it out of the wait. */
  close(): void {
    for (const cell of this.cells) cell.withdraw();
    for (const set of this.#sets) set.close();
  }

  recount(): void {
    this.isLoading = this.#sets.some(({ standing }) => standing.is === 'loading');
    const denials = this.#sets.flatMap(({ standing }) => (standing.is === 'denied' ? [standing.problem] : []));
    // The user did not ask for each kind of a namespace, so the wait makes do with those that may be read.
    const makesDo = this.target.includes && denials.length < this.#sets.length;
    this.denial = makesDo ? undefined : denials[0];
    if (this.isLoading) return;
    if (makesDo) for (const problem of denials) this.board.notes.add(`${problem}, so the wait leaves them out.`);
    this.#vacancy.describe(this.#lack());
  }

  #lack(): Lack | undefined {
    const { goals, min, declared } = this.target;
    const isDeletion = wantsDeletion(goals);
    for (const { kind, standing } of this.#sets) {
      if (standing.is !== 'unknown') continue;
      const { hint = '', doubt } = standing.unknown;
      // A slip in the kind would otherwise pass at once.
      if (isDeletion && !declared && !doubt)
        throw new InputError(`Unknown kind "${kind.kind}", so its deletion cannot be waited for. ${hint}`);
      return { kind, unknown: standing.unknown };
    }
    const loaded = this.#sets.filter(({ standing, isSet }) => standing.is === 'loaded' && isSet);
    const found = loaded.reduce((sum, { size }) => sum + size, 0);
    return isDeletion || loaded.length === 0 || found >= min
      ? undefined
      : { types: loaded.map(({ type }) => type!), found, hasPassedOver: loaded.some((set) => set.hasPassedOver) };
  }
}
