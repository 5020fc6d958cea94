import { record, time } from '../../kubernetes/fields.ts';
import type { KubeObject } from '../../kubernetes/object.ts';

/** Whether the kind's name says that it runs once, so that `Running` is not yet the goal. */
export const isRun = ({ kind }: KubeObject) => /(?:Run|Job|Workflow)$/.test(kind) && !/^(?:Cron|Scheduled)/.test(kind);

const endTimes = ['completionTime', 'completionTimestamp', 'completedAt', 'finishedAt', 'finishTime', 'endTime'];

/** Whether a run is over. Until it is, a failure may be one of several tries. */
export const hasEnded = (object: KubeObject) =>
  isRun(object) && endTimes.some((field) => time(record(object.status)[field]) > 0);
