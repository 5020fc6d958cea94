import { Reader } from '../../cluster/reader.ts';
import type { UnknownKind } from '../../cluster/store.ts';
import type { Target } from '../../definition/targets.ts';
import { diagnoseAbsence } from '../../diagnosis/absence.ts';
import { causeOf, type Cause, type Fact } from '../../diagnosis/cause.ts';
import type { KindName, ResourceType } from '../../kubernetes/kinds.ts';
import { groupKind, groupOf } from '../../kubernetes/object.ts';
import { allOf } from '../../kubernetes/selector.ts';
import { wantsDeletion } from '../../readiness/judge.ts';
import type { Resource } from '../snapshot.ts';
import { Judging } from './judging.ts';
import type { Row } from './resource-table.ts';
import type { Tracking } from './tracking.ts';
import type { Work } from './work-queue.ts';

export type Lack =
  | { of: 'kind'; kind: KindName; unknown: UnknownKind }
  | { of: 'objects'; types: ResourceType[]; found: number; hasPassedOver: boolean };

type Description = Pick<Resource, 'apiVersion' | 'kind' | 'namespace' | 'state' | 'summary' | 'lacking'>;

/** The line in a wait for what a target lacks: its kind, or enough objects. */
export class Shortfall implements Work {
  readonly stage = 'verdict';
  readonly row: Row = {};
  readonly #tracking: Tracking;
  readonly #target: Target;
  readonly #namespace?: string;
  readonly #reader = new Reader(() => this.#tracking.queue.add(this));
  #lack?: Lack;

  constructor(tracking: Tracking, target: Target, namespace: string | undefined) {
    this.#tracking = tracking;
    this.#target = target;
    this.#namespace = namespace;
  }

  set(lack: Lack | undefined): void {
    if (!lack && !this.#lack) return;
    this.#lack = lack;
    this.update();
  }

  update(): void {
    const lack = this.#lack;
    this.#reader.unsubscribe();
    if (!lack) this.#tracking.table.withdraw(this.row);
    else if (lack.of === 'kind') this.#showUnknownKind(lack.kind, lack.unknown);
    else this.#showTooFew(lack);
  }

  #showTooFew({ types, found, hasPassedOver }: Extract<Lack, { of: 'objects' }>): void {
    const { min, name, selector, fieldSelector, includes } = this.#target;
    const type = types[0]!;
    const kind = includes ? 'all' : types.map((each) => each.kind).join(',');
    const namespace = type.namespaced ? this.#namespace : undefined;
    const own = { apiVersion: type.apiVersion, kind, namespace, state: 'missing', lacking: min - found } as const;
    if (hasPassedOver)
      return this.#show({ ...own, summary: `${found} of ${min} in the snapshot` }, { type: 'NotInSnapshot' });
    const summary = min > 1 ? `${found} of ${min} exist` : 'none exists';
    if (found > 0) return this.#show({ ...own, summary }, { type: 'TooFew', min, found });
    const noun = includes ? 'workload, Service, Ingress or claim' : kind;
    const { evidence } = new Judging(this.#tracking, this.#reader);
    this.#show(
      { ...own, summary },
      diagnoseAbsence({ type, noun, namespace, name, selector, fieldSelector }, evidence),
    );
  }

  #showUnknownKind({ kind, apiVersion }: KindName, { meant, doubt }: UnknownKind): void {
    const own = { apiVersion: apiVersion ?? '', kind, namespace: this.#namespace };
    if (wantsDeletion(this.#target.goals) && !doubt)
      return this.#show({ ...own, state: 'ready', summary: 'its kind is gone' }, []);
    const { source } = this.#tracking.store;
    this.#show(
      { ...own, state: 'missing', summary: 'unknown kind', lacking: this.#target.name === undefined ? 1 : undefined },
      { type: 'UnknownKind', kind, apiVersion, source, meant, doubt },
    );
  }

  #show(own: Description, why: Fact | Cause[]): void {
    const { selector, fieldSelector, declared } = this.#target;
    const name = this.#target.name ?? allOf(selector, fieldSelector) ?? '*';
    const ref = { group: groupOf(own.apiVersion), kind: own.kind, namespace: own.namespace, name };
    const location = declared?.source?.name;
    const causes = Array.isArray(why) ? why : [causeOf(ref, why)];
    this.#tracking.table.publish(this.row, {
      ...own,
      id: `${groupKind(own)}/${own.namespace ?? ''}/${name}`,
      ref,
      name,
      causes: causes.map((cause) => ({ ...cause, location, places: [] })),
      notes: [],
      declared,
      location,
    });
  }
}
