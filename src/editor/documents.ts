// Show Logs and Show YAML: read-only documents, read from the cluster when they are asked for.
import { EventEmitter, Uri, window, workspace, type Disposable } from 'vscode';
import type { ContainerRun } from '../cluster/requests.ts';
import { items, record, text } from '../kubernetes/fields.ts';
import { findType, wellKnownTypes, type KindName } from '../kubernetes/kinds.ts';
import { groupKind, refOf } from '../kubernetes/object.ts';
import { without } from '../kubernetes/field-path.ts';
import { objectsYaml } from '../report/objects.ts';
import { printable } from '../text/printable.ts';
import { firstFew } from '../text/words.ts';
import type { BrowseOptions } from '../wait/browse.ts';
import type { Resource } from '../wait/snapshot.ts';
import { command } from './command.ts';
import { inert } from './inert.ts';
import { viewId, type Row } from './tree/rows.ts';
import type { Waits } from './waits/waits.ts';

const scheme = 'kubeready';

/** `read` gives nothing if the user thinks better of it. */
type Reading = { name: string; read: () => Promise<string | undefined> } | undefined;

/** The containers whose logs may tell about a resource: those that its causes name, or else a Pod's own. */
export function containersOf({ causes, object, namespace = '', name: pod }: Resource): ContainerRun[] {
  const blamed = causes.flatMap(({ container }) => container ?? []);
  if (blamed.length > 0 || !object || groupKind(object) !== 'Pod') return blamed;
  const { containers, initContainers } = record(object.spec);
  const own = [...items(containers), ...items(initContainers)];
  return own.map(({ name }) => ({ namespace, pod, name: text(name), previous: false }));
}

async function logs({ wait, resource, cause }: Row, options: BrowseOptions): Promise<Reading> {
  const runs = cause?.container ? [cause.container] : containersOf(resource!);
  const choices = runs.map((run) => ({ label: inert(run.name), description: inert(run.pod), run }));
  const { run } =
    (choices.length > 1 ? await window.showQuickPick(choices, { placeHolder: 'Which container?' }) : choices[0]) ?? {};
  if (!run) return undefined;
  const read = async () => {
    const { readContainerLog } = await import('../wait/browse.ts');
    const { lines, unread } = await readContainerLog(wait!.access, run, options);
    const question = `This log may hold values of Secret ${firstFew(unread)}. Without permission to get it, they cannot be hidden.`;
    const isWanted =
      unread.length === 0 || (await window.showWarningMessage(inert(question), { modal: true }, 'Show Anyway'));
    return isWanted ? lines.map(printable).join('\n') : undefined;
  };
  return { name: `${run.pod}.${run.name}${run.previous ? '.previous' : ''}.log`, read };
}

/** The row's resource or, for a cause, the object at the end of its path. */
function yaml({ wait, resource, cause }: Row, options: BrowseOptions): Reading {
  const { access } = wait!;
  const { kind: culpritKind, name: culpritName } = cause?.paths[0]?.at(-1) ?? {};
  const kind: KindName = culpritKind ? { kind: culpritKind } : resource!;
  const name = culpritName ?? resource!.name;
  async function read(): Promise<string> {
    const { listKinds, readObject } = await import('../wait/browse.ts');
    const type = findType(wellKnownTypes, kind) ?? findType(await listKinds(access, options), kind);
    const namespace = type?.namespaced ? resource!.namespace : undefined;
    const object = type && (await readObject(access, type, namespace, name, options));
    if (!object) throw new Error(`${refOf(kind.kind, name)} no longer exists.`);
    return objectsYaml([without(object, ['metadata', 'managedFields']) as typeof object]);
  }
  return { name: `${name}.${kind.kind.toLowerCase()}.yaml`, read };
}

export function registerDocuments(waits: Waits): Disposable[] {
  const texts = new Map<string, string>();
  const changes = new EventEmitter<Uri>();

  const shower = (name: string, reader: (row: Row, options: BrowseOptions) => Reading | Promise<Reading>) =>
    command(name, async (row?: Row) => {
      const reading = row?.wait && row.resource && (await reader(row, waits.readOptions));
      if (!reading) return;
      const path = inert(`/${row.wait.access.context}/${row.resource.namespace ?? 'cluster'}/${reading.name}`);
      const uri = Uri.from({ scheme, path: path.replace(/^\/+/, '/') });
      const content = await window.withProgress({ location: { viewId } }, reading.read);
      if (content === undefined) return;
      texts.set(String(uri), content);
      changes.fire(uri);
      await window.showTextDocument(uri);
    });

  return [
    changes,
    workspace.registerTextDocumentContentProvider(scheme, {
      onDidChange: changes.event,
      // A tab that outlived its window must not reach for the cluster by itself.
      provideTextDocumentContent: (uri) => texts.get(String(uri)) ?? '# Open this again from the Kube Ready view.',
    }),
    workspace.onDidCloseTextDocument(({ uri, isClosed }) => isClosed && texts.delete(String(uri))),
    shower('showLogs', logs),
    shower('showYaml', yaml),
  ];
}
