// Tells trouble from the ordinary course of a rollout.
import { causeId } from '../../diagnosis/cause.ts';
import { record } from '../../kubernetes/fields.ts';
import { controllerOf } from '../../kubernetes/object.ts';
import { isFinishedPod, podTemplateOf } from '../../kubernetes/pod.ts';
import { isKind } from '../../kubernetes/ref.ts';
import { mainCause } from '../../report/roots.ts';
import type { Resource } from '../../wait/snapshot.ts';

/** A time in which one resource is not ready. Times are those of the wait. */
export interface Spell {
  resource: Resource;
  /** As it last was when ready. Absent if we never saw it so. */
  lastReady?: Resource;
  isFromStart: boolean;
  hasExisted: boolean;
  /** When it came into the state that it is in. */
  stateAt: number;
  /** When it last said something that it had not said before. */
  advancedAt: number;
  summaries: Set<string>;
  /** The keys of the troubles that the user has heard of. */
  told: Set<string>;
}

export type Trouble = 'blocked' | 'failed' | 'deleted' | 'unavailable' | 'slow';

/** A state must last this long to be news. Watches deliver out of order, and a cause may follow its state. */
export const settleMs = 2_000;
/** A rollout that recreates its Pods leaves a set of them empty for a while. */
const emptySetMs = 15_000;

export function beginSpell(
  resource: Resource,
  lastReady: Resource | undefined,
  isFromStart: boolean,
  now: number,
): Spell {
  const times = { stateAt: now, advancedAt: now };
  const hasExisted = resource.state !== 'missing' || lastReady !== undefined;
  return {
    resource,
    lastReady,
    isFromStart,
    hasExisted,
    ...times,
    summaries: new Set([resource.summary]),
    told: new Set(),
  };
}

export function continueSpell(spell: Spell, resource: Resource, now: number): void {
  if (resource.state !== spell.resource.state) spell.stateAt = now;
  if (!spell.summaries.has(resource.summary) || intentOf(resource) !== intentOf(spell.resource)) spell.advancedAt = now;
  spell.summaries.add(resource.summary);
  spell.hasExisted ||= resource.state !== 'missing';
  spell.resource = resource;
}

/** Changes whenever someone asks for something else: a new template, a restart, more replicas, another Node. */
function intentOf({ object }: Resource): string {
  const { uid, generation } = object?.metadata ?? {};
  return JSON.stringify([uid, generation, record(object?.status).desiredNumberScheduled]);
}

/** Whether it is on its way to something new, rather than losing what it had. */
export function isRollingOut({ resource, lastReady }: Spell): boolean {
  const awaitsChange = resource.causes.some(({ fact }) => fact.type === 'NotApplied' || fact.type === 'OtherImage');
  return !lastReady || awaitsChange || intentOf(resource) !== intentOf(lastReady);
}

export const isWorkload = ({ object }: Resource) => object !== undefined && podTemplateOf(object) !== undefined;

/** Whether it goes in the normal course of things: its controller replaces it, or its work is done. */
export function isTransient({ object }: Resource): boolean {
  if (!object || controllerOf(object)) return true;
  return isKind(object, 'Job') || (isKind(object, 'Pod') && isFinishedPod(object));
}

export interface Circumstances {
  now: number;
  /** How long it may go without advancing. */
  patienceMs: number;
  /** Whether a workload of its namespace is rolling out, which a Service or the like may feel. */
  isBesideRollout: boolean;
}

/** What the user should hear of, if anything. */
export function troubleOf(spell: Spell, { now, patienceMs, isBesideRollout }: Circumstances): Trouble | undefined {
  const { resource, stateAt, advancedAt, hasExisted, isFromStart } = spell;
  const { state, lacking } = resource;
  if (state === 'ready' || now - stateAt < settleMs) return undefined;
  if (state === 'blocked' || state === 'failed') return state;
  if (lacking) {
    if (!isFromStart && now - stateAt >= emptySetMs) return 'unavailable';
  } else if (state === 'missing' ? hasExisted : state === 'terminating' && !isTransient(resource)) return 'deleted';
  const isExpected = state === 'terminating' || isRollingOut(spell) || (isBesideRollout && !isWorkload(resource));
  if (!isExpected) return 'unavailable';
  return spell.told.size === 0 && now - advancedAt >= patienceMs ? 'slow' : undefined;
}

/** Equal for what is the same news. Being blocked by something else is new. */
export function keyOfTrouble(trouble: Trouble, resource: Resource): string {
  const cause = trouble === 'blocked' && mainCause(resource);
  return cause ? causeId(cause) : trouble;
}
