import { InputError } from '../input/error.ts';
import { locator } from '../input/location.ts';
import { descend, outline, type OutlineNode } from '../input/outline.ts';
import { parseYaml } from '../input/yaml.ts';
import { isRecord, record, text } from '../kubernetes/fields.ts';
import { messageOf } from '../text/words.ts';
import { readTaskOptions, type TaskQuery } from './playbook-task.ts';

/** A `k8s_info` task of a playbook. */
export interface PlaybookTask {
  name: string;
  line: number;
  /** Throws an `InputError` if the task cannot be run as it is written. */
  read(): TaskQuery;
}

const moduleNames = ['k8s_info', 'kubernetes.core.k8s_info', 'community.kubernetes.k8s_info'];
const defaultsGroups = ['group/k8s', 'group/kubernetes.core.k8s'];
/** In the order in which Ansible runs them. Handlers and rescues run only on occasion, and are left out. */
const taskLists = ['pre_tasks', 'tasks', 'post_tasks', 'block', 'always'];
const including = /^(ansible\.builtin\.)?(include|import)_(tasks|role|playbook)$|^roles$/;

/** Options are a mapping, or `key=value` pairs on one line. */
function optionsIn(value: unknown): Record<string, unknown> {
  if (typeof value !== 'string') return record(value);
  const pairs = value.matchAll(/(\w+)=(?:"([^"]*)"|'([^']*)'|(\{\{.*?\}\}|\S*))/g);
  return Object.fromEntries([...pairs].map(([, key, ...forms]) => [key!, forms.find((form) => form !== undefined)]));
}

/** A task's module and its options, in any of the ways in which Ansible lets them be written. */
function callOf(task: Record<string, unknown>): { module: string; options: Record<string, unknown> } | undefined {
  const action = task.action ?? task.local_action;
  if (action === undefined) {
    const module = moduleNames.find((name) => name in task);
    return module === undefined ? undefined : { module, options: optionsIn(task[module]) };
  }
  const { module: line = action, args, ...rest } = record(action);
  const [module = ''] = text(line)
    .trim()
    .replace(/^module=/, '')
    .split(/\s/);
  if (!moduleNames.includes(module)) return undefined;
  const inline = optionsIn(text(line).replace(/^\s*\S+/, ''));
  return { module, options: { ...inline, ...rest, ...record(args) } };
}

/** The `k8s_info` tasks of a playbook or a task list, in order. */
export function parsePlaybook(source: string, file: string): PlaybookTask[] {
  const { documents, events } = parseYaml(source, file);
  const roots = outline(events, source);
  const locate = locator(source, file, file);
  const tasks: PlaybookTask[] = [];
  /** On the file as a whole. They go with its last task. */
  const notes: string[] = [];

  function visit(entry: unknown, node: OutlineNode, inherited: Record<string, unknown>): void {
    if (Array.isArray(entry)) return entry.forEach((each, index) => visit(each, descend(node, index), inherited));
    if (!isRecord(entry)) return;
    const own = [...defaultsGroups, ...moduleNames].map((key) => record(record(entry.module_defaults)[key]));
    const defaults = Object.assign({}, inherited, ...own) as Record<string, unknown>;
    for (const key of taskLists) if (Array.isArray(entry[key])) visit(entry[key], descend(node, key), defaults);
    const { line } = locate(node);
    const include = Object.keys(entry).find((key) => including.test(key));
    if (include) notes.push(`The "${include}" of line ${line} is not followed, so its tasks have not run.`);
    const call = callOf(entry);
    if (!call) return;
    const position = tasks.length;
    const read = () => {
      try {
        const query = readTaskOptions({ ...defaults, ...record(entry.args), ...call.options }, Object.keys(entry));
        return position === tasks.length - 1 ? { ...query, notes: [...query.notes, ...notes] } : query;
      } catch (error) {
        throw new InputError(`${file}:${line}: ${messageOf(error)}`);
      }
    };
    tasks.push({ name: text(entry.name) || call.module, line, read });
  }

  documents.forEach((document, index) => visit(document, roots[index]!, {}));
  return tasks;
}
