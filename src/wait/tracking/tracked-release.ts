import { Reader } from '../../cluster/reader.ts';
import { readRelease, recordsOf, type Revision } from '../../definition/helm.ts';
import type { Plan } from '../../definition/plan.ts';
import { declaredTargets } from '../../definition/targets.ts';
import { diagnoseRelease } from '../../diagnosis/helm.ts';
import { InputError } from '../../input/error.ts';
import { text } from '../../kubernetes/fields.ts';
import { refOf, type KubeObject } from '../../kubernetes/object.ts';
import { ifFound, mapRead, pending, type Read } from '../../kubernetes/read.ts';
import { learnSecret, learnValues } from '../../kubernetes/secrets.ts';
import { requirementsOf, selectorText } from '../../kubernetes/selector.ts';
import { isKept, judgeRelease, rememberRelease, type ReleaseMemory } from '../../readiness/helm.ts';
import { wantsDeletion } from '../../readiness/judge.ts';
import { missing, progressing, ready, terminating, type Verdict } from '../../readiness/verdict.ts';
import { nearMatch, suggesting } from '../../text/near-match.ts';
import { firstFew } from '../../text/words.ts';
import { newestRecordOf } from '../releases.ts';
import { Judging } from './judging.ts';
import type { Row } from './resource-table.ts';
import { StoreLookup } from './store-lookup.ts';
import { TrackedTarget } from './tracked-target.ts';
import type { Tracking } from './tracking.ts';
import type { Work } from './work-queue.ts';

/** A Helm release: the resources of its newest revision, and a line of its own while Helm holds them back. */
export class TrackedRelease implements Work {
  readonly stage = 'membership';
  readonly row: Row = {};
  readonly #tracking: Tracking;
  readonly #plan: Plan;
  readonly #wanted: Plan['releases'][number];
  readonly #namespace: string;
  readonly #reader = new Reader(() => this.#tracking.queue.add(this));
  #record: Read<KubeObject> = pending;
  /** The last that was seen, also when the release is gone. */
  #revision?: Revision;
  #targets: TrackedTarget[] = [];
  #memory?: ReleaseMemory;

  constructor(tracking: Tracking, plan: Plan, wanted: Plan['releases'][number]) {
    this.#tracking = tracking;
    this.#plan = plan;
    this.#wanted = wanted;
    this.#namespace = wanted.criteria.namespace ?? tracking.settings.namespace;
    tracking.queue.add(this);
  }

  get targets(): TrackedTarget[] {
    return this.#targets;
  }

  get isLoading(): boolean {
    return this.#record.is === 'pending';
  }

  get denial(): string | undefined {
    return this.#record.is === 'unreadable' ? this.#record.why : undefined;
  }

