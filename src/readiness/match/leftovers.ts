import { valueAt, type FieldPath } from '../../kubernetes/field-path.ts';
import { items, record, text } from '../../kubernetes/fields.ts';
import type { KubeObject } from '../../kubernetes/object.ts';
import { podSpecPath } from '../references.ts';
import { lastSent } from './provenance.ts';

/** The keys of a ConfigMap or a Secret, and the variables of the containers that `declared` has. */
function settingsOf(object: KubeObject, declared: KubeObject): FieldPath[] {
  const keys = Object.keys({ ...record(object.data), ...record(object.stringData) }).map((key) => ['data', key]);
  const containers = [...podSpecPath(declared), 'containers'];
  const variables = items(valueAt(declared, containers)).flatMap(({ name }) => {
    const path = [...containers, { name: text(name) }, 'env'];
    return items(valueAt(object, path)).map((variable) => [...path, { name: text(variable.name) }]);
  });
  return [...keys, ...variables];
}

/** Settings that the last apply sent and the file lacks. The file may have dropped them, or be partial on purpose. */
export function leftoversOf(declared: KubeObject, live: KubeObject): FieldPath[] {
  const keysIn = (object: KubeObject) => new Set(settingsOf(object, declared).map((path) => JSON.stringify(path)));
  const [own, held] = [settingsOf(declared, declared), settingsOf(live, declared)];
  const sent = held.length > own.length ? lastSent(live) : undefined;
  if (!sent) return [];
  const [inFile, inApply] = [keysIn(declared), keysIn(sent)];
  return held.filter((path) => inApply.has(JSON.stringify(path)) && !inFile.has(JSON.stringify(path)));
}
