import type { Keys, Location } from '../../input/location.ts';
import { valueAt, type FieldPath } from '../../kubernetes/field-path.ts';
import { isRecord, record, text } from '../../kubernetes/fields.ts';
import { isPartOf } from '../likeness.ts';
import type { TextFile } from '../placed-files.ts';
import { itemsAt, partOf, type Placed } from '../source.ts';
import { generatorFile } from './kustomization.ts';

/** A field of a built resource, with the list items on the way to it and the value that it ended up with. */
export interface BuiltField {
  steps: { key: string | number; item?: unknown }[];
  value: unknown;
  /** Set on a second try, when no setter was sure: a patch's index may have moved, or a plug-in changed the value. */
  isLoose?: boolean;
}

/** Tells where one part of a kustomization gives a field its value, if it does. */
export type Setter = (field: BuiltField) => Location | undefined;

export function builtField(object: unknown, keys: Keys): BuiltField {
  const steps = keys.map((key, depth) => ({
    key,
    item: typeof key === 'number' ? valueAt(object, keys.slice(0, depth + 1)) : undefined,
  }));
  return { steps, value: valueAt(object, keys) };
}

/** The last to set a field is the one whose value it has. */
export function lastSetting(setters: Setter[], field: BuiltField): Location | undefined {
  for (const setter of setters.toReversed()) {
    const location = setter(field);
    if (location) return location;
  }
  return field.isLoose ? undefined : lastSetting(setters, { ...field, isLoose: true });
}

const keysOf = ({ steps }: BuiltField) => steps.map(({ key }) => key);

/** Whether `built` holds all that was `written`, in which names may since have gained a prefix, suffix or hash. */
function grewFrom(written: unknown, built: unknown): boolean {
  if (Array.isArray(written))
    return Array.isArray(built) && written.every((item) => built.some((each) => grewFrom(item, each)));
  if (isRecord(written)) return Object.entries(written).every(([key, own]) => grewFrom(own, record(built)[key]));
  return typeof built === 'string' ? isPartOf(text(written), built) : text(written) === text(built);
}

const mergeKeys = ['mountPath', 'devicePath', 'name', 'containerPort', 'port', 'ip', 'topologyKey'];

/** Where a built item stands in a list as it was written. Patches add and reorder items. */
function indexIn(list: unknown[], item: unknown, builtIndex: number): number {
  const key = mergeKeys.find((each) => each in record(item) && list.some((own) => each in record(own)));
  const identityOf = (own: unknown) => (key ? record(own)[key] : own);
  const tests = [
    (own: unknown) => JSON.stringify(identityOf(own)) === JSON.stringify(identityOf(item)),
    // Of merge keys, only the names in imagePullSecrets and the like get a prefix, and those stand alone.
    (own: unknown) => (!key || Object.keys(record(item)).length === 1) && grewFrom(own, item),
  ];
  for (const test of tests) {
    const index = builtIndex in list && test(list[builtIndex]) ? builtIndex : list.findIndex(test);
    if (index >= 0) return index;
  }
  return key ? -1 : builtIndex;
}

/** What a document has in the place of a built field. */
function counterpart(document: Placed, steps: BuiltField['steps']): Placed | undefined {
  let part = document;
  for (const { key, item } of steps) {
    const { value } = part;
    part = partOf(part, Array.isArray(value) && item !== undefined ? indexIn(value, item, Number(key)) : key);
  }
  return part.value === undefined ? undefined : part;
}

const sets = (written: Placed | undefined, { value }: BuiltField) =>
  written !== undefined && (typeof value === 'object' || grewFrom(written.value, value));

/** A resource's own file, or a strategic merge patch. */
export const documentSetter =
  (document: Placed, { isPatch }: { isPatch: boolean }): Setter =>
  (field) => {
    const written = counterpart(document, field.steps);
    if (!isPatch) return field.isLoose || sets(written, field) ? written?.at() : undefined;
    // A patch names its resource and its list items only to find them.
    const isAddress = /^(apiVersion|kind|metadata,name(space)?|.*[cC]ontainers,\d+(,name)?)$/.test(
      keysOf(field).join(),
    );
    return !isAddress && sets(written, field) ? written!.at() : undefined;
  };

/** A JSON patch. Its indexes are those of its own time, so it is the value that tells whether it set a field. */
export const operationsSetter =
  (patch: Placed): Setter =>
  (field) => {
    for (const operation of itemsAt(patch).reverse()) {
      const { op, path } = record(operation.value);
      const pointer = text(path)
        .split('/')
        .slice(1)
        .map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
      const value = partOf(operation, 'value');
      const leadsThere = pointer.every((step, depth) => {
        const own = field.steps[depth];
        if (typeof own?.key !== 'number') return own?.key === step;
        const isWholeItem = depth === pointer.length - 1;
        const isSameIndex = field.isLoose === true || step === String(own.key);
        return isWholeItem ? indexIn([value.value], own.item, isSameIndex ? 0 : -1) === 0 : isSameIndex;
      });
      const written =
        (op === 'add' || op === 'replace') && leadsThere
          ? counterpart(value, field.steps.slice(pointer.length))
          : undefined;
      if (sets(written, field)) return written!.at();
    }
    return undefined;
  };

