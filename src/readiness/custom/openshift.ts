import { conditionOf, readConditions } from '../../kubernetes/conditions.ts';
import { count, items, record, text } from '../../kubernetes/fields.ts';
import { byConditions, mustBe, willBe } from '../by-conditions.ts';
import { progressing, quoted } from '../verdict.ts';
import { blockedIf } from './condition-signals.ts';
import { tally } from './count-signals.ts';
import { suspension } from './field-signals.ts';
import { about, gravest, noStatus, type CustomRule } from './signals.ts';

/** A pause matters only while there is work left. */
const unlessPaused =
  (rule: CustomRule): CustomRule =>
  (object) => {
    const verdict = rule(object);
    return verdict.state === 'ready' ? verdict : gravest(verdict, suspension(object));
  };

export const clusterOperator: CustomRule = (object) =>
  byConditions(object, { Available: mustBe('True'), Progressing: willBe('False'), Degraded: mustBe('False') });

export const clusterVersion: CustomRule = (object) =>
  gravest(
    // Available is false throughout an installation that is going well.
    byConditions(object, { Available: willBe('True'), Progressing: willBe('False') }),
    blockedIf(object, 'Failing', 'True'),
    blockedIf(object, 'Invalid', 'True'),
    blockedIf(object, 'ReleaseAccepted', 'False'),
  );

export const machineConfigPool = unlessPaused((object) => {
  const status = record(object.status);
  const machines = count(status.machineCount);
  return gravest(
    tally(count(status.updatedMachineCount), machines, 'updated'),
    tally(count(status.readyMachineCount), machines, 'ready'),
    byConditions(object, { Updated: willBe('True') }),
    // Degraded often has no message: the cause is on one of the other two.
    ...['NodeDegraded', 'RenderDegraded', 'Degraded'].map((type) => blockedIf(object, type, 'True')),
  );
});

export const deploymentConfig = unlessPaused((object) => {
  const spec = record(object.spec);
  const status = record(object.status);
  // A test configuration is scaled to zero once its rollout has succeeded.
  const desired = spec.test === true ? 0 : count(spec.replicas);
  const rollout = conditionOf(object, 'Progressing');
  const old = count(status.replicas) - desired;
  if (!rollout && (desired > 0 || status.observedGeneration === undefined)) return noStatus('rollout');
  return gravest(
    tally(count(status.availableReplicas), desired, 'available'),
    tally(count(status.updatedReplicas), desired, 'updated'),
    blockedIf(object, 'Progressing', 'False'),
    blockedIf(object, 'ReplicaFailure', 'True'),
    rollout && rollout.reason !== 'NewReplicationControllerAvailable'
      ? progressing('rolling out', quoted(rollout))
      : undefined,
    old > 0 ? progressing(`${old} to stop`, { type: 'OldReplicas', count: old }) : undefined,
  );
});

export const route: CustomRule = (object) => {
  const routers = items(record(object.status).ingress).map(({ routerName, conditions }) =>
    about(
      `router "${text(routerName)}"`,
      byConditions(object, { Admitted: mustBe('True') }, readConditions(conditions)),
    ),
  );
  return gravest(...routers) ?? noStatus('router');
};
