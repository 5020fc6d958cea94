import { numeric, record, text } from '../../kubernetes/fields.ts';
import type { KubeObject } from '../../kubernetes/object.ts';
import { progressing, ready, type Verdict } from '../verdict.ts';
import { gravest, type Signal } from './signals.ts';

type Fields = Record<string, unknown>;

export function tally(have: number, desired: number, what: string): Verdict {
  const summary = `${have}/${desired} ${what}`;
  if (have >= desired) return ready(summary);
  return progressing(summary, { type: 'ReplicasNotReady', have, desired, what });
}

/** An absent counter may be zero, or one that this operator does not keep. */
function compare(have: unknown, desired: unknown, what: string): Signal {
  const [part, whole] = [numeric(have), numeric(desired)];
  return part === undefined || whole === undefined ? undefined : tally(part, whole, what);
}

const shortfall = (signal: Signal) => (signal?.state === 'ready' ? undefined : signal);

/** How many `Replicas` or `Instances` there should be. */
const desiredOf = (noun: string, spec: Fields, status: Fields) =>
  [spec[noun.toLowerCase()], status[`desired${noun}`], status[`expected${noun}`], status[noun.toLowerCase()]]
    .map(numeric)
    .find((count) => count !== undefined);

/** `readyReplicas` and its like, against the desired number. */
export function counts(object: KubeObject): Signal {
  const [spec, status] = [record(object.spec), record(object.status)];
  const replicas = desiredOf('Replicas', spec, status);
  const [, have, desired] = /^(\d+)\/(\d+)$/.exec(text(status.ready)) ?? [];
  const unavailable = numeric(status.unavailableReplicas);
  return gravest(
    ...['Replicas', 'Instances', 'Members', 'Nodes', 'Pods'].map((noun) =>
      compare(status[`ready${noun}`], desiredOf(noun, spec, status), 'ready'),
    ),
    compare(have, desired, 'ready'),
    compare(status.numberReady, status.desiredNumberScheduled, 'ready'),
    compare(status.availableReplicas, replicas, 'available'),
    // Neither of these says anything of health by being complete.
    shortfall(compare(status.updatedReplicas, replicas, 'updated')),
    replicas && unavailable ? tally(Math.max(0, replicas - unavailable), replicas, 'available') : undefined,
  );
}
