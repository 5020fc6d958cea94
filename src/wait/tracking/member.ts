import { Need } from '../../cluster/store.ts';
import type { Target } from '../../definition/targets.ts';
import { diagnoseAbsence } from '../../diagnosis/absence.ts';
import { causeOf, type Cause } from '../../diagnosis/cause.ts';
import { remember, type Memory } from '../../readiness/memory.ts';
import { applyRule } from '../../readiness/rules.ts';
import { explain } from '../../diagnosis/explain.ts';
import type { ResourceType } from '../../kubernetes/kinds.ts';
import { controllerOf, groupKind, groupOf, idOf, isTerminating, type KubeObject } from '../../kubernetes/object.ts';
import { refTo } from '../../kubernetes/ref.ts';
import { hideSecretValues } from '../../kubernetes/secrets.ts';
import { isDecidedJob } from '../../readiness/job.ts';
import { judge, wantsDeletion } from '../../readiness/judge.ts';
import { fateOf, isOutgoingPod } from '../../readiness/replacement.ts';
import { failed, missing, progressing, ready, terminating, type Verdict } from '../../readiness/verdict.ts';
import type { Board } from './board.ts';
import { Cell, type Standing } from './cell.ts';
import { StoreLookup } from './store-lookup.ts';

/** What a member knows of the set that it is in. */
export interface Membership {
  readonly target: Target;
  /** Whether objects join and leave, or the target is one name. */
  readonly isSet: boolean;
  has(object: KubeObject): boolean;
  /** The member has no more part in the wait. */
  release(member: Member): void;
}

const withoutDeletion = (object: KubeObject): KubeObject => ({
  ...object,
  metadata: { ...object.metadata, deletionTimestamp: undefined },
});

/** One object of a wait, by name, through all that becomes of it. */
export class Member extends Cell {
  readonly type: ResourceType;
  readonly namespace?: string;
  readonly name: string;
  /** Whether it is no longer among what the target selects. */
  isGone = true;
  readonly #set: Membership;
  /** Its last known state, also when it is gone. */
  #object?: KubeObject;
  #firstUid?: string;
  /** The missed progress deadline that was there when the wait began, for as long as it stays. */
  #memory: Memory = {};
  /** The uid of a Pod that its owner has replaced. */
  #excusedUid?: string;

  constructor(
    board: Board,
    set: Membership,
    type: ResourceType,
    { namespace, name }: { namespace?: string; name: string },
  ) {
    super(board);
    this.#set = set;
    this.type = type;
    this.namespace = namespace;
    this.name = name;
  }

  holds(object: KubeObject): boolean {
    return !this.isGone && this.#object?.metadata.uid === object.metadata.uid;
  }

