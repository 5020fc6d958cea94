import { sameness } from '../diagnosis/cause.ts';
import type { State } from '../readiness/state.ts';
import { printable } from '../text/printable.ts';
import { firstFew, sentence } from '../text/words.ts';
import type { Resource, Snapshot } from '../wait/snapshot.ts';
import { causeLine } from './causes/line.ts';
import { connectionLine, headline, holdLine, nameOf, notReady } from './wording.ts';

/** Colours a part of the report. */
export type Paint = (role: State | 'faint' | 'strong', text: string) => string;

const plain: Paint = (_, text) => text;
const width = 100;
/** Up to this many resources with the same causes are each shown with their own. */
const mostRepeated = 3;

/** Resources with the same causes, so that a thousand Pods that fail in one way take one entry. */
function grouped(resources: Resource[]): Resource[][] {
  const groups = new Map<string, Resource[]>();
  for (const resource of resources) {
    const { kind, state, name, causes, location } = resource;
    const key = [kind, state, location && name, ...causes.map((cause) => sameness(cause, name))].join('\n');
    const group = groups.get(key);
    if (group) group.push(resource);
    else groups.set(key, [resource]);
  }
  return [...groups.values()].flatMap((group) => (group.length > mostRepeated ? [group] : group.map((each) => [each])));
}

function wrapped(words: string[], indent: string): string[] {
  const lines = [indent];
  for (const [index, word] of words.entries()) {
    if (index > 0 && lines.at(-1)!.length + word.length > width) lines.push(indent);
    lines[lines.length - 1] += `${word}${index < words.length - 1 ? ', ' : ''}`;
  }
  return lines.map((line) => line.trimEnd());
}

function entry(group: Resource[], snapshot: Snapshot, paint: Paint): string[] {
  const first = group.find(({ causes }) => causes.some(({ logs }) => logs)) ?? group[0]!;
  const { state, kind, summary, causes } = first;
  const name = group.length > 1 ? printable(`${group.length} × ${kind}`) : nameOf(first, snapshot);
  const location = causes[0]?.location ?? first.location;
  const place = (at = location) => (at ? `  ${paint('faint', printable(`${at.file}:${at.line}`))}` : '');
  return [
    `${paint(state, state)}  ${paint('strong', name)}  ${printable(summary)}${place()}`,
    ...causes.flatMap((cause) => [
      `  ${causeLine(cause, snapshot.clusterTime)}${cause.location?.line === location?.line ? '' : place(cause.location)}`,
      ...(cause.logs ?? []).map((line) => paint('faint', `  | ${printable(line)}`)),
    ]),
    ...(group.length > 1
      ? wrapped(
          group.map((each) => nameOf(each, snapshot)),
          '    ',
        )
      : []),
  ];
}

function noteLines(snapshot: Snapshot): string[] {
  const byNote = new Map<string, string[]>();
  for (const resource of snapshot.resources) {
    for (const note of resource.notes) {
      if (!byNote.has(note)) byNote.set(note, []);
      byNote.get(note)!.push(nameOf(resource, snapshot));
    }
  }
  return [...[...byNote].map(([note, names]) => `${firstFew(names)}: ${note}`), ...snapshot.notes].map(printable);
}

/** The report: every resource that is not ready, only those, and why. It ends without a line break. */
export function textReport(snapshot: Snapshot, paint = plain): string {
  const { outcome, error } = snapshot;
  const trouble = connectionLine(snapshot) || printable(error ? sentence(error.message) : '');
  const head = [paint('strong', headline(snapshot)), trouble, outcome === 'ready' ? '' : holdLine(snapshot)].filter(
    Boolean,
  );
  const entries = grouped(notReady(snapshot)).flatMap((group) => entry(group, snapshot, paint));
  const notes = noteLines(snapshot).map((note) => `${paint('faint', 'note')}  ${note}`);
  return [head, entries, notes]
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}
