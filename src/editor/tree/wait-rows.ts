import { connectionLine, headline, holdLine, notReady, outcomeWords } from '../../report/wording.ts';
import type { Resource } from '../../wait/snapshot.ts';
import { disconnected, lookOf, stateLook } from '../icons.ts';
import { staleness } from '../staleness.ts';
import { keyOf, particularsOf, titleOf, type WaitRequest } from '../waits/request.ts';
import type { Wait } from '../waits/wait.ts';
import { resourceRow } from './resource-rows.ts';
import { remarkRow, Row } from './rows.ts';

// Every open row is sent to the window again with each change, so these bound the cost of a wait of any size.
const mostUnready = 50;
const mostNoted = 5;
const mostReady = 100;

function capped(wait: Wait, resources: Resource[], most: number, what: string): Row[] {
  const rows = resources.slice(0, most).map((resource) => resourceRow(wait, resource));
  const more = resources.length - most;
  return more > 0
    ? [...rows, remarkRow(`${wait.id}/more ${what}`, { icon: 'ellipsis' }, `${more} more ${what}`)]
    : rows;
}

/** Those with a note stand alone, so that it is seen. The rest fold into a count. */
function readyRows(wait: Wait): Row[] {
  const { resources, connection } = wait.snapshot;
  const ready = resources.filter(({ state }) => state === 'ready');
  const noted = ready.filter(({ notes }) => notes.length > 0).slice(0, mostNoted);
  const folded = ready.filter((resource) => !noted.includes(resource));
  const isStale = connection.state === 'lost';
  const fold = new Row(`${wait.id}/ready`, { wait }, () => ({
    label: `${folded.length} ${noted.length > 0 ? 'more ' : ''}${isStale ? 'last seen ready' : 'ready'}`,
    look: stateLook('ready', wait.snapshot),
    children: () => capped(wait, folded, mostReady, 'ready'),
    isFolded: true,
  }));
  return [...noted.map((resource) => resourceRow(wait, resource)), ...(folded.length > 0 ? [fold] : [])];
}

function childrenOf(wait: Wait): Row[] {
  const { id, snapshot } = wait;
  const trouble = connectionLine(snapshot) || snapshot.error?.message;
  const hold = snapshot.outcome === 'ready' ? '' : holdLine(snapshot);
  return [
    ...(trouble ? [remarkRow(`${id}/trouble`, snapshot.outcome ? lookOf(snapshot) : disconnected, trouble)] : []),
    ...(hold ? [remarkRow(`${id}/hold`, { icon: 'watch' }, hold)] : []),
    ...capped(wait, notReady(snapshot), mostUnready, 'not ready'),
    ...readyRows(wait),
    ...snapshot.notes.map((note, index) => remarkRow(`${id}/note/${index}`, { icon: 'info' }, note)),
  ];
}

export const waitRow = (wait: Wait) =>
  new Row(String(wait.id), { wait }, () => {
    const { snapshot, title, isRunning } = wait;
    const { loaded, ready, total } = snapshot;
    const words = (isRunning && staleness(snapshot)) || outcomeWords(snapshot);
    return {
      label: title,
      description: [loaded && `${ready}/${total}`, words, ...particularsOf(wait.repeat)].filter(Boolean).join(' · '),
      tooltip: [title, headline(snapshot), connectionLine(snapshot)],
      look: lookOf(snapshot),
      tags: ['wait', isRunning ? 'running' : 'ended'],
      children: () => childrenOf(wait),
    };
  });

export function pausedRow(paused: WaitRequest, index: number): Row {
  const row: Row = new Row(`paused/${index}/${keyOf(paused)}`, { paused }, () => ({
    label: titleOf(paused),
    description: ['Paused', ...particularsOf(paused)].join(' · '),
    tooltip: ['This monitor ran when the window closed. Select it to resume.'],
    look: { icon: 'eye-closed' },
    tags: ['paused'],
    command: { title: 'Resume', command: 'kubeready.resume', arguments: [row] },
  }));
  return row;
}