  /** Takes in the object's next state, and judges it at once, so that no state goes unseen. */
  observe(object: KubeObject | undefined, isGone: boolean, isFirstRead: boolean): void {
    const { mode } = this.board.settings;
    // What failed a wait stays as it was, while its causes are gathered.
    if (this.resource?.state === 'failed' && mode !== 'monitor') return;
    const next = object ?? this.#object;
    const wasReady = this.resource?.state === 'ready' && this.#object?.metadata.uid === next?.metadata.uid;
    // A Job keeps its result when its time to live runs out.
    const keepsResult =
      next &&
      isTerminating(next) &&
      (isGone || wasReady) &&
      isDecidedJob(next) &&
      !wantsDeletion(this.#set.target.goals);
    this.#object = keepsResult ? withoutDeletion(next) : next;
    this.isGone = isGone;
    this.#firstUid ??= next?.metadata.uid;
    if (next)
      this.#memory = remember(this.#memory, next, {
        now: this.board.now,
        isFirstRead,
        isWaiting: mode === 'wait' || mode === 'monitor',
        lookup: new StoreLookup(this.board.store, this, Need.evidence),
      });
    this.update();
  }

  protected assess(): void {
    const object = this.#object;
    if (this.#excusedUid !== undefined && this.#excusedUid === object?.metadata.uid) return this.#set.release(this);
    const lookup = new StoreLookup(this.board.store, this, Need.related);
    if (this.isGone) this.#assessGone(object, lookup);
    else this.#assessPresent(object!, lookup);
  }

  #assessGone(last: KubeObject | undefined, lookup: StoreLookup): void {
    const { target, isSet } = this.#set;
    const isDeletion = wantsDeletion(target.goals);
    if (last && isSet && (isDeletion || target.snapshot) && (target.selector ?? target.fieldSelector)) {
      // Leaving a selector looks just like deletion, so ask for it by name.
      const found = lookup.old.object(this.type, this.namespace, this.name);
      if (lookup.pending) return;
      if (found && (!isDeletion || found.metadata.uid === last.metadata.uid)) return this.#assessPresent(found, lookup);
    }
    if (isDeletion) return this.#show(undefined, ready(last ? 'deleted' : 'does not exist'));
    if (last && target.goals.failOn.some(({ type }) => type === 'delete')) {
      return this.#show(undefined, failed('deleted'), [causeOf(refTo(last), { type: 'FailOnDelete' })]);
    }
    if (last && isDecidedJob(last) && !(isSet && this.board.settings.mode === 'monitor'))
      return this.#assessPresent(last, lookup);
    if (!isSet || target.snapshot) return this.#showAbsence(last ? 'deleted' : 'does not exist');
    // Until its owner has made the next one, a set without this Pod could pass for ready.
    const isAwaited =
      last?.kind === 'Pod' && controllerOf(last) && (this.#fate(last, lookup) === 'awaited' || lookup.pending);
    if (!isAwaited) return this.#set.release(this);
    this.#show(undefined, terminating('deleted'), [causeOf(refTo(last), { type: 'AwaitingReplacement' })]);
  }

  #fate(pod: KubeObject, lookup: StoreLookup) {
    return fateOf(pod as never, lookup, (other) => this.#set.has(other));
  }

  #showAbsence(summary: string): void {
    const { type, namespace, name } = this;
    const { min, selector, fieldSelector } = this.#set.target;
    if (min === 0) return this.#show(undefined, ready(summary, 'It does not exist, which min: 0 allows.'));
    const evidence = new StoreLookup(this.board.store, this, Need.evidence);
    this.#show(
      undefined,
      missing(summary),
      diagnoseAbsence({ type, namespace, name, selector, fieldSelector }, evidence),
    );
  }

  #assessPresent(object: KubeObject, lookup: StoreLookup): void {
    const { store, now, settings } = this.board;
    const { target, isSet } = this.#set;
    const { goals, drained } = target;
    const isDeletion = wantsDeletion(goals);
    if (isDeletion && object.metadata.uid !== this.#firstUid && (!isSet || target.snapshot))
      return this.#show(undefined, ready('replaced'));

    const evidence = new StoreLookup(store, this, Need.evidence);
    const { settle, alone, userRules, logs, revealSecrets } = settings;
    const context = {
      now,
      lookup,
      evidence,
      settle,
      drained,
      alone,
      userRules,
      memory: this.#memory,
      hasStatus: this.type.hasStatus,
      images: target.images,
      declared: target.match ? target.declared?.object : undefined,
    };
    let verdict = judge(object, goals, context);
    const standing: Standing = { recheckAt: verdict.recheckAt };

    if (verdict.state !== 'ready' && isSet && !isDeletion && isOutgoingPod(object)) {
      const fate = this.#fate(object, lookup);
      if (fate === 'replaced' && !lookup.pending) {
        this.#excusedUid = object.metadata.uid;
        return this.#set.release(this);
      }
      standing.isHarmless = fate !== 'final' || lookup.pending;
      if (verdict.state === 'failed' && standing.isHarmless) verdict = { ...verdict, state: 'progressing' };
    }
    if (verdict.state === 'ready' && lookup.pending) {
      // The wait cannot pass while that read is under way, so what was last shown may stand.
      if (this.resource) return;
      return this.#show(object, progressing('checking'), [causeOf(refTo(object), { type: 'Checking' })], {
        isProvisional: true,
      });
    }
    const { state, causes, recheckAt } = explain(
      object,
      verdict,
      goals,
      {
        now,
        lookup: evidence,
        logs,
        revealSecrets,
        redactor: this.board.redactor,
        verdictOn: (other) =>
          applyRule(other, {
            ...context,
            lookup: evidence,
            memory: {},
            declared: undefined,
            images: [],
            hasStatus: true,
          }),
      },
      this.resource?.causes ?? [],
    );
    if (recheckAt) standing.recheckAt = Math.min(recheckAt, standing.recheckAt ?? Infinity);
    const unread = [...(lookup.problems ?? []), ...(evidence.problems ?? [])].map(
      (problem) => `${problem}, so this is judged without them.`,
    );
    const notes = unread.length > 0 ? [...new Set([...verdict.notes, ...unread])] : verdict.notes;
    this.#show(object, { state, summary: verdict.summary, notes }, causes, standing);
  }

  #show(
    object: KubeObject | undefined,
    { state, summary, notes }: Omit<Verdict, 'findings'>,
    causes: Cause[] = [],
    standing?: Standing,
  ): void {
    const { type, namespace, name } = this;
    const { declared } = this.#set.target;
    const source = declared?.source;
    const resource = {
      id: this.resource?.id ?? `${groupKind(type)}/${idOf(this)}`,
      apiVersion: object?.apiVersion ?? type.apiVersion,
      kind: type.kind,
      namespace,
      name,
      state,
      summary,
      causes: causes.map((cause) => {
        const places = (cause.fields ?? []).flatMap((field) => {
          const location = source?.find(field.path);
          return location ? [{ field, location }] : [];
        });
        return { ...cause, places, location: places[0]?.location ?? source?.name };
      }),
      notes,
      declared,
      location: source?.name,
      ref: { group: groupOf(type.apiVersion), kind: type.kind, namespace, name },
      object: object && !this.board.settings.revealSecrets ? hideSecretValues(object) : object,
    };
    this.publish(resource, standing);
  }
}
