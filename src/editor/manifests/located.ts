import type { Declared } from '../../definition/manifest.ts';
import type { Resource } from '../../wait/snapshot.ts';
import type { Wait } from '../waits/wait.ts';

/** A resource, and the wait that knows about it. */
export interface Located {
  resource: Resource;
  wait: Wait;
}

type Identity = Pick<Declared, 'kind' | 'name' | 'namespace'>;

/** A manifest may leave the namespace to the context, and a cluster-wide object has none. */
export const isSame = (a: Identity, b: Identity) =>
  a.name === b.name && a.kind === b.kind && (!a.namespace || !b.namespace || a.namespace === b.namespace);

/** Whether any of its resources may stand in a file. */
export const hasFiles = ({ plan }: Wait) => plan.paths.length > 0 || plan.releases.length > 0;

/** Each resource that stands in a file, once. A running wait knows best, and then the latest to have read. */
export function locatedResources(waits: readonly Wait[]): Located[] {
  const readAt = ({ isRunning, snapshot }: Wait) =>
    isRunning ? Number.MAX_SAFE_INTEGER : snapshot.startedAt + snapshot.elapsedMs;
  const known = new Map<string, Located>();
  for (const wait of waits.filter(hasFiles).sort((a, b) => readAt(b) - readAt(a))) {
    // A re-query that got no answer has mended nothing.
    for (const resource of (wait.snapshot.loaded ? wait.snapshot : wait.run).resources) {
      const key = resource.location && `${resource.location.path}\n${resource.id}`;
      if (key && !known.has(key)) known.set(key, { resource, wait });
    }
  }
  return [...known.values()];
}
