import type { Reader } from '../../cluster/reader.ts';
import type { Declared } from '../../definition/manifest.ts';
import type { Cause, Evidence } from '../../diagnosis/cause.ts';
import type { Pod } from '../../kubernetes/api.ts';
import type { KubeObject } from '../../kubernetes/object.ts';
import { refTo } from '../../kubernetes/ref.ts';
import type { JudgeContext } from '../../readiness/judge.ts';
import { applyRule } from '../../readiness/rules.ts';
import { selectedPods } from '../../readiness/workload-pods.ts';
import { hasPods, isPodOf } from '../pods.ts';
import { releaseResources } from '../releases.ts';
import type { LocatedCause } from '../snapshot.ts';
import { StoreLookup, type Seen } from './store-lookup.ts';
import type { Tracking } from './tracking.ts';

const noRules = new Map();

/** The reads and contexts for working out one resource once. */
export class Judging {
  /** For what a verdict rests on. The wait cannot pass while one of these is under way. */
  readonly related: StoreLookup;
  /** For what only explains a verdict. */
  readonly evidence: StoreLookup;
  readonly seen?: Seen;
  readonly #tracking: Tracking;
  readonly #reader: Reader;

  constructor(tracking: Tracking, reader: Reader) {
    this.#tracking = tracking;
    this.#reader = reader;
    this.seen = tracking.settings.keepEvidence ? { objects: new Set(), logs: [] } : undefined;
    this.related = new StoreLookup(tracking, 'related', reader, this.seen);
    this.evidence = new StoreLookup(tracking, 'evidence', reader, this.seen);
  }

  /** For an object of which nothing is asked but that it works. */
  get context(): JudgeContext {
    const { moment, style, settings } = this.#tracking;
    return {
      now: moment.now,
      lookup: this.related,
      evidence: this.evidence,
      settle: style.settle,
      alone: style.alone,
      userRules: settings.userRules ?? noRules,
      drained: false,
      memory: {},
      hasStatus: true,
      images: [],
    };
  }

  get forDiagnosis(): Evidence {
    const { moment, redactor, settings } = this.#tracking;
    return {
      now: moment.now,
      lookup: this.evidence,
      logs: settings.logs ?? true,
      logLines: settings.logLines,
      revealSecrets: settings.revealSecrets ?? false,
      redactor,
      verdictOn: (other) => applyRule(other, { ...this.context, lookup: this.evidence, alone: false }),
      releaseResources: (name, namespace) => releaseResources(this.evidence, name, namespace),
    };
  }

  /** A workload's Pods, old and terminating ones too. Not being able to read them takes no note of its own. */
  podsOf(object: KubeObject): Pod[] | undefined {
    if (!hasPods(object)) return undefined;
    const lookup = new StoreLookup(this.#tracking, 'evidence', this.#reader);
    const workload = refTo(object);
    const pods = selectedPods(object, lookup).filter((pod) => isPodOf(workload, pod));
    return lookup.isPending || lookup.unread.length > 0 ? undefined : pods;
  }

  /** Says what could not be read. */
  get notes(): string[] {
    return [...this.related.unread, ...this.evidence.unread].map((why) => `${why}, so this is judged without them.`);
  }

  /** Finds each cause's fields in the files of the wait. One that has none there stands at its resource's name. */
  locate(causes: Cause[], own: Declared['source']): LocatedCause[] {
    return causes.map((cause) => {
      const places = (cause.fields ?? []).flatMap((field) => {
        const location = this.#tracking.sourceOf(field.object)?.find(field.path);
        return location ? [{ field, location }] : [];
      });
      return { ...cause, places, location: places[0]?.location ?? own?.name };
    });
  }
}
