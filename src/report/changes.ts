import { hasType, quoteOf, type Cause } from '../diagnosis/cause.ts';
import { causeId, logKey } from '../diagnosis/identity.ts';
import { mostTelling } from '../diagnosis/logs/telling-lines.ts';
import { printable } from '../text/printable.ts';
import { duration } from '../text/words.ts';
import type { Resource, Snapshot } from '../wait/snapshot.ts';
import { causeLine } from './causes/line.ts';
import { isFollower, mainCause } from './roots.ts';
import { connectionLine, nameOf } from './wording.ts';

interface ResourceChange {
  /** Absent for a resource that has joined. */
  before?: Resource;
  /** Absent for one that has left. */
  after?: Resource;
}

/** The log of a container that still runs is news once, and not each time that it grows. */
const causeGist = (cause: Cause) =>
  hasType(cause, 'Progressing')
    ? ''
    : [causeId(cause), Boolean(quoteOf(cause)), 'restarts' in cause.fact ? logKey(cause) : Boolean(cause.logs)].join();

const gist = ({ state, summary, causes }: Resource) => [state, summary, ...causes.map(causeGist)].join('\n');

/** The resources that anything has happened to between two snapshots. */
export function touchedBetween(before: Snapshot | undefined, { resources }: Snapshot): ResourceChange[] {
  const old = before?.resources ?? [];
  // Most keep their place, and a monitor compares thousands several times a second.
  const earlier = new Map(old.filter((each, index) => each !== resources[index]).map((each) => [each.id, each]));
  const changes: ResourceChange[] = [];
  for (const after of resources.filter((each, index) => each !== old[index])) {
    if (earlier.get(after.id) !== after) changes.push({ before: earlier.get(after.id), after });
    earlier.delete(after.id);
  }
  return [...changes, ...[...earlier.values()].map((resource) => ({ before: resource }))];
}

/** What a set lacks, and a Helm release, have a row only for as long as they hold the wait. */
const isStandIn = ({ lacking, ref }: Resource) =>
  Boolean(lacking) || (ref.group === 'helm.sh' && ref.kind === 'Release');

const isNoticeable = ({ before, after }: ResourceChange) => !before || !after || gist(before) !== gist(after);

/** Leaves out a Service or the like whose only news is that of the workload behind it. */
function withoutEchoes(changes: ResourceChange[]): ResourceChange[] {
  const told = new Set(
    changes.flatMap(({ after }) => (after && !isFollower(after) ? after.causes.map(causeGist) : [])),
  );
  const isEcho = ({ before, after }: ResourceChange) =>
    after &&
    isFollower(after) &&
    before?.state === after.state &&
    before.summary === after.summary &&
    after.causes.length > 0 &&
    after.causes.every((cause) => told.has(causeGist(cause)));
  return changes.filter((change) => !isEcho(change));
}

/** One resource on one line, with the main one of the causes that are new, or else of all. */
function resourceLine(resource: Resource, before: Resource | undefined, snapshot: Snapshot): string {
  const known = new Set(before?.causes.map(causeGist));
  const news = resource.causes.filter((each) => !known.has(causeGist(each)));
  // An unmet goal is what the user waits on, so its value comes before all else.
  const cause = news.find((each) => hasType(each, 'GoalNotMet')) ?? mainCause({ causes: news }) ?? mainCause(resource);
  const lastWords = cause?.logs?.length ? ` | ${mostTelling(cause.logs, 1)[0]}` : '';
  return printable(
    `${resource.state}  ${nameOf(resource, snapshot)}  ${resource.summary}${cause ? `: ${causeLine(cause)}${lastWords}` : ''}`,
  );
}

/** What has happened between two snapshots, one line for each change, but no more than `most` for resources. */
export function changeLines(before: Snapshot | undefined, after: Snapshot, most = 50): string[] {
  const lines: string[] = [];
  const [was, is] = [before?.connection, after.connection];
  if (is.state === 'lost' && (was?.state !== 'lost' || was.message !== is.message)) lines.push(connectionLine(after));
  if (is.state === 'live' && was?.state === 'lost') lines.push('Connected again.');
  // What is ready from the start is no news.
  const changes = touchedBetween(before, after)
    .filter(isNoticeable)
    .filter((change) => before?.loaded || change.after?.state !== 'ready');
  const shown = withoutEchoes(changes).filter((change) => change.after ?? !isStandIn(change.before!));
  for (const change of shown.slice(0, most)) {
    lines.push(
      change.after
        ? resourceLine(change.after, change.before, after)
        : `left  ${nameOf(change.before!, after)}  no longer part of the wait`,
    );
  }
  if (shown.length > most)
    lines.push(`and ${shown.length - most} more changes: ${after.ready} of ${after.total} ready`);
  if (after.hold && !before?.hold) lines.push(`All ready. They must stay so for ${duration(after.hold.forMs)}.`);
  return lines;
}
