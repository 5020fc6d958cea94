import type { Pod } from '../kubernetes/api.ts';
import { count, items, text } from '../kubernetes/fields.ts';
import type { PodContainer } from '../kubernetes/pod.ts';
import { endedByNodeRestart, recoversAt } from '../readiness/pod.ts';
import { authorOf, containerPath, specField } from './author.ts';
import { fault, remark, type Cause, type Evidence } from './cause.ts';
import { crash, startFailure } from './crash.ts';
import { pullFailure, whichContainer } from './image-pull.ts';
import { containerWords } from './output.ts';
import { actionOf } from './probes.ts';
import { mendedReference } from './references.ts';
import { notYetReady } from './stuck.ts';

const hasDoneItsWork = ({ spec, status }: Pod) =>
  (spec?.restartPolicy ?? 'Always') !== 'Always' &&
  items(status?.containerStatuses).length > 0 &&
  items(status?.containerStatuses).every(({ state }) => state?.terminated);

function cannotStart(pod: Pod, container: PodContainer, evidence: Evidence): Cause {
  const [reason, message] = [
    text(container.status.state?.waiting?.reason),
    text(container.status.state?.waiting?.message),
  ];
  const which = whichContainer(container);
  const mended = reason === 'CreateContainerConfigError' && mendedReference(message, pod, evidence.lookup);
  if (mended) return remark(authorOf(pod), { type: 'Retrying', ...which, ...mended });
  if (reason === 'PostStartHookError') {
    const action = actionOf(container.spec.lifecycle?.postStart, pod, evidence);
    const quote = containerWords(message.replace(/^.* failed - error: /s, ''), pod, evidence);
    const fields = [specField(pod, [...containerPath(container), 'lifecycle', 'postStart'])];
    return fault(authorOf(pod), { type: 'PostStartFailed', ...which, reason, restarts: 0, action, quote }, { fields });
  }
  return startFailure(pod, container, message, reason, evidence);
}

/** Why one container keeps its Pod from being ready. */
export function diagnoseContainer(pod: Pod, container: PodContainer, evidence: Evidence): Cause[] {
  const { init, spec, status } = container;
  const { waiting, running, terminated } = status.state ?? {};
  const last = status.lastState?.terminated;
  const end = terminated ?? (waiting?.reason === 'CrashLoopBackOff' ? last : undefined);
  if (end && endedByNodeRestart(end))
    return [remark(authorOf(pod), { type: 'NodeRestarted', ...whichContainer(container) })];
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
    const recheckAt = recoversAt(status, evidence.now);
    if (last && recheckAt) return [{ ...crash(pod, container, last, evidence), recheckAt }];
    if (status.ready) return [];
    // A probe that killed the last run will kill this one too, unless it gets further.
    const killed = last
      ? [crash(pod, container, last, evidence)].filter(({ fact }) => fact.type === 'KilledByProbe')
      : [];
    return killed.length > 0
      ? killed.map((cause) => ({ ...cause, blocking: false }))
      : [notYetReady(pod, container, evidence)];
  }
  const reason = text(waiting?.reason);
  if (!reason || reason === 'ContainerCreating' || reason === 'PodInitializing') return [];
  if (/Image|Registry|Signature/.test(reason)) return pullFailure(pod, container, evidence);
  if (last && (reason === 'CrashLoopBackOff' || reason === 'RunContainerError'))
    return [crash(pod, container, last, evidence)];
  return [cannotStart(pod, container, evidence)];
}
