// A proxy or an agent with no probe counts as ready whatever it does, and the container that needs it takes the blame.
import type { Pod } from '../kubernetes/api.ts';
import { reportedContainers } from '../kubernetes/pod.ts';
import { authorOf } from './author.ts';
import { remark, type Cause, type Evidence } from './cause.ts';
import { whichContainer } from './image-pull.ts';
import { weightOf } from './logs/weight.ts';
import { quotedLog } from './output.ts';

const mostLines = 2;
/** That of a line which says plainly that something has failed. */
const leastWeight = 3;

const mayNeedHelper = ({ fact, container, logs = [] }: Cause) =>
  container &&
  ((fact.type === 'StillRunning' && fact.role === 'init') ||
    logs.some((line) => /\blocalhost\b|\b127\.0\.0\.1\b|::1\b|\.sock\b/.test(line) && weightOf(line, undefined) > 0));

/** The errors of a Pod's other containers, if `causes` tell of one that seems to wait for them. */
export function complainingHelpers(pod: Pod, causes: Cause[], evidence: Evidence): Cause[] {
  if (!causes.some(mayNeedHelper)) return [];
  const told = new Set(causes.map(({ container }) => container?.name));
  return reportedContainers(pod)
    .filter(({ name, status }) => status.state?.running && !told.has(name))
    .flatMap((container) => {
      const quoted = quotedLog(pod, container, undefined, { ...evidence, logLines: undefined });
      const logs = quoted.logs?.filter((line) => weightOf(line, undefined) >= leastWeight).slice(-mostLines);
      const fact = { type: 'HelperComplains' as const, ...whichContainer(container) };
      return logs?.length ? remark(authorOf(pod), fact, { ...quoted, logs }) : [];
    });
}
