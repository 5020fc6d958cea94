import type { KubeObject } from '../kubernetes/object.ts';
import { imagesOf } from '../kubernetes/pod.ts';

/** A note if the object runs other images than its manifest declares. */
export function imageDrift(object: KubeObject, declared: ReadonlyMap<string, string>): string | undefined {
  if (declared.size === 0) return undefined;
  const live = imagesOf(object);
  const [name, wanted] =
    [...declared].find(([container, image]) => image.trim() && live.get(container) !== image) ?? [];
  if (name === undefined) return undefined;
  const actual = live.has(name) ? `has image "${live.get(name)}"` : 'does not exist';
  return `The file may not have been applied: container "${name}" ${actual} in the cluster, and has "${wanted}" in the manifest.`;
}
