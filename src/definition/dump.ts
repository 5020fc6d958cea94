import { readingOf } from '../input/documents.ts';
import { InputError } from '../input/error.ts';
import { limits } from '../input/limits.ts';
import { record, text } from '../kubernetes/fields.ts';
import { assumedType } from '../kubernetes/kinds.ts';
import { type KubeObject } from '../kubernetes/object.ts';
import { matchesSelectors } from '../kubernetes/selector.ts';
import { coveringOwnerOf } from '../readiness/coverage.ts';
import { readInput, type FileOptions } from './manifest-files.ts';
import { entriesIn } from './objects.ts';
import type { Target } from './targets.ts';

/** The objects in the output of `kubectl get -o yaml` or `-o json`, in a file or on standard input. */
export async function readDump(given: string, options: FileOptions): Promise<KubeObject[]> {
  return parseDump(await readInput(given, options, dumpLimit), given === '-' ? 'standard input' : given);
}

/** JSON is read in a fraction of the time and memory that YAML takes. In UTF-16, every other byte is zero. */
const dumpLimit = (head: Buffer) =>
  /^[^\w#-]*[{[][\s\0{]*"/.test(head.toString('latin1', 0, 1024)) ? limits.jsonDumpBytes : limits.inputBytes;

export function parseDump(source: string, file: string): KubeObject[] {
  const values = Array.from(entriesIn(readingOf(source, file, 'standard')), ({ value }) => value);
  if (values.length === 0) throw new InputError(`${file} holds no Kubernetes object.`);
  return values.map((value, index) => {
    const { apiVersion, kind, metadata } = record(value);
    const { name, namespace, uid } = record(metadata);
    if (typeof apiVersion !== 'string' || typeof kind !== 'string' || !/^[a-z][a-z0-9-]*$/i.test(kind) || !text(name)) {
      throw new InputError(
        `${file}: entry ${index + 1} is not a Kubernetes object: it needs apiVersion, kind and metadata.name.`,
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
  });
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
