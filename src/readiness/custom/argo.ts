import { count, items, record, text } from '../../kubernetes/fields.ts';
import { firstFew } from '../../text/words.ts';
import { blocked, failed, progressing, ready } from '../verdict.ts';
import { byConvention } from './convention.ts';
import { tally } from './count-signals.ts';
import { fieldSays, suspension } from './field-signals.ts';
import { gravest, noStatus, type CustomRule, type Signal } from './signals.ts';

type Fields = Record<string, unknown>;

/** Argo's runs: a phase other than success or work under way is never left again. */
export const argoRun: CustomRule = (object) => {
  const status = record(object.status);
  const phase = text(status.phase);
  if (!phase) return noStatus();
  if (phase === 'Succeeded' || phase === 'Successful') return ready(phase);
  if (['Failed', 'Error', 'Inconclusive'].includes(phase)) return fieldSays(failed, 'phase', phase, status);
  return gravest(fieldSays(progressing, 'phase', phase, status), suspension(object));
};

export const argoRollout: CustomRule = (object) => {
  const status = record(object.status);
  // With a workloadRef the template is in a Deployment, whose edits do not raise this object's generation.
  const workload = count(record(object.metadata.annotations)['rollout.argoproj.io/workload-generation']);
  const observed = count(status.workloadObservedGeneration);
  if (observed < workload) {
    return progressing('workload change not seen yet', {
      type: 'GenerationNotObserved',
      generation: workload,
      observed,
      ofWorkload: true,
    });
  }
  // The phase sums up the conditions, some of which stay false on a healthy Rollout.
  if (status.phase === 'Healthy') return gravest(ready('phase Healthy'), suspension(object));
  const verdict = byConvention(object);
  const old = count(status.replicas) - count(status.updatedReplicas);
  return verdict.state === 'ready' && old > 0
    ? tally(count(status.updatedReplicas), count(status.replicas), 'updated')
    : verdict;
};

const mostResources = 5;

const resourceName = ({ kind, name }: Fields) => `${text(kind)}/${text(name)}`;

function health(field: string, reported: Fields): Signal {
  const value = text(reported.status);
  if (!value || value === 'Healthy') return undefined;
  return fieldSays(value === 'Degraded' || value === 'Suspended' ? blocked : progressing, field, value, reported);
}

function syncState({ sync, resources }: Fields): Signal {
  const value = text(record(sync).status) || 'Unknown';
  if (value === 'Synced') return undefined;
  const behind = items(resources).filter(({ status }) => status === 'OutOfSync');
  return fieldSays(progressing, 'sync.status', value, { message: firstFew(behind.map(resourceName)) });
}

/** Argo CD may try a sync again, and the next commit starts another. */
function lastSync(state: Fields): Signal {
  const phase = text(state.phase);
  if (!phase || phase === 'Succeeded') return undefined;
  const refused = items(record(state.syncResult).resources)
    .filter(({ status, hookPhase }) => status === 'SyncFailed' || hookPhase === 'Failed' || hookPhase === 'Error')
    .filter(({ message }) => !text(state.message).includes(text(message)));
  return gravest(
    fieldSays(phase === 'Failed' || phase === 'Error' ? blocked : progressing, 'operationState.phase', phase, state),
    ...refused
      .slice(0, mostResources)
      .map((each) =>
        fieldSays(
          blocked,
          resourceName(each),
          each.status === 'SyncFailed' ? 'SyncFailed' : text(each.hookPhase),
          each,
        ),
      ),
  );
}

/** Healthy speaks of what runs, which is what the source asks for only once it is Synced. */
export const argoApplication: CustomRule = (object) => {
  const status = record(object.status);
  // These conditions have no status: they are there while they hold.
  const errors = items(status.conditions)
    .filter(({ type }) => text(type).endsWith('Error'))
    .map(({ type, message }) => blocked(text(type), { type: 'StatusError', field: text(type), quote: text(message) }));
  if (!record(status.health).status) return gravest(noStatus(), ...errors);
  const sync = lastSync(record(status.operationState));
  // That resources are missing or out of sync follows from a sync that failed.
  const followsFromSync = (each: Signal) => sync?.state === 'blocked' && each?.state === 'progressing';
  const overall = health('health.status', record(status.health));
  // A resource that Argo CD is told to ignore does not count against the whole.
  const ailing = overall
    ? items(status.resources).flatMap((each) => health(resourceName(each), record(each.health)) ?? [])
    : [];
  const signals = [
    ...errors,
    overall,
    syncState(status),
    sync,
    object.operation ? progressing('sync requested') : undefined,
    ...ailing.slice(0, mostResources).map((verdict) => ({ ...verdict, state: overall!.state })),
  ];
  return gravest(ready('Healthy, Synced'), ...signals.filter((signal) => !followsFromSync(signal)));
};
