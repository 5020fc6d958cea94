import type { Lookup } from '../kubernetes/lookup.ts';
import type { KubeObject } from '../kubernetes/object.ts';
import { missedDeadline } from './workloads.ts';

/** What a wait has seen of one object, where its verdict depends on more than its present state. */
export interface Memory {
  /** The missed progress deadline that was there when the wait began, for as long as it stays. */
  inheritedDeadline?: string;
}

export interface Sighting {
  /** The cluster's time. */
  now: number;
  /** Whether the object comes from the wait's first read, or was seen while a wait could not yet be decided. */
  isFirstRead: boolean;
  /** False for a single check and for a dump. */
  isWaiting: boolean;
  /** Reads that cannot hold the wait back. */
  lookup: Lookup;
}

/** Called before each verdict, so perhaps several times on the same state of the object. */
export function remember(earlier: Memory, object: KubeObject, { isFirstRead, isWaiting }: Sighting): Memory {
  const deadline = missedDeadline(object)?.message;
  if (isFirstRead && isWaiting) return { inheritedDeadline: deadline };
  return deadline === earlier.inheritedDeadline ? earlier : {};
}
