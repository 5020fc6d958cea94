// kubectl tells what a kustomization builds, but not from which lines. This follows each resource through the layers
// far enough to know its name and what acted on it. It never decides a value.
import { resolve } from 'node:path';
import { ifReadable } from '../../input/folders.ts';
import { locator, type Location } from '../../input/location.ts';
import { valueAt } from '../../kubernetes/field-path.ts';
import { items, record, text, texts } from '../../kubernetes/fields.ts';
import { matchesLabels, parseLabelSelector } from '../../kubernetes/selector.ts';
import { hasInOrder } from '../likeness.ts';
import { placedDocuments } from '../placed-files.ts';
import { itemsAt, partOf, type Placed } from '../source.ts';
import { resourcesOf, type Kustomization, type KustomizeFiles } from './kustomization.ts';
import {
  documentSetter,
  generatorSetter,
  imagesSetter,
  labelsSetter,
  namespaceSetter,
  operationsSetter,
  replacementSetter,
  replicasSetter,
  type Setter,
} from './setters.ts';

/** One resource on its way through the layers. */
export interface Lineage {
  kind: string;
  /** Every name that it has had, the latest last. */
  names: string[];
  namespace?: string;
  labels: Record<string, unknown>;
  annotations: Record<string, unknown>;
  name: Location;
  /** Where it is declared, and then each place that patches it. */
  mentions: Location[];
  /** In the order in which they act. */
  setters: Setter[];
}

/** Kustomize gives these no prefix or suffix. */
const keepsItsName = ['Namespace', 'CustomResourceDefinition', 'APIService'];

function declaredBy(document: Placed): Lineage[] {
  const { kind, metadata } = record(document.value);
  if (text(kind).endsWith('List') && 'items' in record(document.value))
    return itemsAt(document, 'items').flatMap(declaredBy);
  const { name, namespace, labels, annotations } = record(metadata);
  return [
    {
      kind: text(kind),
      names: [text(name)],
      namespace: text(namespace) || undefined,
      labels: { ...record(labels) },
      annotations: { ...record(annotations) },
      name: document.at('metadata', 'name'),
      mentions: [document.at()],
      setters: [documentSetter(document, { isPatch: false })],
    },
  ];
}

/** Whether a patch's `target` or a replacement's `select` means a resource. Its names are patterns. */
function selects(selector: unknown, lineage: Lineage): boolean {
  const { kind, name, namespace, labelSelector, annotationSelector } = record(selector);
  // Anything more than alternatives and wildcards is taken literally: a pattern from a file could run for minutes.
  const fits = (pattern: unknown, ...values: string[]) =>
    !pattern ||
    text(pattern)
      .replace(/^\^?\(?|\)?\$?$/g, '')
      .split('|')
      .some((choice) => values.some((value) => hasInOrder(value, choice.replaceAll('\\', '').split(/\.[*+]/))));
  const has = (written: unknown, pairs: Record<string, unknown>) =>
    !written || ifReadable(() => matchesLabels(parseLabelSelector(text(written)), pairs)) === true;
  return (
    fits(kind, lineage.kind) &&
    fits(name, ...lineage.names) &&
    fits(namespace, lineage.namespace ?? 'default') &&
    has(labelSelector, lineage.labels) &&
    has(annotationSelector, lineage.annotations)
  );
}

function generate(layer: Kustomization, all: Lineage[], files: KustomizeFiles): void {
  for (const [key, kind] of Object.entries({ configMapGenerator: 'ConfigMap', secretGenerator: 'Secret' })) {
    for (const entry of itemsAt(layer.content, key)) {
      const { name, namespace, behavior } = record(entry.value);
      const setter = generatorSetter(entry, (path) => files.file(resolve(layer.folder, path)));
      const isAmendment = behavior === 'merge' || behavior === 'replace';
      const earlier = isAmendment && all.find((each) => each.kind === kind && each.names.includes(text(name)));
      if (earlier) {
        earlier.setters.push(setter);
        earlier.mentions.push(entry.at());
        continue;
      }
      all.push({
        kind,
        names: [text(name)],
        namespace: text(namespace) || undefined,
        labels: {},
        annotations: {},
        name: entry.at('name'),
        mentions: [entry.at()],
        setters: [setter],
      });
    }
  }
}

