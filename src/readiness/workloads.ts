import type { Api } from '../kubernetes/api.ts';
import { conditionOf, type Condition } from '../kubernetes/conditions.ts';
import { count, record } from '../kubernetes/fields.ts';
import type { KubeObject } from '../kubernetes/object.ts';
import { isKind, refTo } from '../kubernetes/ref.ts';
import { plural } from '../text/words.ts';
import { confirmedByPods } from './replicas.ts';
import { blocked, failed, outdated, progressing, quoted, ready, type Rule, type Verdict } from './verdict.ts';
import { desiredReplicas, outdatedPods, partitionOf, readSelectedPods } from './workload-pods.ts';

/** What holds for any workload: its generation is seen before `rule`, and its Pods are settled after. */
function workload<T extends KubeObject>(rule: Rule<T>): Rule<T> {
  return (object, context) => {
    const verdict = outdated(object, count(record(object.status).observedGeneration)) ?? rule(object, context);
    // Asked for before they are needed, so that the last status write is not followed by a list.
    const selected = readSelectedPods(object, context.lookup);
    return verdict.state === 'ready' ? confirmedByPods(object, verdict, selected, context) : verdict;
  };
}

/** Ready when the workload has the Pods it wants, all available, and no others. */
function byCounts(desired: number, total: number, available: number, toUpdate = 0): Verdict {
  const summary = `${available}/${desired} available`;
  // Pods that do not exist yet are missing, not old.
  if (toUpdate > 0 && total > desired - toUpdate) return progressing(`${summary}, ${toUpdate} to update`);
  if (total > desired) return progressing(`${summary}, ${plural(total - desired, 'old Pod')} to go`);
  if (toUpdate > 0 || total < desired || available !== desired) return progressing(summary);
  return desired === 0 ? ready(summary, 'Scaled to zero.') : ready(summary);
}

export function missedDeadline(object: KubeObject): Condition | undefined {
  const condition = isKind(object, 'Deployment') ? conditionOf(object, 'Progressing') : undefined;
  return condition?.reason === 'ProgressDeadlineExceeded' ? condition : undefined;
}

export const deployment = workload<Api['Deployment']>((object, { memory }) => {
  const { spec, status } = object;
  const desired = desiredReplicas(object);
  const toUpdate = desired - count(status?.updatedReplicas);
  const verdict = byCounts(desired, count(status?.replicas), count(status?.availableReplicas), toUpdate);
  if (verdict.state === 'ready') return verdict;
  if (spec?.paused) {
    const fields = [{ object: refTo(object), path: ['spec', 'paused'], value: 'true' }];
    return blocked(verdict.summary, { type: 'DeploymentPaused', name: object.metadata.name, fields });
  }
  const deadline = missedDeadline(object);
  return deadline
    ? (memory.inheritedDeadline !== undefined ? blocked : failed)(verdict.summary, quoted(deadline))
    : verdict;
});

export const replicaSet = workload<Api['ReplicaSet']>((object) =>
  byCounts(desiredReplicas(object), count(object.status?.replicas), count(object.status?.availableReplicas)),
);

function notingOldRevision(verdict: Verdict, behind: number, why: string): Verdict {
  if (verdict.state !== 'ready' || behind <= 0) return verdict;
  return ready(verdict.summary, `${plural(behind, 'Pod')} on an old revision: ${why}.`);
}

const onDelete = 'the update strategy is OnDelete';

export const statefulSet = workload<Api['StatefulSet']>((object, { lookup }) => {
  const { status } = object;
  const desired = desiredReplicas(object);
  const partition = partitionOf(object);
  const behind = desired - count(status?.updatedReplicas);
  const available = Math.min(count(status?.readyReplicas), count(status?.availableReplicas));
  // When a canary is taken back, the Pods below the partition are the ones that count as updated.
  const toUpdate = Math.max(behind - partition, partition > 0 ? outdatedPods(object, lookup).length : 0);
  const verdict = byCounts(desired, count(status?.replicas), available, toUpdate);
  return notingOldRevision(verdict, behind, partition === Infinity ? onDelete : `the partition is ${partition}`);
});

export const daemonSet = workload<Api['DaemonSet']>((object, { memory }) => {
  const { spec, status } = object;
  const desired = desiredReplicas(object);
  const hadNodes =
    memory.hadNodes === true || memory.rollouts?.slice(0, -1).some((earlier) => desiredReplicas(earlier) > 0);
  if (desired === 0 && hadNodes) {
    const fields = [{ object: refTo(object), path: ['spec', 'template', 'spec', 'nodeSelector'] }];
    return blocked('0 scheduled', { type: 'NoNodeLeft', fields });
  }
  if (desired === 0) return ready('0 scheduled', 'No node matches its selector and tolerations.');
  const behind = desired - count(status?.updatedNumberScheduled);
  const toUpdate = spec?.updateStrategy?.type === 'OnDelete' ? 0 : behind;
  const verdict = byCounts(desired, desired, Math.min(count(status?.numberAvailable), desired), toUpdate);
  return notingOldRevision(verdict, behind, onDelete);
});
