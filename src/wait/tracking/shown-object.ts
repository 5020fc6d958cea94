import type { KubeObject } from '../../kubernetes/object.ts';
import { hideSecretValues } from '../../kubernetes/secrets.ts';
import type { Redactor } from '../../text/redactor.ts';

/** An object as users get it, worked out when first asked for, since most never are. With no redactor it hides nothing. */
export function shownObject(object: KubeObject, redactor: Redactor | undefined): () => KubeObject {
  let shown: KubeObject | undefined;
  return () => {
    const plain = { ...object, metadata: { ...object.metadata, managedFields: undefined } };
    return (shown ??= redactor ? hideSecretValues(plain, redactor) : plain);
  };
}