/** A patch that is written in the kustomization. As a literal block, its text is YAML where it stands. */
function inlineDocuments({ file }: Kustomization, patch: Placed): Placed[] {
  const written = text(patch.value);
  const place = patch.at();
  const documents = placedDocuments({ ...file, source: written, locate: locator(written, file.path, place.file) });
  function moved({ line, column, endColumn }: Location): Location {
    const inFile = place.line + line - 1;
    const [own, whole] = [lineAt(written, line), lineAt(file.source, inFile)];
    const margin = whole.length - own.length;
    const isBlock = place.column === 1 && whole.endsWith(own);
    return isBlock ? { ...place, line: inFile, column: column + margin, endColumn: endColumn + margin } : place;
  }
  return documents.map((each) => ({ ...each, at: (...keys) => moved(each.at(...keys)) }));
}

const lineAt = (source: string, line: number) => source.split(/\r\n?|\n/, line)[line - 1] ?? '';

function patch(layer: Kustomization, key: string, all: Lineage[], files: KustomizeFiles): void {
  for (const entry of itemsAt(layer.content, key)) {
    const { path = entry.value, target } = record(entry.value);
    const inline = typeof entry.value === 'string' ? entry : partOf(entry, 'patch');
    const isFile = typeof path === 'string' && !path.includes('\n');
    for (const document of isFile ? files.documents(resolve(layer.folder, path)) : inlineDocuments(layer, inline)) {
      const { kind, metadata } = record(document.value);
      const operations = Array.isArray(document.value) ? document.value.map(record) : undefined;
      const setter = operations ? operationsSetter(document) : documentSetter(document, { isPatch: true });
      const isMeant = (lineage: Lineage) =>
        target
          ? selects(target, lineage)
          : lineage.kind === kind && lineage.names.includes(text(record(metadata).name));
      const newName = operations?.findLast((operation) => operation.path === '/metadata/name')?.value;
      for (const lineage of all.filter(isMeant)) {
        lineage.setters.push(setter);
        lineage.mentions.push(document.at());
        Object.assign(lineage.labels, record(metadata).labels);
        if (newName) lineage.names.push(text(newName));
      }
    }
  }
}

function rename({ content }: Kustomization, lineage: Lineage): void {
  const { namespace, namePrefix, nameSuffix, commonLabels, labels } = record(content.value);
  if (namespace && lineage.kind === 'Namespace') lineage.names.push(text(namespace));
  else if (namespace) lineage.namespace = text(namespace);
  if (!keepsItsName.includes(lineage.kind))
    lineage.names.push(text(namePrefix) + lineage.names.at(-1) + text(nameSuffix));
  Object.assign(lineage.labels, commonLabels, ...items(labels).map(({ pairs }) => pairs));
}

function replace(layer: Kustomization, all: Lineage[], files: KustomizeFiles): void {
  const replacements = itemsAt(layer.content, 'replacements').flatMap((entry) => {
    const { path } = record(entry.value);
    if (!path) return [entry];
    return files
      .documents(resolve(layer.folder, text(path)))
      .flatMap((each) => (Array.isArray(each.value) ? itemsAt(each) : each));
  });
  for (const replacement of replacements) {
    const origin = all.find((lineage) => selects(valueAt(replacement.value, ['source']), lineage));
    for (const target of itemsAt(replacement, 'targets')) {
      const { select, reject } = record(target.value);
      const setter = replacementSetter(replacement, target, [...(origin?.setters ?? [])]);
      for (const lineage of all)
        if (selects(select, lineage) && !items(reject).some((each) => selects(each, lineage)))
          lineage.setters.push(setter);
    }
  }
}

/** The resources that a kustomization builds. A component acts on those that are `given` to it. */
export function lineagesOf(
  folder: string,
  files: KustomizeFiles,
  given: Lineage[] = [],
  above: string[] = [],
): Lineage[] {
  const layer = above.includes(folder) ? undefined : files.kustomization(folder);
  if (!layer) return given;
  const inner = (path: string, all: Lineage[]) => lineagesOf(path, files, all, [...above, folder]);
  const own = resourcesOf(layer)
    .map((written) => resolve(folder, written))
    .flatMap((path) => (files.kustomization(path) ? inner(path, []) : files.documents(path).flatMap(declaredBy)));
  let all = [...given, ...own];
  const { content } = layer;
  // From here on, in the order that Kustomize keeps.
  generate(layer, all, files);
  for (const component of texts(record(content.value).components)) all = inner(resolve(folder, component), all);
  patch(layer, 'patchesStrategicMerge', all, files);
  patch(layer, 'patches', all, files);
  const common = [namespaceSetter(content), labelsSetter(content)];
  for (const lineage of all) {
    rename(layer, lineage);
    lineage.setters.push(...common);
  }
  patch(layer, 'patchesJson6902', all, files);
  for (const lineage of all) lineage.setters.push(replicasSetter(content, lineage.names), imagesSetter(content));
  replace(layer, all, files);
  return all;
}
