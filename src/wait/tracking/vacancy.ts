import { Need, type UnknownKind } from '../../cluster/store.ts';
import type { Target } from '../../definition/targets.ts';
import { diagnoseAbsence } from '../../diagnosis/absence.ts';
import { causeOf, type Cause } from '../../diagnosis/cause.ts';
import type { KindName, ResourceType } from '../../kubernetes/kinds.ts';
import { groupKind } from '../../kubernetes/object.ts';
import { allOf } from '../../kubernetes/selector.ts';
import { wantsDeletion } from '../../readiness/judge.ts';
import type { Resource } from '../snapshot.ts';
import type { Board } from './board.ts';
import { Cell } from './cell.ts';
import { StoreLookup } from './store-lookup.ts';

export type Lack =
  { kind: KindName; unknown: UnknownKind } | { types: ResourceType[]; found: number; hasPassedOver: boolean };

/** What a target lacks: its kind, or enough objects. */
export class Vacancy extends Cell {
  readonly #target: Target;
  readonly #namespace?: string;
  #lack?: Lack;

  constructor(board: Board, target: Target, namespace: string | undefined) {
    super(board);
    this.#target = target;
    this.#namespace = namespace;
  }

  describe(lack: Lack | undefined): void {
    this.#lack = lack;
    if (lack) this.update();
    else if (this.resource) this.withdraw();
  }

  protected assess(): void {
    const lack = this.#lack!;
    if ('unknown' in lack) return this.#showUnknownKind(lack.kind, lack.unknown);
    const { min, name, selector, fieldSelector, includes } = this.#target;
    const { types, found, hasPassedOver } = lack;
    const type = types[0]!;
    const kind = includes ? 'all' : types.map((each) => each.kind).join(',');
    const noun = includes ? 'workload, Service, Ingress or claim' : kind;
    const namespace = type.namespaced ? this.#namespace : undefined;
    const subject = { group: '', kind, namespace, name: name ?? selector ?? '' };
    const causes = hasPassedOver
      ? [causeOf(subject, { type: 'NotInSnapshot' })]
      : found > 0
        ? [causeOf(subject, { type: 'TooFew', min, found })]
        : diagnoseAbsence(
            { type, noun, namespace, name, selector, fieldSelector },
            new StoreLookup(this.board.store, this, Need.evidence),
          );
    const summary = hasPassedOver
      ? `${found} of ${min} in the snapshot`
      : min > 1
        ? `${found} of ${min} exist`
        : 'none exists';
    this.#show(
      { apiVersion: type.apiVersion, kind, namespace, state: 'missing', summary, lacking: min - found },
      causes,
    );
  }

  #showUnknownKind({ kind, apiVersion = '' }: KindName, { hint, doubt }: UnknownKind): void {
    const own = { apiVersion, kind, namespace: this.#namespace };
    if (wantsDeletion(this.#target.goals) && !doubt)
      return this.#show({ ...own, state: 'ready', summary: 'its kind is gone' }, []);
    const source = this.board.settings.mode === 'inspect' ? 'dump' : 'cluster';
    const cause = causeOf(
      { group: '', kind, name: '' },
      { type: 'UnknownKind', kind, apiVersion, source, hint: [hint, doubt].filter(Boolean).join(' ') },
    );
    this.#show(
      { ...own, state: 'missing', summary: 'unknown kind', lacking: this.#target.name === undefined ? 1 : undefined },
      [cause],
    );
  }

  #show(
    own: Pick<Resource, 'apiVersion' | 'kind' | 'namespace' | 'state' | 'summary' | 'lacking'>,
    causes: Cause[],
  ): void {
    const { selector, fieldSelector, declared } = this.#target;
    const name = this.#target.name ?? allOf(selector, fieldSelector) ?? '*';
    const location = declared?.source?.name;
    const id = `${groupKind(own)}/${own.namespace ?? ''}/${name}`;
    this.publish({
      ...own,
      id,
      ref: { group: '', kind: own.kind, name },
      name,
      causes: causes.map((cause) => ({ ...cause, location, places: [] })),
      notes: [],
      location,
    });
  }
}
