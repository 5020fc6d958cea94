import { InputError } from '../input/error.ts';
import { yamlBoolean } from '../input/yaml.ts';
import { isRecord, text } from '../kubernetes/fields.ts';
import { parseFieldPath } from '../kubernetes/field-path.ts';
import { suggesting } from '../text/near-match.ts';
import type { Definition } from './schema.ts';

/** What a `k8s_info` task asks for. */
export interface TaskQuery {
  definition: Definition;
  /** False for one query that prints the objects, and passes whatever their state. */
  waits: boolean;
  /** As written. A relative path starts from the playbook's folder. */
  kubeconfig?: string;
  /** Paths to drop from the objects. */
  hide: string[][];
  /** What the task says and we cannot do. */
  notes: string[];
}

const known = [
  'kind',
  'api_version',
  'name',
  'namespace',
  'label_selectors',
  'field_selectors',
  'hidden_fields',
  'context',
  'kubeconfig',
  'wait',
  'wait_timeout',
  'wait_sleep',
  'wait_condition',
];
const aliases = new Map([
  ['api', 'api_version'],
  ['version', 'api_version'],
]);
// The kubeconfig decides how the server is verified, and we never write to it.
const ignored = /^(validate_certs|verify_ssl|persist_config)$/;
const logic = /^(when|until|failed_when|loop|with_\w+)$/;
const connection =
  /^(host|api_key|username|password|client_cert|cert_file|client_key|key_file|ca_cert|ssl_ca_cert|proxy|no_proxy|proxy_headers|impersonate_user|impersonate_groups)$/;

function jinjaIn(value: unknown): string | undefined {
  if (typeof value === 'string') return /\{\{.*?\}\}|\{%.*?%\}/s.exec(value)?.[0];
  return typeof value === 'object' && value !== null ? Object.values(value).map(jinjaIn).find(Boolean) : undefined;
}

function checkOption(key: string, value: unknown): void {
  if (connection.test(key) || (key === 'kubeconfig' && isRecord(value))) {
    throw new InputError(
      `"${key}" gives the connection inline, which is not supported. Use a kubeconfig file and a context.`,
    );
  }
  if (!known.includes(key)) throw new InputError(suggesting(`k8s_info has no option "${key}"`, key, known));
  const jinja = jinjaIn(value);
  if (jinja)
    throw new InputError(
      `"${key}" holds the Jinja expression ${jinja}, which only Ansible can fill in. Write the value itself.`,
    );
}

/** Ansible takes one text, with commas, where it wants a list. */
const listOf = (value: unknown) => (Array.isArray(value) ? value : [value]).map(text).filter(Boolean);

function conditionGoal(condition: unknown): Pick<Definition, 'for' | 'reason'> {
  if (condition === undefined) return {};
  if (!isRecord(condition))
    throw new InputError('"wait_condition" must be a mapping with a type, and perhaps a status and a reason.');
  const { type, status, reason, ...others } = condition;
  const [stray] = Object.keys(others);
  if (stray)
    throw new InputError(suggesting(`"wait_condition" has no key "${stray}"`, stray, ['type', 'status', 'reason']));
  if (!text(type)) return {};
  return {
    for: `condition=${text(type)}=${text(yamlBoolean(status ?? true) ?? status)}`,
    reason: text(reason) || undefined,
  };
}

export function readTaskOptions(written: Record<string, unknown>, keywords: string[]): TaskQuery {
  const given = Object.entries(written).filter(([key, value]) => value !== null && !ignored.test(key));
  const options = Object.fromEntries(given.map(([key, value]) => [aliases.get(key) ?? key, value]));
  for (const [key, value] of Object.entries(options)) if (key !== 'wait_sleep') checkOption(key, value);
  const optional = (key: string) => text(options[key]) || undefined;
  if (!optional('kind')) throw new InputError('The task has no "kind".');
  const waits = yamlBoolean({ 0: false, 1: true }[text(options.wait)] ?? options.wait ?? false);
  if (waits === undefined) throw new InputError(`"wait" must be yes or no, not "${text(options.wait)}".`);

  const target = {
    kind: text(options.kind),
    apiVersion: optional('api_version') ?? 'v1',
    ...(optional('name') && { name: optional('name') }),
    selector: listOf(options.label_selectors).join(',') || undefined,
    fieldSelector: listOf(options.field_selectors).join(',') || undefined,
  };
  const namespace = optional('namespace');
  const goal = waits ? { timeout: optional('wait_timeout') ?? 120, ...conditionGoal(options.wait_condition) } : {};
  return {
    definition: {
      context: optional('context'),
      ...(namespace ? { namespace } : { allNamespaces: true }),
      ...goal,
      targets: [target],
    },
    waits,
    notes: [
      ...(waits ? [] : ['The task has no "wait", so it passes whatever the state of what it finds.']),
      ...keywords
        .filter((key) => logic.test(key))
        .map((key) => `The task's "${key}" is not evaluated; only Ansible can do that.`),
    ],
    kubeconfig: optional('kubeconfig'),
    hide: listOf(options.hidden_fields).map(parseFieldPath),
  };
}
