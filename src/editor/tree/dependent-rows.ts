// The rows to which a workload or a custom resource opens.
import type { Cause } from '../../diagnosis/cause.ts';
import type { Pod } from '../../kubernetes/api.ts';
import { isBuiltIn } from '../../kubernetes/kinds.ts';
import { ref, type KubeObject } from '../../kubernetes/object.ts';
import { reportedContainers } from '../../kubernetes/pod.ts';
import { found, type Read } from '../../kubernetes/read.ts';
import { isKind, refKey, refTo } from '../../kubernetes/ref.ts';
import { compareStates } from '../../readiness/state.ts';
import { plural, sentence } from '../../text/words.ts';
import { hasPods, podAsDependent, type Dependent } from '../../wait/pods.ts';
import { stateLook } from '../icons.ts';
import type { Wait } from '../waits/wait.ts';
import type { Dependents } from './dependents.ts';
import { kubectlLogs, shortDependent } from './labels.ts';
import { capped, remarkRow, Row } from './rows.ts';

const mostDependents = 30;

/** What the rows of one wait are made from. */
export interface Scope {
  wait: Wait;
  dependents: Dependents;
  /** The causes of the resource above, which tell the dependents that are stuck from those that are on their way. */
  causes?: readonly Cause[];
}

export const canOwn = (object: KubeObject) =>
  hasPods(object) || isKind(object, 'CronJob') || !isBuiltIn(object.apiVersion);

/** The words that menus look for in a row of this object. */
export function objectTags(object: KubeObject | undefined): string[] {
  if (!object) return [];
  if (isKind(object, 'Pod')) return ['yaml', 'logs', 'follow'];
  const hasRevisions = isKind(object, 'Deployment', 'StatefulSet', 'DaemonSet');
  return ['yaml', ...(hasPods(object) ? ['follow'] : []), ...(hasRevisions ? ['changes'] : [])];
}

function restartsOf(object: KubeObject): string {
  const containers = isKind(object, 'Pod') ? reportedContainers(object) : [];
  const restarts = containers.reduce((sum, { status }) => sum + (status.restartCount ?? 0), 0);
  return restarts > 0 ? plural(restarts, 'restart') : '';
}

function dependentRow(scope: Scope, parentId: string, { object, state, summary }: Dependent, siblings: string[]): Row {
  const id = `${parentId}/${object.metadata.uid ?? ref(object)}`;
  return new Row(id, { wait: scope.wait, dependent: object }, () => {
    const label = ref(object);
    const description = [summary, restartsOf(object)].filter(Boolean).join(' · ');
    return {
      label,
      shortLabel: shortDependent(refTo(object), siblings),
      description,
      tooltip: [`${label}: ${state} · ${description}`, kubectlLogs(scope.wait, refTo(object))],
      look: stateLook(state, scope.wait.snapshot),
      tags: ['dependent', ...objectTags(object)],
      children: canOwn(object) ? () => dependentRows(scope, id, object) : undefined,
      isFolded: true,
    };
  });
}

/** `pods` are a workload's, if the wait has them at hand. The worst come first. */
export function dependentRows(scope: Scope, id: string, owner: KubeObject, pods?: readonly Pod[]): Row[] {
  const { wait, dependents, causes = [] } = scope;
  const read: Read<Dependent[]> = pods ? found(pods.map(podAsDependent)) : dependents.of(wait, owner);
  const remark = (icon: string, text: string) => [remarkRow(`${id}/dependents`, { icon }, text)];
  if (read.is === 'pending') return remark('loading~spin', 'Reading…');
  if (read.is === 'unreadable') return remark('question', sentence(read.why));
  if (read.is === 'absent' || read.value.length === 0)
    return remark('info', hasPods(owner) ? 'No Pods' : 'It owns nothing');
  const nameOf = ({ object }: Dependent) => object.metadata.name;
  const stuck = new Set(causes.flatMap(({ blocking, paths }) => (blocking ? paths.flat().map(refKey) : [])));
  const isStuck = ({ state, object }: Dependent) => state === 'progressing' && stuck.has(refKey(refTo(object)));
  const all = read.value
    .map((each): Dependent => (isStuck(each) ? { ...each, state: 'blocked' } : each))
    .sort((a, b) => compareStates(a.state, b.state) || (nameOf(a) < nameOf(b) ? -1 : 1));
  const names = all.slice(0, mostDependents).map(nameOf);
  return capped(id, all, mostDependents, (each) => dependentRow(scope, id, each, names));
}
