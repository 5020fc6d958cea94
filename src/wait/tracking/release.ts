import { Reader } from '../../cluster/reader.ts';
import { Need } from '../../cluster/store.ts';
import { readRelease, releaseRecords } from '../../definition/helm.ts';
import type { Resources } from '../../definition/manifest-files.ts';
import { InputError } from '../../input/error.ts';
import { text } from '../../kubernetes/fields.ts';
import { wellKnownType } from '../../kubernetes/kinds.ts';
import { suggesting } from '../../text/near-match.ts';
import type { Board } from './board.ts';

/** Finds the manifest of a Helm release in the cluster, once. */
export class Release extends Reader {
  isLoading = true;
  denial?: string;
  readonly #board: Board;
  readonly #name: string;
  readonly #namespace: string;
  readonly #found: (resources: Resources) => void;

  constructor(board: Board, name: string, namespace: string, found: (resources: Resources) => void) {
    super();
    this.#board = board;
    this.#name = name;
    this.#namespace = namespace;
    this.#found = found;
    board.staleSets.add(this);
  }

  invalidate(): void {
    this.#board.staleSets.add(this);
    this.#board.wake();
  }

  #records(kind: string, labels: string) {
    return this.#board.store.collection(
      { type: wellKnownType(kind), namespace: this.#namespace, labels, need: Need.target },
      this,
    );
  }

  update(): void {
    this.unsubscribe();
    for (const kind of ['Secret', 'ConfigMap']) {
      const { state, objects } = this.#records(kind, `${releaseRecords},name=${this.#name}`);
      if (state === 'loading') return;
      const own = [...objects.values()].filter(({ metadata }) => metadata.namespace === this.#namespace);
      if (own.length === 0) continue;
      this.unsubscribe();
      this.isLoading = false;
      return this.#found(readRelease(this.#name, own));
    }
    const others = this.#records('Secret', releaseRecords);
    if (others.state === 'unreadable') this.denial = others.problem;
    if (others.state !== 'loaded') return;
    const names = [...others.objects.values()].map(({ metadata }) => text(metadata.labels?.name));
    throw new InputError(
      suggesting(`No Helm release "${this.#name}" in namespace ${this.#namespace}`, this.#name, names),
    );
  }
}
