import { locator } from '../input/location.ts';
import { descend, outline, type OutlineNode } from '../input/outline.ts';
import { parseYaml } from '../input/yaml.ts';
import { isRecord, items, record, text, texts } from '../kubernetes/fields.ts';
import { flagOf, pairsIn, type Written } from './playbook-values.ts';
import { useTheModule, type VariableSources } from './playbook-variables.ts';

/** A task that Kube Ready can run, as it is written. */
export interface PlaybookTask {
  name: string;
  /** `FILE:LINE`, for errors. */
  place: string;
  line: number;
  module: 'k8s_info' | 'wait';
  /** Whether Ansible repeats it until a condition holds. */
  hasUntil: boolean;
  /** Whether its `module_defaults` are a template, which may hold anything, a context included. */
  hasUnknownDefaults: boolean;
  /** Mappings, or templates for them. A later one goes before an earlier one. */
  options: unknown[];
  /** The same for its `environment`, from the play's to its own. */
  environments: unknown[];
  variables: VariableSources;
  /** What stands around it that only Ansible can do. */
  notes: string[];
}

export interface Playbook {
  /** In order. */
  tasks: PlaybookTask[];
  /** Why the file cannot be run whole: that would pass on what was not checked. */
  refusals: string[];
  /** On the file as a whole. */
  notes: string[];
}

/** What a task inherits from its play and blocks. */
interface Scope {
  defaults: unknown[];
  environments: unknown[];
  variables: VariableSources;
  notes: string[];
}

const collection = String.raw`(?:(?:kubernetes\.core|community\.kubernetes|community\.okd|redhat\.openshift|kubeready\.core|ansible\.(?:builtin|legacy))\.)?`;
const clusterModule = new RegExp(String.raw`^(?:${collection}(k8s(?:_\w+)?|helm(?:_\w+)?)|kubeready\.core\.(wait))$`);
const clusterGroup = new RegExp(`^group/${collection}(k8s|helm)$`);
/** In the order in which Ansible runs them. Handlers and rescues run only on occasion, and are left out. */
const taskLists = ['pre_tasks', 'tasks', 'post_tasks', 'block', 'always'];
const including = /^(ansible\.builtin\.)?(include|import)_(tasks|role|playbook)$|^roles$/;
const logic = /^(when|failed_when|loop|with_\w+)$/;

/** A module's name without its collection, if it is one that talks to a cluster. */
const shortName = (name: string) => clusterModule.exec(name)?.slice(1).find(Boolean)?.replace('k8s_facts', 'k8s_info');

const listOf = (value: unknown): unknown[] => (value === undefined || value === null ? [] : [value].flat());

