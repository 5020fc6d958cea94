import { hasType, type Cause } from '../diagnosis/cause.ts';
import { likeness } from '../diagnosis/identity.ts';
import { mostTelling } from '../diagnosis/logs/telling-lines.ts';
import type { Location } from '../input/location.ts';
import { isKind, refKey } from '../kubernetes/ref.ts';
import type { State } from '../readiness/state.ts';
import { printable } from '../text/printable.ts';
import { firstFew, sentence } from '../text/words.ts';
import type { LocatedCause, Resource, Snapshot } from '../wait/snapshot.ts';
import { describeCause } from './causes/describe.ts';
import { causeLine } from './causes/line.ts';
import { rootOfCause, roots, type HeldUp, type Root } from './roots.ts';
import { connectionLine, headline, holdLine, nameOf } from './wording.ts';

/** Colours a part of the report. */
export type Paint = (role: State | 'faint' | 'strong', text: string) => string;

const plain: Paint = (_, text) => text;
const width = 100;
const height = 15;
const mostCauses = 10;
/** Up to this many resources with the same causes are each shown with their own. */
const mostRepeated = 3;

/** One or more resources that read the same, and what they hold up. */
interface Entry {
  alike: Resource[];
  heldUp: HeldUp[];
}

interface Style {
  snapshot: Snapshot;
  paint: Paint;
  /** How many lines of each log to quote. */
  logLines: number;
}

/** Whom a cause blames, unless that is the resource itself or a Pod's own claim, which differ however alike they are. */
function blamed({ ref }: Resource, { subject }: Cause): string {
  const isOwn = refKey(subject) === refKey(ref) || (isKind(ref, 'Pod') && isKind(subject, 'PersistentVolumeClaim'));
  return isOwn ? '' : refKey(subject);
}

function look(resource: Resource): string {
  const { kind, state, name, causes, location } = resource;
  return [kind, state, location && name, ...causes.map((cause) => blamed(resource, cause) + likeness(cause))].join(
    '\n',
  );
}

/** A thousand Pods that fail in one way take one entry. */
function entriesOf(all: Root[]): Entry[] {
  const groups = new Map<string, Root[]>();
  for (const root of all) {
    const key = look(root.resource);
    if (groups.has(key)) groups.get(key)!.push(root);
    else groups.set(key, [root]);
  }
  return [...groups].flatMap(([key, group]) => {
    const held = group.flatMap(({ heldUp }) => heldUp);
    const twins = new Set(held.filter(({ resource }) => look(resource) === key));
    const alike = [...group, ...twins].map(({ resource }) => resource);
    return alike.length > mostRepeated
      ? { alike, heldUp: held.filter((each) => !twins.has(each)) }
      : group.map(({ resource, heldUp }) => ({ alike: [resource], heldUp }));
  });
}

function wrapped(words: string[], start: string): string[] {
  const lines = [start];
  for (const [index, word] of words.entries()) {
    if (index > 0 && lines.at(-1)!.length + word.length > width) lines.push('    ');
    lines[lines.length - 1] += `${word}${index < words.length - 1 ? ', ' : ''}`;
  }
  return lines.map((line) => line.trimEnd());
}

const placeText = (at: Location | undefined) => (at ? printable(`${at.file}:${at.line}`) : '');

const place = (at: Location | undefined, { paint }: Style) => (at ? `  ${paint('faint', placeText(at))}` : '');

function logLines({ logs = [], isLogTail }: Cause, { paint, logLines }: Style): string[] {
  const quoted = isLogTail || logs.length <= logLines ? logs : mostTelling(logs, logLines);
  return quoted.map((line) => paint('faint', `  | ${printable(line)}`));
}

function causeLines(cause: LocatedCause, shown: Location | undefined, style: Style, owner = ''): string[] {
  const { snapshot } = style;
  const { behind, places } = cause;
  const own = places[0]?.location;
  const lines = [
    `  ${owner}${causeLine(cause, snapshot.clusterTime)}${placeText(own) === placeText(shown) ? '' : place(own, style)}`,
    ...logLines(cause, style),
  ];
  return behind && !rootOfCause(cause, snapshot)
    ? [...lines, `  ${causeLine(behind, snapshot.clusterTime)}`, ...logLines(behind, style)]
    : lines;
}

function heldUpLines({ alike, heldUp }: Entry, style: Style): string[] {
  if (heldUp.length === 0) return [];
  const { snapshot } = style;
  const told = new Set(alike[0]!.causes.flatMap(({ places }) => places.map(({ location }) => placeText(location))));
  const names = heldUp.map(({ resource, causes }) => {
    // Another file with the same mistake needs mending too.
    const shared = resource.causes.filter((cause) => !causes.includes(cause));
    const at = placeText(shared.find(({ places }) => places.length > 0)?.location);
    return nameOf(resource, snapshot) + (at && !told.has(at) ? ` (${at})` : '');
  });
  return [
    ...wrapped(names, '  also holds up '),
    ...heldUp.flatMap(({ resource, causes }) =>
      causes.flatMap((cause) => causeLines(cause, undefined, style, `${nameOf(resource, snapshot)}: `)),
    ),
  ];
}

function entryLines(entry: Entry, style: Style): string[] {
  const { snapshot, paint } = style;
  const { alike } = entry;
  const first = alike[0]!;
  const { state, kind, summary } = first;
  const name = alike.length > 1 ? printable(`${alike.length} × ${kind}`) : nameOf(first, snapshot);
  const location = first.causes[0]?.location ?? first.location;
  // A guess whose root has an entry of its own takes no line.
  const guess = first.causes.find((cause) => hasType(cause, 'ProbablyHeldUp') && rootOfCause(cause, snapshot));
  const causes = first.causes.filter((cause) => cause !== guess);
  const gist = printable(guess ? `${summary}, ${describeCause(guess).message}` : summary);
  return [
    `${paint(state, state)}  ${paint('strong', name)}  ${gist}${place(location, style)}`,
    ...causes.slice(0, mostCauses).flatMap((cause) => causeLines(cause, location, style)),
    ...(causes.length > mostCauses ? [`  and ${causes.length - mostCauses} more causes`] : []),
    ...(alike.length > 1
      ? wrapped(
          alike.map((each) => nameOf(each, snapshot)),
          '    ',
        )
      : []),
    ...heldUpLines(entry, style),
  ];
}

/** Quotes less of each log if that makes the entries fit in `room` lines. No cause is left out to that end. */
function fitted(snapshot: Snapshot, paint: Paint, room: number): string[] {
  const entries = entriesOf(roots(snapshot));
  const quoting = (logLines: number) => entries.flatMap((entry) => entryLines(entry, { snapshot, paint, logLines }));
  for (const logLines of entries.length < room ? [Infinity, 4, 3, 2, 1] : []) {
    const lines = quoting(logLines);
    if (lines.length <= room) return lines;
  }
  return quoting(3);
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
  const notes = noteLines(snapshot).map((note) => `${paint('faint', 'note')}  ${note}`);
  const entries = fitted(snapshot, paint, height - head.length - 1 - (notes.length > 0 ? notes.length + 1 : 0));
  return [head, entries, notes]
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}
