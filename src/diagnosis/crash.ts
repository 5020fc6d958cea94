import type { Pod, Termination } from '../kubernetes/api.ts';
import { count, text, time } from '../kubernetes/fields.ts';
import type { PodContainer } from '../kubernetes/pod.ts';
import { shortened } from '../text/words.ts';
import { authorOf, containerPath, specField } from './author.ts';
import { fault, type Cause, type Evidence } from './cause.ts';
import { newestAbout, warningsOf, withoutWrapping } from './events.ts';
import { whichContainer } from './image-pull.ts';
import { containerWords, hasRun, kubeletWords, lastWordsAreLog, quotedLog } from './output.ts';
import { actionOf, isRefusal, killingProbe, lastedAsProbeAllows, probeResult, secondsAllowedBy } from './probes.ts';

/** The kubelet ends a container with SIGTERM, then SIGKILL. One that shuts down cleanly exits with 0. */
export const mayBeKill = (code: number) => [0, 137, 143].includes(code);

/** For a container that the runtime would not start, and `said` why. */
export function startFailure(
  pod: Pod,
  container: PodContainer,
  said: string,
  reason: string,
  evidence: Evidence,
): Cause {
  const quote = withoutWrapping(kubeletWords(said, pod, evidence));
  const key = container.spec.command ? 'command' : 'args';
  const program = text(container.spec[key]?.[0]);
  const isNamed = program !== '' && quote.includes(JSON.stringify(program).slice(1, -1));
  const fields = isNamed ? [specField(pod, [...containerPath(container), key, 0], program)] : undefined;
  const isCommandLine = (isNamed && /\S\s+\S/.test(program)) || undefined;
  const restarts = count(container.status.restartCount);
  return fault(
    authorOf(pod),
    { type: 'CannotStart', ...whichContainer(container), reason, restarts, quote, isCommandLine },
    { fields },
  );
}

function howItEnded(pod: Pod, container: PodContainer, end: Termination, evidence: Evidence): Cause {
  const { name, spec, status } = container;
  const subject = authorOf(pod);
  const field = (path: string[], value?: string) => [specField(pod, [...containerPath(container), ...path], value)];
  const restarts = count(status.restartCount);
  const isLooping = status.state?.waiting?.reason === 'CrashLoopBackOff' || restarts > 0;
  const ending = {
    ...whichContainer(container),
    reason: isLooping ? 'CrashLoopBackOff' : text(end.reason) || 'Error',
    restarts,
  };
  if (end.reason === 'OOMKilled') {
    const limit = text(spec.resources?.limits?.memory) || undefined;
    const fields = limit ? field(['resources', 'limits', 'memory'], limit) : undefined;
    return fault(subject, { type: 'OutOfMemory', ...ending, reason: 'OOMKilled', limit }, { fields });
  }
  const message = lastWordsAreLog(container, end) ? '' : text(end.message).trim();
  if (!hasRun(end)) return startFailure(pod, container, message, text(end.reason), evidence);
  const code = count(end.exitCode);
  const killer = mayBeKill(code) && killingProbe(pod, container, end, evidence);
  if (killer) {
    const { result, details } = probeResult(pod, container, killer.probe, killer.event, evidence);
    const probe = spec[`${killer.probe}Probe`];
    // Once a startup probe has passed, the container has started.
    const isSlow =
      probe &&
      (killer.probe === 'startup' || !spec.startupProbe) &&
      isRefusal(result.quote) &&
      lastedAsProbeAllows(pod, probe, end);
    const secondsToStart = isSlow ? secondsAllowedBy(probe) : undefined;
    return fault(
      subject,
      { type: 'KilledByProbe', ...ending, ...result, isInferred: killer.isInferred, secondsToStart },
      details,
    );
  }
  const hook = spec.lifecycle?.postStart;
  const since = time(end.startedAt);
  if (mayBeKill(code) && newestAbout(name, warningsOf(pod, evidence.lookup), /^PostStartHook/, since)) {
    const fact = { ...ending, reason: 'FailedPostStartHook', action: actionOf(hook, pod, evidence), quote: '' };
    return fault(subject, { type: 'PostStartFailed', ...fact }, { fields: field(['lifecycle', 'postStart']) });
  }
  const quote = shortened(evidence.redactor.redact(containerWords(message, pod, evidence)), 300);
  return fault(subject, { type: 'Exited', ...ending, code, quote });
}

/** Why a run of a container ended, with what it wrote. */
export const crash = (pod: Pod, container: PodContainer, end: Termination, evidence: Evidence): Cause => ({
  ...howItEnded(pod, container, end, evidence),
  ...quotedLog(pod, container, end, evidence),
});