  get notes(): string[] {
    const { resources = [], notes = [] } = this.#revision ?? {};
    const kept = resources.filter(({ object }) => this.#leavesOut(object)).map(({ kind, name }) => refOf(kind, name));
    return kept.length > 0 ? [...notes, `Helm keeps these, so they are left out: ${firstFew(kept)}.`] : notes;
  }

  get warning(): string | undefined {
    const { settings, moment } = this.#tracking;
    const hasWatchedCommand = settings.hasDeploy && !moment.isDeploying && settings.terms.timeoutMs > 0;
    const isUnchanged = this.#revision !== undefined && this.#revision.version === this.#memory?.first;
    if (!hasWatchedCommand || !isUnchanged || wantsDeletion(this.#wanted.criteria.goals)) return undefined;
    return `The command made no new revision of Helm release "${this.#wanted.name}".`;
  }

  close(): void {
    this.#reader.unsubscribe();
    this.#tracking.queue.forget(this);
    this.#tracking.table.withdraw(this.row);
    for (const target of this.#targets) target.close();
  }

  update(): void {
    const { settings, moment, table } = this.#tracking;
    // What failed a wait stays as it was, while its causes are gathered.
    const isFinal = this.row.resource?.state === 'failed' && settings.terms.keepsResults && !moment.isDeploying;
    this.#reader.unsubscribe();
    const lookup = new StoreLookup(this.#tracking, 'target', this.#reader);
    const newest = newestRecordOf(lookup, this.#wanted.name, this.#namespace);
    if (!isFinal) this.#take(newest);
    const record = this.#record;
    if (record.is === 'pending' || record.is === 'unreadable') return;
    const judging = new Judging(this.#tracking, this.#reader);
    if (wantsDeletion(this.#wanted.criteria.goals)) return this.#judgeDeletion(judging);

    const mustBeNew = !moment.isDeploying && settings.upgradedRelease === this.#wanted.name;
    const held =
      record.is === 'found'
        ? judgeRelease(this.#revision!, this.#memory!, { ...settings.terms, mustBeNew })
        : this.#absence(judging.evidence);
    // A chart may hold nothing but hooks.
    const verdict =
      held ?? (this.#targets.length === 0 ? ready(`revision ${this.#revision!.version} deployed`) : undefined);
    if (verdict) this.#show(verdict, judging);
    else table.withdraw(this.row);
  }

  #take(record: Read<KubeObject>): void {
    const { redactor, moment } = this.#tracking;
    const before = this.#record;
    this.#record = record;
    if (record.is === 'absent') this.#memory = rememberRelease(this.#memory, undefined, moment.isDeploying);
    if (record.is !== 'found' || record.value === ifFound(before)) return;

    const { name, criteria, local } = this.#wanted;
    const earlier = this.#revision;
    const revision = (this.#revision = readRelease(name, record.value, local));
    this.#memory = rememberRelease(this.#memory, revision, moment.isDeploying);
    for (const object of [...revision.resources.map(({ object }) => object), ...revision.hooks])
      learnSecret(redactor, object);
    learnValues(redactor, revision.values);
    if (earlier?.id === revision.id) return;
    this.#tracking.table.passOn(this.#targets.flatMap(({ rows }) => rows));
    for (const target of this.#targets) target.close();
    const resources = revision.resources.filter(({ object }) => !this.#leavesOut(object));
    const own = { ...criteria, namespace: revision.namespace };
    const targets = resources.length > 0 ? declaredTargets(resources, own, this.#plan.definition) : [];
    this.#targets = targets.map(
      (target) => new TrackedTarget(this.#tracking, { ...target, isOfRelease: true }, this.#plan.exclude),
    );
  }

  #leavesOut(object: KubeObject): boolean {
    return wantsDeletion(this.#wanted.criteria.goals) && isKept(object);
  }

  #otherNames(lookup: StoreLookup): Read<string[]> {
    const records = lookup.names('Secret', this.#namespace, selectorText(requirementsOf(recordsOf())));
    return mapRead(records, (all) => all.map(({ labels }) => text(labels?.name)));
  }

  #absence(lookup: StoreLookup): Verdict {
    const suggestion = nearMatch(this.#wanted.name, ifFound(this.#otherNames(lookup)) ?? []);
    const summary = this.#revision ? 'uninstalled' : 'does not exist';
    return missing(summary, {
      type: 'ReleaseMissing',
      name: this.#wanted.name,
      namespace: this.#namespace,
      suggestion,
    });
  }

  /** Its resources speak for it, if it has any. */
  #judgeDeletion(judging: Judging): void {
    if (!this.#revision) return this.#refuseUnknown();
    const { status, version, unfinishedHooks } = this.#revision;
    const isInHook = this.#record.is === 'found' && status === 'uninstalling' && unfinishedHooks.length > 0;
    const hook = unfinishedHooks[0]?.name;
    if (isInHook)
      return this.#show(terminating(`revision ${version} ${status}`, { type: 'ReleasePending', hook }), judging);
    if (this.#targets.length > 0) return this.#tracking.table.withdraw(this.row);
    const isGone = this.#record.is === 'absent' || status === 'uninstalled';
    this.#show(isGone ? ready('deleted') : progressing('still installed'), judging);
  }

  /** Which resources it had is not known, and a mistyped name would pass at once. */
  #refuseUnknown(): void {
    const { name } = this.#wanted;
    const others = this.#otherNames(new StoreLookup(this.#tracking, 'evidence', this.#reader));
    if (others.is === 'pending') return void (this.#record = others);
    throw new InputError(
      suggesting(`No Helm release "${name}" in namespace ${this.#namespace}`, name, ifFound(others) ?? []),
    );
  }

  #show(verdict: Verdict, judging: Judging): void {
    const ref = { group: 'helm.sh', kind: 'Release', namespace: this.#namespace, name: this.#wanted.name };
    const hooks = this.#record.is === 'found' ? this.#revision!.unfinishedHooks : [];
    const earlier = this.row.resource?.causes ?? [];
    const { state, causes, recheckAt } = diagnoseRelease(ref, verdict, hooks, judging.forDiagnosis, earlier);
    this.#tracking.queue.addAt(this, recheckAt);
    const resource = {
      id: `Release.helm.sh/${ref.namespace}/${ref.name}`,
      ref,
      apiVersion: 'helm.sh/v3',
      kind: ref.kind,
      namespace: ref.namespace,
      name: ref.name,
      state,
      summary: verdict.summary,
      causes: judging.locate(causes, undefined),
      notes: [...new Set(judging.notes)],
    };
    this.#tracking.table.publish(this.row, resource, { seen: judging.seen });
  }
}
