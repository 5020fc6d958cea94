// Running a task without Ansible, as `kubeready ansible` and the editor's lenses do.
import { InputError } from '../input/error.ts';
import { isRecord, text } from '../kubernetes/fields.ts';
import { connectionOptions, variableFor, type Surroundings } from './playbook-connection.ts';
import { readInfoOptions, readWaitOptions, type TaskQuery } from './playbook-options.ts';
import { spellingsOf, type Written } from './playbook-values.ts';
import { filled, UnknownValue, useTheModule, type LookUp } from './playbook-variables.ts';
import type { Playbook, PlaybookTask } from './playbook.ts';

export interface TaskReading extends Surroundings {
  /** Default: no expression has a value. */
  lookUp?: LookUp;
  /** Refuses a connection that is more than a kubeconfig's path and a context. */
  needsKubeconfig?: boolean;
}

/** A kubeconfig says how its server is verified, and is never written to. */
const settledByKubeconfig = /^(validate_certs|verify_ssl|persist_config)$/;
const inlineOptions = [...spellingsOf(connectionOptions).keys()].filter(
  (key) => key !== 'kubeconfig' && key !== 'context',
);

/** No value that a user could type stands for a whole mapping, so one that is unknown is refused outright. */
function filledMapping(template: unknown, key: string, lookUp: LookUp): unknown {
  try {
    return filled(template, key, lookUp);
  } catch (error) {
    throw error instanceof UnknownValue ? new InputError(error.message) : error;
  }
}

function merged(layers: unknown[], key: string, lookUp: LookUp): Written {
  const entries = layers.flatMap((layer) => {
    const mapping = isRecord(layer) ? layer : filledMapping(layer, key, lookUp);
    if (!isRecord(mapping)) throw new InputError(`"${key}" must be a mapping.`);
    return Object.entries(mapping);
  });
  return Object.fromEntries(entries);
}

function environmentOf(task: PlaybookTask, shell: Surroundings['environment'], lookUp: LookUp) {
  const { KUBECONFIG, ...own } = merged(task.environments, 'environment', lookUp);
  const entries = Object.entries({
    ...(KUBECONFIG !== undefined && !shell.K8S_AUTH_KUBECONFIG && { K8S_AUTH_KUBECONFIG: KUBECONFIG }),
    ...own,
  });
  return { ...shell, ...Object.fromEntries(entries.filter(([name]) => name.startsWith('K8S_AUTH_'))) };
}

/** Takes out what a kubeconfig settles, and refuses the rest before any credential is asked for. */
function keepToKubeconfig(options: Written, environment: Written): void {
  const isGiven = (value: unknown) => value !== undefined && value !== null && value !== '';
  for (const key of inlineOptions.filter((each) => settledByKubeconfig.test(each))) {
    delete options[key];
    delete environment[variableFor(key)];
  }
  const inline =
    inlineOptions.find((key) => isGiven(options[key])) ??
    inlineOptions.map(variableFor).find((name) => isGiven(environment[name]));
  if (inline) throw inlineConnection(inline);
}

const inlineConnection = (key: string) =>
  new InputError(`"${key}" gives the connection inline, and the editor needs a kubeconfig file. ${useTheModule}`);

function read(task: PlaybookTask, reading: TaskReading): TaskQuery {
  const { folder, lookUp = () => undefined, needsKubeconfig } = reading;
  if (task.hasUnknownDefaults)
    throw new InputError(`"module_defaults" is a template, which only Ansible can fill in. ${useTheModule}`);
  const written = merged(task.options, 'args', lookUp);
  const variables = environmentOf(task, reading.environment, lookUp);
  delete written.wait_sleep;
  if (needsKubeconfig) keepToKubeconfig(written, variables);
  const options = Object.fromEntries(Object.entries(written).map(([key, value]) => [key, filled(value, key, lookUp)]));
  const environment = Object.fromEntries(
    Object.entries(variables).map(([name, value]) => [
      name,
      text(name.startsWith('K8S_AUTH_') ? filled(value, name, lookUp) : value),
    ]),
  );
  const query = (task.module === 'wait' ? readWaitOptions : readInfoOptions)(options, { folder, environment });
  if (needsKubeconfig && isRecord(query.access.kubeconfig)) throw inlineConnection('kubeconfig');
  const notes = [...query.notes, ...query.warnings, ...task.notes];
  if (task.hasUntil) notes.unshift('This waits by Kube Ready\'s own rule. The task\'s "until" is not evaluated.');
  else if (!query.waits) notes.unshift('The task has no "wait", so it passes whatever the state of what it finds.');
  return { ...query, waits: query.waits || task.hasUntil, notes };
}

/**
 * A task with `until` becomes a wait for its resources. Throws an `InputError` if the task cannot be run as it is
 * written, which is an `UnknownValue` if a value would do.
 */
export function readTask(task: PlaybookTask, reading: TaskReading): TaskQuery {
  try {
    return read(task, reading);
  } catch (error) {
    if (error instanceof InputError) error.message = `${task.place}: ${error.message}`;
    throw error;
  }
}

/** The tasks of a file that is to be run whole. The notes on the file go with the last. */
export function allTasks({ tasks, refusals, notes }: Playbook): PlaybookTask[] {
  if (refusals[0]) throw new InputError(refusals[0]);
  return tasks.map((task) => (task === tasks.at(-1) ? { ...task, notes: [...task.notes, ...notes] } : task));
}
