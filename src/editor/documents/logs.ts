import { window } from 'vscode';
import type { ContainerRun } from '../../cluster/requests.ts';
import { text } from '../../kubernetes/fields.ts';
import { reportedContainers } from '../../kubernetes/pod.ts';
import { isKind } from '../../kubernetes/ref.ts';
import { printable } from '../../text/printable.ts';
import { firstFew } from '../../text/words.ts';
import { whyNoLog } from '../../report/no-log.ts';
import { readContainerLog } from '../../wait/container-log.ts';
import { inert } from '../inert.ts';
import { reading, type Target } from './target.ts';

/** The containers whose logs may tell about a row: those that its causes name, or else a Pod's own. */
function containersOf({ cause, resource, object, ref }: Target): ContainerRun[] {
  const blamed = (cause ? [cause] : (resource?.causes ?? [])).flatMap(({ container }) => container ?? []);
  if (blamed.length > 0 || !object || !isKind(object, 'Pod'))
    return [...new Map(blamed.map((run) => [JSON.stringify(run), run])).values()];
  const { containers = [], initContainers = [] } = object.spec ?? {};
  const waiting = reportedContainers(object).filter(
    ({ status }) => status.state?.waiting && status.lastState?.terminated,
  );
  return [...containers, ...initContainers].map(({ name }) => ({
    namespace: ref.namespace ?? '',
    pod: ref.name,
    name: text(name),
    previous: waiting.some((container) => container.name === name),
  }));
}

/** Asks before a log is shown that may hold values which cannot be hidden. */
export async function mayShowUnhidden(secrets: readonly string[]): Promise<boolean> {
  const question = `This log may hold values of Secret ${firstFew(secrets)}. It is gone or may not be read, so they cannot be hidden.`;
  return (await window.showWarningMessage(inert(question), { modal: true }, 'Show Anyway')) !== undefined;
}

export async function showLogs(target: Target): Promise<void> {
  const { wait, read, shelf } = target;
  const choices = containersOf(target).map((run) => ({ label: inert(run.name), description: inert(run.pod), run }));
  const choice =
    choices.length > 1 ? await window.showQuickPick(choices, { placeHolder: 'Which container?' }) : choices[0];
  if (!choice) return;
  const { run } = choice;
  const { lines, unread, none } = await reading(() => readContainerLog(wait.access, run, read));
  if (none) return void window.showInformationMessage(inert(whyNoLog(none, run)));
  if (unread.length > 0 && !(await mayShowUnhidden(unread))) return;
  const name = `${run.pod}.${run.name}${run.previous ? '.previous' : ''}.log`;
  await window.showTextDocument(shelf.put(wait, run, name, lines.map(printable).join('\n')));
}
