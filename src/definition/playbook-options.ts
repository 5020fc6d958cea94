// What the options of a task mean. The Ansible modules, `kubeready ansible` and the editor's lenses all read them here.
import { InputError } from '../input/error.ts';
import { parseFieldPath } from '../kubernetes/field-path.ts';
import { isRecord, text } from '../kubernetes/fields.ts';
import { findType, wellKnownTypes, type KindName } from '../kubernetes/kinds.ts';
import { groupOf } from '../kubernetes/object.ts';
import {
  connectionOf,
  connectionOptions,
  pathFrom,
  withVariables,
  type Surroundings,
  type TaskConnection,
} from './playbook-connection.ts';
import { flagOf, readOptions, spellingsOf, type Option, type Written } from './playbook-values.ts';
import type { Definition, RuleDefinition } from './schema.ts';

export const infoOptions = {
  kind: { type: 'str' },
  api_version: { type: 'str', aliases: ['api', 'version'] },
  name: { type: 'str' },
  namespace: { type: 'str' },
  label_selectors: { type: 'list' },
  field_selectors: { type: 'list' },
  hidden_fields: { type: 'list' },
  metadata_only: { type: 'bool' },
  wait: { type: 'bool' },
  wait_timeout: { type: 'int' },
  wait_sleep: { type: 'raw' },
  wait_condition: { type: 'dict' },
} as const satisfies Record<string, Option>;

export const conditionOptions = {
  type: { type: 'str' },
  status: { type: 'str' },
  reason: { type: 'str' },
} as const satisfies Record<string, Option>;

/** What `kubeready.core.wait` takes besides a definition and a connection. */
export const waitOptions = {
  objects: { type: 'bool' },
  logs: { type: 'bool' },
  rules: { type: 'raw' },
  chdir: { type: 'path' },
} as const satisfies Record<string, Option>;

export const defaultWaitSeconds = 120;

/** What a task asks for. */
export interface TaskQuery extends TaskConnection {
  definition: Definition;
  /** False for one query that gives the objects, and passes whatever their state. */
  waits: boolean;
  /** Paths to drop from the objects. */
  hide: string[][];
  notes: string[];
  /** Options for starting a wait, besides those of the connection. */
  reading?: { cwd: string; logs?: boolean; rules?: RuleDefinition[] };
  objects?: boolean;
}

/** The objects that a `k8s_info` task names, in its own words. */
export interface Selection extends Required<KindName> {
  name?: string;
  namespace?: string;
  selector?: string;
  fieldSelector?: string;
  metadataOnly: boolean;
}

function conditionGoal(written: Written = {}): Pick<Definition, 'for' | 'reason'> {
  const { type, status = 'True', reason } = readOptions(conditionOptions, written, '"wait_condition"');
  return type ? { for: `condition=${type}=${text(flagOf(status) ?? status)}`, reason } : {};
}

/**
 * Playbooks often leave `api_version` at `v1` whatever the kind, and Ansible then looks in every group. A group with a
 * dot may be a CRD's that is yet to come, so a kind of the same name elsewhere never stands in for it.
 */
function placeOf({ kind, apiVersion }: Selection): { apiVersion?: string; notes: string[] } {
  const group = groupOf(apiVersion);
  const known = group.includes('.') ? undefined : findType(wellKnownTypes, { kind });
  if (!known) return { apiVersion: group ? apiVersion : undefined, notes: [] };
  if (groupOf(known.apiVersion) === group) return { apiVersion, notes: [] };
  return {
    apiVersion: known.apiVersion,
    notes: [`${kind} is not in ${apiVersion}, so it was read from ${known.apiVersion}.`],
  };
}

export function readInfoOptions(written: Written, surroundings: Surroundings): TaskQuery & { selection: Selection } {
  const options = readOptions({ ...infoOptions, ...connectionOptions }, written, 'k8s_info');
  const { kind, name, namespace, wait: waits = false } = options;
  if (!kind) throw new InputError('The task has no "kind".');
  const connection = connectionOf(withVariables(options, surroundings), surroundings);
  const selectors = {
    selector: options.label_selectors?.join(',') || undefined,
    fieldSelector: options.field_selectors?.join(',') || undefined,
  };
  const metadataOnly = options.metadata_only ?? false;
  const selection = { kind, apiVersion: options.api_version ?? 'v1', name, namespace, ...selectors, metadataOnly };
  const { apiVersion, notes } = placeOf(selection);
  const timeout = options.wait_timeout ?? defaultWaitSeconds;
  return {
    ...connection,
    selection,
    definition: {
      context: connection.context,
      ...(namespace ? { namespace } : { allNamespaces: true }),
      ...(waits && { timeout, ...conditionGoal(options.wait_condition) }),
      targets: [{ kind, apiVersion, ...(name && { name }), ...selectors }],
    },
    waits,
    notes,
    hide: (options.hidden_fields ?? []).map(parseFieldPath),
  };
}

const flagKeys = new Set(['allNamespaces', 'recursive', 'snapshot', 'drained', 'match']);
const textKeys = new Set(['name', 'namespace', 'helmRelease']);

/** Takes keys in snake case too, and the forms that Ansible gives to a flag or to a name of digits. */
function asDefinition(written: unknown): unknown {
  if (!isRecord(written)) return written;
  const entries = Object.entries(written).map(([spelling, value]) => {
    const key = spelling.replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase());
    if (key === 'targets')
      return [key, (typeof value === 'string' ? value.split(/\s+/) : [value].flat()).map(asDefinition)];
    if (textKeys.has(key) && typeof value === 'number') return [key, String(value)];
    return [key, flagKeys.has(key) ? (flagOf(value) ?? value) : value];
  });
  return Object.fromEntries(entries);
}

/** The definition is checked when its wait is planned. */
export function readWaitOptions(written: Written, surroundings: Surroundings): TaskQuery {
  const table = { ...waitOptions, ...connectionOptions };
  const own = spellingsOf(table);
  const part = (isOwn: boolean) =>
    Object.fromEntries(Object.entries(written).filter(([key]) => own.has(key) === isOwn));
  const options = readOptions(table, part(true), 'wait');
  const { objects, logs, rules, chdir = '.' } = options;
  if (rules !== undefined && !Array.isArray(rules)) throw new InputError('"rules" must be a list.');
  const connection = connectionOf(withVariables(options, surroundings), surroundings);
  return {
    ...connection,
    definition: { ...(asDefinition(part(false)) as Definition), context: connection.context },
    waits: true,
    hide: [],
    notes: [],
    objects,
    reading: { cwd: pathFrom(chdir, surroundings), logs, ...(rules && { rules: rules as RuleDefinition[] }) },
  };
}
