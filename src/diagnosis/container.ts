import type { Event, Pod, Probe, Termination } from '../kubernetes/api.ts';
import { count, items, latest, text, texts, time } from '../kubernetes/fields.ts';
import { quotedLogLines } from '../kubernetes/lookup.ts';
import { controllerOf } from '../kubernetes/object.ts';
import type { PodContainer } from '../kubernetes/pod.ts';
import { recoversAt } from '../readiness/pod.ts';
import { lastLines, shortened } from '../text/words.ts';
import { fault, remark, type Cause, type Evidence } from './cause.ts';
import { eventMessage, lastSeen, withoutWrapping } from './events.ts';
import { mendedReference, notFound } from './references.ts';
import { screenFor } from './screen.ts';

const longestLogLine = 300;

const title = ({ init, name }: PodContainer) => `${init ? 'init container' : 'container'} "${name}"`;

function warningAbout(
  pod: Pod,
  { name }: PodContainer,
  pattern: RegExp,
  since: number,
  { lookup }: Evidence,
): Event | undefined {
  const isAbout = (event: Event) => (/\{(.*)\}/.exec(text(event.involvedObject?.fieldPath))?.[1] ?? name) === name;
  const events = lookup.old
    .warnings(pod)
    .filter((event) => isAbout(event) && lastSeen(event) >= since && pattern.test(eventMessage(event)));
  return latest(events, lastSeen);
}

/** Reads the Pod's Secrets only if there is something to quote. */
const cleared = (words: string, isOutput: boolean, pod: Pod, evidence: Evidence) =>
  words && screenFor(pod, evidence)[isOutput ? 'output' : 'masked'](words);

function pullFailure(pod: Pod, container: PodContainer, evidence: Evidence): Cause[] {
  const { reason, message } = container.status.state?.waiting ?? {};
  const image = text(container.spec.image ?? container.status.image);
  const detailOf = (raw: string) =>
    withoutWrapping(raw.replace(/^(Back-off pulling|Failed to pull) image "[^"]*"(: ErrImagePull)?(: )?/, '')).replace(
      `${image}: `,
      '',
    );
  const event = warningAbout(pod, container, /^Failed to pull image/, 0, evidence);
  const detail =
    detailOf(text(message)) ||
    (event && eventMessage(event).includes(`"${image}"`) ? detailOf(eventMessage(event)) : '');
  const pullSecrets = items(pod.spec?.imagePullSecrets).map(({ name }) => text(name));
  return [
    fault(text(reason), `${title(container)} cannot pull image "${image}"${detail && `: ${detail}`}`, {
      culprit: { key: 'image', value: image },
      generic: !detail,
    }),
    ...pullSecrets.flatMap((name) => notFound('Secret', pod.metadata.namespace, name, 'name', evidence.lookup)),
  ];
}

function describeProbe({ httpGet, tcpSocket, grpc, exec }: Probe = {}): string {
  if (httpGet) return ` (GET ${text(httpGet.path) || '/'} on port ${text(httpGet.port)})`;
  if (exec) return ` (${shortened(texts(exec.command).join(' '), 60)})`;
  return tcpSocket || grpc ? ` (${grpc ? 'gRPC' : 'TCP'} port ${text((tcpSocket ?? grpc)?.port)})` : '';
}

function probeFailure(pod: Pod, container: PodContainer, event: Event, evidence: Evidence): string {
  const [, kind = '', output = ''] = /^(\w+) probe \w+:?(.*)$/s.exec(eventMessage(event)) ?? [];
  const probe = kind.toLowerCase() as 'readiness' | 'liveness' | 'startup';
  const spec = container.spec[`${probe}Probe`] ?? undefined;
  const detail = cleared(output.trim(), Boolean(spec?.exec), pod, evidence);
  return `its ${probe} probe${describeProbe(spec)}${detail && `: ${detail}`}`;
}

const hasRun = ({ reason }: Termination) => reason !== 'StartError' && reason !== 'ContainerCannotRun';

/** The kubelet can put the end of the log in the place of a termination message. */
const lastWordsAreLog = ({ spec }: PodContainer, end: Termination) =>
  spec.terminationMessagePolicy === 'FallbackToLogsOnError' && hasRun(end) && Boolean(end.message);

function howItEnded(pod: Pod, container: PodContainer, end: Termination, evidence: Evidence): Cause {
  const reason =
    container.status.state?.waiting?.reason === 'CrashLoopBackOff' || count(container.status.restartCount) > 0
      ? 'CrashLoopBackOff'
      : text(end.reason) || 'Error';
  if (end.reason === 'OOMKilled') {
    const limit = text(container.spec.resources?.limits?.memory);
    if (!limit) return fault('OOMKilled', 'is OOMKilled: it has no memory limit, so the node ran out');
    return fault('OOMKilled', `is OOMKilled at its memory limit of ${limit}`, {
      culprit: { key: 'memory', value: limit },
    });
  }
  const message = lastWordsAreLog(container, end) ? '' : text(end.message).trim();
  const said = withoutWrapping(cleared(message, hasRun(end), pod, evidence));
  if (!hasRun(end)) return fault(text(end.reason), `cannot start: ${said}`);
  // The kubelet ends a container with SIGTERM, then SIGKILL; one that shuts down cleanly exits with 0.
  const wasKilled = [0, 137, 143].includes(count(end.exitCode));
  const killer =
    wasKilled &&
    warningAbout(pod, container, /^((Liveness|Startup) probe|PostStartHook)/, time(end.startedAt), evidence);
  if (killer && killer.reason === 'Unhealthy')
    return fault(reason, `is killed for failing ${probeFailure(pod, container, killer, evidence)}`);
  if (killer) return fault(text(killer.reason), 'is killed because its postStart hook fails');
  const hint = count(end.exitCode) === 0 ? 'It is expected to keep running; for a task, use a Job.' : undefined;
  return fault(reason, `exits with code ${count(end.exitCode)}${said && ` (${shortened(said, 300)})`}`, { hint });
}

