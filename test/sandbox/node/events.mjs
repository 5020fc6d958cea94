import { reference, uniqueName } from '../api.mjs';
import { timestamp } from './time.mjs';

const repeatMs = 1000;

/** Records a Pod's Events as the kubelet does: a repeat raises the count of the first. */
export function createRecorder(api, { metadata: { namespace, name, uid }, spec: { nodeName } }) {
  const known = new Map();
  const unwritten = new Set();
  return {
    record(type, reason, message, fieldPath) {
      const key = [reason, message, fieldPath].join('\n');
      const { event, at } = known.get(key) ?? {};
      if (type === 'Warning' && performance.now() - at < repeatMs) return;
      const next = event ?? {
        ...reference('v1', 'Event', uniqueName(name), namespace),
        involvedObject: { apiVersion: 'v1', kind: 'Pod', namespace, name, uid, fieldPath },
        type,
        reason,
        message,
        source: { component: 'kubelet', host: nodeName },
        reportingComponent: 'kubelet',
        reportingInstance: nodeName,
        firstTimestamp: timestamp(),
        count: 0,
      };
      Object.assign(next, { count: next.count + 1, lastTimestamp: timestamp() });
      known.set(key, { event: next, at: performance.now() });
      unwritten.add(next);
    },

    async flush() {
      const events = [...unwritten];
      unwritten.clear();
      // Events are best effort: a namespace that is being deleted refuses them.
      await Promise.allSettled(events.map((event) => api.apply(event)));
    },
  };
}
