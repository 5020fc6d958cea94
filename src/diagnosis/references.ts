import type { Api, Pod } from '../kubernetes/api.ts';
import type { Field } from '../kubernetes/field-path.ts';
import { items, text } from '../kubernetes/fields.ts';
import type { Lookup } from '../kubernetes/lookup.ts';
import type { KubeObject } from '../kubernetes/object.ts';
import { podTemplateOf } from '../kubernetes/pod.ts';
import { ifFound } from '../kubernetes/read.ts';
import { refByName, type ObjectRef } from '../kubernetes/ref.ts';
import { brokenAmong, keysOf, referencesOf, type Reference } from '../readiness/references.ts';
import { nearMatch } from '../text/near-match.ts';
import { specField } from './author.ts';
import { fault, type Cause } from './cause.ts';

/** Of a Pod, or of a workload's template. */
export const podSpecOf = (holder: KubeObject) => podTemplateOf(holder)?.spec ?? (holder as Pod).spec;

/** The cause for fields that name something that does not exist. None if it exists, or if that is not known. */
export function notFound(
  kind: keyof Api,
  namespace: string | undefined,
  name: string,
  fields: Field[],
  lookup: Lookup,
): Cause[] {
  if (lookup.get(kind, namespace, name).is !== 'absent') return [];
  const names = ifFound(lookup.names(kind, namespace))?.map((other) => other.name) ?? [];
  const details = { fields, suggestion: nearMatch(name, names) };
  return [fault(refByName(kind, namespace, name), { type: 'ReferenceNotFound', kind, name }, details)];
}

export function keyNotFound(subject: ObjectRef, key: string, present: string[], field: Field, isSubPath?: true): Cause {
  const { kind, name } = subject;
  const details = { fields: [field], suggestion: nearMatch(key, present), blocking: !isSubPath };
  return fault(subject, { type: 'KeyNotFound', kind, name, key, present, isSubPath }, details);
}

/** Every broken reference of these uses at once, where the kubelet reports only the first. Claims are not among them. */
export function brokenReferences(holder: KubeObject, uses: Reference['use'][], lookup: Lookup): Cause[] {
  const { namespace } = holder.metadata;
  const references = referencesOf(podSpecOf(holder))
    .filter(({ kind, use }) => uses.includes(use) && kind !== 'PersistentVolumeClaim')
    // A pull Secret is asked about only once a pull has failed.
    .map((reference) => (reference.use === 'pull' ? { ...reference, optional: false } : reference));
  return brokenAmong(references, namespace, lookup).flatMap(({ reference: { kind, name, path }, missingKey }) => {
    if (!missingKey) return notFound(kind, namespace, name, [specField(holder, path, name)], lookup);
    const { key, present } = missingKey;
    return keyNotFound(refByName(kind, namespace, name), key, present, specField(holder, missingKey.path, key));
  });
}

/** The scheduler passes over a Pod whose devices are claimed by something that does not exist, and says nothing. */
export function missingResourceClaims(holder: KubeObject, lookup: Lookup): Cause[] {
  const kinds = { resourceClaimName: 'ResourceClaim', resourceClaimTemplateName: 'ResourceClaimTemplate' } as const;
  return items(podSpecOf(holder)?.resourceClaims).flatMap((claim) =>
    Object.entries(kinds).flatMap(([key, kind]) => {
      const name = text(claim[key as keyof typeof kinds]);
      const subject = { group: 'resource.k8s.io', kind, namespace: holder.metadata.namespace, name };
      if (!name || lookup.object(subject).is !== 'absent') return [];
      const fields = [specField(holder, ['resourceClaims', { name: text(claim.name) }, key], name)];
      return fault(subject, { type: 'ReferenceNotFound', kind, name }, { fields });
    }),
  );
}

/** The ConfigMap, Secret or key that the kubelet says it lacks, if that has come to be since. */
export function mendedReference(message: string, { metadata }: KubeObject, lookup: Lookup) {
  const { kind, name, key } =
    (
      /(?<kind>secret|configmap) "(?<name>[^"]+)" not found/.exec(message) ??
      /find key (?<key>\S+) in (?<kind>Secret|ConfigMap) [^/]+\/(?<name>\S+)/.exec(message)
    )?.groups ?? {};
  const spelt = kind?.toLowerCase() === 'secret' ? 'Secret' : 'ConfigMap';
  const object = name && ifFound(lookup.get(spelt, metadata.namespace, name));
  if (!object || (key && !keysOf(object).includes(key))) return undefined;
  return { lacked: refByName(spelt, metadata.namespace, name), key };
}
