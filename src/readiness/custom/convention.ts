import { record } from '../../kubernetes/fields.ts';
import type { KubeObject } from '../../kubernetes/object.ts';
import type { Verdict } from '../verdict.ts';
import { conditionSignals } from './condition-signals.ts';
import { errors, flags, replicas, stateWords, suspension } from './field-signals.ts';
import { gravest, type Signal } from './signals.ts';
import { unrecognised } from './unrecognised.ts';

/** All that the status says by the common conventions. One signal against outweighs any number in favour. */
export function statusSignal(object: KubeObject): Signal {
  const status = record(object.status);
  const { signals, stale } = conditionSignals(object);
  // Plain fields carry no generation, and are as old as the conditions that were written with them.
  if (stale) return gravest(...signals);
  return gravest(...signals, stateWords(object), flags(status), errors(status), replicas(object));
}

export function byConvention(object: KubeObject): Verdict {
  const signal = statusSignal(object);
  return gravest(suspension(object), signal) ?? unrecognised(object);
}
