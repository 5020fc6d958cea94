import { quotedLogLines } from '../../kubernetes/lookup.ts';
import { entriesOf, type Entry } from './entries.ts';
import { givesReason, isDeeperCause, isFarewell, isHarmless, namesAnError, weightOf } from './weight.ts';

/** A container that is `stuck` still runs. */
export type ContainerState = 'crashed' | 'stuck';

interface Candidate extends Entry {
  at: number;
  weight: number;
  /** The weight, less what later lines take from it. */
  score: number;
}

/** A line that scores less than this share of the best one would only distract from it. */
const leastShare = 0.45;
const leastTrouble = 2;
const mostFaded = 0.3;

/** Equal for lines that differ only in times, counters and ids. */
const gistOf = (text: string) => text.toLowerCase().replace(/\b[\da-f-]{8,}\b|\d+/g, '0');

/** What a line shows of the errors before it: that the program lived on, or nothing. */
function fadingAfter({ text, level, isContinuation, weight }: Candidate): number {
  if (isHarmless(text) && level !== 'fatal') return 0.6;
  if (weight > 0 || isContinuation || isFarewell(text)) return 1;
  return level ? 0.85 : 0.93;
}

function scored(entries: Entry[]): Candidate[] {
  const candidates = entries.map((entry, at) => {
    const byPlace = (entry.hasTrace ? 2 : 0) + (entry.precedesUsage ? 4 : 0);
    const onlyWraps = isDeeperCause(entry.text) && isDeeperCause(entries[at + 1]?.text ?? '');
    const isAside = entry.isContinuation && !entry.hasTrace && !namesAnError(entry.text);
    const weight = (weightOf(entry.text, entry.level) + byPlace) * (onlyWraps || isAside ? 0.6 : 1);
    return { ...entry, at, weight, score: 0 };
  });
  let [freshness, recency] = [1, 1];
  for (const candidate of candidates.toReversed()) {
    candidate.score = candidate.weight * Math.max(freshness, mostFaded) * (0.8 + 0.2 * recency);
    recency *= 0.95;
    freshness *= fadingAfter(candidate);
  }
  return candidates;
}

/** The lines without which one is not understood, or which may say what it leaves out. The most needed comes first. */
function contextOf({ at, text, isContinuation }: Candidate, all: Candidate[]): Candidate[] {
  const [before, next] = [all[at - 1], all[at + 1]];
  const isDetail = (line: Candidate | undefined) => line?.isContinuation && !/^\w+: .*[,[{]$/.test(line.text);
  const following: Candidate[] = [];
  if (next && (/[:{[]$/.test(text) || isDetail(next))) following.push(next);
  if (following.length > 0 && isDetail(all[at + 2])) following.push(all[at + 2]!);
  const head = isContinuation && all.slice(Math.max(0, at - 3), at).findLast((line) => !line.isContinuation);
  if (head) following.unshift(head);
  const isPlace = before && /\S:\d+:?$|\bline \d+|:$/.test(before.text) && before.level !== 'info';
  if (isPlace && !/^node:/.test(before.text)) following.push(before);
  if (givesReason(text)) return following;
  const isPlain = (line: Candidate | undefined): line is Candidate =>
    Boolean(line && !line.level && !isFarewell(line.text));
  const reasons = all.slice(Math.max(0, at - 3), at).filter((line) => givesReason(line.text) && !isHarmless(line.text));
  return [
    ...following,
    ...reasons.reverse(),
    ...[next].filter(isPlain),
    ...(before && following.length === 0 ? [before] : []),
  ];
}

function deepestCause({ at }: Candidate, all: Candidate[]): Candidate | undefined {
  while (isDeeperCause(all[at + 1]?.text ?? '')) at++;
  return all[at];
}

/** Of errors in a row, the first often brings on the others. */
function firstOfRun({ at, weight }: Candidate, all: Candidate[]): Candidate | undefined {
  while (at > 0 && all[at - 1]!.weight >= weight * 0.75 && all[at - 1]!.level === all[at]!.level) at--;
  return all[at];
}

/** The last message of a chain such as `Caused by: a.b.Error: message`, which wrappers repeat. */
const coreOf = (text: string) => gistOf(text.replace(/^.*?(?:Error|Exception)\b[^:]{0,20}: /, ''));

class Choice {
  readonly lines: Candidate[] = [];

  add(line: Candidate | undefined): void {
    if (!line || this.lines.length >= quotedLogLines) return;
    const core = coreOf(line.text);
    const isSaid = ({ text }: Candidate) =>
      gistOf(text) === gistOf(line.text) || (core.length > 15 && gistOf(text).includes(core));
    if (!this.lines.some(isSaid)) this.lines.push(line);
  }
}

/** The few lines of a log that give the cause, in their order. */
export function tellingLines(lines: readonly string[], container: ContainerState): string[] {
  const all = scored(entriesOf(lines));
  if (all.length === 0) return lines.filter((line) => line.trim()).slice(0, quotedLogLines);
  const ranked = all.filter(({ weight }) => weight >= leastTrouble).sort((a, b) => b.score - a.score || b.at - a.at);
  const [best] = ranked;
  const choice = new Choice();
  choice.add(best);
  if (best) choice.add(deepestCause(best, all));
  // A container that is stuck says last what it waits for, and a script's last words need no word such as "error".
  const last = all.findLast(({ isContinuation }) => !isContinuation);
  const isLastWord =
    last && last.level !== 'info' && !isFarewell(last.text) && /\S \S/.test(last.text) && !best?.hasTrace;
  if (container === 'stuck' || isLastWord) choice.add(last);

  const strong = ranked.filter(({ score }) => score >= best!.score * leastShare);
  if (best) choice.add(contextOf(best, all)[0]);
  if (best) choice.add(firstOfRun(best, all));
  for (const line of strong.slice(0, 3)) choice.add(line);
  if (best) for (const line of contextOf(best, all)) choice.add(line);
  for (const line of strong) {
    choice.add(line);
    if (choice.lines.includes(line)) choice.add(contextOf(line, all)[0]);
  }
  if (!best) for (const line of all.toReversed()) choice.add(line);
  return choice.lines.sort((a, b) => a.at - b.at).map(({ text }) => text);
}

/** The best `most` of the lines that `tellingLines` chose, in their order. */
export function mostTelling(quoted: readonly string[], most: number): string[] {
  // Each has been found to matter, so a reason counts for more than a level.
  const worth = (text: string) => weightOf(text, undefined) + (givesReason(text) ? 3 : 0);
  const weights = quoted.map((text, at) => ({ at, weight: worth(text) }));
  const best = weights.sort((a, b) => b.weight - a.weight || b.at - a.at).slice(0, most);
  return quoted.filter((_, at) => best.some((line) => line.at === at));
}
