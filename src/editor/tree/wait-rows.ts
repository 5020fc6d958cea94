import { refOf } from '../../kubernetes/object.ts';
import { connectionLine, headline, holdLine, metWord } from '../../report/wording.ts';
import type { Resource } from '../../wait/snapshot.ts';
import { disconnected, lookOf, stateLook } from '../icons.ts';
import { statusWords } from '../staleness.ts';
import { keyOf, particularsOf, titleOf, type WaitRequest } from '../waits/request.ts';
import type { Wait } from '../waits/wait.ts';
import type { Scope } from './dependent-rows.ts';
import { shortRef } from './labels.ts';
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
  const { id, snapshot, files } = scope.wait;
  // Why an edit is not followed has a row of its own.
  const notes = snapshot.notes.filter((note) => files.are !== 'unreadable' || !note.includes(files.why));
  const trouble = connectionLine(snapshot) || snapshot.error?.message;
  const hold = snapshot.outcome === 'ready' ? '' : holdLine(snapshot);
  return [
    ...(trouble ? [remarkRow(`${id}/trouble`, snapshot.outcome ? lookOf(snapshot) : disconnected, trouble)] : []),
    ...(hold ? [remarkRow(`${id}/hold`, { icon: 'watch' }, hold)] : []),
    ...filesRows(scope.wait),
    ...rootRows(scope),
    ...readyRows(scope),
    ...notes.map((note, index) => remarkRow(`${id}/note/${index}`, { icon: 'info' }, note)),
  ];
}

function shortTitleOf({ title, snapshot }: Wait): string | undefined {
  const ref = snapshot.resources[0]?.ref;
  if (ref && title === refOf(ref.kind, ref.name)) return shortRef(ref, [], { isNested: true });
  return title.includes(' ') ? undefined : middleCut(title, longestTitle);
}

/** Files may name another namespace than the one that the wait was given. */
function whereOf({ repeat, snapshot }: Wait): string[] {
  const namespace = repeat.definition.namespace && snapshot.namespace;
  return particularsOf({ ...repeat, definition: { ...repeat.definition, namespace } });
}

export const waitRow = (scope: Scope) =>
  new Row(String(scope.wait.id), { wait: scope.wait }, () => {
    const { wait } = scope;
    const { snapshot, title, isRunning } = wait;
    const { loaded, ready, total } = snapshot;
    const words = statusWords(snapshot);
    return {
      label: title,
      shortLabel: shortTitleOf(wait),
      description: [loaded && `${ready}/${total}`, words, ...whereOf(wait)].filter(Boolean).join(' · '),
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
