// The one way by which what a container wrote, or what may quote it, gets into a cause.
import type { Pod, Termination } from '../kubernetes/api.ts';
import { count, text } from '../kubernetes/fields.ts';
import { controllerOf, type KubeObject } from '../kubernetes/object.ts';
import { podTemplateOf, type PodContainer } from '../kubernetes/pod.ts';
import { ifFound } from '../kubernetes/read.ts';
import { isKind } from '../kubernetes/ref.ts';
import { referencesOf } from '../readiness/references.ts';
import type { Details, Evidence } from './cause.ts';
import { quotingFor } from './logs/quoting.ts';
import { excerptOf } from './logs/excerpt.ts';

function quotingOf(holder: KubeObject, evidence: Evidence) {
  const spec = podTemplateOf(holder)?.spec ?? (holder as Pod).spec;
  return quotingFor({ metadata: holder.metadata, spec }, evidence);
}

/** What the kubelet or the spec says of a Pod or a workload. It is empty while their Secrets are being read. */
export const kubeletWords = (words: string, holder: KubeObject, evidence: Evidence) =>
  words && quotingOf(holder, evidence).message(words);

/** What a container wrote. It is also empty if a Secret whose value it may hold cannot be read. */
export const containerWords = (words: string, holder: KubeObject, evidence: Evidence) =>
  words && quotingOf(holder, evidence).output(words);

export const hasRun = ({ reason }: Termination) => reason !== 'StartError' && reason !== 'ContainerCannotRun';

/** The kubelet can put the end of the log in the place of a termination message. */
export const lastWordsAreLog = ({ spec }: PodContainer, end: Termination) =>
  spec.terminationMessagePolicy === 'FallbackToLogsOnError' && hasRun(end) && Boolean(end.message);

/** The first members of a StatefulSet often have roles of their own, and so fail in their own ways. */
const membersReadApart = 3;

/** Equal for containers that are made alike and end alike, so that one log can speak for them all. */
function failureKey(pod: Pod, { name, spec }: PodContainer, end: Termination | undefined, evidence: Evidence): string {
  const { namespace, name: podName } = pod.metadata;
  const owner = controllerOf(pod);
  const isApart =
    evidence.ownLogs || (isKind(owner, 'StatefulSet') && Number(podName.split('-').at(-1)) < membersReadApart);
  const settings = () => [
    spec.image,
    spec.command,
    spec.args,
    spec.env,
    referencesOf(pod.spec).map((each) => each.name),
  ];
  const maker = isApart ? podName : text(owner?.uid) || JSON.stringify(settings());
  return `${namespace} ${maker} ${name} ${end ? count(end.exitCode) : 'running'}`;
}

/** The lines to quote of the run that ended in `end`, or else of the one under way, and where they come from. */
export function quotedLog(
  pod: Pod,
  container: PodContainer,
  end: Termination | undefined,
  evidence: Evidence,
): Details {
  const { name, status } = container;
  const previous = end !== undefined && end !== status.state?.terminated;
  const source = { namespace: pod.metadata.namespace ?? '', pod: pod.metadata.name, name, previous };
  if (!evidence.logs || (end && !hasRun(end))) return { container: source };

  const run = count(status.restartCount) - (end && status.state?.running ? 1 : 0);
  const failure = failureKey(pod, container, end, evidence);
  const lastWords = end && lastWordsAreLog(container, end) ? text(end.message).split(/\r?\n/) : undefined;
  const log = ifFound(evidence.lookup.logs({ pod, container: name, previous, run, failure, isGrowing: !end }));
  const lines = log?.lines.length ? log.lines : (lastWords ?? []);
  if (lines.length === 0 && !end?.message) return { container: source, isLogEmpty: log && true };

  const quoting = quotingOf(pod, evidence);
  const { logLines } = evidence;
  const chosen = excerptOf(lines, quoting, logLines ?? (end ? 'crashed' : 'stuck'));
  return {
    container: { ...source, pod: log?.pod ?? source.pod },
    logs: chosen.length > 0 ? chosen : undefined,
    isLogTail: logLines === undefined ? undefined : true,
    unreadSecret: quoting.withheldFor?.name,
  };
}
