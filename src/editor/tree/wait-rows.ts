import { connectionLine, headline, holdLine, metWord } from '../../report/wording.ts';
import type { Resource } from '../../wait/snapshot.ts';
import { disconnected, lookOf, stateLook } from '../icons.ts';
import { statusWords } from '../staleness.ts';
import { keyOf, particularsOf, titleOf, type WaitRequest } from '../waits/request.ts';
import type { Wait } from '../waits/wait.ts';
import type { Scope } from './dependent-rows.ts';
import { resourceRow } from './resource-rows.ts';
import { rootRows } from './root-rows.ts';
import { capped, remarkRow, Row } from './rows.ts';
import { middleCut } from './short-names.ts';

const longestTitle = 26;
const mostNoted = 5;
const mostReady = 100;

/** Those with a note stand alone, so that it is seen. The rest fold into a count. */
function readyRows(scope: Scope): Row[] {
  const { wait } = scope;
  const { resources, connection } = wait.snapshot;
  const ready = resources.filter(({ state }) => state === 'ready');
  const noted = ready.filter(({ notes }) => notes.length > 0).slice(0, mostNoted);
  const folded = ready.filter((resource) => !noted.includes(resource));
  const siblings = [...noted, ...folded.slice(0, mostReady)].map(({ name }) => name);
  const word = metWord(wait.snapshot);
  const id = `${wait.id}/ready`;
  const rowOf = (resource: Resource) => resourceRow(scope, resource, { siblings, isNested: true });
  const fold = new Row(id, { wait }, () => ({
    label: `${folded.length} ${noted.length > 0 ? 'more ' : ''}${connection.state === 'lost' ? 'last seen ' : ''}${word}`,
    look: stateLook('ready', wait.snapshot),
    children: () => capped(id, folded, mostReady, rowOf, word),
    isFolded: true,
  }));
  return [...noted.map(rowOf), ...(folded.length > 0 ? [fold] : [])];
}

/** Says so when what the wait shows is not about its files as they are. */
function filesRows({ id, files }: Wait): Row[] {
  if (files.are === 'current') return [];
  const words = files.are === 'changed' ? 'Files changed since this wait' : `Edit not followed: ${files.why}`;
  return [remarkRow(`${id}/files`, { icon: 'edit' }, words)];
}

function childrenOf(scope: Scope): Row[] {
  const { id, snapshot } = scope.wait;
  const trouble = connectionLine(snapshot) || snapshot.error?.message;
  const hold = snapshot.outcome === 'ready' ? '' : holdLine(snapshot);
  return [
    ...(trouble ? [remarkRow(`${id}/trouble`, snapshot.outcome ? lookOf(snapshot) : disconnected, trouble)] : []),
    ...(hold ? [remarkRow(`${id}/hold`, { icon: 'watch' }, hold)] : []),
    ...filesRows(scope.wait),
    ...rootRows(scope),
    ...readyRows(scope),
    ...snapshot.notes.map((note, index) => remarkRow(`${id}/note/${index}`, { icon: 'info' }, note)),
  ];
}

export const waitRow = (scope: Scope) =>
  new Row(String(scope.wait.id), { wait: scope.wait }, () => {
    const { wait } = scope;
    const { snapshot, title, isRunning } = wait;
    const { loaded, ready, total } = snapshot;
    const words = statusWords(snapshot);
    return {
      label: title,
      shortLabel: title.includes(' ') ? undefined : middleCut(title, longestTitle),
      description: [loaded && `${ready}/${total}`, words, ...particularsOf(wait.repeat)].filter(Boolean).join(' · '),
      tooltip: [title, headline(snapshot), connectionLine(snapshot)],
      look: lookOf(snapshot),
      tags: ['wait', isRunning ? 'running' : 'ended'],
      children: () => childrenOf(scope),
    };
  });

export function pausedRow(paused: WaitRequest, index: number): Row {
  return new Row(`paused/${index}/${keyOf(paused)}`, { paused }, () => ({
    label: titleOf(paused),
    description: ['Paused', ...particularsOf(paused)].join(' · '),
    tooltip: ['This monitor ran when the window closed. Select it to resume.'],
    look: { icon: 'eye-closed' },
    tags: ['paused'],
    onClick: 'resume',
  }));
}
