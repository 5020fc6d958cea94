import { timestamp } from './time.mjs';

/** The conditions that the kubelet owns. `earlier` holds the last ones, whose times stand until a status changes. */
export function podConditions({ pod, phase, hasNetwork, incomplete, unready }, earlier = []) {
  const ended = { Succeeded: { reason: 'PodCompleted' }, Failed: { reason: 'PodFailed' } }[phase];
  const containers = ended ?? listing('ContainersNotReady', 'unready', unready);
  const problems = {
    PodReadyToStartContainers: hasNetwork && !ended ? undefined : {},
    Initialized: listing('ContainersNotInitialized', 'incomplete', incomplete),
    Ready: containers ?? closedGate(pod),
    ContainersReady: containers,
    PodScheduled: undefined,
  };
  return Object.entries(problems).map(([type, problem]) => {
    const status = problem ? 'False' : 'True';
    const same = earlier.find((condition) => condition.type === type && condition.status === status);
    return {
      type,
      status,
      // In a patch, null removes what an earlier state left.
      reason: problem?.reason ?? null,
      message: problem?.message ?? null,
      observedGeneration: pod.metadata.generation,
      lastTransitionTime: same?.lastTransitionTime ?? timestamp(),
    };
  });
}

function listing(reason, adjective, containers) {
  if (containers.length === 0) return;
  const names = containers.map(({ status }) => status.name).join(' ');
  return { reason, message: `containers with ${adjective} status: [${names}]` };
}

function closedGate({ spec, status }) {
  for (const { conditionType } of spec.readinessGates ?? []) {
    const condition = status.conditions?.find(({ type }) => type === conditionType);
    if (condition?.status === 'True') continue;
    const message = condition
      ? `the status of pod readiness gate "${conditionType}" is not "True", but ${condition.status}`
      : `corresponding condition of pod readiness gate "${conditionType}" does not exist.`;
    return { reason: 'ReadinessGatesNotReady', message };
  }
}
