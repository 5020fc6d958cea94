import type { KubeObject } from '../../kubernetes/object.ts';
import { hideSecretValues } from '../../kubernetes/secrets.ts';
import type { Redactor } from '../../text/redactor.ts';

/** An object as users get it. With no redactor it hides nothing. */
export function shownObject(object: KubeObject, redactor: Redactor | undefined): KubeObject {
  const plain = { ...object, metadata: { ...object.metadata, managedFields: undefined } };
  return redactor ? hideSecretValues(plain, redactor) : plain;
}

const sources = new WeakMap<object, { object: KubeObject; redactor?: Redactor; shown?: KubeObject }>();

// One getter for all: with one each, the resources of a large wait would take a third more memory.
const lazyObject = {
  enumerable: true,
  get(this: object) {
    const source = sources.get(this)!;
    return (source.shown ??= shownObject(source.object, source.redactor));
  },
};

/** Gives a resource its `object`, to be worked out when it is first asked for, since most never are. */
export function attachObject(resource: object, object: KubeObject, redactor: Redactor | undefined): void {
  sources.set(resource, { object, redactor });
  Object.defineProperty(resource, 'object', lazyObject);
}
