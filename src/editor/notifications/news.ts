import { causeId } from '../../diagnosis/cause.ts';
import { touchedBetween } from '../../report/changes.ts';
import { connectionLine, nameOf } from '../../report/wording.ts';
import { duration, firstFew, sentence } from '../../text/words.ts';
import type { Resource, Snapshot } from '../../wait/snapshot.ts';
import {
  beginSpell,
  continueSpell,
  isRollingOut,
  isTransient,
  isWorkload,
  keyOfTrouble,
  settleMs,
  troubleOf,
} from './spell.ts';
import type { Spell, Trouble } from './spell.ts';
import { withWhy } from './why.ts';

type Happening = Trouble | 'gone' | 'recovered' | 'ready';

export interface Bulletin {
  sentences: string[];
  isBad: boolean;
}

/** An API server that restarts is back sooner. */
const lostMs = 15_000;

/** In the order in which they are told, each for one resource and for several. */
const phrases = (patienceMs: number): Record<Happening, [string, string]> => ({
  failed: ['has failed', 'have failed'],
  blocked: ['is blocked', 'are blocked'],
  deleted: ['was deleted', 'were deleted'],
  gone: ['was deleted or stopped matching', 'were deleted or stopped matching'],
  unavailable: ['stopped being ready', 'stopped being ready'],
  slow: [`is still not ready after ${duration(patienceMs)}`, `are still not ready after ${duration(patienceMs)}`],
  recovered: ['recovered', 'recovered'],
  ready: ['is ready', 'are ready'],
});

const isGood = (happening: Happening) => happening === 'recovered' || happening === 'ready';

export interface NewsOptions {
  /** How long a resource may go without advancing. */
  patienceMs: number;
  /** Whether an object can leave the wait by a change of its labels or fields. */
  hasSelector: boolean;
}

/**
 * What the user has yet to hear of a wait that runs. A monitor tells each trouble and each recovery once. Any other
 * wait tells only that a resource has become blocked, since it will tell how it ends.
 */
export class News {
  readonly #options: NewsOptions;
  readonly #spells = new Map<string, Spell>();
  /** What has just left the wait. All of it does for a moment when a file or a release changes. */
  readonly #departures = new Map<string, { resource: Resource; spell?: Spell; at: number }>();
  /** The ids of those that a wait has told of. */
  readonly #toldBlocked = new Set<string>();
  #snapshot?: Snapshot;
  /** One that the user was told of has left. Its place counts as filled once all is ready. */
  #awaitsReplacement = false;
  #lost?: { since: number; isTold: boolean };

  constructor(options: NewsOptions) {
    this.#options = options;
  }

