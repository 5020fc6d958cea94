import { Reader } from '../../cluster/reader.ts';
import { Need } from '../../cluster/store.ts';
import { newestRecord, readRelease, releaseRecords } from '../../definition/helm.ts';
import type { Declared } from '../../definition/manifest.ts';
import { diagnoseRelease } from '../../diagnosis/helm.ts';
import { InputError } from '../../input/error.ts';
import { text } from '../../kubernetes/fields.ts';
import { wellKnownType } from '../../kubernetes/kinds.ts';
import type { KubeObject } from '../../kubernetes/object.ts';
import { heldByHelm } from '../../readiness/helm.ts';
import type { Verdict } from '../../readiness/verdict.ts';
import { suggesting } from '../../text/near-match.ts';
import type { Board } from './board.ts';
import { Cell } from './cell.ts';
import { StoreLookup } from './store-lookup.ts';
import type { TargetSet } from './target-set.ts';

export interface ReleaseTarget {
  name: string;
  namespace: string;
  /** Whether the goal is readiness, which Helm's own unfinished work holds back. */
  wantsReady: boolean;
  setsFor: (resources: Declared[]) => TargetSet[];
}

/** The release's own line in a wait, for as long as Helm has not applied its newest revision. */
class Hold extends Cell {
  readonly #target: ReleaseTarget;
  #verdict?: Verdict;

  constructor(board: Board, target: ReleaseTarget) {
    super(board);
    this.#target = target;
  }

  describe(verdict: Verdict | undefined): void {
    this.#verdict = verdict;
    if (verdict) this.update();
    else this.withdraw();
  }

  protected assess(): void {
    const { name, namespace } = this.#target;
    const { store, now, settings } = this.board;
    const { state, summary, notes } = this.#verdict!;
    const lookup = new StoreLookup(store, this, Need.evidence);
    const causes = diagnoseRelease(this.#verdict!, namespace, { ...settings, now, lookup } as never).map((cause) => ({
      ...cause,
      places: [],
    }));
    const id = `Release.helm.sh/${namespace}/${name}`;
    this.publish({
      id,
      ref: { group: 'helm.sh', kind: 'Release', name },
      apiVersion: 'helm.sh/v3',
      kind: 'Release',
      namespace,
      name,
      state,
      summary,
      causes,
      notes,
    });
  }
}

/** The resources of a Helm release. Its records are followed until a revision has been applied. */
export class Release extends Reader {
  isLoading = true;
  denial?: string;
  sets: TargetSet[] = [];
  readonly hold: Hold;
  readonly #board: Board;
  readonly #target: ReleaseTarget;
  /** The record from which `sets` come. */
  #recordName?: string;

  constructor(board: Board, target: ReleaseTarget) {
    super();
    this.#board = board;
    this.#target = target;
    this.hold = new Hold(board, target);
    board.staleSets.add(this);
  }

  invalidate(): void {
    this.#board.staleSets.add(this);
    this.#board.wake();
  }

  #records(kind: string, labels: string) {
    return this.#board.store.collection(
      { type: wellKnownType(kind), namespace: this.#target.namespace, labels, need: Need.target },
      this,
    );
  }

  update(): void {
    const { name, namespace } = this.#target;
    this.unsubscribe();
    for (const kind of ['Secret', 'ConfigMap']) {
      const records = this.#records(kind, `${releaseRecords},name=${name}`);
      if (records.state === 'loading') return;
      const own = [...records.all(this).values()].filter(({ metadata }) => metadata.namespace === namespace);
      if (own.length > 0) return this.#take(newestRecord(own));
    }
    // A failed install may be removed before the next is made.
    if (this.#recordName) return;
    const others = this.#records('Secret', releaseRecords);
    if (others.state === 'unreadable') this.denial = others.problem;
    if (others.state !== 'loaded') return;
    const names = [...others.objects.values()].map(({ metadata }) => text(metadata.labels?.name));
    throw new InputError(suggesting(`No Helm release "${name}" in namespace ${namespace}`, name, names));
  }

  #take(record: KubeObject): void {
    const { name, wantsReady, setsFor } = this.#target;
    const revision = readRelease(name, record);
    const held = wantsReady ? heldByHelm(revision) : undefined;
    this.isLoading = false;
    this.hold.describe(held);
    if (!held) this.unsubscribe();
    if (!held && revision.status !== 'deployed') this.#board.notes.add(`Helm release "${name}" is ${revision.status}.`);
    const recordName = `${record.metadata.name} ${record.metadata.uid}`;
    if (recordName === this.#recordName) return;
    this.#recordName = recordName;
    for (const set of this.sets) set.close();
    this.sets = setsFor(revision.resources);
    for (const note of revision.notes) this.#board.notes.add(note);
  }
}
