import { record, time } from '../../kubernetes/fields.ts';
import type { KubeObject } from '../../kubernetes/object.ts';

const repeating = /^(?:Cron|Scheduled|Continuous)/;

/** Whether the kind's name says that it runs once, and that its failure is final. */
export const isRun = ({ kind }: KubeObject) => /(?:Run|Job|Workflow)$/.test(kind) && !repeating.test(kind);

/** Kinds that stand for a piece of work, whose end is the goal. */
const operation = /(?:Backup|Restore|Snapshot|Migration|Upgrade|Build|Scan|Test|Experiment|Execution)$/;

/** Whether a word that is good news for a service only says, of this object, that its work is not over. */
export const isUnderWay = (object: KubeObject, word: string) =>
  isRun(object)
    ? /running|active|created/i.test(word)
    : /running/i.test(word) && operation.test(object.kind) && !repeating.test(object.kind);

const endTimes = ['completionTime', 'completionTimestamp', 'completedAt', 'finishedAt', 'finishTime', 'endTime'];

/** Whether a run is over. Until it is, a failure may be one of several tries. */
export const hasEnded = (object: KubeObject) =>
  isRun(object) && endTimes.some((field) => time(record(object.status)[field]) > 0);