  /** Takes in the next snapshot. */
  note(snapshot: Snapshot): void {
    const [before, now] = [this.#snapshot, snapshot.elapsedMs];
    this.#snapshot = snapshot;
    if (snapshot.connection.state === 'lost') this.#lost ??= { since: now, isTold: false };
    else if (!this.#lost?.isTold) this.#lost = undefined;
    if (before?.resources === snapshot.resources) return;
    for (const { before: old, after } of touchedBetween(before, snapshot)) {
      if (after) this.#noteChange(old, after, !before?.loaded, now);
      else this.#noteDeparture(old!, now);
    }
  }

  /** All that has become news by `now`, a time of the wait. It is given once. */
  take(now: number): Bulletin {
    const snapshot = this.#snapshot;
    if (!snapshot) return { sentences: [], isBad: false };
    const isMonitor = snapshot.mode === 'monitor';
    // What was last seen may have been mended since.
    if (snapshot.connection.state === 'lost')
      return { sentences: isMonitor ? this.#loss(snapshot, now) : [], isBad: true };

    const happenings = [...this.#ofSpells(now), ...this.#ofDepartures(now, snapshot)].filter(([happening, { id }]) => {
      if (isMonitor) return true;
      return happening === 'blocked' && !this.#toldBlocked.has(id) && this.#toldBlocked.add(id);
    });
    const sentences = Object.entries(phrases(this.#options.patienceMs)).flatMap(([key, [one, several]]) => {
      const resources = happenings.filter(([happening]) => happening === key).map(([, resource]) => resource);
      if (resources.length === 0) return [];
      const names = firstFew(resources.map((resource) => nameOf(resource, snapshot)));
      const statement = `${names} ${resources.length > 1 ? several : one}`;
      const needsNoCause = isGood(key as Happening) || key === 'deleted' || key === 'gone';
      return needsNoCause ? sentence(statement) : withWhy(statement, resources, snapshot);
    });
    if (this.#lost) sentences.unshift('Connected again.');
    this.#lost = undefined;
    if (isMonitor && this.#awaitsReplacement && this.#departures.size === 0 && snapshot.ready === snapshot.total) {
      this.#awaitsReplacement = false;
      sentences.push('All is ready again.');
    }
    return { sentences, isBad: happenings.some(([happening]) => !isGood(happening)) };
  }

  #loss(snapshot: Snapshot, now: number): string[] {
    const lost = this.#lost!;
    if (lost.isTold || now - lost.since < lostMs) return [];
    lost.isTold = true;
    return [connectionLine(snapshot, snapshot.startedAt + now)];
  }

  *#ofSpells(now: number): Iterable<[Happening, Resource]> {
    const rollouts = [...this.#spells.values()].filter(
      (spell) => spell.lastReady && isWorkload(spell.resource) && isRollingOut(spell),
    );
    const namespaces = new Set(rollouts.map(({ resource }) => resource.namespace));
    for (const [id, spell] of this.#spells) {
      const { resource, told, isFromStart, stateAt } = spell;
      if (resource.state === 'ready' && now - stateAt >= settleMs) {
        this.#spells.delete(id);
        if (told.size > 0 || isFromStart) yield [told.size > 0 ? 'recovered' : 'ready', resource];
      }
      const isBesideRollout = namespaces.has(resource.namespace);
      const trouble = troubleOf(spell, { now, patienceMs: this.#options.patienceMs, isBesideRollout });
      if (!trouble || (trouble === 'deleted' && this.#snapshot!.goal === 'delete')) continue;
      const key = keyOfTrouble(trouble, resource);
      // Being merely unavailable is no news after something worse.
      if (told.has(key) || (trouble === 'unavailable' && told.size > 0)) continue;
      for (const each of [key, ...resource.causes.filter(({ blocking }) => blocking).map(causeId)]) told.add(each);
      yield [trouble, resource];
    }
  }

  *#ofDepartures(now: number, { goal }: Snapshot): Iterable<[Happening, Resource]> {
    for (const [id, { resource, spell, at }] of this.#departures) {
      if (now - at < settleMs) continue;
      this.#departures.delete(id);
      // What is declared leaves only when its file or release drops it.
      if (resource.declared || isTransient(resource)) this.#awaitsReplacement ||= Boolean(spell?.told.size);
      else if (goal !== 'delete' && !spell?.told.has('deleted'))
        yield [this.#options.hasSelector && resource.state !== 'terminating' ? 'gone' : 'deleted', resource];
    }
  }

  #noteChange(previous: Resource | undefined, resource: Resource, isFromStart: boolean, now: number): void {
    const { id, state } = resource;
    const departure = this.#departures.get(id);
    const old = previous ?? departure?.resource;
    const spell = this.#spells.get(id) ?? departure?.spell;
    this.#departures.delete(id);
    if (!spell) {
      if (state !== 'ready') this.#spells.set(id, beginSpell(resource, old, isFromStart, now));
      return;
    }
    this.#spells.set(id, spell);
    if (old?.state === 'ready') spell.lastReady = old;
    continueSpell(spell, resource, now);
  }

  #noteDeparture(resource: Resource, now: number): void {
    this.#departures.set(resource.id, { resource, spell: this.#spells.get(resource.id), at: now });
    this.#spells.delete(resource.id);
  }
}
