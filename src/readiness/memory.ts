import { isSameJson } from '../kubernetes/fields.ts';
import type { Lookup } from '../kubernetes/lookup.ts';
import { count, record } from '../kubernetes/fields.ts';
import type { KubeObject } from '../kubernetes/object.ts';
import { podTemplateOf } from '../kubernetes/pod.ts';
import { isKind } from '../kubernetes/ref.ts';
import { readyPodCount } from './late-report.ts';
import { missedDeadline } from './workloads.ts';

/** What a wait has seen of one object, where its verdict depends on more than its present state. */
export interface Memory {
  /** The cluster's time when the wait first saw it. */
  firstSeenAt?: number;
  /** The missed progress deadline that was there when the wait began, for as long as it stays. */
  inheritedDeadline?: string;
  /** How many Pods it says are Ready, and when the wait saw that number rise. */
  readyPods?: { count: number; roseAt?: number };
  /** A workload as it was last seen with each Pod template that it has had, the present one last. */
  rollouts?: KubeObject[];
  /** A DaemonSet had nodes to run on when it was changed. */
  hadNodes?: boolean;
}

export interface Sighting {
  /** The cluster's time. */
  now: number;
  /** Whether the object comes from the wait's first read, or was seen while a wait could not yet be decided. */
  isFirstRead: boolean;
  /** False for a single check and for a dump. */
  isWaiting: boolean;
  /** The wait never ends, and shows how things stand: what was rolled back is then simply the past. */
  isWatching?: boolean;
  lookup?: Lookup;
}

const mostRollouts = 10;

function hasNodesAndUnseenChange({ metadata, status }: KubeObject): boolean {
  const { observedGeneration, desiredNumberScheduled } = record(status);
  return count(desiredNumberScheduled) > 0 && count(observedGeneration) < count(metadata.generation);
}

function rolloutsAfter(earlier: KubeObject[], object: KubeObject): KubeObject[] {
  const last = earlier.at(-1);
  if (!last || last.metadata.uid !== object.metadata.uid) return [object];
  const isSameRollout =
    last.metadata.generation === object.metadata.generation || isSameJson(podTemplateOf(last), podTemplateOf(object));
  return [...(isSameRollout ? earlier.slice(0, -1) : earlier.slice(1 - mostRollouts)), object];
}

function readyPodsAfter(earlier: Memory['readyPods'], object: KubeObject, now: number): Memory['readyPods'] {
  const count = readyPodCount(object);
  if (count === undefined) return undefined;
  return { count, roseAt: earlier && count > earlier.count ? now : earlier?.roseAt };
}

/** Called with each state of the object, perhaps several times. */
export function remember(
  earlier: Memory,
  object: KubeObject,
  { now, isFirstRead, isWaiting, isWatching }: Sighting,
): Memory {
  const deadline = missedDeadline(object)?.message;
  const isInherited = (isFirstRead && isWaiting) || deadline === earlier.inheritedDeadline;
  const canRollBack = isWaiting && !isWatching && isKind(object, 'Deployment', 'StatefulSet', 'DaemonSet');
  return {
    firstSeenAt: earlier.firstSeenAt ?? now,
    inheritedDeadline: isInherited ? deadline : undefined,
    readyPods: readyPodsAfter(earlier.readyPods, object, now),
    rollouts: canRollBack ? rolloutsAfter(earlier.rollouts ?? [], object) : undefined,
    hadNodes: earlier.hadNodes === true || (canRollBack && hasNodesAndUnseenChange(object)),
  };
}
