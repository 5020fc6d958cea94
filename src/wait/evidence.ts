import type { SavedLog } from '../cluster/dump-store.ts';
import { InputError } from '../input/error.ts';
import { record } from '../kubernetes/fields.ts';
import type { KubeObject } from '../kubernetes/object.ts';
import { refKey, refTo } from '../kubernetes/ref.ts';
import type { Snapshot } from './snapshot.ts';
import type { Row } from './tracking/resource-table.ts';
import { shownObject } from './tracking/shown-object.ts';
import type { Tracker } from './tracking/tracker.ts';

export type { SavedLog };

/** All that a report rests on, redacted, as plain data. `inspect` gives the same report from it. */
export interface SavedEvidence {
  /** Events too. */
  objects: KubeObject[];
  logs: SavedLog[];
  /** The rest: which resources were waited for, how the wait ended, and when. To be kept as JSON, whole. */
  wait: object;
}

const format = 1;

export function savedEvidence(snapshot: Snapshot, { rows, redactor }: Tracker, earlier: Row[]): SavedEvidence {
  const unready = [...earlier, ...rows].filter(({ resource }) => resource && resource.state !== 'ready');
  const objects = new Map(
    unready.flatMap(({ seen }) => [...(seen?.objects ?? [])]).map((object) => [refKey(refTo(object)), object]),
  );
  // A log is kept only if a cause quotes it: one that is withheld may hold values that the redactor does not know.
  const quoted = new Set(
    unready
      .flatMap(({ resource }) => resource!.causes)
      .flatMap(({ logs, container }) =>
        logs?.length && container ? `${container.namespace}/${container.name}/${container.pod}` : [],
      ),
  );
  const logs = new Map(
    unready
      .flatMap(({ seen }) => seen?.logs ?? [])
      .filter(({ namespace, container, pod }) => quoted.has(`${namespace}/${container}/${pod}`))
      .map((log) => [[log.namespace, log.pod, log.container, log.previous].join('/'), log]),
  );
  const resources = snapshot.resources.map((resource) => {
    const { id, ref, apiVersion, kind, namespace, name, state, summary, causes, notes, history, lacking, location } =
      resource;
    return { id, ref, apiVersion, kind, namespace, name, state, summary, causes, notes, history, lacking, location };
  });
  return {
    objects: [...objects.values()].map((object) => shownObject(object, redactor)),
    logs: [...logs.values()].map((log) => ({
      ...log,
      lines: redactor.redactAsBefore(log.lines.join('\n')).split('\n'),
    })),
    wait: { format, snapshot: { ...snapshot, resources } },
  };
}

/** The last snapshot of the wait that kept this evidence. */
export function savedSnapshot({ wait, objects }: SavedEvidence): Snapshot {
  const { format: own, snapshot } = record(wait);
  if (own !== format || !Array.isArray(record(snapshot).resources))
    throw new InputError('The evidence is damaged, or was kept by a newer Kube Ready.');
  const saved = snapshot as Snapshot;
  const byKey = new Map(objects.map((object) => [refKey(refTo(object)), object]));
  return { ...saved, resources: saved.resources.map((each) => ({ ...each, object: byKey.get(refKey(each.ref)) })) };
}
