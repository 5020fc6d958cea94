import { record, time } from '../../kubernetes/fields.ts';
import type { KubeObject } from '../../kubernetes/object.ts';

const repeating = /^(?:Cron|Scheduled|Continuous)/;

/** Whether the kind's name says that it runs once, and that its failure is final. */
export const isRun = ({ kind }: KubeObject) => /(?:Run|Job|Workflow)$/.test(kind) && !repeating.test(kind);

/** Kinds that stand for a piece of work, whose end is the goal. */
const operation = /(?:Backup|Restore|Snapshot|Migration|Upgrade|Build|Scan|Test|Experiment|Execution|Upload|Download)$/;

/** Whether a word that is good news for a service only says, of this object, that its work is not over. */
export const isUnderWay = (object: KubeObject, word: string) =>
  isRun(object)
    ? /running|active|created/i.test(word)
    : /running/i.test(word) && operation.test(object.kind) && !repeating.test(object.kind);

const endTimes = [
  'completionTime',
  'completionTimestamp',
  'completedAt',
  'finishedAt',
  'finishTime',
  'endTime',
  'stoppedAt',
  'terminationTime',
];

const isOperation = ({ kind, spec }: KubeObject) =>
  operation.test(kind) && !repeating.test(kind) && !record(spec).schedule;

/** Whether a one-off is over. Until it is, a failure may be one of several tries. */
export const hasEnded = (object: KubeObject) =>
  (isRun(object) || isOperation(object) || object.kind === 'SparkApplication') &&
  endTimes.some((field) => time(record(object.status)[field]) > 0);

/** Whether a phase that tells of a fault is the last one. A backup or a restore is not tried again, end time or not. */
export function isFinal(object: KubeObject, phase: string): boolean {
  // Velero's FinalizingPartiallyFailed and Spark's FAILING are still on their way.
  if (/ing/i.test(phase) && !/missing/i.test(phase)) return false;
  const isNeverRetried = /(?:Backup|Restore)$/.test(object.kind) && isOperation(object);
  return (
    hasEnded(object) || (isNeverRetried && /^(?:(?:partially)?failed(?:validation)?|aborted|cancell?ed)$/i.test(phase))
  );
}
