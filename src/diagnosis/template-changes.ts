// How two Pod templates differ, in the terms in which people think of them.
import type { Container, PodTemplate } from '../kubernetes/api.ts';
import { isRecord, items, record, text, texts } from '../kubernetes/fields.ts';
import { containersOf } from '../kubernetes/pod.ts';
import type { TemplateChange } from './facts.ts';

type Values = Map<string, string>;

/** What tells an item of a list from the others: a mount's path, a name, a toleration's key, the source of `envFrom`. */
function labelOf({
  mountPath,
  name,
  key,
  containerPort,
  topologyKey,
  configMapRef,
  secretRef,
}: Record<string, unknown>) {
  const source = configMapRef
    ? `ConfigMap ${text(record(configMapRef).name)}`
    : secretRef && `Secret ${text(record(secretRef).name)}`;
  return text(mountPath ?? name ?? key ?? containerPort ?? topologyKey ?? source);
}

/** Every scalar by its path. Items of a list go by their labels, so that one added item is one change. */
function leaves(value: unknown, path: string, into: Values = new Map()): Values {
  if (Array.isArray(value) && !value.some(isRecord)) into.set(path, texts(value).join(' '));
  else if (Array.isArray(value)) {
    const labels = new Set<string>();
    for (const [index, item] of (value as unknown[]).map(record).entries()) {
      const { name, ...rest } = item;
      const label = labels.has(labelOf(item)) ? `${labelOf(item)} ${index}` : labelOf(item) || String(index);
      labels.add(label);
      leaves(Object.keys(rest).length > 0 ? rest : name, `${path}[${label}]`, into);
    }
  } else if (isRecord(value)) {
    for (const [key, child] of Object.entries(value)) leaves(child, path ? `${path}.${key}` : key, into);
  } else if (text(value)) into.set(path, text(value));
  return into;
}

/** A part that only one side has is one change, however many fields it holds. */
function differences(before: Values, after: Values): TemplateChange[] {
  const partOf = (path: string, other: Values) => {
    const parts = [...path.matchAll(/(?<=^[^[]*|\])\.|\[/g)].map(({ index }) => path.slice(0, index));
    const isIn = (part: string) =>
      [...other.keys()].some((key) => key.startsWith(`${part}.`) || key.startsWith(`${part}[`));
    const part = parts.find((each) => /(Probe|\]|lifecycle|ffinity)$/.test(each) && !isIn(each));
    return part ?? path;
  };
  const changes = new Map<string, TemplateChange>();
  for (const path of new Set([...before.keys(), ...after.keys()])) {
    const [from, to] = [before.get(path), after.get(path)];
    if (from === to) continue;
    const how = from === undefined ? 'added' : to === undefined ? 'removed' : 'changed';
    const field = how === 'changed' ? path : partOf(path, how === 'added' ? before : after);
    changes.set(field, field === path ? { field, how, from, to } : { field, how });
  }
  return [...changes.values()];
}

function environmentOf({ env }: Container): Values {
  const entries = items(env).map(({ name, value, valueFrom }): [string, string] => {
    const source = Object.entries(record(valueFrom)).map(([how, where]) => {
      const { name, key, fieldPath, resource } = record(where);
      return `${how} ${texts([name, key, fieldPath, resource]).join('/')}`;
    });
    return [text(name), source[0] ?? text(value)];
  });
  return new Map(entries);
}

/** Of variables or of a ConfigMap's keys, as `noun` says. */
export function valueChanges(noun: 'env' | 'key', before: Values, after: Values): TemplateChange[] {
  const added = [...after.keys()].filter((name) => !before.has(name));
  const changes = [...before].flatMap(([name, from]): TemplateChange[] => {
    const field = `${noun} ${name}`;
    if (after.has(name)) return after.get(name) === from ? [] : [{ field, how: 'changed', from, to: after.get(name) }];
    const index = added.findIndex((other) => after.get(other) === from);
    return [index < 0 ? { field, how: 'removed' } : { field, how: 'renamed', to: added.splice(index, 1)[0] }];
  });
  return [
    ...changes,
    ...added.map((name): TemplateChange => ({ field: `${noun} ${name}`, how: 'added', to: after.get(name) })),
  ];
}

function containerChanges(before: Container, after: Container): TemplateChange[] {
  const rest = (container: Container) => leaves({ ...container, env: undefined }, '');
  const others = differences(rest(before), rest(after)).map((change) => ({
    ...change,
    field: change.field.replace(/^resources\.(limit|request)s\.(.*)/, '$2 $1'),
  }));
  const isImage = ({ field }: TemplateChange) => field === 'image';
  return [
    ...others.filter(isImage),
    ...valueChanges('env', environmentOf(before), environmentOf(after)),
    ...others.filter((change) => !isImage(change)),
  ];
}

/** The likeliest to break a Pod come first. The values are as they stand in the templates, not redacted. */
export function templateChanges(before: PodTemplate, after: PodTemplate): TemplateChange[] {
  const byName = ({ spec }: PodTemplate) => new Map(containersOf(spec).map((each) => [text(each.name), each]));
  const [old, current] = [byName(before), byName(after)];
  const inContainers = [...new Set([...current.keys(), ...old.keys()])].flatMap((name): TemplateChange[] => {
    const [from, to] = [old.get(name), current.get(name)];
    if (!from || !to) return [{ field: `container ${name}`, how: to ? 'added' : 'removed' }];
    return containerChanges(from, to).map((change) => (current.size > 1 ? { container: name, ...change } : change));
  });
  // `serviceAccount` is an old copy of `serviceAccountName`.
  const own = ({ spec }: PodTemplate) =>
    leaves({ ...spec, containers: undefined, initContainers: undefined, serviceAccount: undefined }, '');
  const marks = ({ metadata }: PodTemplate) =>
    leaves({ label: metadata?.labels, annotation: metadata?.annotations }, '');
  // An annotation may hold a checksum, a time or a whole file: that it changed is all that tells.
  const inMarks = differences(marks(before), marks(after)).map(({ field, how }) => ({
    field: field.replace('.', ' '),
    how,
  }));
  return [...inContainers, ...differences(own(before), own(after)), ...inMarks];
}
