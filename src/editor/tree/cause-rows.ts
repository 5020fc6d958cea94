import { hasType } from '../../diagnosis/cause.ts';
import { describeCause } from '../../report/causes/describe.ts';
import { didYouMean } from '../../report/causes/diagnosed.ts';
import { causeLine, logsCommand, pathOf } from '../../report/causes/line.ts';
import type { LocatedCause, Resource } from '../../wait/snapshot.ts';
import { isEditedAway } from '../manifests/faults.ts';
import { suggestedByFiles } from '../manifests/written-names.ts';
import type { Wait } from '../waits/wait.ts';
import { objectTags } from './dependent-rows.ts';
import { inContext, shortTitle } from './labels.ts';
import { clickOn } from './places.ts';
import { remarkRow, Row, type Content } from './rows.ts';

const mostCauses = 10;

/** A cause, in the resource that has it. */
export interface Blame {
  wait: Wait;
  resource: Resource;
  cause: LocatedCause;
}

function causeTooltip({ wait, cause }: Blame): (string | undefined)[] {
  const { logs = [], location } = cause;
  return [
    causeLine(cause),
    ...logs.map((line) => `| ${line}`),
    location && `${location.file}:${location.line}`,
    inContext(wait, logsCommand(cause)),
  ];
}

/** A row about a cause. Whichever part of the cause it shows, it has the same tooltip, click and menu. */
export function blameRow(id: string, blame: Blame, own: Content): Row {
  const { cause, resource } = blame;
  const showsChanges = hasType(cause, 'NotApplied', 'TemplateChanged');
  const tags = objectTags(resource.object).filter((tag) => tag !== 'changes' && tag !== 'logs');
  return new Row(id, blame, () => ({
    tooltip: causeTooltip(blame),
    tags: ['cause', cause.container && 'logs', showsChanges && 'changes', ...tags],
    onClick: clickOn(blame),
    ...own,
  }));
}

/** The old and the new value do not both fit, and often start alike. */
function shortChange({ fact }: LocatedCause): string | undefined {
  const { field, how, from, to } = (fact.type === 'TemplateChanged' && fact.changes[0]) || {};
  return how === 'changed' && to && to !== from ? `Changed: ${field} to ${to}` : undefined;
}

/** The fact comes first, and whom it befell after it. */
export function factOf(cause: LocatedCause): Content {
  const { title } = describeCause(cause);
  const icon = hasType(cause, 'NotApplied', 'TemplateChanged') ? 'diff' : 'debug-stackframe-dot';
  return {
    label: title,
    shortLabel: shortTitle(shortChange(cause) ?? title),
    description: pathOf(cause),
    look: { icon },
  };
}

/** What to do about a cause. */
function adviceOn(blame: Blame): Content | undefined {
  const { wait, cause } = blame;
  if (isEditedAway(blame, cause)) return { label: 'Edited, not yet applied', look: { icon: 'edit' } };
  const written = suggestedByFiles(wait.plan, cause);
  const meant = written ?? cause.suggestion;
  const label = didYouMean(written) ?? describeCause(cause).hint;
  const look = { icon: 'lightbulb' };
  if (!label) return undefined;
  if (!meant) return { label, look };
  return { label, look, shortLabel: shortTitle(`Did you mean ${meant}?`), onClick: clickOn(blame) && 'offerFix' };
}

/** The container's last words and the advice, which a narrow view would cut off the end of the fact. */
export function detailRows(id: string, blame: Blame): Row[] {
  const log = blame.cause.logs?.at(-1);
  const advice = adviceOn(blame);
  return [
    ...(log ? [blameRow(`${id}/log`, blame, { label: log, look: { icon: 'output' } })] : []),
    ...(advice ? [blameRow(`${id}/hint`, blame, advice)] : []),
  ];
}

export function causeRows(id: string, wait: Wait, resource: Resource, causes: readonly LocatedCause[]): Row[] {
  const rowsOf = (cause: LocatedCause, index: number) => {
    const blame = { wait, resource, cause };
    return [blameRow(`${id}/${index}`, blame, factOf(cause)), ...detailRows(`${id}/${index}`, blame)];
  };
  const more = causes.length - mostCauses;
  const rest = more > 0 ? [remarkRow(`${id}/more causes`, { icon: 'ellipsis' }, `${more} more in the report`)] : [];
  return [...causes.slice(0, mostCauses).flatMap(rowsOf), ...rest];
}
