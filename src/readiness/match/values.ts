// When a value in a file and one in the cluster are the same, though they are not written alike.
import type { FieldPath } from '../../kubernetes/field-path.ts';
import { text } from '../../kubernetes/fields.ts';
import { isRepository, mayBeVersion, parseImage } from '../../kubernetes/image.ts';
import { parseQuantity } from '../../kubernetes/quantity.ts';
import { fillsIn, hasPlaceholder } from './placeholders.ts';

/** The name of the field that is `up` steps above the end of a path. Empty for an item of a list. */
export function nameAt(path: FieldPath, up = 0): string {
  const step = path.at(-1 - up);
  return typeof step === 'string' ? step : '';
}

/** Whether the field is an entry of a map whose keys the user chooses. The server keeps such an entry as it is. */
export const isMapEntry = (path: FieldPath) =>
  /^(?:labels|annotations|data|stringData|binaryData|matchLabels|nodeSelector|parameters)$/.test(nameAt(path, 1)) &&
  nameAt(path) !== '' &&
  !path.includes('openAPIV3Schema');

/** Whether the field holds a variable or an argument that the application is given. */
const isArgument = (path: FieldPath) =>
  /^(?:env|args|command)$/.test(nameAt(path, 1)) || (nameAt(path, 2) === 'env' && nameAt(path) === 'value');

const isVerbatim = (path: FieldPath) => isMapEntry(path) || isArgument(path);

/** Fields whose zero means something else than their absence, so that the server stores it. */
const keepsZero =
  /^(?:automountServiceAccountToken|allowPrivilegeEscalation|enableServiceLinks|hostUsers|runAsUser|runAsGroup|fsGroup|ttlSecondsAfterFinished|storageClassName)$/;

/** Numbers whose zero asks the server to choose. */
const defaultsZero =
  /^(?:nodePort|healthCheckNodePort|targetPort|hostPort|timeoutSeconds|periodSeconds|successThreshold|failureThreshold)$/;

/** Whether `false`, `0` or an empty text in a file only leaves the field to the server. */
function isUnset(declared: unknown, live: unknown, path: FieldPath, isBuiltIn: boolean): boolean {
  if (declared || (isBuiltIn && (isMapEntry(path) || keepsZero.test(nameAt(path))))) return false;
  if (live === undefined) return true;
  return declared === '' ? !isVerbatim(path) : declared === 0 && defaultsZero.test(nameAt(path));
}

export function isSameImage(declared: string, live: string): boolean {
  // ko replaces the whole name.
  if (declared.startsWith('ko://')) return true;
  const [short, full] = [parseImage(declared), parseImage(live)];
  return isRepository(short, full) && mayBeVersion(short, full);
}

const quantityMap =
  /^(?:limits|requests|hard|capacity|max|min|default|defaultRequest|maxLimitRequestRatio|overhead|podFixed|target|resourceFieldRef|emptyDir)$/;

function isSameQuantity(declared: string, live: string, path: FieldPath): boolean {
  const [one, other] = [parseQuantity(declared), parseQuantity(live)];
  if (one === undefined || other === undefined) return false;
  // Without a unit or a telling place they may be versions, and 1.10 is not 1.1.
  if (!/[a-z]$/i.test(declared) && !/[a-z]$/i.test(live) && !quantityMap.test(nameAt(path, 1))) return false;
  // The server rounds up to a thousandth.
  return Math.abs(one - other) < 0.001 && one <= other;
}

const seconds: Record<string, number> = { h: 3600, m: 60, s: 1, ms: 0.001 };

/** Operators written in Go store `1h` as `1h0m0s`, and a time in UTC. */
function timeOf(value: string): number {
  if (/^\d{4}-\d\d-\d\dT/.test(value)) return Date.parse(value);
  if (value.length > 40 || !/^(?:\d+(?:\.\d+)?(?:h|ms|m|s))+$/.test(value)) return NaN;
  return [...value.matchAll(/([\d.]+)([a-z]+)/g)].reduce(
    (sum, [, amount, unit]) => sum + Number(amount) * seconds[unit!]!,
    0,
  );
}

/** `live` is `undefined` where the cluster has no such field. */
export function isSameScalar(declared: unknown, live: unknown, path: FieldPath, isBuiltIn: boolean): boolean {
  if (isUnset(declared, live, path, isBuiltIn)) return true;
  const [own, other] = [text(declared), text(live)];
  const isImage = nameAt(path) === 'image' && !isVerbatim(path);
  if (hasPlaceholder(own)) return isImage || fillsIn(own, other);
  if (live === undefined || typeof live === 'object') return false;
  if (own === other) return true;
  if (isImage) return isSameImage(own, other);
  if (path[0] === 'binaryData' || nameAt(path) === 'request') return own.replace(/\s/g, '') === other;
  return !isVerbatim(path) && (isSameQuantity(own, other, path) || timeOf(own) === timeOf(other));
}
