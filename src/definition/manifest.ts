import { readingOf } from '../input/documents.ts';
import { FileError, InputError } from '../input/error.ts';
import { type Keys, locator, type Location } from '../input/location.ts';
import { valueAt } from '../kubernetes/field-path.ts';
import { record, text } from '../kubernetes/fields.ts';
import type { KubeObject } from '../kubernetes/object.ts';
import { imagesOf } from '../kubernetes/pod.ts';
import { isSamePath } from '../programs/paths.ts';
import { firstFew } from '../text/words.ts';
import { isValidKind, isValidName, isValidNamespace } from './names.ts';
import { entriesIn } from './objects.ts';
import { keysIn, placed, type Placed, type Source } from './source.ts';

/** One resource as a manifest declares it. */
export interface Declared {
  apiVersion: string;
  kind: string;
  name: string;
  namespace?: string;
  labels: unknown;
  /** As kubectl would send it. A Secret holds its values. */
  object: KubeObject;
  /** The template that Helm says it rendered this from, such as `shop/templates/web.yaml`. */
  template?: string;
  /** Absent when it comes from no file that is at hand. */
  source?: Source;
}

const whyLeftOut = {
  other: 'Skipped, as not a Kubernetes object',
  hook: 'Left out, as a Helm hook',
  generated: 'Left out, as generateName gives no name to wait for',
  placeholder: 'Left out, as its name or namespace holds a placeholder',
};

/** A file or document that gives nothing to wait for. */
export interface LeftOut {
  why: keyof typeof whyLeftOut;
  what: string;
}

export interface Manifest {
  resources: Declared[];
  leftOut: LeftOut[];
}

export interface Resources {
  resources: Declared[];
  notes: string[];
  /** The files and folders that they were read from, as absolute paths. */
  paths: string[];
}

export function notesOn(leftOut: LeftOut[]): string[] {
  return Object.entries(whyLeftOut).flatMap(([why, words]) => {
    const places = leftOut.filter((each) => each.why === why).map(({ what }) => what);
    return places.length > 0 ? [`${words}: ${firstFew(places, 10)}.`] : [];
  });
}

/** The refusal of a file or folder from which no resource is left. */
export function nothingIn(what: string, leftOut: LeftOut[], advice = ''): InputError {
  const notes = notesOn(leftOut.filter(({ why }) => why !== 'other'));
  if (notes.length > 0) return new InputError(`${what} leaves nothing to wait for. ${notes.join(' ')}`);
  return new InputError(`${what} holds no Kubernetes resource${advice}.`);
}

/** What envsubst, a shell, a templating tool, a pipeline or a person is to fill in. */
const placeholder = /\{\{|\$[{(]|\$[A-Za-z_]|<[\w -]+>|__[A-Z][A-Z\d_]*__|%[A-Z][A-Z\d_]*%|#\{/;
const toolGroups = /^(kustomize\.config\.k8s\.io|skaffold|kpt\.dev)\//;

function reasonToLeaveOut(value: unknown): LeftOut['why'] | undefined {
  const { apiVersion, kind, metadata, spec } = record(value);
  const { name, namespace, generateName } = record(metadata);
  const annotations = record(record(metadata).annotations);
  const isLocal = text(annotations['config.kubernetes.io/local-config']) === 'true';
  // Half of an object is a mistake to report, where a chart's values or a kubeconfig is just another file.
  const marks = [apiVersion, kind, metadata, spec].filter((field) => field !== undefined).length;
  if (isLocal || toolGroups.test(text(apiVersion)) || (marks < 3 && !(kind && metadata))) return 'other';
  if (annotations['helm.sh/hook'] !== undefined) return 'hook';
  if (!name && generateName) return 'generated';
  return placeholder.test(text(name)) || placeholder.test(text(namespace)) ? 'placeholder' : undefined;
}

/** The keys that lead to a text. */
function keysOf(value: unknown, wanted: string): Keys | undefined {
  if (typeof value !== 'object' || value === null) return value === wanted ? [] : undefined;
  for (const [key, child] of Object.entries(value)) {
    const rest = keysOf(child, wanted);
    if (rest) return [key, ...rest];
  }
  return undefined;
}

function declare(document: Placed): Declared {
  const object = document.value as KubeObject;
  const fail = (problem: string, keys: Keys) => {
    const location = document.at(...keys);
    return new FileError(location.file, location, problem);
  };
  const unrendered = 'this is an unrendered template. Render it first';
  const checked = (isValid: (text: string) => boolean, ...keys: string[]) => {
    const [value, field] = [valueAt(object, keys), keys.join('.')];
    if (placeholder.test(text(value))) throw fail(unrendered, keys);
    if (value === undefined || value === null) throw fail(`${field} is missing`, keys);
    if (typeof value === 'number' || typeof value === 'boolean')
      throw fail(`${field} reads as a ${typeof value}. Put it in quotes`, keys);
    if (!isValid(text(value))) throw fail(`${field} is not valid`, keys);
    return text(value);
  };
  const { namespace, labels } = record(object.metadata);
  const declared = {
    apiVersion: checked((value) => /^([-a-z0-9.]+\/)?[a-z0-9]+$/.test(value), 'apiVersion'),
    kind: checked(isValidKind, 'kind'),
    name: checked(isValidName, 'metadata', 'name'),
    namespace: (namespace ?? '') === '' ? undefined : checked(isValidNamespace, 'metadata', 'namespace'),
    labels,
    object,
  };
  const image = [...imagesOf(object).values()].find((each) => each.includes('{{'));
  if (image) throw fail(unrendered, keysOf(object, image)!);
  return declared;
}

function sourceIn(document: Placed, line: number, name: Location): Source {
  return {
    line,
    name,
    find(path) {
      const keys = keysIn(document.value, path);
      return keys && document.at(...keys);
    },
    lineIn: (path) => (isSamePath(path, name.path) ? line : undefined),
  };
}

/** Reads the resources of one manifest. `path` is given when it is a file that the user can open. */
export function parseManifest(source: string, file: string, path?: string, { lastWins = false } = {}): Manifest {
  const locate = locator(source, path ?? '', file);
  const manifest: Manifest = { resources: [], leftOut: [] };
  for (const { value, root, reopen, comments } of entriesIn(readingOf(source, file, 'kubectl'), { lastWins })) {
    const document = placed(value, () => root ?? reopen(), locate);
    const why = reasonToLeaveOut(value);
    if (why) {
      const { kind, metadata } = record(value);
      const asHook = `${text(kind).toLowerCase()}/${text(record(metadata).name ?? record(metadata).generateName)}`;
      manifest.leftOut.push({ why, what: why === 'hook' ? asHook : `${file}:${document.at().line}` });
      continue;
    }
    const declared = declare(document);
    const template = /^# Source: (.+)$/m.exec(comments)?.[1];
    if (template) declared.template = template.trim();
    if (path !== undefined)
      declared.source = sourceIn(placed(value, reopen, locate), document.at().line, document.at('metadata', 'name'));
    manifest.resources.push(declared);
  }
  return manifest;
}

/** The resources of one text that the user asked for by name, and which must therefore hold some. */
export function resourcesIn(source: string, file: string, path?: string): Resources {
  const { resources, leftOut } = parseManifest(source, file, path);
  if (resources.length > 0) return { resources, notes: notesOn(leftOut), paths: path === undefined ? [] : [path] };
  throw nothingIn(file, leftOut, leftOut.length > 0 ? ': an object needs apiVersion, kind and metadata' : '');
}
