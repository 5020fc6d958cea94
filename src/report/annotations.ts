import type { Location } from '../input/location.ts';
import { printable } from '../text/printable.ts';
import type { Snapshot } from '../wait/snapshot.ts';
import { withoutCommands } from './build-log.ts';
import { causeLines } from './cause-lines.ts';
import type { Reported } from './reported.ts';
import { roots } from './roots.ts';
import { headline, nameOf } from './wording.ts';

interface Annotation {
  title: string;
  lines: string[];
  location?: Location;
}

/** GitHub keeps no more than this many of a job. */
const mostAnnotations = 50;

function* annotationsOf(snapshot: Snapshot): Generator<Annotation> {
  // GitHub shows only the first ten of a step, so what must be mended comes before what it holds up.
  const all = roots(snapshot);
  const resources = [...all, ...all.flatMap(({ heldUp }) => heldUp)].map(({ resource }) => resource);
  if (snapshot.error || resources.length === 0)
    yield {
      title: 'Kube Ready',
      lines: [headline(snapshot), snapshot.error?.message ?? '', ...snapshot.notes].filter(Boolean),
    };
  for (const resource of resources) {
    const { state, summary, causes, location } = resource;
    const title = `${nameOf(resource, snapshot)}: ${state}`;
    if (causes.length === 0) yield { title, lines: [summary], location };
    for (const cause of causes) yield { title, lines: causeLines(cause), location: cause.location ?? location };
  }
}

const escapedMessage = (text: string) => withoutCommands(text).replace(/[%\r\n]/g, encodeURIComponent);
const escapedProperty = (text: string) => escapedMessage(printable(text)).replace(/[:,]/g, encodeURIComponent);

/**
 * GitHub's workflow commands for a wait, one a line: an error for each cause, and a warning for each warning.
 * `fileInRepository` gives the name under which GitHub knows a path, if it does.
 */
export function annotations(
  { snapshot, hasPassed }: Reported,
  fileInRepository: (path: string) => string | undefined,
): string[] {
  function command(level: 'error' | 'warning', { title, lines, location }: Annotation): string {
    const file = location && fileInRepository(location.path);
    const place = file ? `file=${escapedProperty(file)},line=${location.line},` : '';
    return `::${level} ${place}title=${escapedProperty(title)}::${escapedMessage(lines.map(printable).join('\n'))}`;
  }
  const commands = (snapshot.warnings ?? []).map((text) => command('warning', { title: 'Kube Ready', lines: [text] }));
  for (const annotation of hasPassed ? [] : annotationsOf(snapshot)) {
    if (commands.length >= mostAnnotations) break;
    commands.push(command('error', annotation));
  }
  return commands;
}
