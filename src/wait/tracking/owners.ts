import type { Target } from '../../definition/targets.ts';
import { isBuiltIn } from '../../kubernetes/kinds.ts';
import { ownersOf, type KubeObject, type OwnerReference } from '../../kubernetes/object.ts';
import { isKind, refKey, refToOwner } from '../../kubernetes/ref.ts';
import type { Goals } from '../../readiness/judge.ts';
import { Selection, type SelectionParent } from './selection.ts';
import type { Tracking } from './tracking.ts';

interface OwnerSort {
  includes(owner: OwnerReference): boolean;
  joinsWhile: Target['joinsWhile'];
}

export const customResources: OwnerSort = {
  includes: ({ apiVersion }) => !isBuiltIn(apiVersion),
  joinsWhile: 'present',
};

export const rollingWorkloads: OwnerSort = {
  includes: (owner) => isKind(owner, 'ReplicaSet', 'Deployment', 'StatefulSet', 'DaemonSet'),
  joinsWhile: 'unready',
};

const readiness: Goals = { for: [{ type: 'ready', text: 'ready' }], failOn: [] };

/** Owners of a target's objects, at any height. */
export class Owners {
  readonly #tracking: Tracking;
  readonly #parent: SelectionParent;
  readonly #sort: OwnerSort;
  readonly #byKey = new Map<string, Selection>();

  constructor(tracking: Tracking, parent: SelectionParent, sort: OwnerSort) {
    this.#sort = sort;
    this.#tracking = tracking;
    this.#parent = parent;
  }

  get selections(): Selection[] {
    return [...this.#byKey.values()];
  }

  join(dependent: KubeObject): void {
    for (const owner of ownersOf(dependent)) {
      const { apiVersion, kind, name } = owner;
      if (typeof apiVersion !== 'string' || !this.#sort.includes(owner)) continue;
      const key = refKey(refToOwner(owner, dependent));
      if (this.#byKey.has(key)) continue;
      const byName = { selector: undefined, fieldSelector: undefined, includes: undefined, snapshot: false };
      const parent: SelectionParent = {
        target: { ...this.#parent.target, ...byName, goals: readiness, name, joinsWhile: this.#sort.joinsWhile },
        namespace: dependent.metadata.namespace ?? '',
        exclude: this.#parent.exclude,
        recount: () => this.#dropIfGone(key),
        onObject: (object) => this.join(object),
        isCovered: () => false,
      };
      this.#byKey.set(key, new Selection(this.#tracking, parent, { apiVersion, kind }));
    }
  }

  #dropIfGone(key: string): void {
    const selection = this.#byKey.get(key);
    const isGone = selection?.state.is === 'unknown' || (selection?.state.is === 'loaded' && selection.size === 0);
    if (!isGone) return;
    selection.close();
    this.#byKey.delete(key);
  }
}
