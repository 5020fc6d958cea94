import { Reader } from '../../cluster/reader.ts';
import type { Target } from '../../definition/targets.ts';
import { diagnoseAbsence } from '../../diagnosis/absence.ts';
import { causeOf, through, type Cause } from '../../diagnosis/cause.ts';
import { diagnoseDeletion } from '../../diagnosis/deletion.ts';
import { explain, redacted } from '../../diagnosis/explain.ts';
import { merge } from '../../diagnosis/identity.ts';
import type { Pod } from '../../kubernetes/api.ts';
import type { ResourceType } from '../../kubernetes/kinds.ts';
import { controllerOf, groupKind, groupOf, idOf, isTerminating, type KubeObject } from '../../kubernetes/object.ts';
import { isKind, type ObjectRef } from '../../kubernetes/ref.ts';
import { learnSecret } from '../../kubernetes/secrets.ts';
import { driftNotes } from '../../readiness/helm.ts';
import { isDecidedJob } from '../../readiness/job.ts';
import { judge, wantsDeletion, wantsReadiness } from '../../readiness/judge.ts';
import { remember, type Memory } from '../../readiness/memory.ts';
import { fateOf, isOutgoingPod } from '../../readiness/replacement.ts';
import { failed, missing, progressing, ready, terminating, type Verdict } from '../../readiness/verdict.ts';
import { selectedPods } from '../../readiness/workload-pods.ts';
import { hasPods } from '../pods.ts';
import { Judging } from './judging.ts';
import type { Row, Standing } from './resource-table.ts';
import { attachObject } from './shown-object.ts';
import type { Tracking } from './tracking.ts';
import type { Work } from './work-queue.ts';

/** What a tracked object knows of the selection that it is in. */
export interface Membership {
  readonly target: Target;
  /** Whether objects join and leave, or the target is one name. */
  readonly isSet: boolean;
  has(object: KubeObject): boolean;
  /** Whether its owner's verdict stands for it. Absent until that is known. */
  isCovered(object: KubeObject, reader: Reader): boolean | undefined;
  /** It has no more part in the wait. */
  release(member: TrackedObject): void;
}

const withoutDeletion = (object: KubeObject): KubeObject => ({
  ...object,
  metadata: { ...object.metadata, deletionTimestamp: undefined },
});

/** One object of a wait, by name, through all that becomes of it. */
export class TrackedObject implements Work {
  readonly stage = 'verdict';
  readonly row: Row = {};
  readonly namespace?: string;
  readonly name: string;
  readonly #tracking: Tracking;
  readonly #selection: Membership;
  readonly #type: ResourceType;
  readonly #reader = new Reader(() => this.#tracking.queue.add(this));
  /** Its last known state, also when it is gone. */
  #object?: KubeObject;
  #isGone = true;
  /** As it was first seen. */
  #first?: Pick<KubeObject['metadata'], 'uid' | 'generation'>;
  #memory: Memory = {};
  /** The uid of a Pod that its owner has replaced, or of a Job whose result is from before a deploy command. */
  #pastUid?: string;

  constructor(tracking: Tracking, selection: Membership, type: ResourceType, at: { namespace?: string; name: string }) {
    this.#tracking = tracking;
    this.#selection = selection;
    this.#type = type;
    this.namespace = at.namespace;
    this.name = at.name;
  }

  /** Whether it is no longer among what the target selects. */
  get isGone(): boolean {
    return this.#isGone;
  }

  get object(): KubeObject | undefined {
    return this.#object;
  }

  holds(object: KubeObject): boolean {
    return !this.#isGone && this.#object?.metadata.uid === object.metadata.uid;
  }

  /** Takes in the object's next state, and judges it at once, so that no state goes unseen. */
  observe(object: KubeObject | undefined, isGone: boolean, isFirstRead: boolean): void {
    const { settings, moment, redactor } = this.#tracking;
    const state = this.row.resource?.state;
    // What failed a wait stays as it was, while its causes are gathered.
    if (state === 'failed' && settings.terms.keepsResults && !moment.isDeploying) return;
    const next = object ?? this.#object;
    const wasReady = state === 'ready' && this.#object?.metadata.uid === next?.metadata.uid;
    const isExpiring = next && isTerminating(next) && (isGone || wasReady) && this.#keepsResult(next);
    if (next) {
      learnSecret(redactor, next);
      this.#remember(next, isFirstRead);
    }
    this.#object = isExpiring ? withoutDeletion(next) : next;
    this.#isGone = isGone;
    this.#tracking.queue.forget(this);
    this.update();
  }

