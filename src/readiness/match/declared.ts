import { asAutoscalingV2 } from '../../kubernetes/autoscaler.ts';
import { valueAt, type FieldPath } from '../../kubernetes/field-path.ts';
import { record, text } from '../../kubernetes/fields.ts';
import { isBuiltIn } from '../../kubernetes/kinds.ts';
import type { KubeObject } from '../../kubernetes/object.ts';
import { isKind } from '../../kubernetes/ref.ts';
import { compare, type Mismatch } from './compare.ts';
import { hasPlaceholder } from './placeholders.ts';
import { nameAt } from './values.ts';

/** Annotations that an exported file carries along, and that tools and controllers rewrite or take off. */
const bookkeeping =
  /^(?:(?:kubectl|deployment|pv|volume|(?:internal\.)?config|autoscaling\.alpha|control-plane\.alpha)\.kubernetes\.io\/(?!default-)|deprecated\.daemonset\.|kustomize\.config\.k8s\.io\/)/;

/** Each byte becomes one character, so that values that are not text stay apart. */
const bytes = (value: unknown, encoding: 'base64' | 'utf8') => Buffer.from(text(value), encoding).toString('latin1');

/** The server moves `stringData` into `data`. An empty value is one that a controller is to fill in. */
function secretMismatches(declared: KubeObject, live: KubeObject): Mismatch[] {
  const [plain, stored] = [record(declared.stringData), record(live.data)];
  return (['data', 'stringData'] as const).flatMap((field) =>
    Object.entries(record(declared[field])).flatMap(([key, value]) => {
      if (!text(value) || (field === 'data' && (Object.hasOwn(plain, key) || hasPlaceholder(value)))) return [];
      const other = Object.hasOwn(stored, key) ? bytes(stored[key], 'base64') : undefined;
      return compare({ [key]: bytes(value, field === 'data' ? 'base64' : 'utf8') }, { [key]: other }, [field], true);
    }),
  );
}

/** Fields that the server or a controller sets, whatever a file says. */
function isNotTheFilesToSet(path: FieldPath, declared: KubeObject): boolean {
  const name = nameAt(path);
  if (nameAt(path, 1) === 'annotations') return bookkeeping.test(name);
  // Helm, Skaffold and Tilt each put their own name there.
  if (name === 'app.kubernetes.io/managed-by') return true;
  if (name === 'caBundle' || name === 'creationTimestamp') return true;
  if (path[1] === 'volumeClaimTemplates') return /^(?:apiVersion|kind|status)$/.test(text(path[3]));
  if (path[1] === 'sessionAffinityConfig') return record(declared.spec).sessionAffinity !== 'ClientIP';
  if (name === 'serviceAccount') return Boolean(valueAt(declared, [...path.slice(0, -1), 'serviceAccountName']));
  if (path[0] === 'rules') return Boolean(declared.aggregationRule);
  return false;
}

/** The fields that a file's object sets and that `live` does not hold, in whatever form. */
export function mismatchesOf(fromFile: KubeObject, live: KubeObject): Mismatch[] {
  const declared = live.apiVersion === 'autoscaling/v2' ? asAutoscalingV2(fromFile) : fromFile;
  const { labels, annotations } = record(declared.metadata);
  const isSecret = isKind(live, 'Secret');
  const fields = {
    ...declared,
    ...(isSecret && { data: undefined, stringData: undefined }),
    metadata: { labels, annotations },
    apiVersion: undefined,
    kind: undefined,
    status: undefined,
    sops: undefined,
  };
  const mismatches = compare(fields, live, [], isBuiltIn(live.apiVersion));
  // Another version of the kind may have another place for a field.
  const isConverted = declared.apiVersion !== live.apiVersion;
  return [...mismatches, ...(isSecret ? secretMismatches(declared, live) : [])].filter(
    (each) => !isNotTheFilesToSet(each.path, declared) && !(isConverted && each.live === undefined),
  );
}
