import type { Metadata } from '../../kubernetes/object.ts';
import { found, type Read } from '../../kubernetes/read.ts';
import type { Reader } from '../reader.ts';
import { placeOf, type Scope } from '../requests.ts';
import type { Link } from './link.ts';
import { OneOffRead, refusal } from './one-off-read.ts';

/** The names of a kind's objects, read once for as long as a cause looks among them for a near match. */
export class NameReads {
  readonly #link: Link;
  readonly #byScope = new Map<string, OneOffRead<Metadata[]>>();

  constructor(link: Link) {
    this.#link = link;
  }

  get all(): OneOffRead<Metadata[]>[] {
    return [...this.#byScope.values()];
  }

  names(scope: Scope, reader: Reader): Read<Metadata[]> {
    const key = JSON.stringify([scope.type.apiVersion, scope.type.plural, scope.namespace, scope.labels]);
    let read = this.#byScope.get(key);
    if (!read) {
      this.#byScope.set(key, (read = new OneOffRead(this.#link)));
      read.run((signal) =>
        this.#link.transport
          .names(scope, { signal, isEssential: false })
          .then(found, (error) => refusal(error, 'list', placeOf(scope))),
      );
    }
    read.demand.add('evidence', reader);
    return read.answer;
  }

  releaseUnused(): void {
    for (const [key, read] of this.#byScope) {
      if (read.demand.need !== undefined) continue;
      read.stop();
      this.#byScope.delete(key);
    }
  }
}
