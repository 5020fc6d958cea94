import { readingOf } from '../input/documents.ts';
import { InputError } from '../input/error.ts';
import { findItems } from '../input/json-items.ts';
import { limits } from '../input/limits.ts';
import { textOf } from '../input/text.ts';
import { countValues } from '../input/yaml.ts';
import { record, text } from '../kubernetes/fields.ts';
import { assumedType } from '../kubernetes/kinds.ts';
import { type KubeObject } from '../kubernetes/object.ts';
import { matchesSelectors } from '../kubernetes/selector.ts';
import { coveringOwnerOf } from '../readiness/coverage.ts';
import { readInputBytes, type FileOptions } from './manifest-files.ts';
import { asItemOf, entriesIn, isList, tooManyIn } from './objects.ts';
import type { Target } from './targets.ts';

/** The objects in the output of `kubectl get -o yaml` or `-o json`, in a file or on standard input. */
export async function readDump(given: string, options: FileOptions): Promise<KubeObject[]> {
  const file = given === '-' ? 'standard input' : given;
  const bytes = await readInputBytes(given, options, dumpLimit);
  const isJson = dumpLimit(bytes) === limits.jsonDumpBytes;
  return (isJson && readJsonList(bytes, file)) || parseDump(textOf(bytes), file);
}

/** JSON is read in a fraction of the time and memory that YAML takes. In UTF-16, every other byte is zero. */
const dumpLimit = (head: Buffer) =>
  /^[^\w#-]*[{[][\s\0{]*"/.test(head.toString('latin1', 0, 1024)) ? limits.jsonDumpBytes : limits.inputBytes;

export function parseDump(source: string, file: string): KubeObject[] {
  const entries = entriesIn(readingOf(source, file, 'standard'));
  const objects = Array.from(entries, ({ value }, index) => objectOf(value, index, file));
  if (objects.length === 0) throw new InputError(`${file} holds no Kubernetes object.`);
  return objects;
}

/** The objects of a dump that is one valid JSON List. Whatever else it may be is left to `parseDump`. */
function readJsonList(bytes: Buffer, file: string): KubeObject[] | undefined {
  const { items = [], inside } = findItems(bytes) ?? {};
  if (!inside || items.length === 0) return undefined;
  if (items.length > limits.objects) throw tooManyIn(file);
  const between = (start: number, end?: number) => bytes.toString('utf8', start, end);
  const gaps = [inside.start, ...items.map(({ end }) => end)].map((start, index) =>
    between(start, items[index]?.start ?? inside.end),
  );
  if (gaps.join('').replace(/\s/g, '') !== ','.repeat(items.length - 1)) return undefined;
  try {
    const list: unknown = JSON.parse((between(0, inside.start) + between(inside.end)).trim());
    if (!isList(list)) return undefined;
    return items.map(({ start, end }, index) => {
      const item: unknown = JSON.parse(between(start, end));
      countValues([[[item]]], file);
      return objectOf(asItemOf(list, item), index, file);
    });
  } catch {
    return undefined;
  }
}

function objectOf(value: unknown, index: number, file: string): KubeObject {
  const { apiVersion, kind, metadata } = record(value);
  const { name, namespace, uid } = record(metadata);
  if (typeof apiVersion !== 'string' || typeof kind !== 'string' || !/^[a-z][a-z0-9-]*$/i.test(kind) || !text(name)) {
    throw new InputError(
      `${file}: entry ${index + 1} is not a Kubernetes object: it needs apiVersion, kind and metadata.name, as from kubectl get -o yaml.`,
    );
  }
  const { namespaced, kind: spelt } = assumedType({ apiVersion, kind });
  const identity = {
    name: text(name),
    namespace: (namespaced && text(namespace)) || undefined,
    uid: text(uid) || undefined,
  };
  return {
    ...record(value),
    apiVersion,
    kind: spelt,
    metadata: { ...record(metadata), ...identity, managedFields: undefined },
  };
}

/** What `inspect` judges when it is given no target: each object that no owner's verdict covers, bar Events. */
export function topLevelTargets(objects: KubeObject[], wait: Target): Target[] {
  const isSelected = matchesSelectors(wait.selector, wait.fieldSelector);
  const isInScope = (object: KubeObject) =>
    (wait.allNamespaces || (object.metadata.namespace ?? wait.namespace) === wait.namespace) && isSelected(object);
  const inScope = objects.filter((object) => object.kind !== 'Event' && isInScope(object));
  const uids = new Set(inScope.map(({ metadata }) => metadata.uid).filter(Boolean));
  return inScope
    .filter((object) => !uids.has(coveringOwnerOf(object)?.uid))
    .map(({ apiVersion, kind, metadata: { name, namespace } }) => ({
      ...wait,
      includes: undefined,
      isPartOfAll: true,
      kinds: [{ apiVersion, kind }],
      name,
      namespace: namespace ?? '',
      allNamespaces: false,
      min: 1,
    }));
}
