import type { Api } from '../kubernetes/api.ts';
import { valueAt } from '../kubernetes/field-path.ts';
import { isRepository, mayBeVersion, parseImage, type ImageName } from '../kubernetes/image.ts';
import { controllerOf, type KubeObject } from '../kubernetes/object.ts';
import { imagesOf, isFinishedPod } from '../kubernetes/pod.ts';
import { isKind, refTo } from '../kubernetes/ref.ts';
import type { Finding } from './finding.ts';
import { isDecidedJob } from './job.ts';
import { podSpecPath } from './references.ts';
import { progressing, type Context, type Verdict } from './verdict.ts';
import { desiredReplicas, podsOf, selectedPods } from './workload-pods.ts';

type VersionTest = (wanted: ImageName, own: ImageName) => boolean;

/** A digest alone does not show which tag it is. */
const isVersion: VersionTest = (wanted, own) =>
  mayBeVersion(wanted, own) && Boolean(wanted.digest ?? own.tag ?? !own.digest);

/** What a controller keeps of earlier versions, and will not run again. */
function isHistory(object: KubeObject): boolean {
  if (!controllerOf(object)) return false;
  if (isKind(object, 'ReplicaSet', 'ReplicationController')) return desiredReplicas(object) === 0;
  return isDecidedJob(object) || (object.kind === 'Pod' && isFinishedPod(object as Api['Pod']));
}

const namesOf = (object: KubeObject) => [...imagesOf(object).values()].map(parseImage);

/** Whether a Pod, or a workload's template, has a container of the repository that `image` is from. */
export function usesRepository(object: KubeObject, image: string): boolean {
  return !isHistory(object) && namesOf(object).some((own) => isRepository(parseImage(image), own));
}

/** Whether a Pod, or a workload's template, has a container of `image`. */
export function usesImage(object: KubeObject, image: string): boolean {
  const wanted = parseImage(image);
  return namesOf(object).some((own) => isRepository(wanted, own) && isVersion(wanted, own));
}

/** The containers that are of a repository among `images`, but of none of its versions there. */
export function otherImages(object: KubeObject, images: readonly string[], test = isVersion): Finding[] {
  const path = podSpecPath(object);
  return [...imagesOf(object)].flatMap(([container, image]) => {
    const own = parseImage(image);
    const wanted = images.filter((each) => isRepository(parseImage(each), own));
    if (wanted.length === 0 || wanted.some((each) => test(parseImage(each), own))) return [];
    const fields = ['containers', 'initContainers']
      .map((list) => ({ object: refTo(object), path: [...path, list, { name: container }, 'image'], value: image }))
      .filter((field) => valueAt(object, field.path) === image);
    return { type: 'OtherImage', container, image, wanted: wanted[0]!, fields };
  });
}

const heldBy = (findings: Finding[]) =>
  findings.length > 0 ? progressing('on another image', ...findings) : undefined;

/** Holds back a Pod or a workload whose spec has another version of an image that the wait asks for. */
export const bySpecImages = (object: KubeObject, { images }: Context): Verdict | undefined =>
  images.length === 0 || isHistory(object) ? undefined : heldBy(otherImages(object, images));

/** A workload's template may have the image while its Pods do not: in a rollout, under OnDelete, or in a ReplicaSet. */
export function byPodImages(object: KubeObject, { images, lookup }: Context): Verdict | undefined {
  if (
    images.length === 0 ||
    !isKind(object, 'Deployment', 'StatefulSet', 'DaemonSet', 'ReplicaSet', 'ReplicationController')
  )
    return undefined;
  // Admission may pin a Pod's image to a digest, in place of its tag.
  const others = (pod: Api['Pod']) => (isFinishedPod(pod) ? [] : otherImages(pod, images, mayBeVersion));
  if (!selectedPods(object, lookup).some((pod) => others(pod).length > 0)) return undefined;
  const { current, superseded } = podsOf(object, lookup);
  const [first] = [...current, ...superseded].flatMap((pod) =>
    others(pod).map((finding) => ({ ...finding, part: `Pod ${pod.metadata.name}`, fields: undefined })),
  );
  return heldBy(first ? [first] : []);
}
