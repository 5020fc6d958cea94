import type { Log, LogRequest } from '../../kubernetes/lookup.ts';
import { controllerOf } from '../../kubernetes/object.ts';
import { absent, found, ifFound, type Read } from '../../kubernetes/read.ts';
import { statusOf } from '../errors.ts';
import type { Reader } from '../reader.ts';
import { Demand } from './demand.ts';
import type { Link } from './link.ts';
import { OneOffRead, refusal } from './one-off-read.ts';

/** Pods of no controller may only look alike, so this many are read before one speaks for the rest. */
const sampleSize = 3;
const retryMs = 500;
const mostTries = 3;
const growingMs = 3_000;
/** However many logs are growing, together they are read at most once in this time. */
const growingSpacingMs = 100;
const leastLines = 300;
const mostCharacters = 128 * 1024;

/** The last whole lines that fit. */
function capped(lines: string[]): string[] {
  let size = 0;
  const tooEarly = lines.findLastIndex((line) => (size += line.length) > mostCharacters);
  return lines.slice(Math.min(tooEarly + 1, lines.length - 1));
}

interface Sample {
  read: OneOffRead<Log>;
  request: LogRequest;
  /** Who asks for this very Pod's log, and not just for one like it. */
  own: Demand;
}

/** What a log ends with, less the times and counts in which equal failures differ. */
const gist = ({ read }: Sample) =>
  ifFound(read.answer)
    ?.lines.at(-1)
    ?.replace(/\w*\d\w*/g, '');

/** The logs that causes quote. Of containers that fail alike, one or a few are read. */
export class LogReads {
  readonly #link: Link;
  readonly #lines: number;
  /** By failure, then by Pod. */
  readonly #samples = new Map<string, Map<string, Sample>>();

  constructor(link: Link, lines = 0) {
    this.#link = link;
    this.#lines = Math.max(leastLines, lines);
  }

  get all(): OneOffRead<Log>[] {
    return [...this.#samples.values()].flatMap((group) => [...group.values()].map(({ read }) => read));
  }

  log(request: LogRequest, reader: Reader): Read<Log> {
    const { pod, failure, run, previous, isGrowing } = request;
    const id = pod.metadata.uid ?? pod.metadata.name;
    const group = this.#samples.get(failure) ?? new Map<string, Sample>();
    this.#samples.set(failure, group);
    let sample = group.get(id);
    if (!sample && this.#speaksForOthers(group, request)) {
      const samples = [...group.values()];
      for (const { read } of samples) read.demand.add('evidence', reader);
      return (samples.find(({ read }) => read.answer.is === 'pending') ?? samples[0]!).read.answer;
    }

    const before = sample?.request;
    if (sample) sample.request = request;
    else group.set(id, (sample = { read: new OneOffRead(this.#link), request, own: new Demand() }));
    if (before?.run !== run || before.previous !== previous || before.isGrowing !== isGrowing) this.#read(sample, 1);
    sample.own.add('evidence', reader);
    sample.read.demand.add('evidence', reader);
    return sample.read.answer;
  }

  #speaksForOthers(group: Map<string, Sample>, { pod }: LogRequest): boolean {
    if (controllerOf(pod)) return group.size > 0;
    if (group.size < sampleSize) return false;
    const gists = [...group.values()].slice(0, sampleSize).flatMap((sample) => gist(sample) ?? []);
    return new Set(gists).size <= 1;
  }

  /** Forgets the logs whose Pods no longer ask for them, so that another Pod can speak for its group. */
  releaseUnused(): void {
    for (const [failure, group] of this.#samples) {
      for (const [id, { read, own }] of group) {
        if (own.need !== undefined) continue;
        group.delete(id);
        read.stop();
        read.demand.tellAll();
      }
      if (group.size === 0) this.#samples.delete(failure);
    }
  }

  #read(sample: Sample, attempt: number): void {
    const { read, request } = sample;
    const { namespace = '', name } = request.pod.metadata;
    const run = { namespace, pod: name, name: request.container, previous: request.previous };
    let isEmpty = true;
    const ask = async (signal: AbortSignal): Promise<Read<Log>> => {
      const earlier = read.answer.is === 'found' ? read.answer : undefined;
      try {
        const lines = await this.#link.transport.log(run, this.#lines, { signal, isEssential: false });
        isEmpty = lines.length === 0;
        return isEmpty && earlier ? earlier : found({ pod: name, lines: capped(lines) });
      } catch (error) {
        const hasNoLog = [204, 400, 404].includes(statusOf(error) ?? 0);
        isEmpty = statusOf(error) !== 403;
        return earlier ?? (hasNoLog ? absent : refusal(error, 'get', `pods/log in namespace ${namespace}`));
      }
    };
    read.run(ask, () => {
      if (!this.#link.follows) return;
      // A container that restarts while it is being read gives nothing, for the moment.
      if (isEmpty && attempt < mostTries) read.plan(retryMs, () => this.#read(sample, attempt + 1));
      else if (request.isGrowing && read.answer.is !== 'unreadable') {
        const pauseMs = Math.max(growingMs, this.#samples.size * growingSpacingMs);
        read.plan(pauseMs, () => this.#read(sample, attempt));
      }
    });
  }
}
