import { Reader } from '../../cluster/reader.ts';
import type { Reference } from '../../definition/names.ts';
import type { Target } from '../../definition/targets.ts';
import { InputError } from '../../input/error.ts';
import { assumedType, wellKnownType, type ResourceType } from '../../kubernetes/kinds.ts';
import { idOf, type KubeObject } from '../../kubernetes/object.ts';
import { isKind } from '../../kubernetes/ref.ts';
import { coveringOwnerOf } from '../../readiness/coverage.ts';
import { wantsDeletion, wantsReadiness } from '../../readiness/judge.ts';
import { meantKind } from '../../text/near-match.ts';
import { customResources, Owners, rollingWorkloads } from './owners.ts';
import type { Row } from './resource-table.ts';
import { Selection, type SelectionParent } from './selection.ts';
import { Shortfall, type Lack } from './shortfall.ts';
import { StoreLookup } from './store-lookup.ts';
import type { TrackedObject } from './tracked-object.ts';
import type { Tracking } from './tracking.ts';
import type { Work } from './work-queue.ts';

/** One target: its objects of each kind, and what it lacks. */
export class TrackedTarget implements SelectionParent, Work {
  readonly stage = 'verdict';
  readonly target: Target;
  readonly namespace: string | undefined;
  readonly exclude: readonly Reference[];
  readonly #tracking: Tracking;
  readonly #reader = new Reader(() => this.#tracking.queue.add(this));
  readonly #shortfall: Shortfall;
  readonly #owners?: Owners;
  #selections: Selection[];
  #hasLoaded = false;
  #warning?: string;

  constructor(tracking: Tracking, target: Target, exclude: readonly Reference[]) {
    this.#tracking = tracking;
    this.target = target;
    this.namespace = target.allNamespaces ? undefined : (target.namespace ?? tracking.settings.namespace);
    this.exclude = exclude;
    this.#selections = target.kinds.map((kind) => new Selection(tracking, this, kind));
    this.#shortfall = new Shortfall(tracking, target, this.namespace);
    if (target.includes && wantsReadiness(target.goals)) this.#owners = new Owners(tracking, this, customResources);
    // When a deploy command exits, a controller may have yet to replace the Pods that it has outdated.
    else if (tracking.settings.hasDeploy && target.name === undefined && !wantsDeletion(target.goals))
      this.#owners = new Owners(tracking, this, rollingWorkloads);
  }

  get isLoading(): boolean {
    return this.#all.some(({ state }) => state.is === 'loading');
  }

  get isExcluded(): boolean {
    return this.#selections.every(({ state }) => state.is === 'excluded');
  }

  /** Why it cannot be read, if so. The user did not ask for each kind of a namespace, so there some may be denied. */
  get denial(): string | undefined {
    const denials = denialsOf(this.#selections);
    return this.target.includes && denials.length < this.#selections.length ? undefined : denials[0];
  }

  get notes(): string[] {
    if (this.denial) return [];
    return denialsOf(this.#all).map((why) => `${why}, so the wait leaves them out.`);
  }

  get warning(): string | undefined {
    return this.#warning;
  }

  get members(): TrackedObject[] {
    return this.#all.flatMap(({ members }) => [...members.values()]);
  }

  get rows(): Row[] {
    return [...this.members.map(({ row }) => row), this.#shortfall.row];
  }

  get types(): ResourceType[] {
    return this.#all.map(({ state, kind }) => (state.is === 'loaded' ? state.type : assumedType(kind)));
  }

  get #all(): Selection[] {
    return this.#owners ? [...this.#selections, ...this.#owners.selections] : this.#selections;
  }

  /** Takes it out of the wait. */
  close(): void {
    for (const selection of this.#all) selection.close();
    this.#shortfall.set(undefined);
    this.#reader.unsubscribe();
    this.#tracking.queue.forget(this);
  }

  onObject(object: KubeObject): void {
    this.#owners?.join(object);
  }

  isCovered(object: KubeObject, reader: Reader): boolean | undefined {
    const { includes, selector, fieldSelector } = this.target;
    // Which runs of a CronJob count is for `includes` to say.
    const owner = includes && !isKind(object, 'Job') && coveringOwnerOf(object);
    if (!owner) return false;
    const query = {
      type: wellKnownType(owner.kind),
      namespace: this.namespace,
      labels: selector,
      fields: fieldSelector,
    };
    const owners = this.#tracking.store.indexer(query, 'target', reader);
    if (owners.state.is !== 'loaded') return owners.state.is === 'unreadable' ? false : undefined;
    // With nothing picked out, an owner that is not there has yet to be seen, or is gone and takes this with it.
    return (
      !(selector ?? fieldSelector) || owners.get(idOf({ ...object.metadata, name: owner.name }), reader) !== undefined
    );
  }

  recount(): void {
    this.#expandCategories();
    if (this.#selections.some(({ state }) => state.is === 'loading')) return;
    this.#shortfall.set(this.#lack());
    if (!this.#hasLoaded && wantsDeletion(this.target.goals)) this.#tracking.queue.add(this);
    this.#hasLoaded = true;
  }

  /** A misspelt namespace is empty, so a wait for deletion there passes at once. */
  update(): void {
    this.#reader.unsubscribe();
    const isEmpty = this.members.every(({ object }) => !object) && this.types.some(({ namespaced }) => namespaced);
    if (!isEmpty || !this.namespace) return;
    const read = new StoreLookup(this.#tracking, 'related', this.#reader).get('Namespace', undefined, this.namespace);
    if (read.is !== 'pending') this.#reader.unsubscribe();
    if (read.is === 'absent')
      this.#warning = `Namespace "${this.namespace}" does not exist, so there was nothing to delete.`;
  }

  #expandCategories(): void {
    if (!this.#selections.some(({ state }) => state.is === 'category')) return;
    this.#selections = this.#selections.flatMap((selection) => {
      const { state, kind } = selection;
      if (state.is !== 'category') return selection;
      if (this.target.name !== undefined)
        throw new InputError(`"${kind.kind}" is a category of kinds, so it takes no name.`);
      selection.close();
      return state.types.map((type) => new Selection(this.#tracking, this, type));
    });
  }

  #lack(): Lack | undefined {
    const { goals, min, declared } = this.target;
    const isDeletion = wantsDeletion(goals);
    const types: ResourceType[] = [];
    let found = 0;
    for (const { kind, state, size } of this.#selections) {
      if (state.is === 'loaded' && state.isSet) {
        found += size;
        types.push(state.type);
      }
      if (state.is !== 'unknown') continue;
      // A mistyped kind would otherwise pass at once.
      if (isDeletion && !declared && !state.doubt)
        throw new InputError(
          `Unknown kind "${kind.kind}", so its deletion cannot be waited for. ${meantKind(state.meant) ?? ''}`,
        );
      return { of: 'kind', kind, unknown: state };
    }
    if (isDeletion || types.length === 0 || found >= min) return undefined;
    return { of: 'objects', types, found, hasPassedOver: this.#selections.some((each) => each.hasPassedOver) };
  }
}

const denialsOf = (selections: Selection[]) =>
  selections.flatMap(({ state }) => (state.is === 'denied' ? state.why : []));
