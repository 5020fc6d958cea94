import type { Declared } from '../../definition/manifest.ts';
import type { Resource } from '../../wait/snapshot.ts';
import type { Wait } from '../waits/wait.ts';

/** A resource of a manifest, and the wait that knows about it. */
export interface Located {
  resource: Resource;
  wait: Wait;
}

type Identity = Pick<Declared, 'kind' | 'name' | 'namespace'>;

/** A manifest may leave the namespace to the context, and a cluster-wide object has none. */
export const isSame = (a: Identity, b: Identity) =>
  a.name === b.name && a.kind === b.kind && (!a.namespace || !b.namespace || a.namespace === b.namespace);

/** What is known of each file's resources, by its path. A running wait knows best, and then the latest to have read. */
export function locatedResources(waits: readonly Wait[]): Map<string, Located[]> {
  const readAt = ({ isRunning, snapshot }: Wait) =>
    isRunning ? Number.MAX_SAFE_INTEGER : snapshot.startedAt + snapshot.elapsedMs;
  const files = new Map<string, Map<string, Located>>();
  for (const wait of waits.filter(({ fileTargets }) => fileTargets.length > 0).sort((a, b) => readAt(b) - readAt(a))) {
    // A re-query that got no answer has mended nothing.
    for (const resource of (wait.snapshot.loaded ? wait.snapshot : wait.run).resources) {
      const path = resource.location?.path;
      if (path === undefined) continue;
      const known = files.get(path) ?? files.set(path, new Map()).get(path)!;
      if (!known.has(resource.id)) known.set(resource.id, { resource, wait });
    }
  }
  return new Map([...files].map(([path, known]) => [path, [...known.values()]]));
}
