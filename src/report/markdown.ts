import { printable } from '../text/printable.ts';
import { duration, shortened } from '../text/words.ts';
import type { Resource, Snapshot } from '../wait/snapshot.ts';
import type { Reported } from './reported.ts';
import { textReport } from './text.ts';
import { timeTakenMs } from './time-taken.ts';
import { headline, nameOf, notReady } from './wording.ts';

/** More backticks than the text has in a row, so that it cannot close what they open. */
function backticksAround(text: string, least: number): string {
  const runs = text.match(/`+/g) ?? [];
  return '`'.repeat(runs.reduce((most, run) => Math.max(most, run.length + 1), least));
}

/** Only in code does GitHub leave addresses, @names and #numbers as they are. */
function code(text: string): string {
  const line = printable(text);
  const backticks = backticksAround(line, 1);
  const padding = line.includes('`') ? ' ' : '';
  return line && `${backticks}${padding}${line}${padding}${backticks}`;
}

function codeBlock(text: string): string {
  const fence = backticksAround(text, 3);
  return `${fence}text\n${text}\n${fence}`;
}

/** A bar ends a cell even inside code, and renderers differ on what backslashes before it do. */
const cell = (text: string) => code(text.replace(/\\(?=\|)/g, '\\ ')).replaceAll('|', '\\|');
const isPlainWords = (text: string) => /^([a-z\d ,()-]|: |\.(?=\d))*$/i.test(text);
const prose = (text: string) => (isPlainWords(text) ? text : code(text));

function row(resource: Resource, snapshot: Snapshot): string {
  const tookMs = timeTakenMs(resource, snapshot);
  const time =
    resource.state !== 'ready' ? `not after ${duration(tookMs)}` : tookMs > 0 ? `after ${duration(tookMs)}` : 'at once';
  return `| ${cell(nameOf(resource, snapshot))} | ${resource.state} | ${time} | ${cell(resource.summary)} |`;
}

function table(snapshot: Snapshot, mostRows: number): string {
  if (snapshot.resources.length === 0) return '';
  const slowestFirst = snapshot.resources
    .filter(({ state }) => state === 'ready')
    .sort((a, b) => timeTakenMs(b, snapshot) - timeTakenMs(a, snapshot));
  const rows = [...notReady(snapshot), ...slowestFirst].slice(0, mostRows).map((resource) => row(resource, snapshot));
  const omitted = snapshot.resources.length - rows.length;
  const head = ['| Resource | State | Ready | Summary |', '| --- | --- | --- | --- |'];
  return [...head, ...rows, ...(omitted > 0 ? ['', `And ${omitted} more.`] : [])].join('\n');
}

/** The headline, the causes as the text report gives them, and the time that each resource took. */
export function markdownReport(
  { snapshot, title }: Reported,
  { mostRows = Infinity, mostCharacters = Infinity } = {},
): string {
  const causes = textReport(snapshot).split('\n').slice(1).join('\n').replace(/^\n+/, '');
  const parts = [
    title && `## ${prose(title)}`,
    `### ${prose(headline(snapshot))}`,
    causes && codeBlock(shortened(causes, mostCharacters)),
    table(snapshot, mostRows),
  ];
  return `${parts.filter(Boolean).join('\n\n')}\n`;
}
