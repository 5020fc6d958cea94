import type { KubeObject } from '../kubernetes/object.ts';
import { imagesOf } from '../kubernetes/pod.ts';

/** Whether a Pod, or a workload's template, has a container of the repository that `image` is from. */
export function usesRepository(object: KubeObject, image: string): boolean {
  const repository = (name: string) => name.replace(/(:[^:/]+)?(@.*)?$/, '');
  return [...imagesOf(object).values()].some((own) => repository(own) === repository(image));
}
