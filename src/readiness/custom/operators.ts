import { conditionOf } from '../../kubernetes/conditions.ts';
import { count, items, record, text } from '../../kubernetes/fields.ts';
import { byConditions, mustBe } from '../by-conditions.ts';
import { blocked, progressing, ready } from '../verdict.ts';
import { blockedIf, conditionSignals } from './condition-signals.ts';
import { alsoNeeds, byConvention } from './convention.ts';
import { tally } from './count-signals.ts';
import { fieldSays, suspension } from './field-signals.ts';
import { gravest, noStatus, pausedBy, type CustomRule } from './signals.ts';

export const exists: CustomRule = () => ready('exists');

/** For a kind that needs no status, though a controller may write one to complain. */
export const existsUnlessFaulted: CustomRule = (object) =>
  gravest(exists(object), ...conditionSignals(object).signals.filter(({ state }) => state === 'blocked'));

/** Ceph's own health is apart from the operator's phase. */
export const cephCluster: CustomRule = (object) => {
  const { ceph: reported, ...status } = record(object.status);
  const ceph = record(reported);
  const health = text(ceph.health);
  if (!health || health === 'HEALTH_OK') return byConvention(object);
  const details = Object.entries(record(ceph.details)).map(([check, detail]) => text(record(detail).message) || check);
  return gravest(
    fieldSays(blocked, 'ceph.health', health, { message: details.join('; ') }),
    byConvention({ ...object, status }),
  );
};

export const cloudNativePgCluster: CustomRule = (object) =>
  gravest(
    byConvention(object),
    record(object.metadata.annotations)['cnpg.io/reconciliationLoop'] === 'disabled'
      ? pausedBy('annotation', 'cnpg.io/reconciliationLoop')
      : undefined,
  );

/** The cluster is green before all of its nodes have joined. */
export const elasticsearch: CustomRule = (object) => {
  const desired = items(record(object.spec).nodeSets).reduce((sum, nodeSet) => sum + count(nodeSet.count), 0);
  return gravest(byConvention(object), tally(count(record(object.status).availableNodes), desired, 'available'));
};

export const flaggerCanary: CustomRule = (object) =>
  gravest(byConditions(object, { Promoted: mustBe('True') }), suspension(object));

/** An OCI repository is only an address, which Flux does not reconcile. */
export const helmRepository: CustomRule = (object) =>
  record(object.spec).type === 'oci' ? exists(object) : byConvention(object);

/** In fallback the triggers are failing, though Ready stays true. */
export const kedaScaledObject: CustomRule = (object) =>
  gravest(byConvention(object), blockedIf(object, 'Fallback', 'True'));

/** Ready stays true while the last good model is served. */
export const inferenceService: CustomRule = (object) => {
  const model = record(record(object.status).modelStatus);
  const transition = text(model.transitionStatus);
  if (!transition || transition === 'UpToDate') return byConvention(object);
  const verdict = transition === 'InProgress' ? progressing : blocked;
  return gravest(byConvention(object), fieldSays(verdict, 'model', transition, record(model.lastFailureInfo)));
};

export const machineHealthCheck: CustomRule = (object) => {
  const { currentHealthy, expectedMachines } = record(object.status);
  if (expectedMachines === undefined && !conditionOf(object, 'RemediationAllowed')) return noStatus();
  return tally(count(currentHealthy), count(expectedMachines), 'healthy');
};

export const openTelemetryCollector: CustomRule = (object) => {
  const status = record(object.status);
  // A sidecar has no Pods of its own.
  if (record(object.spec).mode === 'sidecar') return exists(object);
  const [, have, desired] = /^(\d+)\/(\d+)$/.exec(text(record(status.scale).statusReplicas)) ?? [];
  return have === undefined ? byConvention(object) : tally(count(have), count(desired), 'ready');
};

export const needs =
  (...types: string[]): CustomRule =>
  (object) =>
    alsoNeeds(object, byConvention(object), types);