  update(): void {
    const object = this.#object;
    this.#reader.unsubscribe();
    if (this.#isGone || !object) return this.#judgeGone(object, new Judging(this.#tracking, this.#reader));
    const isReplaced = isKind(object, 'Pod') && this.#pastUid !== undefined && this.#pastUid === object.metadata.uid;
    const isLeftOut = isReplaced || this.#selection.isCovered(object, this.#reader);
    if (isLeftOut) this.#selection.release(this);
    else if (isLeftOut === false) this.#judgePresent(object, new Judging(this.#tracking, this.#reader));
  }

  /** Takes it out of the wait. */
  withdraw(): void {
    this.#reader.unsubscribe();
    this.#tracking.queue.forget(this);
    this.#tracking.table.withdraw(this.row);
  }

  #remember(object: KubeObject, isFirstRead: boolean): void {
    const { now, isDeploying } = this.#tracking.moment;
    const { isWaiting, keepsResults } = this.#tracking.settings.terms;
    const { uid, generation } = object.metadata;
    const first = (this.#first ??= { uid, generation });
    if (isDeploying && isFirstRead && isDecidedJob(object)) this.#pastUid = uid;
    // The first change that a deploy command makes is the one that is waited for, even if it is a rollback.
    const isNewStart =
      isDeploying && this.#object?.metadata.generation === first.generation && generation !== first.generation;
    const sighting = { now, isFirstRead: isFirstRead || isNewStart, isWaiting, isWatching: !keepsResults };
    this.#memory = remember(isNewStart ? {} : this.#memory, object, sighting);
  }

  /** A Job keeps its result when its time to live runs out. */
  #keepsResult(object: KubeObject): boolean {
    const isPast = this.#pastUid !== undefined && this.#pastUid === object.metadata.uid;
    return isDecidedJob(object) && !isPast && !wantsDeletion(this.#selection.target.goals);
  }

  get #ref(): ObjectRef {
    const { apiVersion, kind } = this.#type;
    const { namespace, name } = this;
    return { group: groupOf(apiVersion), kind, namespace, name, uid: this.#object?.metadata.uid };
  }

  #judgeGone(last: KubeObject | undefined, judging: Judging): void {
    const { target, isSet } = this.#selection;
    const { related } = judging;
    const isDeletion = wantsDeletion(target.goals);
    const show = (verdict: Verdict, ...causes: Cause[]) => this.#show(undefined, verdict, causes, judging);
    if (target.joinsWhile) return this.#selection.release(this);
    if (last && isSet && (isDeletion || target.snapshot) && (target.selector ?? target.fieldSelector)) {
      // Leaving a selector looks just like deletion, so ask for it by name.
      const read = related.ofType(this.#type, this.namespace, this.name);
      if (read.is === 'pending') return;
      const isStillThere = read.is === 'found' && (!isDeletion || read.value.metadata.uid === last.metadata.uid);
      if (isStillThere) return this.#judgePresent(read.value, judging);
    }
    if (isDeletion) return this.#judgeDeleted(last, judging);
    const isPast = this.#pastUid !== undefined && this.#pastUid === last?.metadata.uid;
    if (isPast && isSet) return this.#selection.release(this);
    if (last && target.goals.failOn.some(({ type }) => type === 'delete'))
      return show(failed('deleted'), causeOf(this.#ref, { type: 'FailOnDelete' }));
    if (last && this.#keepsResult(last) && (!isSet || this.#tracking.settings.terms.keepsResults))
      return this.#judgePresent(last, judging);
    if (!isSet || target.snapshot) return this.#showAbsence(last ? 'deleted' : 'does not exist', judging);

    // Until its owner has made the next one, a set without this Pod could pass for ready.
    const isOwnedPod = last !== undefined && isKind(last, 'Pod') && controllerOf(last) !== undefined;
    const isAwaited = isOwnedPod && (this.#fate(last, judging) === 'awaited' || related.isPending);
    if (isAwaited) show(terminating('deleted'), causeOf(this.#ref, { type: 'AwaitingReplacement' }));
    else this.#selection.release(this);
  }

  #judgeDeleted(last: KubeObject | undefined, judging: Judging): void {
    const pods = last && this.#selection.target.drained && hasPods(last) ? selectedPods(last, judging.related) : [];
    if (judging.related.isPending) return this.#tracking.table.markUnverified(this.row);
    if (pods.length === 0) return this.#show(undefined, ready(last ? 'deleted' : 'does not exist'), [], judging);
    const causes = pods.flatMap((pod) => through(pod, diagnoseDeletion(pod, judging.forDiagnosis)));
    const told = merge(causes).map((cause) => redacted(cause, this.#tracking.redactor));
    this.#show(undefined, terminating(`${pods.length} of its Pods left`), told, judging);
  }

  #fate(pod: Pod, { related }: Judging) {
    return fateOf(pod, related, (other) => this.#selection.has(other));
  }

  #showAbsence(summary: string, judging: Judging): void {
    const { namespace, name } = this;
    const { min, selector, fieldSelector } = this.#selection.target;
    if (min === 0) return this.#show(undefined, ready(summary, 'It does not exist, which min: 0 allows.'), [], judging);
    const causes = diagnoseAbsence({ type: this.#type, namespace, name, selector, fieldSelector }, judging.evidence);
    const hasRun =
      this.#selection.target.isOfRelease && causes.some(({ fact }) => fact.type === 'JobRemoved' && fact.hadCompleted);
    if (hasRun) this.#show(undefined, ready('completed and removed'), [], judging);
    else this.#show(undefined, missing(summary), causes, judging);
  }

  #judgePresent(object: KubeObject, judging: Judging): void {
    const { target, isSet } = this.#selection;
    const { goals, drained, images, match, declared, isOfRelease } = target;
    const { related } = judging;
    const isDeletion = wantsDeletion(goals);
    if (isDeletion && object.metadata.uid !== this.#first?.uid && (!isSet || target.snapshot))
      return this.#show(undefined, ready('replaced'), [], judging);

    let verdict = judge(object, goals, {
      ...judging.context,
      drained,
      images,
      memory: this.#memory,
      hasStatus: this.#type.hasStatus,
      declared: match && !isOfRelease ? declared?.object : undefined,
    });
    if (isOfRelease && match && verdict.state === 'ready' && wantsReadiness(goals)) {
      const context = { ...judging.context, memory: this.#memory, declared: declared?.object };
      verdict = { ...verdict, notes: [...verdict.notes, ...driftNotes(object, context)] };
    }
    let isHarmless = false;
    if (verdict.state !== 'ready' && isSet && !isDeletion && isOutgoingPod(object)) {
      const fate = this.#fate(object, judging);
      if (fate === 'replaced' && !related.isPending) {
        this.#pastUid = object.metadata.uid;
        return this.#selection.release(this);
      }
      isHarmless = fate !== 'final' || related.isPending;
      if (verdict.state === 'failed' && isHarmless) verdict = { ...verdict, state: 'progressing' };
    }
    if (verdict.state === 'ready' && related.isPending) {
      if (this.row.resource && related.unread.length === 0) return this.#tracking.table.markUnverified(this.row);
      const checking = causeOf(this.#ref, { type: 'Checking' });
      return this.#show(object, progressing('checking'), [checking], judging, { isProvisional: true });
    }

    const earlier = this.row.resource?.causes ?? [];
    const { state, causes, notes = [], recheckAt } = explain(object, verdict, goals, judging.forDiagnosis, earlier);
    this.#tracking.queue.addAt(this, Math.min(verdict.recheckAt ?? Infinity, recheckAt ?? Infinity));
    this.#show(object, { ...verdict, state, notes: [...verdict.notes, ...notes] }, causes, judging, { isHarmless });
  }

  #show(object: KubeObject | undefined, verdict: Verdict, causes: Cause[], judging: Judging, standing?: Standing) {
    const { namespace, name } = this;
    const type = this.#type;
    const { declared } = this.#selection.target;
    const { redactor, settings } = this.#tracking;
    const isReady = verdict.state === 'ready';
    if (isReady && this.#selection.target.joinsWhile === 'unready') return this.#tracking.table.withdraw(this.row);
    const notes = [...verdict.notes, ...(object ? judging.notes : [])];
    const resource = {
      id: this.row.resource?.id ?? `${groupKind(type)}/${idOf(this)}`,
      ref: this.#ref,
      apiVersion: object?.apiVersion ?? type.apiVersion,
      kind: type.kind,
      namespace,
      name,
      state: verdict.state,
      summary: isReady ? verdict.summary : redactor.redact(verdict.summary),
      causes: judging.locate(causes, declared?.source),
      notes: notes.length > 0 ? [...new Set(notes)].map((note) => redactor.redact(note)) : notes,
      declared,
      location: declared?.source?.name,
      pods: object && judging.podsOf(object),
    };
    if (object) attachObject(resource, object, settings.revealSecrets ? undefined : redactor);
    if (object) judging.seen?.objects.add(object);
    this.#tracking.table.publish(this.row, resource, { ...standing, seen: judging.seen });
  }
}
