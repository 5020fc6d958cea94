import type { Store } from '../../cluster/store.ts';
import type { Declared } from '../../definition/manifest.ts';
import type { Plan } from '../../definition/plan.ts';
import { InputError } from '../../input/error.ts';
import { findType, wellKnownTypes } from '../../kubernetes/kinds.ts';
import { groupOf } from '../../kubernetes/object.ts';
import { refKey, type ObjectRef } from '../../kubernetes/ref.ts';
import { learnSecret } from '../../kubernetes/secrets.ts';
import { suggesting } from '../../text/near-match.ts';
import { Redactor } from '../../text/redactor.ts';
import type { Snapshot } from '../snapshot.ts';
import { ImageCheck } from './image-check.ts';
import { ResourceTable, type Row } from './resource-table.ts';
import { count, type Counted } from './tally.ts';
import { TrackedRelease } from './tracked-release.ts';
import { TrackedTarget } from './tracked-target.ts';
import type { Moment, Settings, Tracking } from './tracking.ts';
import { WorkQueue } from './work-queue.ts';

export type Tally = Counted & Pick<Snapshot, 'loaded' | 'goal' | 'notes' | 'warnings'>;

/** What the outcome is decided on. */
export type Progress = ResourceTable['counts'] & {
  /** Whether it is known which resources there are. */
  isComplete: boolean;
  /** Whether every change that has arrived has been judged. */
  isUpToDate: boolean;
  /** Why a target cannot be read, if one cannot. */
  denial?: string;
};

/** What follows from the targets themselves, and not from their resources. */
interface Membership {
  isComplete: boolean;
  denial?: string;
  notes: string[];
  warnings: string[];
}

