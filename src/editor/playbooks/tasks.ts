// From a task in an open file to the request that runs it.
import { dirname } from 'node:path';
import { window, workspace, type TextDocument, type Uri } from 'vscode';
import type { TaskQuery } from '../../definition/playbook-options.ts';
import { readTask } from '../../definition/playbook-task.ts';
import { bareValues, UnknownValue, variablesOf } from '../../definition/playbook-variables.ts';
import { parsePlaybook, type PlaybookTask } from '../../definition/playbook.ts';
import { InputError } from '../../input/error.ts';
import { isRecord, text } from '../../kubernetes/fields.ts';
import { listed, shortened } from '../../text/words.ts';
import { inert } from '../inert.ts';
import { folderFor } from '../manifests/declared.ts';
import { accessOptions, type WaitRequest } from '../waits/request.ts';

export const playbookIn = (document: TextDocument) =>
  parsePlaybook(document.getText(), workspace.asRelativePath(document.uri, false));

/** What finds a task again after its file was edited. */
export interface TaskMark {
  /** Those of all tasks of the file. */
  names: string[];
  index: number;
}

export const markOf = (tasks: readonly PlaybookTask[], index: number): TaskMark => ({
  names: tasks.map(({ name }) => name),
  index,
});

/** By its name, among its namesakes by its turn, or by its place if it alone was renamed. */
export function markedTask(tasks: readonly PlaybookTask[], { names, index }: TaskMark): PlaybookTask | undefined {
  const isNamesake = (name: string) => name === names[index];
  const namesakes = tasks.filter(({ name }) => isNamesake(name));
  if (namesakes.length === names.filter(isNamesake).length)
    return namesakes[names.slice(0, index).filter(isNamesake).length];
  const isRenamed = tasks.length === names.length && tasks.every(({ name }, at) => at === index || name === names[at]);
  return isRenamed ? tasks[index] : undefined;
}

/** What the user has said that expressions stand for. */
export type Answers = Map<string, string>;

export interface Prepared {
  query: TaskQuery;
  request: WaitRequest;
}

function ask({ name }: PlaybookTask, expression: string, value: string | undefined) {
  return window.showInputBox({
    title: inert(name),
    prompt: inert(`The value of {{ ${expression} }}`),
    value,
    ignoreFocusOut: true,
    validateInput: (answer) => (answer.trim() || /\bomit\b/.test(expression) ? undefined : 'Give a value.'),
  });
}

function requestFor(task: PlaybookTask, query: TaskQuery, uri: Uri, values: Map<string, unknown>): WaitRequest {
  if (query.reading?.rules) throw new InputError(`${task.place}: The editor takes "rules" from kubeready.yaml alone.`);
  const used = [...values].map(([name, value]) => `${name} = ${shortened(text(value) || JSON.stringify(value), 60)}`);
  return {
    definition: query.definition,
    mode: query.waits ? 'wait' : 'query',
    kubeconfig: query.access.kubeconfig as WaitRequest['kubeconfig'],
    notes: [...query.notes, ...(used.length > 0 ? [`Run with ${listed(used)}.`] : [])],
    name: task.name,
    folder: task.module === 'wait' ? query.reading?.cwd : folderFor(uri),
  };
}

/** Asks for each value that neither the files nor `answers` give, offering the `earlier` one. Nothing if the user gives up. */
export async function prepare(
  task: PlaybookTask,
  uri: Uri,
  answers: Answers,
  earlier: Answers,
): Promise<Prepared | undefined> {
  const inFiles = bareValues({ ...Object.fromEntries(answers), ...variablesOf(task.variables, uri.fsPath) });
  const values = new Map<string, unknown>();
  function lookUp(expression: string): unknown {
    const value = answers.get(expression) ?? inFiles(expression);
    // A mapping, such as a whole environment, may hold credentials that the task does not use.
    if (value !== undefined && !isRecord(value)) values.set(expression, value);
    return value;
  }
  const surroundings = { folder: dirname(uri.fsPath), environment: process.env };
  try {
    const query = readTask(task, { ...surroundings, lookUp, needsKubeconfig: true });
    const request = requestFor(task, query, uri, values);
    // A task that would be refused should not show so only after the others have been waited for.
    accessOptions(request);
    return { query, request };
  } catch (error) {
    if (!(error instanceof UnknownValue)) throw error;
    const { expression } = error;
    const answer = (await ask(task, expression, earlier.get(expression)))?.trim();
    if (answer === undefined) return undefined;
    for (const each of [answers, earlier]) each.set(expression, answer);
    return prepare(task, uri, answers, earlier);
  }
}