export const imagesSetter =
  (content: Placed): Setter =>
  ({ steps, value }) => {
    if (steps.at(-1)?.key !== 'image') return undefined;
    const [, repository, tag, digest] = /^(.*?)(?::([^:/@]+))?(?:@(.*))?$/.exec(text(value))!;
    for (const entry of itemsAt(content, 'images').reverse()) {
      const own = record(entry.value);
      if (text(own.newName ?? own.name) !== repository) continue;
      const parts = Object.entries({ digest, newTag: tag, newName: repository });
      const [key] = parts.find(([name, part]) => own[name] !== undefined && text(own[name]) === part) ?? [];
      if (key) return entry.at(key);
    }
    return undefined;
  };

export const replicasSetter =
  (content: Placed, names: string[]): Setter =>
  (field) =>
    keysOf(field).join() === 'spec,replicas'
      ? itemsAt(content, 'replicas')
          .findLast(({ value }) => names.includes(text(record(value).name)))
          ?.at('count')
      : undefined;

export const namespaceSetter =
  (content: Placed): Setter =>
  ({ steps, value }) =>
    steps.at(-1)?.key === 'namespace' && record(content.value).namespace === value
      ? content.at('namespace')
      : undefined;

export const labelsSetter =
  (content: Placed): Setter =>
  (field) => {
    const [parent, key] = keysOf(field).slice(-2);
    const holders =
      parent === 'annotations'
        ? [partOf(content, 'commonAnnotations')]
        : /^(labels|matchLabels|selector)$/.test(String(parent))
          ? [partOf(content, 'commonLabels'), ...itemsAt(content, 'labels').map((each) => partOf(each, 'pairs'))]
          : [];
    return holders.findLast(({ value }) => text(valueAt(value, [key!]) ?? '\n') === field.value)?.at(key!);
  };

/** The value on a line of `KEY=value`. */
function inEnvFile({ source, locate }: TextFile, key: string): Location | undefined {
  const line = [...source.matchAll(/^[ \t]*([^=\r\n]+)=(.*)/gm)].findLast(([, name]) => name === key);
  const end = line && line.index + line[0].length;
  return line && locate({ start: end! - line[2]!.length, end: end! });
}

export const generatorSetter =
  (entry: Placed, fileAt: (path: string) => TextFile): Setter =>
  (field) => {
    const [section, key] = keysOf(field).map(String);
    if (section === 'type' && record(entry.value).type) return entry.at('type');
    if (section !== 'data' && section !== 'binaryData') return undefined;
    if (key === undefined) return entry.at('name');
    const literal = itemsAt(entry, 'literals').find(({ value }) => text(value).startsWith(`${key}=`));
    if (literal) return literal.at();
    const file = itemsAt(entry, 'files')
      .map(({ value }) => generatorFile(text(value)))
      .find((each) => each.key === key);
    if (file) return fileAt(file.path).locate({ start: 0, end: fileAt(file.path).source.length });
    const envFiles = [...itemsAt(entry, 'envs'), partOf(entry, 'env')].filter(({ value }) => value);
    return envFiles.map(({ value }) => inEnvFile(fileAt(text(value)), key)).findLast(Boolean);
  };

/** Reads `spec.containers.[name=web].env.0` and `metadata.annotations.[key.with.dots]`. */
function replacementPath(written: string): FieldPath {
  return [...written.matchAll(/\[([^\]=]+)=([^\]]*)\]|\[([^\]]+)\]|((?:\\\.|[^.[])+)/g)].map(
    ([, key, value, bracketed, plain]) => (key ? { [key]: value! } : (bracketed ?? plain!.replaceAll('\\.', '.'))),
  );
}

/** A replacement copies a value, which is to be mended where it is copied from. */
export const replacementSetter =
  (replacement: Placed, target: Placed, originSetters: Setter[]): Setter =>
  (field) => {
    const leadsThere = (path: FieldPath) =>
      path.length === field.steps.length &&
      path.every((step, depth) => {
        const { key, item } = field.steps[depth]!;
        return typeof step === 'object' ? valueAt([item], [step]) !== undefined : step === '*' || step === String(key);
      });
    const own = itemsAt(target, 'fieldPaths').find(({ value }) => leadsThere(replacementPath(text(value))));
    if (!own) return undefined;
    const from = replacementPath(text(valueAt(replacement.value, ['source', 'fieldPath'])) || 'metadata.name');
    const steps = from.map((step) => (typeof step === 'object' ? { key: 0, item: step } : { key: step }));
    return lastSetting(originSetters, { steps, value: field.value }) ?? own.at();
  };
