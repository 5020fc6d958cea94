import { Reader, type Change } from '../../cluster/reader.ts';
import { tooManyObjects } from '../../cluster/requests.ts';
import { Need, type UnknownKind } from '../../cluster/store.ts';
import { refersTo, type Reference } from '../../definition/names.ts';
import type { Target } from '../../definition/targets.ts';
import { limits } from '../../input/limits.ts';
import { assumedType, type KindName, type ResourceType } from '../../kubernetes/kinds.ts';
import { idOf, type KubeObject } from '../../kubernetes/object.ts';
import { allOf, fieldIs } from '../../kubernetes/selector.ts';
import type { Board } from './board.ts';
import { Member, type Membership } from './member.ts';

export interface Owner {
  readonly board: Board;
  readonly target: Target;
  /** Absent for every namespace. */
  readonly namespace: string | undefined;
  readonly exclude: readonly Reference[];
  /** Called when a set's standing, or its size, may have changed. */
  recount(): void;
}

export type KindStanding =
  | { is: 'loading' | 'loaded' | 'excluded' }
  | { is: 'unknown'; unknown: UnknownKind }
  | { is: 'denied'; problem: string };

/** A monitor shares its process with an editor, so it judges a list this many objects at a time. */
const mostAtOnce = 250;

/** The objects of one kind that a target selects, kept up to date one change at a time. */
export class KindSet extends Reader implements Membership {
  readonly kind: KindName;
  readonly target: Target;
  readonly members = new Map<string, Member>();
  type?: ResourceType;
  standing: KindStanding = { is: 'loading' };
  isSet = true;
  /** Whether a match came too late for a snapshot. */
  hasPassedOver = false;
  /** Members that are there, but have no part in the wait. */
  readonly #excused = new Set<Member>();
  readonly #owner: Owner;
  #changes: Change[] = [];
  #mustResync = true;
  #hasLoaded = false;
  /** Whether a list is still among `#changes`. */
  #isFilling = false;

  constructor(owner: Owner, kind: KindName) {
    super();
    this.#owner = owner;
    this.kind = kind;
    this.target = owner.target;
    owner.board.staleSets.add(this);
  }

  /** How many count towards `min`. */
  get size(): number {
    return this.members.size - this.#excused.size;
  }

  invalidate(change?: Change): void {
    if (change) this.#changes.push(change);
    else this.#mustResync = true;
    this.#owner.board.staleSets.add(this);
    this.#owner.board.wake();
  }

  update(): void {
    for (const { id, object, isGone } of this.#changes.splice(0, this.#isFilling ? mostAtOnce : Infinity)) {
      this.#observe(id, object, isGone);
      this.#owner.recount();
    }
    if (this.#isFilling) {
      if (this.#changes.length > 0) return this.#postpone();
      [this.#isFilling, this.#hasLoaded, this.standing] = [false, true, { is: 'loaded' }];
      this.#owner.recount();
    }
    if (!this.#mustResync) return;
    this.#mustResync = false;
    this.unsubscribe();
    this.standing = this.#resync();
    this.#owner.recount();
  }

  has(object: KubeObject): boolean {
    return this.members.get(idOf(object.metadata))?.holds(object) ?? false;
  }

  release(member: Member): void {
    member.withdraw();
    if (member.isGone) {
      this.members.delete(idOf(member));
      this.#excused.delete(member);
      this.#owner.board.members--;
    } else this.#excused.add(member);
    this.#owner.recount();
  }

  close(): void {
    const { board } = this.#owner;
    this.unsubscribe();
    board.staleSets.delete(this);
    board.members -= this.members.size;
  }

  #postpone(): void {
    this.#owner.board.postponedSets.add(this);
    this.#owner.board.wake();
  }

  #isExcluded(type: ResourceType, name: string | undefined): boolean {
    return this.#owner.exclude.some((each) => refersTo(each, type, name));
  }

  #resync(): KindStanding {
    const { store } = this.#owner.board;
    const { name, selector, fieldSelector } = this.target;
    if (this.#isExcluded(assumedType(this.kind), name)) return { is: 'excluded' };
    const type = store.resolve(this.kind, this);
    if (!type) return { is: 'loading' };
    if (!('plural' in type)) return { is: 'unknown', unknown: type };
    this.type = type;
    if (this.#isExcluded(type, name)) return { is: 'excluded' };

    const namespace = type.namespaced ? this.#owner.namespace : undefined;
    const one =
      name !== undefined && (!type.namespaced || namespace !== undefined)
        ? { namespace: namespace || undefined, name }
        : undefined;
    const fields = allOf(fieldSelector, name !== undefined && !one ? fieldIs('metadata.name', name) : undefined);
    const collection = store.collection(
      { type, namespace, labels: selector, fields, need: Need.target, narrow: one && { name: one.name } },
      this,
    );
    if (collection.state !== 'loaded')
      return collection.state === 'loading' ? { is: 'loading' } : { is: 'denied', problem: collection.problem };

    this.isSet = !one;
    if (one) {
      const object = collection.get(idOf(one), this);
      this.#memberFor(idOf(one), one).observe(object, !object, !this.#hasLoaded);
    } else {
      const objects = collection.all(this);
      for (const [id, member] of this.members)
        if (!objects.has(id) && !member.isGone) member.observe(undefined, true, false);
      if (objects.size > mostAtOnce && this.#owner.board.settings.mode === 'monitor') {
        this.#changes = Array.from(objects, ([id, object]) => ({ id, object, isGone: false }));
        this.#isFilling = true;
        this.#postpone();
        return { is: this.#hasLoaded ? 'loaded' : 'loading' };
      }
      for (const [id, object] of objects) this.#observe(id, object, false);
    }
    this.#hasLoaded = true;
    return { is: 'loaded' };
  }

  #memberFor(id: string, identity: { namespace?: string; name: string }): Member {
    const { board } = this.#owner;
    let member = this.members.get(id);
    if (!member) {
      if (++board.members > limits.objects) throw tooManyObjects();
      this.members.set(id, (member = new Member(board, this, this.type!, identity)));
    }
    this.#excused.delete(member);
    return member;
  }

  #observe(id: string, object: KubeObject, isGone: boolean): void {
    const { namespace, name } = object.metadata;
    const { includes, snapshot } = this.target;
    const isElsewhere = namespace !== undefined && namespace !== (this.#owner.namespace ?? namespace);
    const isOut = isGone || isElsewhere || includes?.(object) === false || this.#isExcluded(this.type!, name);
    const isLate = snapshot && this.#hasLoaded;
    if (!this.members.has(id) && (isOut || isLate)) return void (this.hasPassedOver ||= !isOut);
    this.#memberFor(id, object.metadata).observe(object, isOut, !this.#hasLoaded);
  }
}
