// The engine's transport, fed by a script or a recording on a fake clock. It tests the order of events. What a real API
// server does is tested in test/integration.
import { ClusterError } from '../../src/cluster/errors.ts';
import { planWait } from '../../src/definition/plan.ts';
import { wellKnownTypes } from '../../src/kubernetes/kinds.ts';
import { matchesSelectors } from '../../src/kubernetes/selector.ts';
import { Session } from '../../src/wait/session.ts';

const keyOf = ({ kind, metadata }) => `${kind}/${metadata.namespace}/${metadata.name}`;

function inScope({ type, namespace, labels, fields }) {
  const isSelected = matchesSelectors(labels, fields);
  return (object) =>
    object?.kind === type.kind && (!namespace || object.metadata.namespace === namespace) && isSelected(object);
}

export const refusal = (status, details) =>
  new ClusterError(`answers ${status}`, { status, rejected: status === 401 || status === 403, ...details });
export const unreachable = () => new ClusterError('connection refused', { absent: true });

export function scriptedTransport(clock) {
  const objects = new Map();
  const history = [];
  const streams = new Set();

  const pause = (ms, signal) =>
    new Promise((resolve, reject) => {
      const cancel = clock.after(ms, resolve);
      signal.addEventListener('abort', () => reject(signal.reason, cancel()));
    });

  async function ask(verb, about, signal) {
    const request = { verb, ...about, ms: clock.now() - clock.start };
    script.requests.push(request);
    const fault = script.fault?.(request);
    await pause(typeof fault === 'number' ? fault : script.latencyMs, signal);
    if (fault instanceof Error) throw fault;
  }

  function record(object, isGone) {
    const before = objects.get(keyOf(object));
    const stored = { ...object, metadata: { ...object.metadata, resourceVersion: String(history.length + 1) } };
    if (isGone) objects.delete(keyOf(object));
    else objects.set(keyOf(object), stored);
    history.push({ before, object: stored, isGone });
    for (const stream of streams) stream.wake();
  }

  async function* watch(scope, version, seconds, signal) {
    await ask('watch', { ...scope, version }, signal);
    const isIn = inScope(scope);
    const stream = { scope, wake() {}, finish: (ending) => ((stream.ending ??= ending), stream.wake()) };
    const timers = [
      clock.after(seconds * 1000, () => stream.isStalled || stream.finish('end')),
      clock.after((seconds + 5) * 1000, () => stream.finish(new ClusterError('No answer', { absent: true }))),
    ];
    const close = () => [streams.delete(stream), timers.map((cancel) => cancel()), stream.finish('end')];
    signal.addEventListener('abort', close);
    streams.add(stream);
    try {
      yield [];
      for (let sent = Number(version); !stream.ending;) {
        if (stream.isStalled || sent === history.length) await new Promise((resolve) => (stream.wake = resolve));
        else {
          const { before, object, isGone } = history[sent++];
          const isThere = !isGone && isIn(object);
          if (isThere || isIn(before)) yield [{ type: isThere ? 'MODIFIED' : 'DELETED', object }];
        }
      }
      if (stream.ending instanceof Error) throw stream.ending;
    } finally {
      close();
    }
  }

  const selected = (scope) => [...objects.values()].filter(inScope(scope));

  const script = {
    /** Each is `{ verb, type, namespace, labels, fields, version, ms }`. */
    requests: [],
    latencyMs: 0,
    /** May be set to give, for a request, an error or the milliseconds that its answer takes. */
    fault: undefined,
    logOf: () => [],
    put: (object) => record(object, false),
    remove: (object) => record(object, true),
    openWatches: () => [...streams].map(({ scope }) => scope),
    /** Ends every open watch: by default as a gateway does. */
    cut(ending = new ClusterError('the connection was lost')) {
      for (const stream of streams) stream.finish(ending);
    },
    /** Open watches stay open, and say nothing more. */
    stall() {
      for (const stream of streams) stream.isStalled = true;
    },
    transport: {
      connection: { server: 'the script', clockOffsetMs: 0, allowLogin() {}, dropIdleSockets() {}, close() {} },
      watch,
      async discover({ signal }) {
        await ask('discover', {}, signal);
        return { types: [...wellKnownTypes], unavailableGroups: [] };
      },
      async list(scope, { signal }) {
        await ask('list', scope, signal);
        return { objects: selected(scope), version: String(history.length) };
      },
      async get(scope, name, { signal }) {
        await ask('get', scope, signal);
        return selected({ ...scope, labels: undefined, fields: `metadata.name=${name}` })[0];
      },
      async names(scope, { signal }) {
        await ask('names', scope, signal);
        return selected(scope).map(({ metadata }) => metadata);
      },
      async log(run, _, { signal }) {
        await ask('log', run, signal);
        return script.logOf(run);
      },
    },
  };
  return script;
}

/** Starts a real session on a script. Its `last` is set once it has ended. */
export async function sessionOn(script, clock, definition, { namespace = 'shop', ...options } = {}) {
  const replan = () => planWait(definition);
  const world = { access: { context: 'scripted', namespace }, transport: script.transport, clock, replan };
  const session = new Session(await replan(), world, options);
  void session.done.then((snapshot) => (session.last = snapshot));
  return session;
}
