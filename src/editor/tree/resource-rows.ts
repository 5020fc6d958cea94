import { describeCause } from '../../report/causes/describe.ts';
import { Uri, type Command } from 'vscode';
import type { Location } from '../../input/location.ts';
import { causeLine, pathOf } from '../../report/causes/line.ts';
import { nameOf } from '../../report/wording.ts';
import type { LocatedCause, Resource } from '../../wait/snapshot.ts';
import { containersOf } from '../documents.ts';
import { stateLook } from '../icons.ts';
import { rangeOf } from '../manifests/declared.ts';
import { stateWords } from '../staleness.ts';
import type { Wait } from '../waits/wait.ts';
import { remarkRow, Row } from './rows.ts';

const mostCauses = 10;

const open = (location?: Location): Command | undefined =>
  location && {
    title: 'Open in Manifest',
    command: 'vscode.open',
    arguments: [Uri.file(location.path), { selection: rangeOf(location), preserveFocus: true }],
  };

/** The cause, then its hint and its container's last words, which a narrow view would cut off its end. */
function causeRows(id: string, wait: Wait, resource: Resource, cause: LocatedCause): Row[] {
  const { message, hint } = describeCause(cause);
  const { logs = [], container, location } = cause;
  const shared = {
    tooltip: [causeLine(cause, wait.snapshot.clusterTime), ...logs.map((line) => `| ${line}`)],
    tags: ['cause', container && 'logs', resource.object && 'yaml'],
    command: open(location),
  };
  const row = (part: string, icon: string, label: string | undefined, description?: string) =>
    label
      ? [new Row(`${id}/${part}`, { wait, resource, cause }, () => ({ ...shared, label, description, look: { icon } }))]
      : [];
  return [
    ...row('message', 'debug-stackframe-dot', message, pathOf(cause)),
    ...row('hint', 'lightbulb', hint),
    ...row('log', 'output', logs.at(-1)),
  ];
}

export function resourceRow(wait: Wait, resource: Resource): Row {
  const { state, causes, notes, object, location } = resource;
  const id = `${wait.id}/${resource.id}`;
  const label = nameOf(resource, wait.snapshot);
  const description = stateWords(resource, wait.snapshot);
  const children = () => [
    ...causes.slice(0, mostCauses).flatMap((cause, index) => causeRows(`${id}/${index}`, wait, resource, cause)),
    ...notes.map((note, index) => remarkRow(`${id}/note/${index}`, { icon: 'info' }, note)),
  ];
  return new Row(id, { wait, resource }, () => ({
    label,
    description,
    tooltip: [
      `${label}: ${description}`,
      ...causes.map((cause) => causeLine(cause, wait.snapshot.clusterTime)),
      ...notes,
    ],
    look: stateLook(state, wait.snapshot),
    tags: ['resource', containersOf(resource).length > 0 && 'logs', object && 'yaml'],
    command: open(location),
    children: causes.length + notes.length > 0 ? children : undefined,
  }));
}
