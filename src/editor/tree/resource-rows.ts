import { describeCause } from '../../report/causes/describe.ts';
import { logsCommand } from '../../report/causes/line.ts';
import { nameOf } from '../../report/wording.ts';
import { plural } from '../../text/words.ts';
import { hasPods } from '../../wait/pods.ts';
import type { LocatedCause, Resource } from '../../wait/snapshot.ts';
import { stateLook } from '../icons.ts';
import { stateWords } from '../staleness.ts';
import { causeRows } from './cause-rows.ts';
import { canOwn, dependentRows, objectTags, type Scope } from './dependent-rows.ts';
import { inContext, kubectlLogs, shortRef } from './labels.ts';
import { clickOn } from './places.ts';
import { remarkRow, Row } from './rows.ts';

const mostInTooltip = 10;

export interface Placing {
  /** The names of the rows around it, from which its own must be told. */
  siblings: readonly string[];
  /** Those of its causes that no row above it tells. Default: all. */
  causes?: readonly LocatedCause[];
  /** The rows of what it holds up. */
  beneath?: Row[];
  isNested?: boolean;
  isHeldUp?: boolean;
}

function tooltipOf({ wait }: Scope, resource: Resource): (string | undefined)[] {
  const { snapshot } = wait;
  const { causes, notes, object, ref } = resource;
  const blamed = causes.map(logsCommand).find(Boolean);
  return [
    `${nameOf(resource, snapshot)}: ${stateWords(resource, snapshot)}`,
    ...causes.slice(0, mostInTooltip).map((cause) => describeCause(cause).title),
    ...notes,
    blamed ? inContext(wait, blamed) : object && kubectlLogs(wait, ref),
  ];
}

/** Its causes and what it holds up, then its Pods or what else it owns, which stay folded. */
function childrenOf(scope: Scope, id: string, resource: Resource, placing: Placing) {
  const { object, notes } = resource;
  const { pods } = resource;
  const { causes = resource.causes, beneath = [] } = placing;
  const owned =
    object && canOwn(object) ? () => dependentRows({ ...scope, causes: resource.causes }, id, object, pods) : undefined;
  if (causes.length + notes.length + beneath.length === 0) return { children: owned, isFolded: true };
  const label = pods ? plural(pods.length, 'Pod') : object && hasPods(object) ? 'Pods' : 'What it owns';
  const fold = { label, look: { icon: 'type-hierarchy-sub' }, children: owned, isFolded: true };
  const children = () => [
    ...causeRows(id, scope.wait, resource, causes),
    ...notes.map((note, index) => remarkRow(`${id}/note/${index}`, { icon: 'info' }, note)),
    ...beneath,
    ...(owned && pods?.length !== 0 ? [new Row(`${id}/owned`, {}, () => fold)] : []),
  ];
  return { children };
}

export function resourceRow(scope: Scope, resource: Resource, placing: Placing): Row {
  const { wait } = scope;
  const { state, causes, object, declared, namespace } = resource;
  const id = `${wait.id}/${resource.id}`;
  return new Row(id, { wait, resource }, () => {
    const { snapshot } = wait;
    const elsewhere = namespace && namespace !== snapshot.namespace ? ` -n ${namespace}` : '';
    const hasLogs = causes.some(({ container }) => container);
    const isPlain = (state === 'progressing' || state === 'ready') && snapshot.connection.state !== 'lost';
    return {
      label: nameOf(resource, snapshot),
      shortLabel: shortRef(resource.ref, placing.siblings, placing) + elsewhere,
      description: `${placing.isHeldUp ? 'held up · ' : ''}${stateWords(resource, snapshot)}`,
      shortDescription: isPlain ? resource.summary : undefined,
      tooltip: tooltipOf(scope, resource),
      look: stateLook(state, snapshot),
      tags: ['resource', ...objectTags(object), hasLogs && 'logs', object && declared && 'changes'],
      onClick: clickOn({ resource }),
      ...childrenOf(scope, id, resource, placing),
    };
  });
}
