import type { Api } from '../kubernetes/api.ts';
import { conditionOf, isTrue } from '../kubernetes/conditions.ts';
import { count, text } from '../kubernetes/fields.ts';
import { groupKind, type KubeObject } from '../kubernetes/object.ts';
import { refTo } from '../kubernetes/ref.ts';
import { blocked, failed, progressing, quoted, ready, type Rule } from './verdict.ts';

export const isJob = (object: KubeObject) => groupKind(object) === 'Job.batch';

export const jobFailure = (job: KubeObject) =>
  [conditionOf(job, 'Failed'), conditionOf(job, 'FailureTarget')].find((condition) => condition?.status === 'True');

/** Whether this is a Job whose result is known. */
export const isDecidedJob = (object: KubeObject) =>
  isJob(object) && (isTrue(object, 'Complete') || jobFailure(object) !== undefined);

export const job: Rule<Api['Job']> = (object) => {
  const { spec, status } = object;
  if (isTrue(object, 'Complete')) return ready('Complete');
  const failure = jobFailure(object);
  if (failure) {
    const indexes = text(status?.failedIndexes);
    const message = indexes ? `${failure.message} (${indexes})` : failure.message;
    return failed(failure.reason || 'Failed', quoted({ ...failure, message }));
  }
  const tries = count(status?.failed) ? `, ${count(status?.failed)} failed` : '';
  const summary = `${count(status?.succeeded)}/${count(spec?.completions ?? 1)} complete${tries}`;
  return spec?.suspend
    ? blocked(summary, {
        type: 'Suspended',
        fields: [{ object: refTo(object), path: ['spec', 'suspend'], value: 'true' }],
      })
    : progressing(summary);
};
