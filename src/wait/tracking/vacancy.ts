import { Need, type UnknownKind } from '../../cluster/store.ts';
import type { Target } from '../../definition/targets.ts';
import { diagnoseAbsence } from '../../diagnosis/absence.ts';
import { remark, type Cause } from '../../diagnosis/cause.ts';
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
    const causes = hasPassedOver
      ? [remark('NotInSnapshot', 'what matches now came after the start, and snapshot leaves it out')]
      : found > 0
        ? [remark('TooFew', `${min} must match, and only ${found} ${found === 1 ? 'does' : 'do'}`)]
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
    const where = this.board.settings.mode === 'inspect' ? 'the dump holds' : 'the cluster serves';
    const message = `${where} no kind "${kind}"${apiVersion && ` in ${apiVersion}`}`;
    const cause = remark('UnknownKind', message, { hint: [hint, doubt].filter(Boolean).join(' ') || undefined });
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