/** The state of every resource of a plan, kept in step with a store. It has no clock and does no I/O of its own. */
export class Tracker implements Tracking {
  readonly store: Store;
  readonly settings: Settings;
  readonly queue: WorkQueue;
  readonly table = new ResourceTable(() => this.#moment.elapsedMs);
  readonly redactor = new Redactor();
  readonly #images = new ImageCheck(this.table);
  #moment: Moment = { now: 0, elapsedMs: 0, isDeploying: false };
  #plan!: Plan;
  #ownTargets: TrackedTarget[] = [];
  #releases: TrackedRelease[] = [];
  #membership: Membership = { isComplete: false, notes: [], warnings: [] };
  #sources?: Map<string, Declared['source']>;
  #counted?: Counted & { version: number };

  constructor(plan: Plan, store: Store, settings: Settings, onWork = () => {}) {
    this.store = store;
    this.settings = settings;
    this.queue = new WorkQueue(onWork);
    this.follow(plan);
  }

  get plan(): Plan {
    return this.#plan;
  }

  get moment(): Moment {
    return this.#moment;
  }

  get style(): Tracking['style'] {
    const { targets, releases, stableForMs } = this.#plan;
    const [first, second] = targets;
    const alone =
      !second && first?.name !== undefined && !first.declared && !first.isPartOfAll && releases.length === 0;
    return { settle: stableForMs === undefined, alone };
  }

  get progress(): Progress {
    const { isComplete, denial } = this.#membership;
    return { ...this.table.counts, isComplete, denial, isUpToDate: this.queue.isEmpty };
  }

  /** When it next has work, by the cluster's clock. */
  get nextAt(): number {
    return this.queue.nextAt;
  }

  /** It differs whenever the tally does. */
  get version(): string {
    const { notes, warnings } = this.#membership;
    return `${this.table.counts.isLoaded && this.table.version} ${notes.length} ${warnings.length}`;
  }

  get rows(): Row[] {
    const releases = this.#releases.map(({ row }) => row);
    return [...this.#targets.flatMap(({ rows }) => rows), ...releases, ...this.#images.rows];
  }

  get tally(): Tally {
    const { version, counts } = this.table;
    const { notes, warnings } = this.#membership;
    if (counts.isLoaded && this.#counted?.version !== version) this.#counted = { version, ...count(this.rows) };
    const { resources, ready, total, namespace } = this.#counted ?? count([]);
    const told = { notes: [...this.#plan.notes, ...notes, ...warnings], warnings };
    return { resources, ready, total, namespace, loaded: counts.isLoaded, goal: goalOf(this.#plan), ...told };
  }

  get #targets(): TrackedTarget[] {
    return [...this.#ownTargets, ...this.#releases.flatMap(({ targets }) => targets)];
  }

  /** Tracks this plan's resources, in place of any others. */
  follow(plan: Plan): void {
    this.table.passOn(this.rows);
    for (const tracked of [...this.#ownTargets, ...this.#releases]) tracked.close();
    this.#plan = plan;
    for (const { declared } of plan.targets) if (declared) learnSecret(this.redactor, declared.object);
    this.#ownTargets = plan.targets.map((target) => new TrackedTarget(this, target, plan.exclude));
    this.#releases = plan.releases.map((release) => new TrackedRelease(this, plan, release));
    this.#membership = { ...this.#membership, isComplete: false };
  }

  markLoaded(): void {
    this.table.markLoaded();
  }

  /** Judges again whatever has changed or come due. */
  update(moment: Moment, isOutOfTime = () => false): void {
    if (moment.isDeploying !== this.#moment.isDeploying) for (const release of this.#releases) this.queue.add(release);
    this.#moment = moment;
    if (this.queue.nextAt > moment.now) return;
    this.#sources = undefined;
    this.queue.run(moment.now, isOutOfTime);
    const targets = this.#targets;
    const parts = [...this.#releases, ...targets];
    const denial = parts.find((part) => part.denial)?.denial;
    const isComplete = denial === undefined && !parts.some(({ isLoading }) => isLoading);
    this.#membership = {
      isComplete,
      denial,
      notes: [
        ...new Set([...parts.flatMap(({ notes }) => notes), ...(isComplete ? this.#checkExclusions(targets) : [])]),
      ],
      warnings: [...new Set(parts.flatMap(({ warning }) => warning ?? []))],
    };
    if (isComplete) this.#images.update(targets);
  }

  sourceOf(ref: ObjectRef): Declared['source'] {
    this.#sources ??= new Map(
      this.#targets.flatMap(({ target: { declared }, namespace, types: [type] }) => {
        if (!declared?.source) return [];
        const { apiVersion, kind, name, source } = declared;
        const own = { group: groupOf(apiVersion), kind, name, namespace: type?.namespaced ? namespace : undefined };
        return [[refKey(own), source]];
      }),
    );
    return this.#sources.get(refKey(ref));
  }

  /** Refuses exclusions that leave nothing, and gives notes on those that name no kind. */
  #checkExclusions(targets: TrackedTarget[]): string[] {
    const { exclude } = this.#plan;
    if (exclude.length === 0 || this.#releases.some((release) => release.targets.length === 0)) return [];
    if (targets.every(({ isExcluded }) => isExcluded)) throw new InputError('"exclude" leaves nothing to wait for.');
    const types = [...new Set([...wellKnownTypes, ...targets.flatMap((target) => target.types)])];
    const names = types.flatMap(({ kind, shortNames }) => [kind.toLowerCase(), ...shortNames]);
    return exclude
      .filter((each) => !findType(types, each))
      .map(({ kind }) => suggesting(`"exclude" names "${kind}", which is no kind of this wait`, kind, names));
  }
}

function goalOf({ targets, releases }: Plan): string | undefined {
  const all = new Set([...targets, ...releases.map(({ criteria }) => criteria)].map(({ goals }) => goals));
  const texts = new Set([...all].map((goals) => goals.for.map(({ text }) => text).join(', ')));
  return texts.size === 1 ? [...texts][0] : undefined;
}
