import { keyFor, valueAt, type FieldPath } from '../kubernetes/field-path.ts';
import { InputError } from '../input/error.ts';
import { descend, findField, locator, outline, type Location, type OutlineNode } from '../input/outline.ts';
import { parseYaml, withSeparators } from '../input/yaml.ts';
import { record, text } from '../kubernetes/fields.ts';
import type { KubeObject } from '../kubernetes/object.ts';
import { imagesOf } from '../kubernetes/pod.ts';
import { isValidKind, isValidName, isValidNamespace } from './names.ts';
import { entriesOf } from './objects.ts';

/** One resource as a manifest declares it. */
export interface Declared {
  apiVersion: string;
  kind: string;
  name: string;
  namespace?: string;
  labels: unknown;
  /** As it is written. A Secret holds its values. */
  object: KubeObject;
  /** Absent when the manifest is not a file. */
  source?: {
    /** The line on which the resource begins. */
    line: number;
    /** Where the resource's name stands. */
    name: Location;
    /** Where the value of a field was set, if a file sets it. */
    find(path: FieldPath): Location | undefined;
  };
}

export interface Manifest {
  resources: Declared[];
  /** The line of each document that is not a Kubernetes object. */
  strangers: number[];
}

const placeholder = /\{\{.*\}\}|\$\{\w+[^}]*\}|^\$\(?[A-Z_]+\)?$/;
const toolGroups = /^(kustomize\.config\.k8s\.io|skaffold|kpt\.dev)\//;

function isStranger(value: unknown): boolean {
  const { apiVersion, kind, metadata, spec } = record(value);
  const isLocal = text(record(record(metadata).annotations)['config.kubernetes.io/local-config']) === 'true';
  // Half of an object is a mistake to report, where a chart's values or a kubeconfig is just another file.
  const marks = [apiVersion, kind, metadata, spec].filter((field) => field !== undefined).length;
  return isLocal || toolGroups.test(text(apiVersion)) || (marks < 3 && !(kind && metadata));
}

type Fail = (problem: string, ...path: string[]) => InputError;

function declare(object: KubeObject, fail: Fail): Declared {
  const { name, namespace, generateName, labels } = record(object.metadata);
  const checked = (value: unknown, isValid: (text: string) => boolean, ...path: string[]) => {
    if (placeholder.test(text(value))) throw fail('this is an unrendered template. Render it first', ...path);
    if (value === undefined || value === null) throw fail(`${path.join('.')} is missing`, ...path);
    if (typeof value === 'number') throw fail(`${path.join('.')} reads as a number. Put it in quotes`, ...path);
    if (!isValid(text(value))) throw fail(`${path.join('.')} is not valid`, ...path);
    return text(value);
  };
  if (!name && generateName)
    throw fail('an object with generateName has no name to wait for; use a selector', 'metadata');
  return {
    apiVersion: checked(object.apiVersion, (value) => /^([-a-z0-9.]+\/)?[a-z0-9]+$/.test(value), 'apiVersion'),
    kind: checked(object.kind, isValidKind, 'kind'),
    name: checked(name, isValidName, 'metadata', 'name'),
    namespace: namespace ? checked(namespace, isValidNamespace, 'metadata', 'namespace') : undefined,
    labels,
    object,
  };
}

/** Reads the resources of one manifest. `path` is given when it is a file that the user can open. */
export function parseManifest(written: string, file: string, path?: string): Manifest {
  const source = withSeparators(written);
  const { documents, events } = parseYaml(source, file);
  const roots = outline(events, source);
  const locate = locator(source, path ?? '', file);
  const manifest: Manifest = { resources: [], strangers: [] };
  documents.forEach((document, index) => {
    for (const entry of entriesOf(document)) {
      const node = descend(roots[index]!, ...entry.path);
      const { line } = locate(node);
      if (isStranger(entry.value)) {
        manifest.strangers.push(line);
        continue;
      }
      const failAt = (problem: string, at: OutlineNode) => new InputError(`${file}:${locate(at).line}: ${problem}.`);
      const declared = declare(entry.value as KubeObject, (problem, ...field) =>
        failAt(problem, descend(node, ...field)),
      );
      const unrendered = [...imagesOf(declared.object).values()].find((image) => image.includes('{{'));
      if (unrendered)
        throw failAt(
          'this is an unrendered template. Render it first',
          findField(node, source, { key: 'image', value: unrendered }) ?? node,
        );
      const name = descend(node, 'metadata', 'name');
      const find = (field: FieldPath) => {
        const keys = field.map((step, depth) => keyFor(valueAt(entry.value, field.slice(0, depth)), step));
        return valueAt(entry.value, field) === undefined ? undefined : locate(descend(node, ...keys));
      };
      manifest.resources.push(
        path === undefined ? declared : { ...declared, source: { line, name: locate(name), find } },
      );
    }
  });
  return manifest;
}
