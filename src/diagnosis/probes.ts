import type { Event, Pod, Probe, Termination } from '../kubernetes/api.ts';
import { count, items, text, texts, time } from '../kubernetes/fields.ts';
import { containersOf, namedPort, type PodContainer } from '../kubernetes/pod.ts';
import { shortened } from '../text/words.ts';
import { containerPath, specField } from './author.ts';
import type { Details, Evidence } from './cause.ts';
import { eventMessage, eventsOf, newestAbout, warningsOf, withoutWrapping } from './events.ts';
import type { Action, ProbeKind } from './facts.ts';
import { containerWords, kubeletWords } from './output.ts';

export function actionOf(handler: Probe | undefined, pod: Pod, evidence: Evidence): Action | undefined {
  const { httpGet, tcpSocket, grpc, exec } = handler ?? {};
  const clear = (words: string) => evidence.redactor.redact(kubeletWords(words, pod, evidence));
  if (httpGet)
    return {
      by: 'http',
      port: text(httpGet.port),
      isTls: httpGet.scheme === 'HTTPS' || undefined,
      path: evidence.redactor.redact(text(httpGet.path) || '/'),
    };
  if (exec) return { by: 'exec', command: shortened(clear(texts(exec.command).join(' ')), 60) };
  return tcpSocket || grpc ? { by: grpc ? 'grpc' : 'tcp', port: text((tcpSocket ?? grpc)?.port) } : undefined;
}

/** Whether a probe found nothing listening. */
export const isRefusal = (result: string) => /refused|failed to connect/.test(result);

const handlerKeys = { http: 'httpGet', tcp: 'tcpSocket', grpc: 'grpc' };

/** The ports of a Pod that does not declare `port`, unless something has answered there. */
function declaredInstead({ spec }: Pod, container: PodContainer, port: string, quote: string): string[] {
  const portsOf = ({ ports }: PodContainer['spec']) => texts(items(ports).map(({ containerPort }) => containerPort));
  const isDeclared = containersOf(spec).flatMap(portsOf).includes(port);
  return namedPort(port) || isDeclared || (quote && !isRefusal(quote)) ? [] : portsOf(container.spec);
}

/** What a probe does and what it got, with the field to mend. */
export function probeResult(
  pod: Pod,
  container: PodContainer,
  probe: ProbeKind,
  event: Event | undefined,
  evidence: Evidence,
) {
  const spec = container.spec[`${probe}Probe`];
  const action = actionOf(spec, pod, evidence);
  const said = event ? eventMessage(event).replace(/^\w+ probe (failed|errored)[^:]*:?/, '') : '';
  // The Pod's address and the URL say no more than the probe's own spec.
  const output = withoutWrapping(said).replace(/^(Get "[^"]*": )?(dial tcp \S+: (connect: )?)?/, '');
  const quote = (spec?.exec ? containerWords : kubeletWords)(output, pod, evidence);
  const path = [...containerPath(container), `${probe}Probe`];
  const field = (steps: string[], value?: string) => [specField(pod, [...path, ...steps], value)];
  const declared = action && action.by !== 'exec' ? declaredInstead(pod, container, action.port, output) : [];

  const timeoutSeconds = /timed out|deadline exceeded|Client\.Timeout/.test(output)
    ? count(spec?.timeoutSeconds ?? 1)
    : undefined;

  let details: Details = { fields: spec && field([]) };
  if (action && action.by !== 'exec' && declared.length > 0) {
    const suggestion = declared.length === 1 ? declared[0] : undefined;
    details = { fields: field([handlerKeys[action.by], 'port'], action.port), suggestion };
  } else if (spec?.httpGet?.path && /statuscode: 404/.test(output)) {
    details = { fields: field(['httpGet', 'path'], text(spec.httpGet.path)) };
  }
  return {
    result: { probe, action, quote, timeoutSeconds, declaredPorts: declared.length > 0 ? declared : undefined },
    details,
  };
}

export const probeWarning = (pod: Pod, { name }: PodContainer, probe: ProbeKind, since: number, evidence: Evidence) =>
  newestAbout(name, warningsOf(pod, evidence.lookup), new RegExp(`^${probe} probe (failed|errored)`, 'i'), since);

/** How long after its start a container that never answers is given up on. */
export const secondsAllowedBy = ({ initialDelaySeconds, failureThreshold = 3, periodSeconds = 10 }: Probe) =>
  count(initialDelaySeconds) + count(failureThreshold) * count(periodSeconds);

/** Whether a run lasted just as long as it takes this probe to give up on a container that never answers. */
export function lastedAsProbeAllows({ spec }: Pod, probe: Probe, end: Termination): boolean {
  const period = count(probe.periodSeconds ?? 10);
  const tries = count(probe.failureThreshold ?? 3);
  const delay = count(probe.initialDelaySeconds);
  const grace = count(probe.terminationGracePeriodSeconds ?? spec?.terminationGracePeriodSeconds ?? 30);
  const ran = (time(end.finishedAt) - time(end.startedAt)) / 1000;
  const longest = delay + (tries + 1) * Math.max(period, count(probe.timeoutSeconds)) + grace + 5;
  return ran >= Math.max(1, secondsAllowedBy(probe) - period - 1) && ran <= longest;
}

/** The probe for which the kubelet ended a run. It stops updating Events after a burst, so three signs are tried. */
export function killingProbe(pod: Pod, container: PodContainer, end: Termination, evidence: Evidence) {
  const probes = (['startup', 'liveness'] as const).filter((probe) => container.spec[`${probe}Probe`]);
  const warningSince = (probe: ProbeKind, since: number) => probeWarning(pod, container, probe, since, evidence);
  const started = time(end.startedAt);
  const warned = (['liveness', 'startup'] as const).find((probe) => warningSince(probe, started));
  const killed = (probe: ProbeKind) =>
    newestAbout(container.name, eventsOf(pod, evidence.lookup), new RegExp(`failed ${probe} probe`), started);
  const told = warned ?? probes.find(killed);
  // A clean exit is as likely to be the program's own.
  const mayInfer = (probe: ProbeKind) => count(end.exitCode) !== 0 || warningSince(probe, 0);
  const probe =
    told ?? probes.find((each) => mayInfer(each) && lastedAsProbeAllows(pod, container.spec[`${each}Probe`]!, end));
  const event = probe && warningSince(probe, 0);
  return probe && { probe, event, isInferred: !told && !event };
}
