import { wellKnownType } from '../../kubernetes/kinds.ts';
import { quotedLogLines, type LogRequest } from '../../kubernetes/lookup.ts';
import { controllerOf, type Metadata } from '../../kubernetes/object.ts';
import { statusOf } from '../errors.ts';
import { Topics, type Reader } from '../reader.ts';
import { listMetadata, readLog, type Scope } from '../requests.ts';
import type { FeedHost } from './feed.ts';

interface Log {
  run: number;
  lines?: string[];
  tries: number;
  /** When it may be read again, if the last read gave nothing. */
  retryAt: number;
}

const logBurst = 40;
const logRefillMs = 1_000;
const logRetryMs = 500;
const mostSurveys = 40;

/** Evidence that cannot be watched: logs, and names for near matches. It is bounded, and its failures pass unremarked. */
export class OneOffReads {
  readonly #host: FeedHost;
  readonly #topics = new Topics();
  readonly #surveys = new Map<string, Metadata[]>();
  /** By failure, then by Pod. */
  readonly #logs = new Map<string, Map<string, Log>>();
  readonly #underWay = new Set<{ since: number }>();
  #logBudget = { left: logBurst, at: Date.now() };
  #logProblem?: string;

  constructor(host: FeedHost) {
    this.#host = host;
  }

  /** When each read that is under way began. */
  get readingSince(): number[] {
    return [...this.#underWay].map(({ since }) => since);
  }

  survey(scope: Scope, reader: Reader): Metadata[] {
    const key = `${scope.type.apiVersion} ${scope.type.plural} ${scope.namespace}`;
    this.#topics.follow(key, reader);
    if (!this.#surveys.has(key) && this.#surveys.size < mostSurveys) {
      this.#surveys.set(key, []);
      this.#run(key, async () => void this.#surveys.set(key, await listMetadata(this.#host.client, scope)));
    }
    return this.#surveys.get(key) ?? [];
  }

  logs({ pod, container, previous, run, failure }: LogRequest, reader: Reader): { lines?: string[]; problem?: string } {
    if (this.#logProblem) return { problem: this.#logProblem };
    const { namespace = '', name, uid = name } = pod.metadata;
    const group = this.#logs.get(failure) ?? new Map<string, Log>();
    // The Pods of one controller are alike, and one speaks for all. Others may only look alike.
    if (!group.has(uid) && group.size >= (controllerOf(pod) ? 1 : 3)) {
      this.#topics.follow(failure, reader);
      return {};
    }
    const log = group.get(uid) ?? { run: -1, tries: 0, retryAt: Infinity };
    const topic = `${failure} ${uid}`;
    this.#logs.set(failure, group.set(uid, log));
    this.#topics.follow(topic, reader);
    if ((log.run !== run || log.retryAt <= Date.now()) && this.#spendOnLog()) {
      Object.assign(log, { run, tries: log.run === run ? log.tries + 1 : 1, retryAt: Infinity });
      this.#run(topic, async () => {
        const lines = await readLog(
          this.#host.client,
          wellKnownType('Pod'),
          { namespace, pod: name, name: container, previous },
          quotedLogLines,
        ).catch((error) => {
          if (statusOf(error) === 403) this.#logProblem = `No permission to get pods/log in namespace ${namespace}`;
          return [];
        });
        // A container that restarts while it is being read gives nothing, for the moment.
        if (lines.length > 0) log.lines = lines;
        else if (log.tries < 3) log.retryAt = Date.now() + logRetryMs;
      });
    }
    return log;
  }

  /** Forgets the logs that nothing asks for any more, so that another Pod can speak for its group. */
  forgetUnused(): void {
    for (const [failure, group] of this.#logs) {
      for (const uid of group.keys()) {
        if (this.#topics.isFollowed(`${failure} ${uid}`)) continue;
        group.delete(uid);
        this.#topics.tell(failure);
      }
      if (group.size === 0) this.#logs.delete(failure);
    }
  }

  #spendOnLog(): boolean {
    const now = Date.now();
    const left = Math.min(logBurst, this.#logBudget.left + (now - this.#logBudget.at) / logRefillMs);
    if (left >= 1) this.#logBudget = { left: left - 1, at: now };
    return left >= 1;
  }

  #run(topic: string, read: () => Promise<void>): void {
    const entry = { since: Date.now() };
    const done = () => {
      this.#underWay.delete(entry);
      this.#topics.tell(topic);
      this.#host.wake();
    };
    this.#underWay.add(entry);
    read().then(done, done);
  }
}