/** A template that stands for all the options is kept, to be filled in or refused. */
const optionsIn = (value: unknown) => (/^\s*\{[{%]/.test(text(value)) ? value : pairsIn(value));

/** A task's module and its options, in any of the ways in which Ansible lets them be written. */
function callOf(task: Written): { written: string; options: unknown[] } {
  const action = task.action ?? task.local_action;
  if (action === undefined) {
    const written = Object.keys(task).find(shortName) ?? '';
    return { written, options: [...listOf(task.args), optionsIn(task[written])] };
  }
  const { module: line = action, args, ...rest } = record(action);
  const [, written = '', inline] = /^\s*(?:module=)?(\S*)(.*)/s.exec(text(line))!;
  return { written, options: [...listOf(task.args), optionsIn(inline), rest, ...listOf(args)] };
}

/** As in Ansible, an inner entry replaces an outer one of its name whole, and a module's goes before a group's. */
function defaultsFor(module: string, { defaults }: Scope): unknown[] {
  const byName = new Map(items(defaults).flatMap((each) => Object.entries(each)));
  const under = (isIt: (name: string) => boolean) =>
    [...byName].flatMap(([name, value]) => (isIt(name) ? listOf(value) : []));
  const group = module.startsWith('helm') ? 'helm' : 'k8s';
  return [...under((name) => clusterGroup.exec(name)?.[1] === group), ...under((name) => shortName(name) === module)];
}

const isOn = (value: unknown) => value !== undefined && value !== null && flagOf(value) !== false;

function waitsOtherwise(module: string, options: unknown[]): boolean {
  const given = Object.fromEntries(items(options).flatMap((each) => Object.entries(each)));
  return isOn(given.wait ?? module === 'k8s_scale') || isOn(given.atomic);
}

function scopeOf(entry: Written, outer: Scope, line: number): Scope {
  const isPlay = 'hosts' in entry;
  const own = Object.fromEntries(items(listOf(entry.vars)).flatMap((each) => Object.entries(each)));
  const owner = 'block' in entry ? `The "%" of the block at line ${line}` : 'The task\'s "%"';
  const unevaluated = Object.keys(entry).filter((key) => logic.test(key));
  return {
    defaults: [...outer.defaults, ...listOf(entry.module_defaults)],
    environments: [...outer.environments, ...listOf(entry.environment)],
    variables: isPlay
      ? { ...outer.variables, play: own, files: texts(listOf(entry.vars_files)) }
      : { ...outer.variables, task: { ...outer.variables.task, ...own } },
    notes: [
      ...outer.notes,
      ...unevaluated.map((key) => `${owner.replace('%', key)} is not evaluated; only Ansible can do that.`),
    ],
  };
}

const namesSetBy = (entry: Written) =>
  texts([
    entry.register,
    ...items(entry.vars_prompt).map(({ name }) => name),
    ...Object.keys(pairsIn(entry.set_fact ?? entry['ansible.builtin.set_fact'])),
  ]);

/** The tasks of a playbook or a task list. */
export function parsePlaybook(source: string, file: string): Playbook {
  const { documents, events } = parseYaml(source, file);
  const roots = outline(events, source);
  const locate = locator(source, file, file);
  const playbook: Playbook = { tasks: [], refusals: [], notes: [] };
  const setLater = new Set<string>();

  function addTask(entry: Written, scope: Scope, line: number): void {
    const place = `${file}:${line}`;
    const { written, options: own } = callOf(entry);
    const module = shortName(written);
    const given = module ? [...defaultsFor(module, scope), ...own] : [];
    const hasUntil = 'until' in entry;
    const refuse = (what: string) =>
      playbook.refusals.push(
        `${place}: ${what}, which only Ansible can run. To wait by Kube Ready's rules, follow it with the module kubeready.core.k8s_info.`,
      );
    if (module === 'k8s_info' || module === 'wait') {
      const { defaults, ...inherited } = scope;
      const onlyAnsible = (what: string) =>
        playbook.refusals.push(`${place}: ${what}, which only Ansible can evaluate. ${useTheModule}`);
      if (hasUntil) onlyAnsible('The task waits by "until"');
      if (isOn(entry.failed_when)) onlyAnsible('The task is judged by "failed_when"');
      const hasUnknownDefaults = defaults.some((each) => typeof each === 'string');
      playbook.tasks.push({
        ...inherited,
        name: text(entry.name) || written,
        place,
        line,
        module,
        hasUntil,
        hasUnknownDefaults,
        options: given,
      });
    } else if (module && waitsOtherwise(module, given)) refuse(`This ${module} task has "wait"`);
    else if (hasUntil && (module || /\b(kubectl|oc|helm)\s/.test(JSON.stringify(entry))))
      refuse('This task waits by "until"');
    else if (hasUntil) playbook.notes.push(`The task of line ${line} waits by "until", and has not run.`);
  }

  function visit(entry: unknown, node: OutlineNode, outer: Scope): void {
    if (Array.isArray(entry)) return entry.forEach((each, index) => visit(each, descend(node, index), outer));
    if (!isRecord(entry)) return;
    const { line } = locate(node);
    const scope = scopeOf(entry, outer, line);
    for (const name of namesSetBy(entry)) setLater.add(name);
    for (const key of taskLists) if (Array.isArray(entry[key])) visit(entry[key], descend(node, key), scope);
    const include = Object.keys(entry).find((key) => including.test(key));
    if (include) playbook.notes.push(`The "${include}" of line ${line} is not followed, so its tasks have not run.`);
    addTask(entry, scope, line);
  }

  const top = { defaults: [], environments: [], notes: [], variables: { play: {}, files: [], task: {}, setLater } };
  documents.forEach((document, index) => visit(document, roots[index]!, top));
  return playbook;
}
