// Small objects for tests that write status themselves.

export const ago = (seconds) => new Date(Date.now() - seconds * 1000).toISOString().replace(/\.\d+Z$/, 'Z');

export const condition = (type, status = 'True', reason = undefined, message = undefined) => ({
  type,
  status,
  reason,
  message,
  lastTransitionTime: ago(120),
});

export const object = (apiVersion, kind, name, { namespace, metadata, ...rest } = {}) => ({
  apiVersion,
  kind,
  metadata: { name, namespace, ...metadata },
  ...rest,
});

export const ownedBy = ({ apiVersion, kind, metadata }) => ({
  ownerReferences: [{ apiVersion, kind, name: metadata.name, uid: metadata.uid, controller: true }],
});

const containerStatus = (fields) => [
  { name: 'app', image: 'app:1', imageID: '', ready: false, restartCount: 0, ...fields },
];
const notReady = (fields, phase = 'Running') => ({
  phase,
  conditions: [condition('PodScheduled'), condition('Ready', 'False', 'ContainersNotReady')],
  containerStatuses: containerStatus(fields),
});
const ended = (exitCode) => ({
  terminated: { exitCode, reason: exitCode ? 'Error' : 'Completed', startedAt: ago(20), finishedAt: ago(19) },
});

export const podStatus = {
  ready: (runningFor = 100) => ({
    phase: 'Running',
    conditions: [condition('PodScheduled'), condition('Ready')],
    containerStatuses: containerStatus({ ready: true, state: { running: { startedAt: ago(runningFor) } } }),
  }),
  unready: () => notReady({ state: { running: { startedAt: ago(100) } } }),
  waiting: (reason, message) => notReady({ state: { waiting: { reason, message } } }, 'Pending'),
  crashing: (exitCode = 3) =>
    notReady({ restartCount: 4, state: { waiting: { reason: 'CrashLoopBackOff' } }, lastState: ended(exitCode) }),
  succeeded: () => notReady({ state: ended(0) }, 'Succeeded'),
  failed: (exitCode = 2) => notReady({ state: ended(exitCode) }, 'Failed'),
  evicted: () => ({ phase: 'Failed', reason: 'Evicted', message: 'The node was low on resource: memory.' }),
  unschedulable: (message = '0/1 nodes are available: 1 Insufficient cpu.') => ({
    phase: 'Pending',
    conditions: [condition('PodScheduled', 'False', 'Unschedulable', message)],
  }),
};

const podSpec = (spec) => ({ containers: [{ name: 'app', image: 'app:1' }], ...spec });

export const pod = (name, { labels, metadata, spec, ...rest } = {}) =>
  object('v1', 'Pod', name, { metadata: { labels, ...metadata }, spec: podSpec(spec), ...rest });

/** A Deployment, ReplicaSet, StatefulSet or DaemonSet whose Pods have the label `app: NAME`, unless `labels` differ. */
export function workload(kind, name, { labels = { app: name }, metadata, spec, pod: own, ...rest } = {}) {
  const template = { metadata: { labels }, spec: podSpec(own) };
  return object('apps/v1', kind, name, {
    metadata: { labels, ...metadata },
    spec: { selector: { matchLabels: labels }, template, ...spec },
    ...rest,
  });
}

/** The status of a Deployment or StatefulSet with `available` of `replicas` Pods up. */
export const rolledOut = (replicas = 1, available = replicas, more = {}) => ({
  observedGeneration: 1,
  replicas,
  updatedReplicas: replicas,
  readyReplicas: available,
  availableReplicas: available,
  ...more,
});

export const job = (name, { spec, ...rest } = {}) =>
  object('batch/v1', 'Job', name, {
    spec: { template: { spec: podSpec({ restartPolicy: 'Never' }) }, ...spec },
    ...rest,
  });

export const jobStatus = {
  complete: () => ({
    startTime: ago(30),
    completionTime: ago(1),
    succeeded: 1,
    conditions: [condition('SuccessCriteriaMet'), condition('Complete')],
  }),
  failed: () => ({
    startTime: ago(30),
    failed: 1,
    conditions: ['FailureTarget', 'Failed'].map((type) =>
      condition(type, 'True', 'BackoffLimitExceeded', 'Job has reached the specified backoff limit'),
    ),
  }),
};

export const node = (name, status, reason, message, labels) =>
  object('v1', 'Node', name, {
    metadata: { labels },
    status: { conditions: [condition('Ready', status, reason, message)] },
  });

export const secret = (name, stringData, rest) => object('v1', 'Secret', name, { stringData, ...rest });

export const warning = ({ apiVersion, kind, metadata: { name, namespace, uid } }, reason, message, secondsAgo = 0) =>
  object('v1', 'Event', `${name}.${reason.toLowerCase()}.${secondsAgo}`, {
    namespace,
    involvedObject: { apiVersion, kind, name, namespace, uid },
    type: 'Warning',
    reason,
    message,
    lastTimestamp: ago(secondsAgo),
  });
