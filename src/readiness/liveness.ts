import type { Container, Event, Pod, Probe } from '../kubernetes/api.ts';
import { conditionOf } from '../kubernetes/conditions.ts';
import { count, items, latest, text, texts, time, timeRoundingMs } from '../kubernetes/fields.ts';
import type { Lookup } from '../kubernetes/lookup.ts';
import type { PodContainer } from '../kubernetes/pod.ts';
import { ifFound } from '../kubernetes/read.ts';
import { refTo } from '../kubernetes/ref.ts';
import { blocked, progressing, type Context, type Verdict } from './verdict.ts';

/** A first probe that is due later than this after the start is not waited for. */
const longestWaitMs = 15_000;
const longestTimeoutMs = 5_000;
/** After about this many Events on one object the kubelet holds further ones back. */
const eventBurst = 15;

const timingOf = (probe: Probe) => ({
  delay: count(probe.initialDelaySeconds) * 1000,
  period: (count(probe.periodSeconds) || 10) * 1000,
  timeout: (count(probe.timeoutSeconds) || 1) * 1000,
  threshold: count(probe.failureThreshold) || 3,
});

/** Equal for probes that ask the same thing, whatever their timing. */
function questionOf({ httpGet, tcpSocket, grpc, exec }: Probe, { ports }: Container): string {
  const { port } = httpGet ?? tcpSocket ?? grpc ?? {};
  const number = text(items(ports).find(({ name }) => name === port)?.containerPort ?? port);
  if (httpGet)
    return JSON.stringify([number, httpGet.path ?? '/', httpGet.scheme ?? 'HTTP', httpGet.host, httpGet.httpHeaders]);
  return JSON.stringify([number, Boolean(grpc), grpc?.service, texts(exec?.command)]);
}

/** When a failure of the first liveness probe would have shown, if that probe is worth waiting for. */
export function firstLivenessResultAt({ spec, status }: PodContainer, readyAt: number): number | undefined {
  const { livenessProbe, readinessProbe, startupProbe } = spec;
  if (!livenessProbe) return undefined;
  const question = questionOf(livenessProbe, spec);
  if ([readinessProbe, startupProbe].some((passed) => passed && questionOf(passed, spec) === question))
    return undefined;
  const started = time(status.state?.running?.startedAt);
  const { delay, period, timeout } = timingOf(livenessProbe);
  // The kubelet ticks once a period from about the start, and skips ticks until the delay and the startup probe are over.
  const skipped = Math.max(delay, startupProbe ? readyAt - started : 0);
  if ((Math.floor(skipped / period) + 1) * period > longestWaitMs) return undefined;
  return started + Math.min(skipped + period, longestWaitMs) + Math.min(timeout, longestTimeoutMs) + timeRoundingMs;
}

const seenAt = (event: Event) => time(event.series?.lastObservedTime ?? event.lastTimestamp ?? event.eventTime);

function eventsOfRun(events: Event[] | undefined, { name, status }: PodContainer, pattern: RegExp): Event[] {
  const started = time(status.state?.running?.startedAt);
  return (events ?? []).filter(
    (event) =>
      (/\{(.*)\}/.exec(text(event.involvedObject?.fieldPath))?.[1] ?? name) === name &&
      // What bears the very second of a restart is about the run before.
      seenAt(event) >= started + (count(status.restartCount) > 0 ? timeRoundingMs : 0) &&
      pattern.test(text(event.message)),
  );
}

/** A container stays Ready, and is probed no more, for as long as it takes to stop. */
const isBeingKilled = (pod: Pod, container: PodContainer, lookup: Lookup) =>
  eventsOfRun(ifFound(lookup.events(pod)), container, /failed liveness probe/).length > 0;

/** The verdict on a container that is Ready while its liveness probe fails. Only Events tell of that. */
export function failingLiveness(pod: Pod, container: PodContainer, { now, lookup }: Context): Verdict | undefined {
  const { livenessProbe: probe } = container.spec;
  const started = time(container.status.state?.running?.startedAt);
  if (!probe || !started) return undefined;
  const { delay, period, timeout, threshold } = timingOf(probe);
  const grace = count(probe.terminationGracePeriodSeconds ?? pod.spec?.terminationGracePeriodSeconds ?? 30) * 1000;
  const untilKilled = Math.max(period, timeout) * (threshold + 1);
  const passedStartup = container.spec.startupProbe ? (conditionOf(pod, 'Ready')?.since ?? 0) : 0;
  // A container that has outlived a probe that always fails costs no read of Events.
  if (now > Math.max(started + delay, passedStartup) + untilKilled + grace + longestWaitMs) return undefined;

  const warnings = ifFound(lookup.warnings(pod)) ?? [];
  const failure = latest(eventsOfRun(warnings, container, /^Liveness probe failed/), seenAt);
  if (!failure) return undefined;
  const finding = {
    type: 'LivenessFailing' as const,
    container: container.name,
    path: probe.httpGet && (text(probe.httpGet.path) || '/'),
    // What a command prints may hold a Secret's value.
    quote: probe.exec
      ? `running ${texts(probe.exec.command).join(' ').split('\n', 1)[0]}`
      : text(failure.message)
          .replace(/^Liveness probe failed:\s*/, '')
          .trim(),
    fields: [
      {
        object: refTo(pod),
        path: ['spec', container.init ? 'initContainers' : 'containers', { name: container.name }, 'livenessProbe'],
      },
    ],
  };
  if (isBeingKilled(pod, container, lookup)) return blocked('killed by its liveness probe', finding);
  const isHeldBack = warnings.reduce((sum, event) => sum + count(event.count), 0) >= eventBurst;
  const recheckAt = seenAt(failure) + (isHeldBack ? untilKilled + grace : period + timeout) + 2 * timeRoundingMs;
  return recheckAt > now ? { ...progressing('failing its liveness probe', finding), recheckAt } : undefined;
}