function crash(pod: Pod, container: PodContainer, end: Termination, evidence: Evidence): Cause {
  const { name, spec, status } = container;
  const cause = howItEnded(pod, container, end, evidence);
  const restarts = count(status.restartCount);
  const previous = end !== status.state?.terminated;
  const namespace = pod.metadata.namespace ?? '';
  const origin = text(controllerOf(pod)?.uid) || JSON.stringify([namespace, spec.image, spec.command, spec.args]);
  const run = status.state?.running ? restarts - 1 : restarts;
  const failure = `${origin} ${name} ${count(end.exitCode)}`;
  const readLog = () =>
    lastWordsAreLog(container, end)
      ? lastLines(text(end.message), quotedLogLines)
      : evidence.lookup.old.logs({ pod, container: name, previous, run, failure });
  const lines = evidence.logs ? readLog() : undefined;
  const screen = lines?.length || end.message ? screenFor(pod, evidence) : undefined;
  const logs = lines?.map((line) => shortened(screen!.output(line), longestLogLine)).filter(Boolean);
  return {
    ...cause,
    message: `${title(container)} ${cause.message}${restarts ? `, restarted ${restarts === 1 ? 'once' : `${restarts} times`}` : ''}`,
    hint: cause.hint ?? screen?.hint,
    logs: logs?.length ? logs : undefined,
    container: { namespace, pod: pod.metadata.name, name, previous },
  };
}

function notYetReady(pod: Pod, container: PodContainer, evidence: Evidence): Cause {
  const { init, spec, status } = container;
  if (init && spec.restartPolicy !== 'Always') return remark('Initializing', `${title(container)} is still running`);
  const starting = spec.startupProbe && !status.started;
  const pattern = starting ? /^Startup probe/ : /^Readiness probe/;
  const event = warningAbout(pod, container, pattern, time(status.state?.running?.startedAt), evidence);
  if (event) return remark('Unhealthy', `${title(container)} fails ${probeFailure(pod, container, event, evidence)}`);
  const probe = starting ? spec.startupProbe : spec.readinessProbe;
  const what = probe
    ? `has not passed its ${starting ? 'startup' : 'readiness'} probe${describeProbe(probe)}`
    : 'is not ready';
  return remark('ContainersNotReady', `${title(container)} ${what}`);
}

const hasDoneItsWork = ({ spec, status }: Pod) =>
  (spec?.restartPolicy ?? 'Always') !== 'Always' &&
  items(status?.containerStatuses).length > 0 &&
  items(status?.containerStatuses).every(({ state }) => state?.terminated);

/** Why one container keeps its Pod from being ready. */
export function diagnoseContainer(pod: Pod, container: PodContainer, evidence: Evidence): Cause[] {
  const { init, spec, status } = container;
  const { waiting, running, terminated } = status.state ?? {};
  const last = status.lastState?.terminated;
  if (terminated) {
    const mustKeepRunning =
      (spec.restartPolicy ?? (init ? 'Never' : (pod.spec?.restartPolicy ?? 'Always'))) === 'Always';
    // A sidecar is killed when the Pod's work is over.
    const isOver = init && mustKeepRunning && (pod.status?.phase === 'Failed' || hasDoneItsWork(pod));
    return !isOver && (count(terminated.exitCode) !== 0 || mustKeepRunning)
      ? [crash(pod, container, terminated, evidence)]
      : [];
  }
  if (running) {
    if (last && recoversAt(status, evidence.now)) return [crash(pod, container, last, evidence)];
    return status.ready ? [] : [notYetReady(pod, container, evidence)];
  }
  const reason = text(waiting?.reason);
  if (!reason || reason === 'ContainerCreating' || reason === 'PodInitializing') return [];
  if (/Image|Registry|Signature/.test(reason)) return pullFailure(pod, container, evidence);
  if (last && (reason === 'CrashLoopBackOff' || reason === 'RunContainerError'))
    return [crash(pod, container, last, evidence)];
  const mended =
    reason === 'CreateContainerConfigError' && mendedReference(text(waiting?.message), pod, evidence.lookup);
  if (mended)
    return [remark('Retrying', `${title(container)} lacked ${mended}, which is there now: the kubelet will try again`)];
  const detail = withoutWrapping(cleared(text(waiting?.message), false, pod, evidence));
  return [fault(reason, `${title(container)} cannot start: ${detail || reason}`)];
}
