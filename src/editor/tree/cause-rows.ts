import { hasType } from '../../diagnosis/cause.ts';
import { describeCause } from '../../report/causes/describe.ts';
import { causeLine, logsCommand, pathOf } from '../../report/causes/line.ts';
import type { LocatedCause, Resource } from '../../wait/snapshot.ts';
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

/** The fact comes first, and whom it befell after it. */
export function factOf(cause: LocatedCause): Content {
  const { title } = describeCause(cause);
  const icon = hasType(cause, 'NotApplied', 'TemplateChanged') ? 'diff' : 'debug-stackframe-dot';
  return { label: title, shortLabel: shortTitle(title), description: pathOf(cause), look: { icon } };
}

/** The container's last words and the hint, which a narrow view would cut off the end of the fact. */
export function detailRows(id: string, blame: Blame): Row[] {
  const { logs, suggestion } = blame.cause;
  const { hint } = describeCause(blame.cause);
  const log = logs?.at(-1);
  const shortHint = suggestion && shortTitle(`Did you mean ${suggestion}?`);
  return [
    ...(log ? [blameRow(`${id}/log`, blame, { label: log, look: { icon: 'output' } })] : []),
    ...(hint
      ? [blameRow(`${id}/hint`, blame, { label: hint, shortLabel: shortHint, look: { icon: 'lightbulb' } })]
      : []),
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
