import { compareStates } from '../../readiness/state.ts';
import type { Resource, Snapshot } from '../snapshot.ts';
import type { Row } from './resource-table.ts';

export type Counted = Pick<Snapshot, 'resources' | 'ready' | 'total' | 'namespace'>;

/** Every resource once. One that several targets pick stands as the worst of them sees it. */
export function count(rows: Row[]): Counted {
  const byId = new Map<string, Resource>();
  for (const { resource } of rows) {
    const other = resource && byId.get(resource.id);
    if (resource && (!other || compareStates(resource.state, other.state) < 0)) byId.set(resource.id, resource);
  }
  const resources = [...byId.values()];
  const namespaces = new Set<string>();
  let [ready, total] = [0, 0];
  for (const { state, lacking = 1, namespace } of resources) {
    total += lacking;
    if (state === 'ready') ready += lacking;
    if (namespace) namespaces.add(namespace);
  }
  return { resources, ready, total, namespace: namespaces.size === 1 ? [...namespaces][0] : undefined };
}
