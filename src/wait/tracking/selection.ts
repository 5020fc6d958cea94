import Queue from 'yocto-queue';
import { Reader, type Change } from '../../cluster/reader.ts';
import type { UnknownKind } from '../../cluster/store.ts';
import { refersTo, type Reference } from '../../definition/names.ts';
import type { Target } from '../../definition/targets.ts';
import { assumedType, type KindName, type ResourceType } from '../../kubernetes/kinds.ts';
import { idOf, type KubeObject } from '../../kubernetes/object.ts';
import { allOf, fieldIs } from '../../kubernetes/selector.ts';
import { TrackedObject, type Membership } from './tracked-object.ts';
import type { Tracking } from './tracking.ts';
import type { Work } from './work-queue.ts';

/** What a selection knows of the target that it is part of. */
export interface SelectionParent {
  readonly target: Target;
  /** Absent for every namespace. */
  readonly namespace: string | undefined;
  readonly exclude: readonly Reference[];
  /** A selection's state, or its size, may have changed. */
  recount(): void;
  /** A selected object has a new state. */
  onObject(object: KubeObject): void;
  isCovered: Membership['isCovered'];
}

export type SelectionState =
  | { is: 'loading' | 'excluded' }
  /** `isSet`: objects join and leave, or else the target is one name. */
  | { is: 'loaded'; type: ResourceType; isSet: boolean }
  | { is: 'category'; types: ResourceType[] }
  | UnknownKind
  | { is: 'denied'; why: string };

/** The objects of one kind that a target selects, kept up to date one change at a time. */
export class Selection implements Work, Membership {
  readonly stage = 'membership';
  readonly kind: KindName;
  readonly target: Target;
  readonly members = new Map<string, TrackedObject>();
  /** Whether a match came too late for a snapshot. */
  hasPassedOver = false;
  readonly #tracking: Tracking;
  readonly #parent: SelectionParent;
  readonly #reader = new Reader((change) => this.#changed(change));
  /** Members that are there, but have no part in the wait. */
  readonly #excused = new Set<TrackedObject>();
  /** What is yet to be taken in, in order. `resync` stands for a change that is not of one object. */
  readonly #backlog = new Queue<Change | 'resync' | 'loaded'>();
  #isResyncDue = false;
  #state: SelectionState = { is: 'loading' };
  #hasLoaded = false;

  constructor(tracking: Tracking, parent: SelectionParent, kind: KindName) {
    this.#tracking = tracking;
    this.#parent = parent;
    this.kind = kind;
    this.target = parent.target;
    this.#changed();
  }

  get state(): SelectionState {
    return this.#state.is === 'loaded' && !this.#hasLoaded ? { is: 'loading' } : this.#state;
  }

  get isSet(): boolean {
    return this.#state.is !== 'loaded' || this.#state.isSet;
  }

  /** How many count towards `min`. */
  get size(): number {
    return this.members.size - this.#excused.size;
  }

  update(isOutOfTime: () => boolean): void {
    for (let next = this.#backlog.dequeue(); next; next = this.#backlog.dequeue()) {
      if (next === 'resync') this.#state = this.#resync();
      else if (next === 'loaded') this.#hasLoaded = true;
      else this.#observe(next);
      if (typeof next === 'string' || this.#hasLoaded) this.#parent.recount();
      if (this.#backlog.size > 0 && isOutOfTime()) return this.#tracking.queue.add(this);
    }
  }

  has(object: KubeObject): boolean {
    return this.members.get(idOf(object.metadata))?.holds(object) ?? false;
  }

  isCovered(object: KubeObject, reader: Reader): boolean | undefined {
    return this.#parent.isCovered(object, reader);
  }

  release(member: TrackedObject): void {
    member.withdraw();
    if (member.isGone) {
      this.members.delete(idOf(member));
      this.#excused.delete(member);
    } else this.#excused.add(member);
    this.#parent.recount();
  }

  close(): void {
    this.#backlog.clear();
    this.#reader.unsubscribe();
    this.#tracking.queue.forget(this);
    for (const member of this.members.values()) member.withdraw();
  }

  #changed(change?: Change): void {
    if (change ?? !this.#isResyncDue) this.#backlog.enqueue(change ?? 'resync');
    this.#isResyncDue ||= !change;
    this.#tracking.queue.add(this);
  }

  #isExcluded(type: ResourceType, name: string | undefined): boolean {
    return this.#parent.exclude.some((each) => refersTo(each, type, name));
  }

  #resync(): SelectionState {
    this.#isResyncDue = false;
    const { store } = this.#tracking;
    const { name, selector, fieldSelector } = this.target;
    this.#reader.unsubscribe();
    if (this.#isExcluded(assumedType(this.kind), name)) return { is: 'excluded' };
    const mapping = store.mapping(this.kind, 'target', this.#reader);
    if (mapping.is === 'pending' || mapping.is === 'unanswered') return { is: 'loading' };
    if (mapping.is !== 'type') return mapping;
    const { type } = mapping;
    if (this.#isExcluded(type, name)) return { is: 'excluded' };

    const namespace = type.namespaced ? this.#parent.namespace : undefined;
    const isOne = name !== undefined && (!type.namespaced || namespace !== undefined);
    const fields = allOf(fieldSelector, name !== undefined && !isOne ? fieldIs('metadata.name', name) : undefined);
    const isCompared = this.target.declared !== undefined && type.kind === 'Pod';
    const query = { type, namespace, labels: selector, fields, isCompared, narrow: isOne ? { name } : undefined };
    const indexer = store.indexer(query, 'target', this.#reader);
    if (indexer.state.is === 'unreadable') return { is: 'denied', why: indexer.state.why };
    if (indexer.state.is !== 'loaded') return { is: 'loading' };

    this.#state = { is: 'loaded', type, isSet: !isOne };
    if (isOne) {
      const identity = { namespace: namespace || undefined, name };
      const object = indexer.get(idOf(identity), this.#reader);
      if (object) this.#parent.onObject(object);
      this.#memberFor(type, identity).observe(object, !object, !this.#hasLoaded);
    } else {
      const objects = indexer.all(this.#reader);
      for (const [id, member] of this.members)
        if (!objects.has(id) && !member.isGone) member.observe(undefined, true, false);
      for (const [id, object] of objects) this.#backlog.enqueue({ id, object, isGone: false });
    }
    this.#backlog.enqueue('loaded');
    return this.#state;
  }

  #memberFor(type: ResourceType, identity: { namespace?: string; name: string }): TrackedObject {
    const id = idOf(identity);
    let member = this.members.get(id);
    if (!member) this.members.set(id, (member = new TrackedObject(this.#tracking, this, type, identity)));
    this.#excused.delete(member);
    return member;
  }

  #observe({ id, object, isGone }: Change): void {
    if (this.#state.is !== 'loaded') return;
    const { type } = this.#state;
    const { namespace, name } = object.metadata;
    const isElsewhere = namespace !== undefined && namespace !== (this.#parent.namespace ?? namespace);
    const isOut =
      isGone ||
      isElsewhere ||
      this.#isExcluded(type, name) ||
      this.target.includes?.(object, this.members.has(id)) === false;
    const isLate = this.target.snapshot && this.#hasLoaded;
    if (!this.members.has(id) && (isOut || isLate)) return void (this.hasPassedOver ||= !isOut);
    if (!isOut) this.#parent.onObject(object);
    this.#memberFor(type, object.metadata).observe(object, isOut, !this.#hasLoaded);
  }
}
