import type { NoLog } from '../wait/container-log.ts';

export function whyNoLog(
  none: NoLog,
  { namespace, pod, name }: { namespace: string; pod: string; name: string },
): string {
  const container = `Container "${name}"`;
  switch (none.is) {
    case 'podGone':
      return `Pod ${pod} no longer exists, and its log went with it.`;
    case 'unscheduled':
      return `Pod ${pod} is not on a node yet, so it has no log.`;
    case 'notStarted':
      return `${container} has not started${none.reason && ` (${none.reason})`}, so it has no log.`;
    case 'noEarlierRun':
      return `${container} has not been restarted, so it has no earlier log.`;
    case 'empty':
      return `${container} has written no log.`;
    case 'removed':
      return `${container} wrote no log in that run, or its node has removed it.`;
    case 'forbidden':
      return `You may not read logs in namespace ${namespace}. That needs "get" on pods/log.`;
    case 'nodeSilent':
      return `The log is kept on the node of Pod ${pod}, which does not answer.`;
  }
}
