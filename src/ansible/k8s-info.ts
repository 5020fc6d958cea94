// The module kubeready.core.k8s_info.
import { resolveAccess } from '../cluster/access/access.ts';
import { Client } from '../cluster/client.ts';
import { readInfoOptions, type Selection } from '../definition/playbook-options.ts';
import type { KubeObject } from '../kubernetes/object.ts';
import { isSecret } from '../kubernetes/secrets.ts';
import { textReport } from '../report/text.ts';
import { taskOptions } from '../wait/playbook.ts';
import { startWait } from '../wait/start.ts';
import { serve, type Answer } from './module.ts';
import { locate, readObjects, withoutField } from './objects.ts';

type Query = ReturnType<typeof readInfoOptions>;

interface Found extends Answer {
  resources: unknown[];
  api_found: boolean;
}

async function look({ context, access, selection }: Query): Promise<Found> {
  const client = new Client(resolveAccess(context, access), {});
  const type = await locate(client, selection);
  if (typeof type === 'string') return { resources: [], api_found: false, msg: type };
  if (type.namespaced && selection.name && !selection.namespace) {
    const warning = `A ${type.kind} is found by its name only in a namespace, and the task gives none.`;
    return { resources: [], api_found: true, warnings: [warning] };
  }
  return { resources: await readObjects(client, type, selection), api_found: true };
}

/** A wait hides the values of a Secret, so one as it was seen would mislead. */
const asSeen = (object: KubeObject) => (isSecret(object) ? [] : [object]);

/** The objects that a wait has judged, read again whole. One that has gone since is given as it was seen. */
async function readAgain(client: Client, selection: Selection, judged: KubeObject[]): Promise<Found> {
  const type = await locate(client, judged[0] ?? selection);
  if (judged.length === 0) return { resources: [], api_found: typeof type !== 'string' };
  const whole = typeof type === 'string' ? [] : await readObjects(client, type, selection);
  const byUid = new Map(whole.map((object) => [object.metadata.uid, object]));
  const resources = judged.flatMap((object) => byUid.get(object.metadata.uid) ?? asSeen(object));
  if (resources.length < judged.length) throw new Error('A Secret was deleted before its values could be read.');
  return { resources, api_found: true };
}

async function wait(query: Query): Promise<Found> {
  const session = await startWait(query.definition, taskOptions(query));
  const client = new Client(session.access, {});
  const snapshot = await session.done;
  const judged = snapshot.resources.flatMap(({ object }) => object ?? []);
  const msg = textReport(snapshot);
  if (snapshot.outcome === 'ready') return { ...(await readAgain(client, query.selection, judged)), msg };
  // The report says more than a failure to read the objects again would.
  const lastSeen = { resources: judged.flatMap(asSeen), api_found: judged.length > 0 };
  const found = snapshot.error ? lastSeen : await readAgain(client, query.selection, judged).catch(() => lastSeen);
  return { ...found, failed: true, msg };
}

serve({
  read: readInfoOptions,
  async run(query) {
    const found = await (query.waits ? wait(query) : look(query));
    return { ...found, resources: found.resources.map((object) => query.hide.reduce(withoutField, object)) };
  },
  fallback: { resources: [] },
});
