import type { Api } from '../kubernetes/api.ts';
import { items, latest, text, time } from '../kubernetes/fields.ts';
import type { Lookup } from '../kubernetes/lookup.ts';
import { controllerOf } from '../kubernetes/object.ts';
import { podTemplateOf } from '../kubernetes/pod.ts';
import { ifFound } from '../kubernetes/read.ts';
import { isDecidedJob, jobFailure } from './job.ts';
import { brokenAmong, referencesOf } from './references.ts';
import { progressing, ready, type Rule } from './verdict.ts';
import { created } from './workload-pods.ts';

function lastRunNote({ metadata, status }: Api['CronJob'], lookup: Lookup): string[] {
  if (time(status?.lastScheduleTime) <= time(status?.lastSuccessfulTime)) return [];
  const runs = (ifFound(lookup.list('Job', metadata.namespace)) ?? []).filter(
    (job) => controllerOf(job)?.uid === metadata.uid,
  );
  const last = latest(runs.filter(isDecidedJob), created);
  const failure = last && jobFailure(last);
  if (failure) return [`Its last run, job/${last.metadata.name}, failed${failure.reason && `: ${failure.reason}`}.`];
  const isOver = items(status?.active).length === 0 && !(last && created(last) >= time(status?.lastScheduleTime));
  return isOver ? [`Its last run, due at ${text(status?.lastScheduleTime)}, did not succeed.`] : [];
}

/** Ready when a run could start. */
export const cronJob: Rule<Api['CronJob']> = (object, { lookup }) => {
  const [broken] = brokenAmong(referencesOf(podTemplateOf(object)?.spec), object.metadata.namespace, lookup);
  const notes = [...(object.spec?.suspend ? ['Suspended.'] : []), ...lastRunNote(object, lookup)];
  if (!broken) return ready('exists', ...notes);
  const { reference, missingKey } = broken;
  return {
    ...progressing(`no ${missingKey ? `key ${missingKey.key} in ` : ''}${reference.kind} ${reference.name}`),
    notes,
  };
};
